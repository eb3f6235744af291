"""A verdict, with its monthly consequences and its reason in a manager's words."""

from dataclasses import replace

from itsc.schemas.goals import Goal
from itsc.schemas.recommendation import AuditPlan, Interval, Recommendation
from itsc.stats.decision.assessment import Situation
from itsc.stats.decision.rule import MIN_CASES, NO_RESULTS, Rule, Verdict
from itsc.stats.wording import about, duration, likely, percent

GOALS = {
    "sensitivity": "finding {} of people with TB",
    "tests_saved": "saving {} of tests",
    "testing_rate": "testing at most {} of people",
    "positivity": "confirming TB in {} of tests",
    "nnt": "at most {} tests for each person found",
}
JUDGEMENTS = {
    "met": "in line with {goal}",
    "short": "clearly short of {goal}",
    "beyond": "which goes clearly beyond {goal}",
    "under_floor": "clearly under {floor}",
    "over_cap": "but needs more than {cap}",
    "best_use": "and no other sharing of the cartridges would clearly find more",
    "better_use": "but the groups could share the cartridges better",
}
CONFLICTS = {
    "goal_or_cap": "No threshold meets {goal} within {cap}.",
    "goal_or_floor": "No threshold meets {goal} and keeps {floor}.",
    "cap_or_floor": "No threshold keeps both {cap} and {floor}.",
    "out_of_reach": "No threshold meets {goal}.",
}


def recommend(
    situation: Situation, verdict: Verdict, audit: AuditPlan | None = None
) -> Recommendation:
    known, month = situation.known, situation.month
    now, *sides = (month.outlook(known, step) for step in (situation.current, *verdict.sides))
    advice = Recommendation(verdict.decision, now.threshold, None, "", now=now, sides=tuple(sides))
    if verdict.decision == "collect":
        return replace(advice, audit=audit, reason=_wait(situation, verdict, audit))
    if verdict.decision == "hold":
        reason = f"{_standing(situation, verdict)} Keep it."
        return replace(advice, recommended_threshold=now.threshold, then=now, reason=reason)
    if verdict.step is not None:
        then = month.outlook(known, verdict.step)
        advice = replace(
            advice,
            recommended_threshold=then.threshold,
            then=then,
            extra_tests=then.tests - now.tests,
            extra_missed=known.cases_between(situation.current, verdict.step, month.scale(known)),
        )
    explain = _conflict if verdict.decision == "conflict" else _change
    return replace(advice, reason=explain(situation, verdict, advice))


def supposing(supposition: str, other: Situation) -> str:
    """A note that another reading of Xpert's results would lead to another decision."""
    action = {
        "change": f"the advice would be {_threshold(other, other.destination(other.verdict))}",
        "conflict": "the goal and the limits would conflict",
    }.get(other.verdict.decision, "the threshold would stay")
    return (
        f"The decision would be different if {supposition}. On that reading screening "
        f"{_does(other, other.current)}, and {action}. The setting is under [xpert]."
    )


def goal_in_words(goal: Goal) -> str:
    target = f"{goal.target:g}" if goal.kind == "nnt" else percent(goal.target)
    return GOALS[goal.kind].format(target)


def _terms(rule: Rule) -> dict[str, str]:
    return {
        "goal": f"the goal of {goal_in_words(rule.goal)}",
        "floor": f"the minimum sensitivity of {percent(rule.limits.min_sensitivity or 0)}",
        "cap": f"the limit of {rule.limits.tests_per_month or 0:,} tests a month",
    }


def _threshold(situation: Situation, step: int) -> str:
    return f"{situation.known.thresholds[step]:g}"


def _does(situation: Situation, step: int) -> str:
    """What a threshold does, by the goal's measure and by sensitivity."""
    known = situation.known
    referred = known.share_referred[step]
    positivity = max(known.yields.found[step] / max(known.yields.referred[step], 1), 1e-6)
    for_goal = {
        "sensitivity": "",
        "tests_saved": f"saves {1 - referred:.0%} of tests and ",
        "testing_rate": f"sends {referred:.0%} of people for a test and ",
        "positivity": f"confirms TB in about {positivity:.1%} of tests and ",
        "nnt": f"needs about {1 / positivity:.1f} tests for each person found, and ",
    }[situation.rule.goal.kind]
    return f"{for_goal}finds {likely(known.sensitivity_at(step))} of people with TB"


