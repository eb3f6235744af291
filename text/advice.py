"""A recommendation's action and reason, in a manager's words."""

from itsc.schemas.goals import Goal
from itsc.schemas.recommendation import (
    AuditPlan,
    Decision,
    Forecast,
    Interval,
    PoolingPlan,
    Recommendation,
)
from itsc.text.catalogue import Entry, say
from itsc.text.doubts import explanation
from itsc.text.formats import about, fill, rounded, span, target
from itsc.text.grounds import CONFLICTS, EFFECTS, OBSTACLES, PROVISIONAL, SIDES, STANDINGS, UNJUDGED
from itsc.text.language import N_
from itsc.text.names import goal_name, likely_share
from itsc.text.plan import moves, own_thresholds
from itsc.text.pooling import ranges
from itsc.text.qualifiers import qualifiers, sooner

# An audit that differs from today's by this share is named in the reason.
OTHER_AUDIT = 0.1


def action(advice: Recommendation) -> str:
    if advice.decision == "fix_data":
        return say("headline.fix_data")
    if advice.by_group:
        sentence = N_("Change the threshold for {groups}")
        if advice.new_threshold is not None:
            sentence = N_("Set the threshold to {then:exact}, except for {groups}")
        return fill(sentence, then=advice.new_threshold, groups=own_thresholds(advice, most=2))
    provisional, several = advice.strength == "provisional", bool(advice.thresholds_in_force)
    now, then = advice.current_threshold, advice.new_threshold
    return plain_action(advice.decision, now, then, provisional=provisional, several=several)


def plain_action(
    decision: Decision, now: float, then: float | None, *, provisional: bool, several: bool = False
) -> str:
    """`several` says that thresholds differ today."""
    if then is None:
        sentence = {
            "conflict": N_("Choose between the goal and the limits"),
            "collect": N_("Stay at {now:exact} for now, and gather more evidence"),
        }.get(decision, N_("Keep the threshold at {now:exact}"))
        if provisional:
            sentence = N_("Keep the threshold at {now:exact} (provisional)")
        if several and decision != "conflict":
            sentence = N_("Keep each threshold as it is")
            if decision == "collect":
                sentence = N_("Keep each threshold for now, and gather more evidence")
    elif several:
        sentence = N_("Set every threshold to {then:exact}")
        if provisional:
            sentence = N_("Set every threshold to {then:exact} (provisional)")
    elif decision == "conflict":
        sentence = N_(
            "Lower the threshold from {now:exact} to {then:exact}, then review the limits"
        )
    elif provisional:
        sentence = N_("Lower the threshold from {now:exact} to {then:exact} (provisional)")
    elif then < now:
        sentence = N_("Lower the threshold from {now:exact} to {then:exact}")
    else:
        sentence = N_("Raise the threshold from {now:exact} to {then:exact}")
    return fill(sentence, now=now, then=then)


def reason(advice: Recommendation) -> str:
    if advice.decision == "fix_data":
        return explanation(list(advice.doubts))
    explain = {"hold": _hold, "change": _change, "collect": _collect, "conflict": _conflict}
    before, after = qualifiers(advice)
    why = explain[advice.decision](advice)
    return " ".join([*before, *why, *_exceptions(advice), *_other_audit(advice), *after])


def sides(advice: Recommendation) -> list[tuple[str, Forecast]]:
    """Each option of a conflict, with what it is best for: the goal, the cap or the floor."""
    aims = SIDES[advice.ground]
    if len(advice.sides) < len(aims):
        aims = tuple(aim for aim in aims if aim != "cap")  # which no threshold fits
    return list(zip(aims, advice.sides, strict=True))


def under_minimum(advice: Recommendation, found: Interval) -> str:
    """A warning, if an option's sensitivity is under the programme's minimum or may well be."""
    least = advice.limits.min_sensitivity or 0
    if found.low is None or found.high is None:
        return ""
    if (found.high if found.estimate is None else found.estimate) < least:
        sentence = N_("That is under the {least:target} that the programme set as its minimum.")
    elif found.estimate is None and found.low < least:
        sentence = N_("That may be under the {least:target} that the programme set as its minimum.")
    else:
        return ""
    return fill(sentence, least=least)


def effect(goal: Goal, at: Forecast) -> str:
    """What a threshold does, by the goal's measure and by sensitivity."""
    positivity = max(at.positivity, 1e-6)
    return fill(
        EFFECTS[goal.kind],
        found=likely_share(at.sensitivity),
        saved=at.tests_saved,
        tested=1 - at.tests_saved,
        positivity=positivity,
        nnt=1 / positivity,
    )


