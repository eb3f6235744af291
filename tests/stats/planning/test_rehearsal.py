import numpy as np
import polars as pl
import pytest
from streams import RARE, THRESHOLDS, USUAL, advice, month
from tallies import frame, people

from itsc.schemas.counts import ALL, TIMELINE
from itsc.schemas.goals import Goal
from itsc.stats.counts import Counts
from itsc.stats.planning import rehearsal
from itsc.stats.planning.simulation import Trajectory

PEOPLE = np.array([USUAL.cases, USUAL.others])
GOAL = Goal(sensitivity=0.9)
SYMPTOMATIC = np.array([[0.5], [0.2]])


def rehearsed(start, audit=0.1, repeats=10):
    setting = rehearsal.Rehearsal(THRESHOLDS, PEOPLE, start, GOAL, 12, 4000, audit)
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


def test_missing_sputum_and_symptoms_change_who_is_tested_and_found():
    def forgetful(**more):
        setting = rehearsal.Rehearsal(THRESHOLDS, PEOPLE, 66, GOAL, 12, 4000, 0.1, **more)
        strategies = (rehearsal.set_and_forget,)
        return rehearsal.rehearse(setting, repeats=3, seed=0, strategies=strategies).row(
            0, named=True
        )

    plain, absent, either = forgetful(), forgetful(sputum=0.75), forgetful(symptomatic=SYMPTOMATIC)
    assert absent["tests"] == pytest.approx(0.75 * plain["tests"], rel=0.02)
    assert either["missed_cases"] == pytest.approx(plain["missed_cases"] / 2, rel=0.05)
    assert (plain["ends_safe"], either["ends_safe"]) == (0, 1)


def test_the_share_with_symptoms_is_read_from_a_cohort():
    cells = frame(people([70], 30, confirmed=10, symptoms=True), people([70], 90, confirmed=10))
    shares = rehearsal.symptomatic_share(Counts(THRESHOLDS, cells))
    assert shares[:, 70].tolist() == [0.5, 0.2]
    assert shares.sum() == pytest.approx(0.7)


@pytest.mark.parametrize(
    ("population", "start", "more"),
    [
        (USUAL, 45, {"sputum": 0.7}),
        (USUAL, 76, {"symptomatic": SYMPTOMATIC}),
        (RARE, 78, {"sputum": 0.75, "specificity": 0.995}),
        (RARE, 74, {"specificity": 0.998, "rechecked": 1}),
    ],
)
def test_a_rehearsal_decides_as_a_run_does(population, start, more):
    cohort, rng = np.array([population.cases, population.others]), np.random.default_rng(0)
    setting = rehearsal.Rehearsal(THRESHOLDS, cohort, start, GOAL, 15, 5000, 0.1, **more)
    course = Trajectory(setting)
    for review in rehearsal.reviews(course, setting.stream(rng), rng):
        timeline, history = review.timeline.select(TIMELINE.names()).cast(TIMELINE), review.history
        was, algorithm = history.in_force[ALL], review.assumptions.algorithm
        said = advice(timeline, was, followed=history.followed, algorithm=algorithm)
        assert course.step == (was if said.new_threshold is None else said.new_threshold)
    assert course.step != start
    assert timeline.filter(pl.col("pending") > 0)["month"].unique().to_list() == [month(14)]
