from datetime import date

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from streams import USUAL, Population, advice, calibrated, month, notes, stream

from itsc.schemas.recommendation import Drift
from itsc.text.catalogue import say

ALL = ("all", "all")


def test_a_threshold_that_meets_the_goal_holds():
    held = advice(stream(60), 60)
    assert (held.decision, held.recommended_threshold) == ("hold", 60)


def test_a_threshold_set_too_high_is_cut_with_its_monthly_cost_and_gain():
    cut = advice(stream(68), 68)
    then = cut.recommended_threshold
    assert cut.decision == "change"
    assert USUAL.sensitivity(then) == pytest.approx(0.905, abs=0.025)
    # Of 4,000 a month 600 have TB.
    newly_flagged = 4000 * (USUAL.flagged(then) - USUAL.flagged(68))
    assert cut.extra_tests == pytest.approx(newly_flagged, rel=0.05)
    gained = 600 * (USUAL.sensitivity(then) - USUAL.sensitivity(68))
    assert cut.extra_missed.low < -gained < cut.extra_missed.high
    assert cut.ground == "short"


@pytest.mark.parametrize("start", [0, 48])
def test_a_needlessly_low_threshold_is_raised_to_the_goal(start):
    timeline = stream(start)
    raised = advice(timeline, start)
    assert 0.89 <= USUAL.sensitivity(raised.recommended_threshold) <= 0.93
    assert raised.extra_tests < 0 < raised.extra_missed.low


def test_with_everyone_tested_the_highest_threshold_that_meets_the_goal_is_chosen():
    timeline = stream(75, audit=1)
    cases = timeline["confirmed"].sum()
    meeting = [
        step
        for step in range(101)
        if timeline.filter(pl.col("step") >= step)["confirmed"].sum() >= 0.9 * cases
    ]
    assert advice(timeline, 75).recommended_threshold == max(meeting)


def test_zero_is_a_threshold():
    timeline = stream(60, population=Population(cases_at=35), audit=1)
    assert advice(timeline, 60, goal={"sensitivity": 1, "tolerance": 0}).recommended_threshold == 0


@pytest.mark.parametrize("design", [{"audit": 0}, {"referral": "clinical"}, {"referral": None}])
def test_without_random_tests_below_there_is_a_range_and_no_raise(design):
    waiting = advice(stream(40, **design), 40)
    assert (waiting.decision, waiting.recommended_threshold) == ("collect", None)
    assert waiting.now.sensitivity.estimate is None
    assert waiting.now.sensitivity.low < USUAL.sensitivity(40) < waiting.now.sensitivity.high
    assert (waiting.ground, waiting.audit.bands[0].stop) == ("no_audit", 40)


def test_cases_seen_under_an_earlier_threshold_justify_a_cut_without_an_audit():
    timeline = pl.concat([stream(55, audit=0), stream(75, audit=0, months=range(12, 15))])
    cut = advice(timeline, 75)
    assert cut.now.sensitivity.estimate is None
    assert cut.now.sensitivity.high < 0.9
    assert USUAL.sensitivity(cut.recommended_threshold) > 0.88


@pytest.mark.parametrize(
    "timeline",
    [
        stream().clear(),
        stream(attend=0),
        stream(people=30, months=[0]),
        stream(population=Population(prevalence=0)),
    ],
    ids=["nobody", "no results", "a first week", "no TB"],
)
def test_with_hardly_a_case_nothing_changes(timeline):
    for goal in {"sensitivity": 0.9}, {"tests_saved": 0.2}, {"nnt": 3}:
        waiting = advice(timeline, 60, goal=goal, limits={"min_sensitivity": 0.5})
        assert waiting.decision == "collect"
        assert waiting.ground == "few_cases"


def test_files_that_hold_only_the_flagged_decide_nothing():
    waiting = advice(stream(40).filter("flagged"), 40)
    assert waiting.decision == "collect"
    assert waiting.ground == "flagged_only"


def test_a_raise_waits_for_results_that_are_still_to_come():
    timeline = stream(48, attend=0.6, people=60_000, months=[0])
    sent = pl.col("flagged") | pl.col("referral").is_not_null()
    early = timeline.with_columns(pending=(pl.col("screened") - pl.col("verified")) * sent)
    assert advice(early, 48).raise_bar.code == "advice.results_awaited"


@pytest.mark.parametrize(("explained", "decision"), [(False, "collect"), (True, "change")])
def test_a_raise_waits_for_a_drift_to_be_explained(explained, decision):
    drifts = (Drift(date(2024, 1, 1), (), 0.2, explained),)
    assert advice(stream(48), 48, drifts=drifts).decision == decision
    assert advice(stream(70), 70, drifts=drifts).decision == "change"


def test_an_open_recommendation_does_not_wobble_but_a_poor_one_is_replaced():
    timeline = stream(68)
    fresh = advice(timeline, 68).recommended_threshold

    def after(advised, current=68):
        return advice(timeline, 68, previous={ALL: ("change", current, advised)})

    assert after(fresh - 1).recommended_threshold == fresh - 1
    assert after(fresh - 1, current=70).recommended_threshold == fresh
    assert after(66).recommended_threshold == after(45).recommended_threshold == fresh