def _standing(advice: Recommendation) -> str:
    goal = advice.goal
    standings = PROVISIONAL if advice.on_balance else STANDINGS
    return fill(
        standings.get(advice.ground, UNJUDGED),
        at=advice.current_threshold,
        does=effect(goal, advice.now),
        goal=target(goal.target) if goal.kind == "sensitivity" else goal_name(goal),
        **dict(advice.limits),
    )


def _hold(advice: Recommendation) -> list[str]:
    return [_standing(advice), *[fill(N_("Keep it."))] * (not advice.by_group)]


def _exceptions(advice: Recommendation) -> list[str]:
    if not advice.by_group:
        return []
    sentence = N_(
        "Some groups' own results call for another threshold. Set it {moves}. Screening then "
        "{does}, and takes about {total:count} tests a month, against {today:count} now."
    )
    planned = advice.planned
    figures = {"total": rounded(planned.tests), "today": rounded(advice.now.tests)}
    does = effect(advice.goal, planned)
    return [fill(sentence, moves="; ".join(moves(advice)), does=does, **figures)]


def _other_audit(advice: Recommendation) -> list[str]:
    """Where the audit's size explains the tests, or alone gives way to the cap."""
    cap, now, then = advice.limits.tests_per_month, advice.now, advice.planned
    if not advice.plan:
        return []
    if not advice.instructions and cap and then.tests <= cap < now.tests:
        sentence = N_(
            "Today's {today:about} tests a month are over the limit of {cap:count}, and the plan's "
            "smaller audit brings them to about {total:about}."
        )
        return [fill(sentence, cap=cap, today=now.tests, total=then.tests)]
    other = abs(then.audit_tests - now.audit_tests) > OTHER_AUDIT * now.audit_tests
    if advice.instructions and other and not advice.sides:
        sentence = N_("That allows for an audit of {then:rough} tests, against {now:rough} today.")
        return [fill(sentence, then=then.audit_tests, now=now.audit_tests)]
    return []


def _change(advice: Recommendation) -> list[str]:
    assert advice.then
    assert advice.extra_missed
    if advice.by_group:
        return [_standing(advice)]
    if advice.ground == "follows":
        sentence = N_(
            "This group's own results do not call for another threshold, so it moves from "
            "{now:exact} to {to:exact} with the rest of the programme."
        )
        return [fill(sentence, now=advice.current_threshold, to=advice.new_threshold)]
    more = rounded(advice.then.tests) - rounded(advice.now.tests)
    sentence = {
        (True, True): N_(
            "Lower it to {to:exact}, where it {does}. Each month that takes about {tests:count} "
            "more tests and misses {people} fewer people."
        ),
        (True, False): N_(
            "Lower it to {to:exact}, where it {does}. Each month that misses {people} fewer "
            "people and, with a smaller audit, saves about {tests:count} tests."
        ),
        (False, False): N_(
            "Raise it to {to:exact}, where it {does}. Each month that saves about {tests:count} "
            "tests and misses {people} more, {lost:1%} of those sent for a test today."
        ),
        (False, True): N_(
            "Raise it to {to:exact}, where it {does}. Each month that misses {people} more, "
            "{lost:1%} of those sent for a test today. With the audit, it takes about "
            "{tests:count} more tests."
        ),
    }[advice.lowers, more > 0 or (advice.lowers and not more)]
    if advice.thresholds_in_force:
        sentence = N_(
            "Set every threshold to {to:exact}, where screening {does}. Each month that takes "
            "about {total:about} tests, against {today:about} now."
        )
    change = fill(
        sentence,
        to=advice.then.threshold,
        does=effect(advice.goal, advice.then),
        tests=abs(more),
        total=advice.then.tests,
        today=advice.now.tests,
        people=_people(advice.extra_missed),
        lost=advice.share_lost,
    )
    return [_standing(advice), change]


def _people(number: Interval) -> str:
    if number.estimate is not None:
        return fill(N_("about {people:about}"), people=abs(number.estimate))
    low, high = sorted(abs(end or 0) for end in (number.low, number.high))
    return span(low, high, about)


