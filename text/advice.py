"""A recommendation's action and reason, in a manager's words."""

from itsc.schemas.goals import Goal
from itsc.schemas.recommendation import (
    AuditBand,
    AuditPlan,
    Forecast,
    Ground,
    Interval,
    Recommendation,
)
from itsc.text.catalogue import Entry, say
from itsc.text.formats import about, fill, ordinal_form, span, target
from itsc.text.language import N_
from itsc.text.names import goal_name, likely_share

_STANDINGS: dict[Ground, str] = {
    "met": N_("At a threshold of {at:exact}, screening {does}, in line with the goal of {goal}."),
    "short": N_(
        "At a threshold of {at:exact}, screening {does}, clearly short of the goal of {goal}."
    ),
    "beyond": N_(
        "At a threshold of {at:exact}, screening {does}, which goes clearly beyond the goal of "
        "{goal}."
    ),
    "under_floor": N_(
        "At a threshold of {at:exact}, screening {does}, clearly under the minimum sensitivity of "
        "{min_sensitivity:target}."
    ),
    "over_cap": N_(
        "At a threshold of {at:exact}, screening {does}, but needs more than the limit of "
        "{tests_per_month:count} tests a month."
    ),
    "best_use": N_(
        "At a threshold of {at:exact}, screening {does}, and no other sharing of the cartridges "
        "would clearly find more."
    ),
    "better_use": N_(
        "At a threshold of {at:exact}, screening {does}, but the groups could share the "
        "cartridges better."
    ),
}
_UNJUDGED = N_("At a threshold of {at:exact}, screening {does}, against the goal of {goal}.")
_CONFLICTS: dict[Ground, str] = {
    "goal_or_cap": N_(
        "No threshold meets the goal of {goal} within the limit of {tests_per_month:count} tests "
        "a month."
    ),
    "goal_or_floor": N_(
        "No threshold meets the goal of {goal} and keeps the minimum sensitivity of "
        "{min_sensitivity:target}."
    ),
    "cap_or_floor": N_(
        "No threshold keeps both the limit of {tests_per_month:count} tests a month and the "
        "minimum sensitivity of {min_sensitivity:target}."
    ),
    "out_of_reach": N_("No threshold meets the goal of {goal}."),
}
_OBSTACLES: dict[Ground, str] = {
    "no_audit": N_("Too few people below it are tested at random to know how many it misses."),
    "results_missing": N_(
        "That cannot be relied on, as too many of those sent for a test have no result."
    ),
    "raise_unproven": N_("A higher threshold may suit, but it is not yet shown to be safe."),
    "unclear": N_("That is not yet sure enough either to confirm the threshold or to change it."),
}
_EFFECTS = {
    "sensitivity": N_("finds {found} of people with TB"),
    "tests_saved": N_("saves {saved:0%} of tests and finds {found} of people with TB"),
    "testing_rate": N_(
        "sends {tested:0%} of people for a test and finds {found} of people with TB"
    ),
    "positivity": N_(
        "confirms TB in about {positivity:1%} of tests and finds {found} of people with TB"
    ),
    "nnt": N_(
        "needs about {nnt:decimal} tests for each person found, and finds {found} of people with TB"
    ),
}


def action(advice: Recommendation) -> str:
    now, then = advice.current_threshold, advice.new_threshold
    if then is None:
        sentence = {
            "conflict": N_("Choose between the goal and the limits"),
            "collect": N_("Stay at {now:exact} for now, and gather more evidence"),
        }.get(advice.decision, N_("Keep the threshold at {now:exact}"))
    elif advice.decision == "conflict":
        sentence = N_(
            "Lower the threshold from {now:exact} to {then:exact}, then review the limits"
        )
    elif then < now:
        sentence = N_("Lower the threshold from {now:exact} to {then:exact}")
    else:
        sentence = N_("Raise the threshold from {now:exact} to {then:exact}")
    return fill(sentence, now=now, then=then)


def reason(advice: Recommendation) -> str:
    explain = {"hold": _hold, "change": _change, "collect": _collect, "conflict": _conflict}
    return " ".join(explain[advice.decision](advice))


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
        _EFFECTS[goal.kind],
        found=likely_share(at.sensitivity),
        saved=at.tests_saved,
        tested=1 - at.tests_saved,
        positivity=positivity,
        nnt=1 / positivity,
    )


def _standing(advice: Recommendation) -> str:
    goal = advice.goal
    return fill(
        _STANDINGS.get(advice.ground, _UNJUDGED),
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
    if advice.then.threshold < advice.current_threshold:
        sentence = N_(
            "Lower it to {to:exact}, where it {does}. Each month that takes about {tests:about} "
            "more tests and misses {people} fewer people."
        )
    else:
        sentence = N_(
            "Raise it to {to:exact}, where it {does}. Each month that saves about {tests:about} "
            "tests and misses {people} more, {lost:1%} of those found today."
        )
    change = fill(
        sentence,
        to=advice.then.threshold,
        does=effect(advice.goal, advice.then),
        tests=abs(advice.extra_tests),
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
        fill(_CONFLICTS[advice.ground], goal=goal_name(advice.goal), **dict(advice.limits)),
        fill(choice, first=options[0], last=options[-1]),
        fill(meanwhile, now=advice.current_threshold, then=advice.recommended_threshold),
    ]


def _collect(advice: Recommendation) -> list[str]:
    if advice.ground == "flagged_only":
        return [say("advice.flagged_only")]
    if advice.ground == "few_cases":
        return [say("advice.few_cases", cases=advice.cases_needed), _keep_and_audit(advice.audit)]
    obstacle = say(advice.raise_bar) if advice.raise_bar else fill(_OBSTACLES[advice.ground])
    return [_standing(advice), obstacle, _keep_and_audit(advice.audit)]


def _keep_and_audit(plan: AuditPlan | None) -> str:
    if plan is None:
        return fill(N_("Keep it for now."))
    # The table of recommendations has only this sentence to carry the plan.
    return fill(
        N_(
            "Keep it for now, and audit about {tests:about} people over {months:duration} "
            "({bands})."
        ),
        tests=plan.tests,
        months=plan.months,
        bands="; ".join(instruction(band).lower() for band in plan.bands),
    )


def _missing_lately(who: str, share: float) -> str:
    sentences = {
        "referred": N_(
            "A higher threshold may suit, but not while {share:0%} of the people lately sent for "
            "a test have no result."
        ),
        "audited": N_(
            "A higher threshold may suit, but not while {share:0%} of the people lately picked "
            "for the audit have no result."
        ),
    }
    return fill(sentences[who], share=share)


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
        "A higher threshold may suit, but not while too many of those sent for a test have no "
        "result."
    ),
    "results_missing_lately": _missing_lately,
    "drift_unexplained": N_(
        "A higher threshold may suit, but not while a shift in the scores is unexplained."
    ),
    "results_awaited": N_(
        "A higher threshold may suit, but not while many results are still to come."
    ),
}
