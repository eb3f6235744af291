import json

import numpy as np
import polars as pl
import pytest
from streams import THRESHOLDS, USUAL, advice, calibrated, counts_of, stream

import itsc
from itsc.schemas.goals import Goal
from itsc.stats.counts import Assumptions
from itsc.stats.decision.audit import design_audit
from itsc.stats.decision.calibration import posterior_of_everyone
from itsc.stats.decision.demand import TypicalMonth
from itsc.stats.planning import rehearsal

PEOPLE = np.array([USUAL.cases, USUAL.others])


def plan(**size):
    known = posterior_of_everyone(counts_of(stream(60)), Assumptions())
    return design_audit(known, TypicalMonth(4000), 60, **size)


@pytest.mark.parametrize("budget", [5, 60, 400])
def test_a_plan_covers_every_score_below_the_threshold_within_its_budget(budget):
    bands = plan(budget=budget).bands
    assert [band.stop for band in bands] == [60] + [band.start for band in bands[:-1]]
    assert bands[-1].start == 0
    assert [band.every for band in bands] == sorted(band.every for band in bands)
    below = [4000 * (USUAL.flagged(band.start) - USUAL.flagged(band.stop)) for band in bands]
    tests = sum(people / band.every for people, band in zip(below, bands, strict=True))
    assert 0.75 * budget < tests < 1.02 * budget


def test_following_a_plan_gives_the_precision_it_promises():
    planned, rng = plan(precision=0.03), np.random.default_rng(0)
    every = np.ones(101)
    for band in planned.bands:
        every[int(band.start) : int(band.stop)] = band.every
    seen = rng.poisson(USUAL.cases * 4000 * planned.months / every, (2000, 101)) * every
    weighted = seen[:, 60:].sum(axis=1) / seen.sum(axis=1)
    assert planned.precision <= 0.03
    assert 1.96 * weighted.std() == pytest.approx(0.03, rel=0.2)


def test_the_standing_plan_keeps_to_the_set_budget_and_to_spare_capacity():
    def monthly(**tables):
        return sum(b.tests_per_month for b in calibrated(stream(60), 60, **tables).audit.bands)

    assert 30 < monthly(calibration={"audit_tests_per_month": 40}) <= 40
    spare = 1400 - 4000 * USUAL.flagged(60)
    assert (
        monthly(limits={"tests_per_month": 1400, "min_sensitivity": 0.5}) < spare + 20 < monthly()
    )


def test_with_everyone_flagged_there_is_nobody_to_audit():
    assert calibrated(stream(0), 0).audit is None


def rehearsed(start, audit=0.1, repeats=10):
    setting = rehearsal.Rehearsal(THRESHOLDS, PEOPLE, start, Goal(sensitivity=0.9), 12, 4000, audit)
    rows = rehearsal.rehearse(setting, repeats=repeats, seed=0).rows(named=True)
    return {row.pop("strategy"): row for row in rows}


def test_the_strategies_from_a_threshold_set_too_high():
    forget, reactive, calibrating, study = rehearsed(68).values()
    assert (forget["any_change"], forget["ends_safe"], forget["extra_tests"]) == (0, 0, 0)
    assert forget["tests"] == pytest.approx(48_000 * USUAL.flagged(68), rel=0.02)
    assert forget["missed_cases"] == pytest.approx(7200 * (1 - USUAL.sensitivity(68)), rel=0.03)
    assert (study["changes"], calibrating["unsafe_raise"]) == (1, 0)
    assert study["extra_tests"] == pytest.approx(138 / 0.15 * (1 - USUAL.flagged(68)), rel=0.1)
    assert calibrating["ends_close"] >= 0.8
    assert calibrating["changes"] < reactive["changes"] / 2


def test_without_an_audit_only_the_reactive_programme_keeps_raising():
    outcome = rehearsed(55, audit=0, repeats=3)
    assert (outcome["reactive"]["unsafe_raise"], outcome["itsc"]["any_change"]) == (1, 0)


def test_a_rehearsal_decides_as_a_run_does():
    setting = rehearsal.Rehearsal(THRESHOLDS, PEOPLE, 70, Goal(sensitivity=0.9), 1, 0, audit=1)
    timeline = stream(70, audit=1, months=[0])
    by_step = timeline.select("screened", "confirmed").to_numpy().T
    people, cases = (np.bincount(timeline["step"], each, 101).astype(int) for each in by_step)
    course = rehearsal.itsc(setting, np.array([[cases, people - cases]]), np.random.default_rng(0))
    assert course.steps == [70, advice(timeline, 70).recommended_threshold]


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    ill, step = np.nonzero(counts := np.rint(PEOPLE[::-1] * 3000).astype(int))
    people = pl.DataFrame({"cad": step / 100, "tb": ill})[
        np.repeat(range(len(ill)), counts[ill, step])
    ]
    people.write_csv(path := tmp_path_factory.mktemp("rehearsal") / "cohort.csv")
    return path


SMALL = ["--score", "cad", "--result", "tb", "--scale", 1, "--rounds", 3, "--repeats", 2]


def test_the_command_and_the_function_give_the_same_seeded_table(cli, cohort):
    printed = cli("rehearse", cohort, *SMALL, "--start", 0.685, "--format", "json")
    table = itsc.rehearse(
        cohort, score="cad", result="tb", start=0.685, scale=1, rounds=3, repeats=2
    )
    assert json.loads(printed.out) == table.to_dicts()
    assert list(table["strategy"]) == ["set_and_forget", "reactive", "itsc", "study"]


@pytest.mark.parametrize(
    "wrong", [("--audit", 10), ("--sensitivity", 90), ("--per-round", 0), ("--per-round", 10**9)]
)
def test_an_impossible_figure_is_refused(cli, cohort, wrong):
    refused = cli("rehearse", cohort, *SMALL, "--start", 0.6, *wrong)
    assert (refused.code, refused.out) == (2, "")
    assert wrong[0].split("-")[-1] in refused.err.lower()


def test_routine_data_is_refused_as_a_cohort(cohort):
    routine = pl.read_csv(cohort).with_columns(tb=pl.when(pl.col("cad") >= 0.6).then("tb"))
    with pytest.raises(itsc.UsageError, match="everyone was tested"):
        itsc.rehearse(routine, score="cad", result="tb", start=0.6, scale=1)


def test_an_audit_is_planned_for_a_programme(cli, cohort, tmp_path):
    (tmp_path / "inbox").mkdir()
    (tmp_path / "programme.toml").write_text(
        'name = "P"\n[goal]\nsensitivity = 0.9\n'
        '[[cad]]\nproduct = "C"\nversion = "1"\nscale = 1\nthreshold = 0.6\n'
    )
    day, flagged = pl.lit("2024-03-14"), pl.col("cad") >= 0.6
    pl.read_csv(cohort).with_row_index("person_id").select(
        "person_id",
        screened_on=day,
        score="cad",
        tested_on=pl.when(flagged).then(day),
        result=pl.when(flagged).then("tb"),
    ).write_csv(tmp_path / "inbox" / "register.csv")
    itsc.run(tmp_path, as_of="2024-06-01")
    assert 75 < itsc.plan_audit(tmp_path, budget=100)["tests_per_month"].sum() <= 100
    loose, tight = (itsc.plan_audit(tmp_path, precision=p)["total_tests"][0] for p in (0.05, 0.03))
    assert tight > 2 * loose
    assert "to under 0.6: every" in cli("plan", "audit", tmp_path, "--budget", 100).out
    assert cli("plan", "audit", tmp_path, "--precision", 3).code == 2