def _conflict(advice: Recommendation) -> list[str]:
    option = {
        "goal": N_(
            "For the goal: at {at:exact}, screening {does}, with about {tests:about} tests a month."
        ),
        "cap": N_(
            "Within the limit: at {at:exact}, screening {does}, with about {tests:about} tests a "
            "month."
        ),
        "floor": N_(
            "For the minimum: at {at:exact}, screening {does}, with about {tests:about} tests a "
            "month."
        ),
    }
    options = []
    for aim, side in sides(advice):
        does = effect(advice.goal, side)
        options.append(fill(option[aim], at=side.threshold, does=does, tests=side.tests))
        options += filter(None, [under_minimum(advice, side.sensitivity)])
    meanwhile = N_("Decide which gives way; until then, the threshold stays at {now:exact}.")
    if advice.then:
        meanwhile = N_(
            "Decide which gives way; until then, lower it to {then:exact}, as it misses too many."
        )
    return [
        fill(CONFLICTS[advice.ground], goal=goal_name(advice.goal), **dict(advice.limits)),
        *options,
        *([_way_out(advice, advice.way_out)] if advice.way_out else []),
        fill(meanwhile, now=advice.current_threshold, then=advice.recommended_threshold),
    ]


def _way_out(advice: Recommendation, plan: PoolingPlan) -> str:
    aim = max(advice.goal.sensitivity or 0, advice.limits.min_sensitivity or 0)
    sentence = N_(
        "Pooling would narrow the gap. {ranges} That takes about {tests:about} cartridges a month "
        "and, after dilution, could detect {found} of people with TB."
    )
    if (plan.sensitivity.estimate or 0) >= aim:
        sentence = N_(
            "Pooling is a way out. {ranges} That takes about {tests:about} cartridges a month "
            "and, after dilution, could detect {found} of people with TB."
        )
    found = likely_share(plan.sensitivity)
    return fill(sentence, ranges=ranges(plan), tests=plan.cartridges, found=found)


def _collect(advice: Recommendation) -> list[str]:
    if advice.ground == "flagged_only":
        return [say("advice.flagged_only")]
    if advice.ground == "few_people":
        return [say("headline.too_few_why", minimum=advice.people_needed), _keep_and_audit(None)]
    if advice.ground == "few_cases":
        return [say("advice.few_cases", cases=advice.cases_needed), _keep_and_audit(advice.audit)]
    obstacle = say(advice.raise_bar) if advice.raise_bar else fill(OBSTACLES[advice.ground])
    plan = advice.audit
    # How long an audit takes is worked out for the region alone.
    faster = sooner(plan, borrowing=bool(advice.borrowed)) if plan else []
    return [_standing(advice), obstacle, _keep_and_audit(plan), *faster]


def _keep_and_audit(plan: AuditPlan | None) -> str:
    if plan is None:
        return fill(N_("Keep it for now."))
    # The table of recommendations has only this sentence to carry the plan.
    *upper, lowest = plan.bands
    rest = N_("1 in {every:count} of the rest") if upper else N_("1 in {every:count} below it")
    rates = [fill(N_("1 in {every:count} scoring {start:exact} or more"), **vars(b)) for b in upper]
    rates.append(fill(rest, every=lowest.every))
    sentence = N_("Keep it, and audit {rates:and}: about {tests:about} tests in {months:duration}.")
    if plan.pool_size > 1:
        sentence = N_(
            "Keep it, and audit {rates:and} in pools of {pool_size:count}: about {tests:about} "
            "cartridges in {months:duration}."
        )
    return fill(sentence, rates=rates, **vars(plan))


WORDING: dict[str, Entry] = {
    "reason": reason,
    "flagged_only": N_(
        "The files leave out people who scored below the threshold, so there is no telling how "
        "many people with TB it misses. Keep it, and export every X-ray, flagged or not."
    ),
    "few_cases": N_(
        "Fewer than {cases:count} people have been confirmed with TB so far, too few to judge the "
        "threshold."
    ),
    # What may bar a raise.
    "results_missing": N_(
        "A higher threshold may suit, but not while tests seem to go to the sickest, or too few "
        "of those sent have a result."
    ),
    "stock_out": N_("A higher threshold may suit, but not while a break in testing is undeclared."),
    "threshold_in_doubt": N_(
        "A higher threshold may suit, but not while some devices seem to be at another threshold "
        "than the recorded one."
    ),
    "drift_unexplained": N_(
        "A higher threshold may suit, but not while a shift in the scores is unexplained."
    ),
    "results_awaited": N_(
        "A higher threshold may suit, but not while many results are still to come."
    ),
}
