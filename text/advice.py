"""A recommendation's action and reason, in a manager's words."""

from itsc.schemas.goals import Goal
from itsc.schemas.recommendation import (
    AuditBand,
    AuditPlan,
    Forecast,
    Interval,
    PoolingPlan,
    Recommendation,
)
from itsc.text.catalogue import Entry, say
from itsc.text.doubts import explanation
from itsc.text.formats import about, fill, ordinal_form, span, target
from itsc.text.grounds import CONFLICTS, EFFECTS, OBSTACLES, PROVISIONAL, STANDINGS, UNJUDGED
from itsc.text.language import N_
from itsc.text.names import goal_name, likely_share
from itsc.text.pooling import ranges
from itsc.text.qualifiers import qualifiers, sooner


def action(advice: Recommendation) -> str:
    now, then = advice.current_threshold, advice.new_threshold
    if advice.decision == "fix_data":
        return say("headline.fix_data")
    if then is None:
        sentence = {
            "conflict": N_("Choose between the goal and the limits"),
            "collect": N_("Stay at {now:exact} for now, and gather more evidence"),
        }.get(advice.decision, N_("Keep the threshold at {now:exact}"))
        if advice.strength == "provisional":
            sentence = N_("Keep the threshold at {now:exact} (provisional)")
        if advice.thresholds_in_force and advice.decision != "conflict":
            sentence = N_("Keep each threshold as it is")
            if advice.decision == "collect":
                sentence = N_("Keep each threshold for now, and gather more evidence")
    elif advice.decision == "conflict":
        sentence = N_(
            "Lower the threshold from {now:exact} to {then:exact}, then review the limits"
        )
    elif advice.thresholds_in_force:
        sentence = N_("Set every threshold to {then:exact}")
        if advice.strength == "provisional":
            sentence = N_("Set every threshold to {then:exact} (provisional)")
    elif advice.strength == "provisional":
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
    return " ".join([*before, *explain[advice.decision](advice), *after])


def instruction(band: AuditBand) -> str:
    """One band of an audit, as staff would read it."""
    sentence = {
        "one": N_("Scores {start:exact} to under {stop:exact}: every {every:count}st person"),
        "two": N_("Scores {start:exact} to under {stop:exact}: every {every:count}nd person"),
        "few": N_("Scores {start:exact} to under {stop:exact}: every {every:count}rd person"),
    }.get(
        ordinal_form(band.every),
        N_("Scores {start:exact} to under {stop:exact}: every {every:count}th person"),
    )
    everyone = N_("Scores {start:exact} to under {stop:exact}: everyone")
    return fill(everyone if band.every == 1 else sentence, **vars(band))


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
    standings = PROVISIONAL if advice.strength == "provisional" else STANDINGS
    return fill(
        standings.get(advice.ground, UNJUDGED),
        at=advice.current_threshold,
        does=effect(goal, advice.now),
        goal=target(goal.target) if goal.kind == "sensitivity" else goal_name(goal),
        **dict(advice.limits),
    )


def _hold(advice: Recommendation) -> list[str]:
    return [_standing(advice), fill(N_("Keep it."))]


def _change(advice: Recommendation) -> list[str]:
    assert advice.then
    assert advice.extra_missed
    if advice.lowers:
        sentence = N_(
            "Lower it to {to:exact}, where it {does}. Each month that takes about {tests:about} "
            "more tests and misses {people} fewer people."
        )
    else:
        sentence = N_(
            "Raise it to {to:exact}, where it {does}. Each month that saves about {tests:about} "
            "tests and misses {people} more, {lost:1%} of those found today."
        )
    if advice.thresholds_in_force:
        sentence = N_(
            "Set every threshold to {to:exact}, where screening {does}. Each month that takes "
            "about {total:about} tests, against {today:about} now."
        )
    change = fill(
        sentence,
        to=advice.then.threshold,
        does=effect(advice.goal, advice.then),
        tests=abs(advice.extra_tests),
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
    option = N_("{at:exact}, screening {does}, with about {tests:about} tests a month")
    options = [
        fill(option, at=side.threshold, does=effect(advice.goal, side), tests=side.tests)
        for side in advice.sides
    ]
    choice = N_("At {first}; at {last}.") if len(options) > 1 else N_("At {first}.")
    meanwhile = N_("Decide which gives way; until then, the threshold stays at {now:exact}.")
    if advice.then:
        meanwhile = N_(
            "Decide which gives way; until then, lower it to {then:exact}, as it misses too many."
        )
    return [
        fill(CONFLICTS[advice.ground], goal=goal_name(advice.goal), **dict(advice.limits)),
        fill(choice, first=options[0], last=options[-1]),
        *([_way_out(advice, advice.way_out)] if advice.way_out else []),
        fill(meanwhile, now=advice.current_threshold, then=advice.recommended_threshold),
    ]


def _way_out(advice: Recommendation, plan: PoolingPlan) -> str:
    aim = max(advice.goal.sensitivity or 0, advice.limits.min_sensitivity or 0)
    sentence = N_(
        "Pooling would narrow the gap. {ranges} That takes about {tests:about} cartridges a month "
        "and, after dilution, finds {found}."
    )
    if (plan.sensitivity.estimate or 0) >= aim:
        sentence = N_(
            "Pooling is a way out. {ranges} That takes about {tests:about} cartridges a month "
            "and, after dilution, finds {found}."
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
    return [_standing(advice), obstacle, _keep_and_audit(plan), *(sooner(plan) if plan else [])]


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
