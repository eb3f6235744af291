import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planning_cohorts import cohort

import itsc

BOTH = {"score": ["score", "better"], "result": "xpert"}


def slow_paired_z(people):
    def wins(name):
        cases, others = (people.filter(xpert=tb)[name].to_numpy() for tb in (1, 0))
        return (np.sign(cases[:, None] - others) + 1) / 2

    gain = wins("better") - wins("score")
    variance = sum(gain.mean(axis).var(ddof=1) / gain.shape[1 - axis] for axis in (0, 1))
    return gain.mean() / variance**0.5


@given(st.integers(0, 1000))
def test_the_paired_test_agrees_with_comparing_every_pair_of_people(seed):
    people = cohort(200, 0.4, seed).with_columns((pl.col("score", "better") / 10).round() * 10)
    table = itsc.compare(people, **BOTH, by="sex").table.filter(score="better")
    groups = [people, people.filter(sex="F"), people.filter(sex="M")]
    assert table["z"].to_list() == pytest.approx([slow_paired_z(group) for group in groups])


def test_the_match_is_the_highest_threshold_that_finds_as_many():
    people = cohort()
    cases = people.filter(xpert=1)
    found = (cases["score"] >= 55).sum()
    match = max(t for t in range(101) if (cases["better"] >= t).sum() >= found)
    answer = itsc.compare(people, **BOTH, threshold=55)
    assert answer.table["threshold"].to_list() == [55, match]
    assert answer.table["tests_saved"][1] == pytest.approx((people["better"] < match).mean())
    assert answer.details["matching"].filter(threshold=55)["matching_threshold"].item() == match


def test_only_the_better_score_meets_whos_minimum():
    blur = np.random.default_rng(1).normal(0, 10, 4_000)
    people = cohort(4_000).with_columns((pl.col("score") + blur).clip(0, 100).round())
    table = itsc.compare(people, **BOTH, sensitivity=0.5).table
    assert table["meets_who"].to_list() == [False, True]
    for name, least in ("meets_who_one_step", 0.8), ("meets_who_two_step", 0.6):
        assert table[name].to_list() == [each >= least for each in table["who_specificity"]]
    assert table["sensitivity"].is_between(0.5, 0.54).all()


def test_a_score_on_another_scale_needs_no_declaring():
    people = cohort().with_columns(better=pl.col("score") / 100)
    table = itsc.compare(people, **BOTH).table
    assert table["threshold"][1] == pytest.approx(table["threshold"][0] / 100)
    assert table.select("auc_difference", "z", "p_value").row(1) == (0, 0, 1)


def test_a_perfect_score_against_a_useless_one_is_no_certainty_with_two_cases():
    people = pl.DataFrame({"score": [50] * 6, "better": [5, 10, 20, 30, 80, 90]})
    row = itsc.compare(people.with_columns(xpert=pl.col("better") > 50), **BOTH).table[1]
    assert (row["auc_difference"].item(), row["p_value"].item()) == pytest.approx((0.5, 0.5))
    assert row["auc_difference_low"].item() < 0


def test_a_group_with_no_cases_has_counts_and_a_reason_but_no_figures():
    people = cohort().with_columns(pl.col("xpert") * (pl.col("sex") == "M"))
    women = itsc.compare(people, **BOTH, by="sex").table.filter(level="F")
    assert set(women.select("auc", "z", "threshold", "meets_who").row(1)) == {None}
    assert "confirmed TB" in women["note"][1]


def test_cad4tb_7_beats_6_as_proc_says(cli, shared_data):
    options = "--score cad4tb_6 --score cad4tb_7 --result xpert --format json"
    six, seven = json.loads(
        cli("compare", shared_data / "dhaka_versions.csv", *options.split()).out
    )
    assert (six["auc"], seven["auc"]) == pytest.approx((0.822930, 0.902690), abs=5e-7)
    assert seven["z"] == pytest.approx(27.087, abs=5e-4)
    assert (six["meets_who"], seven["meets_who"]) == (False, True)


def test_the_training_modules_table_of_versions(shared_data):
    slide = {
        "cad4tb_6": [(0.97, 0.30), (0.92, 0.43), (0.80, 0.55)],
        "cad4tb_7": [(0.90, 0.52), (0.88, 0.55), (0.85, 0.59)],
    }
    answer = itsc.compare(shared_data / "dhaka_versions.csv", score=list(slide), result="xpert")
    ours = answer.details["curves"].filter(pl.col("threshold").is_in([50.0, 60.0, 70.0]))
    figures = ours.select("sensitivity", "tests_saved").to_numpy()
    assert figures == pytest.approx(np.vstack(list(slide.values())), abs=0.01)


def test_the_training_modules_exercise_on_the_dhaka_cohort(shared_data):
    path = shared_data / "dhaka_cohort.csv"
    curves = itsc.compare(path, score=["cad4tb_6", "qxr_3"], result="xpert").details["curves"]

    def thresholds(rule, pick):
        return curves.filter(rule).group_by("score", maintain_order=True).agg(pick)["threshold"]

    assert thresholds(pl.col("tests_saved") >= 0.6, pl.min("threshold")).to_list() == [67, 0.5]
    assert thresholds(pl.col("sensitivity") >= 0.95, pl.max("threshold")).to_list() == [54, 0.35]
    who = itsc.compare(path, score=["cad4tb_6", "qxr_3"], result="xpert").table
    assert who["threshold"].to_list() == [62, 0.6]
    assert who["nnt"].to_list() == pytest.approx([3.33, 2.56], abs=0.005)
    assert who["tests_saved"].to_list() == pytest.approx([0.537, 0.644], abs=0.0005)
