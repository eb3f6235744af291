import numpy as np
import pytest
from streams import THRESHOLDS, USUAL, advice, stream

from itsc.schemas.goals import Goal
from itsc.stats.planning import rehearsal

PEOPLE = np.array([USUAL.cases, USUAL.others])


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
