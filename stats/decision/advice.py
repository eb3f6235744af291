"""A verdict, with its monthly consequences."""

from dataclasses import replace

from itsc.schemas.recommendation import Ground, Recommendation
from itsc.stats.decision.assessment import Assessment
from itsc.stats.decision.rule import MIN_CASES, Verdict


def recommend(assessment: Assessment, verdict: Verdict) -> Recommendation:
    """With the audit as it is run today. A plan then puts its own in."""
    posterior, month, rule = assessment.posterior, assessment.month, assessment.rule
    now, *sides = (month.forecast(posterior, s) for s in (assessment.current, *verdict.sides))
    if as_run := assessment.as_run:
        now = as_run.forecast()
    advice = Recommendation(
        verdict.decision, verdict.ground, rule.goal, rule.limits, now, sides=tuple(sides)
    )
    if verdict.ground == "few_cases":
        return replace(advice, cases_needed=MIN_CASES)
    if verdict.decision == "collect":
        bar = rule.bar if verdict.ground == "raise_barred" else None
        return replace(advice, ground=_obstacle(assessment, verdict), raise_bar=bar)
    if verdict.decision != "conflict":
        advice = replace(advice, strength=verdict.strength)
    if verdict.step is None:
        return replace(advice, then=now if verdict.decision == "hold" else None)
    found, current, step = posterior.yields.found, assessment.current, verdict.step
    return replace(
        advice,
        then=month.forecast(posterior, step),
        extra_missed=posterior.cases_between(current, step, month.scale(posterior)),
        share_lost=float(1 - found[step] / max(found[current], 1e-9)) if step > current else None,
    )


def _obstacle(assessment: Assessment, verdict: Verdict) -> Ground:
    """Where the evidence is too weak, the cause that a programme can do something about."""
    if verdict.ground not in ("unclear", "raise_unproven", "false_positives"):
        return verdict.ground
    if assessment.posterior.extrapolated:
        return "no_audit"
    return "results_missing" if assessment.rule.rationed else verdict.ground