def test_a_threshold_that_the_rule_chose_is_refined_on_less_evidence():
    timelines = [stream(63, people=1000, seed=seed) for seed in range(20)]
    first, later = (
        sum(advice(each, 63, followed=followed).decision == "change" for each in timelines)
        for followed in ((), [ALL])
    )
    assert first < later


def test_demand_over_the_cap_conflicts_with_the_goal_and_shows_both_sides():
    decided = calibrated(stream(60), 60, limits={"tests_per_month": 1000, "min_sensitivity": 0.6})
    conflict = decided.recommendations[0]
    for_goal, for_cap = conflict.sides
    assert (conflict.decision, conflict.recommended_threshold) == ("conflict", None)
    assert for_goal.sensitivity.estimate >= 0.9 > for_cap.sensitivity.estimate
    assert for_goal.tests > 1000 >= for_cap.tests
    flagged = USUAL.flagged(60)
    assert decided.over_capacity == pytest.approx(4000 * (flagged + 0.1 * (1 - flagged)), rel=0.03)


def test_under_a_cap_each_option_has_the_audit_that_its_plan_would():
    limits = {"tests_per_month": 1000, "min_sensitivity": 0.85}
    conflict = advice(stream(60), 60, limits=limits)
    for_cap = conflict.sides[1]
    # One in fifty of the rest, where today's one in ten would need a threshold 5 points higher.
    fitting = min(t for t in range(101) if 4000 * (0.02 + 0.98 * USUAL.flagged(t)) <= 1000)
    assert for_cap.threshold == pytest.approx(fitting, abs=1)
    there = calibrated(stream(for_cap.threshold), for_cap.threshold, limits=limits).plan
    assert there.audit.tests_per_month == pytest.approx(for_cap.audit_tests, rel=0.1)
    assert there.month.tests <= 1000
    assert "under the 85% that the programme set" in say("advice.reason", advice=conflict)


def test_a_smaller_audit_is_enough_where_it_alone_breaks_the_cap():
    held = advice(stream(60), 60, limits={"tests_per_month": 1350, "min_sensitivity": 0.6})
    assert held.decision == "hold"
    assert held.plan.month.tests <= 1350 < held.now.tests
    assert "smaller audit" in say("advice.reason", advice=held)


def test_a_conflict_still_cuts_as_far_as_the_cap_allows():
    limits = {"tests_per_month": 1100, "min_sensitivity": 0.6}
    conflict = advice(stream(85), 85, limits=limits)
    assert conflict.decision == "conflict"
    assert conflict.recommended_threshold == conflict.sides[1].threshold < 85


def test_demand_follows_the_latest_month_and_the_thresholds_now_in_force():
    limits = {"tests_per_month": 2000, "min_sensitivity": 0.6}
    quiet, surge = stream(60), stream(60, people=8000, months=[12])
    assert calibrated(quiet, 60, limits=limits).over_capacity is None
    assert calibrated(pl.concat([quiet, surge]), 60, limits=limits).over_capacity > 2900
    assert calibrated(stream(40), 40, limits=limits).over_capacity > 2700
    assert calibrated(stream(40), 60, limits=limits).over_capacity is None


def test_an_unfinished_month_does_not_shrink_the_typical_one():
    timeline = pl.concat([stream(60), stream(60, people=300, months=[12])])
    assert timeline["month"].max() == month(12)
    assert advice(timeline, 60).now.tests == pytest.approx(
        advice(stream(60), 60).now.tests, rel=0.01
    )


def test_a_note_says_when_trace_results_decide_the_matter():
    # All that the audit finds is trace, so without trace nothing is missed.
    timeline = stream(68).with_columns(trace=pl.col("confirmed") * ~pl.col("flagged"))
    assert "if_trace_negative" in notes(calibrated(timeline, 68))
    assert not any(code.startswith("if_") for code in notes(calibrated(stream(68), 68)))


@settings(max_examples=25)
@given(
    start=st.integers(0, 100),
    people=st.sampled_from([20, 300, 5000]),
    audit=st.sampled_from([0, 0.02, 0.3, 1]),
    goal=st.sampled_from(
        [{"sensitivity": 0.9}, {"testing_rate": 0.3}, {"positivity": 0.99}, {"nnt": 5}]
    ),
    cap=st.sampled_from([None, 1, 1500]),
)
def test_any_programme_gets_a_coherent_answer_in_any_row_order(start, people, audit, goal, cap):
    timeline = stream(start, people=people, audit=audit, months=range(4))
    tables = {"goal": goal, "limits": {"min_sensitivity": 0.75, "tests_per_month": cap}}
    decided = calibrated(timeline, start, **tables)
    assert decided == calibrated(timeline.sample(fraction=1, shuffle=True, seed=1), start, **tables)
    said = decided.recommendations[0]
    assert (said.recommended_threshold == start) == (said.decision == "hold")
    assert "nan" not in say("advice.reason", advice=said).lower()
    if said.recommended_threshold is not None and said.recommended_threshold > start:
        assert said.then.sensitivity.low >= 0.745