def _standing(situation: Situation, verdict: Verdict) -> str:
    terms, current = _terms(situation.rule), situation.current
    if situation.rule.goal.kind == "sensitivity":
        terms["goal"] = f"the goal of {percent(situation.rule.goal.target)}"
    judgement = JUDGEMENTS.get(verdict.ground, "against {goal}").format(**terms)
    return (
        f"At a threshold of {_threshold(situation, current)}, screening "
        f"{_does(situation, current)}, {judgement}."
    )


def _change(situation: Situation, verdict: Verdict, advice: Recommendation) -> str:
    step, found = situation.destination(verdict), situation.known.yields.found
    tests, people = about(abs(advice.extra_tests or 0)), _people(advice.extra_missed)
    if step < situation.current:
        action, effect = "Lower", f"takes about {tests} more tests and misses {people} fewer people"
    else:
        lost = f"{1 - found[step] / found[situation.current]:.1%} of those found today"
        action, effect = "Raise", f"saves about {tests} tests and misses {people} more, {lost}"
    return (
        f"{_standing(situation, verdict)} {action} it to {_threshold(situation, step)}, where it "
        f"{_does(situation, step)}. Each month that {effect}."
    )


def _conflict(situation: Situation, verdict: Verdict, advice: Recommendation) -> str:
    problem = CONFLICTS[verdict.ground].format(**_terms(situation.rule))
    options = "; at ".join(
        f"{side.threshold:g}, screening {_does(situation, step)}, "
        f"with about {about(side.tests)} tests a month"
        for step, side in zip(verdict.sides, advice.sides, strict=True)
    )
    meanwhile = f"the threshold stays at {advice.current_threshold:g}"
    if verdict.step is not None:
        meanwhile = f"lower it to {advice.recommended_threshold:g}, as it misses too many"
    return f"{problem} At {options}. Decide which gives way; until then, {meanwhile}."


def _wait(situation: Situation, verdict: Verdict, audit: AuditPlan | None) -> str:
    known, keep = situation.known, f"Keep it for now{_auditing(audit)}."
    if verdict.ground == "flagged_only":
        return (
            "The files leave out people who scored below the threshold, so there is no telling how "
            "many people with TB it misses. Keep it, and export every X-ray, flagged or not."
        )
    if verdict.ground == "few_cases":
        cases = f"Fewer than {MIN_CASES} people have been confirmed with TB so far"
        return f"{cases}, too few to judge the threshold. {keep}"
    if verdict.ground == "raise_barred":
        doubt = f"A higher threshold may suit, but not while {situation.rule.barred(known)}"
    elif known.extrapolated:
        doubt = "Too few people below it are tested at random to know how many it misses"
    elif known.poorly_followed:
        doubt = f"That cannot be relied on, as {NO_RESULTS}"
    elif verdict.ground == "raise_unproven":
        doubt = "A higher threshold may suit, but it is not yet shown to be safe"
    else:
        doubt = "That is not yet sure enough either to confirm the threshold or to change it"
    return f"{_standing(situation, verdict)} {doubt}. {keep}"


def _people(count: Interval | None) -> str:
    assert count is not None
    if count.estimate is not None:
        return f"about {about(abs(count.estimate))}"
    low, high = sorted(abs(end or 0) for end in (count.low, count.high))
    return f"{about(low)} to {about(high)}"


def _auditing(audit: AuditPlan | None) -> str:
    if audit is None:
        return ""
    # The table of recommendations has only this sentence to carry the plan.
    bands = "; ".join(line.lower() for line in audit.instructions)
    return f", and audit about {about(audit.tests)} people over {duration(audit.months)} ({bands})"
