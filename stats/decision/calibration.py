"""One round of calibration for one CAD version: the decisions, the audit plan and the caveats."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from math import inf

import polars as pl

from itsc.schemas.recommendation import AuditPlan, Drift, Recommendation
from itsc.schemas.settings import Settings
from itsc.stats.counts import ALL, EVERYONE, Assumptions, Counts
from itsc.stats.decision.advice import recommend, supposing
from itsc.stats.decision.assessment import History, Previous, Situation
from itsc.stats.decision.audit import plan_audit, usual_budget
from itsc.stats.decision.demand import Month, present_demand
from itsc.stats.decision.posterior import Knowledge
from itsc.stats.decision.rule import PRECISION, Rule
from itsc.stats.decision.subgroups import review_subgroups
from itsc.stats.estimation.estimate import Group, estimate
from itsc.stats.monitoring.practice import contradictions, low_follow_through, results_awaited
from itsc.stats.wording import percent

# Xpert's specificity, if it is not perfect: enough to matter where TB is rare.
PLAUSIBLE_SPECIFICITY = 0.999


@dataclass(frozen=True)
class Calibrated:
    recommendations: tuple[Recommendation, ...]  # everyone's first, then any subgroup's
    audit: AuditPlan | None
    notes: tuple[str, ...]
    over_capacity: float | None  # tests needed a month, when that is more than the limit


def calibrate(
    counts: Counts,
    timeline: pl.DataFrame,
    *,
    settings: Settings,
    assumptions: Assumptions,
    in_force: Mapping[Group, float],
    drifts: tuple[Drift, ...] = (),
    previous: Mapping[Group, Previous] | None = None,
    followed: Collection[Group] = (),
) -> Calibrated:
    """`counts` holds the data that still applies; `timeline` holds all of it, for volumes.

    `followed` names the groups that have applied a recommended change to this version.
    """
    history, month = History(in_force, previous or {}, followed), Month.of(timeline, assumptions)
    bar, caveats = _bar_to_raising(timeline, assumptions, drifts)

    def overall(assumed: Assumptions) -> Situation:
        known = know_everyone(counts, assumed)
        within_cap = month.within(settings.limits.tests_per_month, known)
        rule = Rule(settings.goal, settings.limits, within_cap, bar)
        return history.situation(ALL, known, month, rule)

    everyone = overall(assumptions)
    audit = _audit(everyone, settings)
    by_level, shortfalls = review_subgroups(counts, assumptions, settings, history, everyone)
    sways = [
        supposing(supposition, other)
        for supposition, assumed in _other_readings(counts, assumptions)
        if everyone.differs_from(other := overall(assumed))
    ]
    demand = present_demand(timeline, assumptions, counts.thresholds, in_force)
    contradicted = contradictions(timeline, counts.thresholds, assumptions)
    return Calibrated(
        recommendations=(recommend(everyone, everyone.verdict, audit), *by_level),
        audit=audit,
        notes=(*shortfalls, *sways, *contradicted, *caveats),
        over_capacity=demand if demand > (settings.limits.tests_per_month or inf) else None,
    )


def know_everyone(counts: Counts, assumptions: Assumptions) -> Knowledge:
    cells = counts.cells.filter(subgroup=EVERYONE)
    return Knowledge(estimate(cells, counts.thresholds, assumptions))


def _bar_to_raising(
    timeline: pl.DataFrame, assumptions: Assumptions, drifts: tuple[Drift, ...]
) -> tuple[str, list[str]]:
    """Why no threshold may be raised, as a clause, and any note that goes with it."""
    if clause := low_follow_through(timeline, assumptions):
        return clause, [
            f"Follow-through is low: {clause}. If the sickest are tested first, sensitivity reads "
            "too high, so no raise is recommended. A stock-out can be left out under [[exclude]]."
        ]
    if not all(drift.explained for drift in drifts):
        return "a shift in the scores is unexplained", []
    return "many results are still to come" if results_awaited(timeline, assumptions) else "", []


def _audit(everyone: Situation, settings: Settings) -> AuditPlan | None:
    known, month, step = everyone.known, everyone.month, everyone.current
    budget = usual_budget(known, month, step, settings)
    if everyone.verdict.ground not in ("unclear", "raise_unproven") or known.extrapolated:
        return plan_audit(known, month, step, budget=budget)
    # Waiting is only worth it for an interval that is appreciably narrower than today's.
    reached = max(float(known.sensitivity.precision[step]), 1e-4)
    aim = min(PRECISION, 0.75 * reached)
    return plan_audit(known, month, step, budget=budget, precision=aim, known_within=reached)


def _other_readings(counts: Counts, assumptions: Assumptions) -> Iterator[tuple[str, Assumptions]]:
    """Ways to read Xpert's results that another programme might fairly have chosen."""
    if counts.cells["trace"].sum():
        if assumptions.trace == "confirmed":
            yield "trace results did not count as TB", replace(assumptions, trace="negative")
        else:
            yield "trace results counted as TB", replace(assumptions, trace="confirmed")
    specificity = PLAUSIBLE_SPECIFICITY if assumptions.xpert_specificity == 1 else 1.0
    supposition = f"Xpert's specificity were {percent(specificity)}"
    yield supposition, replace(assumptions, xpert_specificity=specificity)
