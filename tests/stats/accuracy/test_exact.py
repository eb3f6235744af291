"""With everyone verified, the figures are plain counts."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score
from tallies import at, below, both_tables, flagged, frame, holds, people, with_subgroups

import itsc
from itsc.schemas.counts import COUNTS
from itsc.stats.accuracy.auc import delong
from itsc.stats.accuracy.intervals import clopper_pearson

STUDY = frame(flagged(300, confirmed=90), below(700, 700, 10))
scores = st.lists(st.integers(0, 12), min_size=2, max_size=15)


def test_a_fully_tested_study_gives_exact_counts():
    row = at(STUDY)
    assert (row["basis"], row["flagged"], row["with_tb"], row["note"]) == (
        "measured",
        300,
        100,
        None,
    )
    expected = {"sensitivity": 0.9, "specificity": 690 / 900, "ppv": 0.3, "npv": 690 / 700}
    expected |= {"nnt": 300 / 90, "tests_saved": 0.7, "psi": 0.3 - 10 / 700}
    expected |= {"youden": 690 / 900 - 0.1, "geometric_mean": 0.69**0.5}
    assert {name: row[name] for name in expected} == pytest.approx(expected)
    assert (row["sensitivity_low"], row["sensitivity_high"]) == pytest.approx(
        (0.82378, 0.95100), abs=1e-5
    )


def test_a_score_equal_to_the_threshold_is_flagged():
    cells = frame(people([10], 5), people([70], 4, confirmed=4))
    assert [at(cells, threshold)["sensitivity"] for threshold in (70, 71)] == [1, 0]


@given(st.integers(0, 60), st.integers(0, 60))
def test_limits_are_those_of_the_exact_binomial_test(hits, misses):
    if hits + misses:
        expected = binomtest(hits, hits + misses).proportion_ci()
        assert clopper_pearson(hits, hits + misses) == pytest.approx(expected, abs=1e-9)


@given(scores, scores)
def test_delong_on_counts_equals_delong_on_every_pair(cases, others):
    wins = (np.sign(np.subtract.outer(cases, others)) + 1) / 2
    error = sum(each.var(ddof=1) / len(each) for each in (wins.mean(0), wins.mean(1))) ** 0.5
    auc = roc_auc_score([1] * len(cases) + [0] * len(others), cases + others)
    expected = np.clip(auc + np.array([0, -1, 1]) * 1.959964 * error, 0, 1)
    counts = (np.bincount(each, minlength=13) for each in (cases, others))
    found = delong(*counts)
    if error > 1e-9:
        assert found == pytest.approx(expected, abs=1e-6)
    assert found[0] == pytest.approx(auc)
    assert found[1] < found[2]


def test_a_perfect_area_is_as_unsure_as_its_few_cases_make_it():
    # Two independent pairs are both in order with chance 2.5% when the area is 0.158.
    assert delong(np.array([0, 2]), np.array([4, 0])) == pytest.approx((1, 0.025**0.5, 1))
    assert delong(np.array([0, 200]), np.array([400, 0]))[1] == pytest.approx(0.982, abs=1e-3)


def test_a_reversed_score_gets_a_warning_and_is_never_flipped():
    _, summary = both_tables(frame(people([10, 20], 2, confirmed=2), people([70, 80], 2)))
    assert summary["auc"].item() == 0
    assert summary["note"].item() == "notes.reversed_auc"


def test_a_stated_prevalence_changes_all_but_sensitivity_and_specificity():
    row = at(STUDY, prevalence=0.01)
    share_flagged = 0.01 * 0.9 + 0.99 * 210 / 900
    assert (row["sensitivity"], row["specificity"]) == pytest.approx((0.9, 690 / 900))
    assert (row["ppv"], row["tests_saved"]) == pytest.approx(
        (0.009 / share_flagged, 1 - share_flagged)
    )


def test_limits_at_a_stated_prevalence_hold_the_truth_as_often_as_they_claim():
    rng = np.random.default_rng(1)
    truth = {"ppv": 0.04 / 0.325, "npv": 0.665 / 0.675, "tests_saved": 0.675}
    levels = {
        str(repeat): [
            people([80], found + alarms, confirmed=found),
            people([20], 200 - found - alarms, confirmed=60 - found),
        ]
        for repeat, (found, alarms) in enumerate(
            rng.binomial([60, 140], [0.8, 0.3], (200, 2)).tolist()
        )
    }
    table, _ = both_tables(with_subgroups("repeat", **levels), prevalence=0.05)
    rows = table.filter(threshold=50, subgroup="repeat").to_dicts()
    for name, value in truth.items():
        assert 0.92 <= np.mean([holds(row, value, name) for row in rows]) <= 0.995


@pytest.mark.parametrize(
    ("threshold", "missing", "reason"),
    [(0, "npv", "all_flagged"), (100, "ppv", "none_flagged")],
)
def test_a_missing_value_has_its_reason(threshold, missing, reason):
    row = at(STUDY, threshold)
    assert row[missing] is None
    assert row["note"] == f"notes.{reason}"


def test_groups_come_in_the_order_that_a_person_would_list_them():
    levels = {name: [people([5, 60], 4, confirmed=1)] for name in ("unknown", "Van 10", "van 2")}
    table, summary = both_tables(with_subgroups("age", **levels))
    assert summary["level"].to_list() == ["all", "van 2", "Van 10", "unknown"]
    assert table["level"].unique(maintain_order=True).equals(summary["level"])


def test_no_counts_give_empty_tables_with_the_usual_columns():
    for empty, usual in zip(
        both_tables(pl.DataFrame(schema=COUNTS)), both_tables(STUDY), strict=True
    ):
        assert empty.equals(usual.clear())


@pytest.mark.parametrize("score", ["cad4tb_6", "cad4tb_7"])
def test_the_published_dhaka_tables_are_reproduced(shared_data, score):
    found = itsc.analyse(
        shared_data / "dhaka_versions.csv",
        score=score,
        result="xpert",
        by=["sex", "age_band", "prior_tb"],
        prevalence=0.19,
    )
    for file, ours, key in (
        ("published", found.indicators.filter(subgroup="all"), ["threshold"]),
        ("published_auc", found.summary, ["subgroup", "level"]),
    ):
        theirs = pl.read_csv(shared_data / f"dhaka_versions_{file}.csv").filter(score=score)
        theirs = theirs.drop("score").cast({name: ours.schema[name] for name in key})
        ours = ours.join(theirs, key, "semi").select(theirs.columns).sort(key)
        assert len(ours) == len(theirs) > 0
        assert ours.drop(key).to_numpy() == pytest.approx(
            theirs.sort(key).drop(key).to_numpy(), abs=1e-5, nan_ok=True
        )
