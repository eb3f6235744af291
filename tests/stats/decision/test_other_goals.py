import pytest
from streams import USUAL, Population, advice, stream

from itsc.schemas.goals import Goal

POSITIVITY_AT_60 = 0.15 * USUAL.sensitivity(60) / USUAL.flagged(60)
MET_AT_60 = [
    {"tests_saved": 1 - USUAL.flagged(60)},
    {"testing_rate": USUAL.flagged(60)},
    {"positivity": POSITIVITY_AT_60},
    {"nnt": 1 / POSITIVITY_AT_60},
]
FLOOR = {"min_sensitivity": 0.7}


@pytest.mark.parametrize("goal", MET_AT_60)
@pytest.mark.parametrize(("start", "audit"), [(48, 0), (48, 0.1), (68, 0.1), (60, 0.1)])
def test_each_goal_finds_its_threshold(goal, start, audit):
    said = advice(stream(start, audit=audit), start, goal=goal, limits=FLOOR)
    assert said.decision == ("hold" if start == 60 else "change")
    assert said.recommended_threshold == pytest.approx(60, abs=1)


def test_a_raise_without_an_audit_gives_the_measured_share_of_cases_lost():
    said = advice(stream(48, audit=0), 48, goal=MET_AT_60[0], limits=FLOOR)
    assert said.then.sensitivity.estimate is None
    lost = said.extra_missed.estimate / said.now.found.estimate
    truth = 1 - USUAL.sensitivity(said.recommended_threshold) / USUAL.sensitivity(48)
    assert lost == pytest.approx(truth, abs=0.01)
    assert said.share_lost == pytest.approx(lost)


def test_a_raise_waits_while_the_range_does_not_clear_the_floor():
    limits = {"min_sensitivity": 0.89}
    assert advice(stream(54, audit=0), 54, goal=MET_AT_60[0], limits=limits).decision == "collect"


def test_without_an_audit_a_raise_goes_as_far_as_the_range_allows():
    said = advice(stream(54, audit=0), 54, goal={"tests_saved": 0.81}, limits=FLOOR)
    assert said.decision == "change"
    assert said.then.tests_saved < 0.79
    assert 0.7 <= said.then.sensitivity.low < 0.73


@pytest.mark.parametrize("audit", [0, 0.1])
def test_a_goal_under_the_floor_is_a_conflict(audit):
    said = advice(stream(50, audit=audit), 50, goal={"tests_saved": 0.9}, limits=FLOOR)
    for_goal, for_floor = said.sides
    assert (said.decision, said.recommended_threshold) == ("conflict", None)
    assert for_goal.tests_saved >= 0.9
    assert USUAL.sensitivity(for_floor.threshold) >= 0.7


def test_a_threshold_under_the_floor_is_cut_even_in_a_conflict():
    said = advice(stream(80), 80, goal={"tests_saved": 0.9}, limits=FLOOR)
    assert said.decision == "conflict"
    assert USUAL.sensitivity(said.recommended_threshold) >= 0.7


def test_a_goal_that_no_threshold_reaches_is_a_conflict():
    timeline = stream(50, population=Population(prevalence=0.02))
    said = advice(timeline, 50, goal={"positivity": 0.9}, limits=FLOOR)
    assert said.decision == "conflict"


def test_the_cap_raises_a_threshold_that_meets_the_goal():
    goal, limits = {"tests_saved": 0.5}, FLOOR | {"tests_per_month": 1500}
    said = advice(stream(50), 50, goal=goal, limits=limits)
    assert said.decision == "change"
    assert 1400 < said.then.tests <= 1500


def test_a_cap_under_the_floor_is_a_conflict():
    limits = FLOOR | {"tests_per_month": 600}
    said = advice(stream(50), 50, goal={"tests_saved": 0.5}, limits=limits)
    assert (said.decision, said.ground) == ("conflict", "cap_or_floor")


def test_the_default_tolerance_does_not_swallow_a_low_positivity():
    assert Goal(nnt=50).margin == Goal(positivity=0.02).margin == pytest.approx(0.002)
    assert Goal(positivity=0.02, tolerance=0.01).margin == 0.01
