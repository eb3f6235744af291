"""One round of calibration for one CAD version: the decisions, the audit plan and the caveats."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from math import inf

import polars as pl

from itsc.schemas.counts import ALL, EVERYONE, Group
from itsc.schemas.messages import Message
from itsc.schemas.recommendation import AuditPlan, Drift, Recommendation
from itsc.schemas.settings import Settings
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.decision.advice import recommend
from itsc.stats.decision.assessment import Assessment, History, Previous
from itsc.stats.decision.audit import design_audit, usual_budget
from itsc.stats.decision.demand import TypicalMonth, present_demand
from itsc.stats.decision.posterior import Posterior
from itsc.stats.decision.rule import PRECISION, Rule
from itsc.stats.decision.subgroups import review_subgroups
from itsc.stats.estimation.estimate import estimate
from itsc.stats.monitoring.practice import contradictions, low_follow_through, results_awaited

# Xpert's specificity, if it is not perfect: enough to matter where TB is rare.
PLAUSIBLE_SPECIFICITY = 0.999
# Waiting is only worth it for an interval that is at most this part of today's.
WORTH_WAITING = 0.75


@dataclass(frozen=True)
class CalibrationRound:
    recommendations: tuple[Recommendation, ...]  # everyone's first, then any subgroup's
    audit: AuditPlan | None
    notes: tuple[Message, ...]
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
) -> CalibrationRound:
    """`counts` holds the data that still applies; `timeline` holds all of it, for volumes.

    `followed` names the groups that have applied a recommended change to this version.
    """
    history, month = (
        History(in_force, previous or {}, followed),
        TypicalMonth.of(timeline, assumptions),
    )
    bar, caveats = _bar_to_raising(timeline, assumptions, drifts)

    def overall(assumed: Assumptions) -> Assessment:
        posterior = posterior_of_everyone(counts, assumed)
        within_cap = month.within(settings.limits.tests_per_month, posterior)
        rule = Rule(settings.goal, settings.limits, within_cap, bar)
        return history.assess(ALL, posterior, month, rule)

    everyone = overall(assumptions)
    audit = _audit(everyone, settings)
    by_level, shortfalls = review_subgroups(counts, assumptions, settings, history, everyone)
    sways = [
        Message(code, specificity=assumed.xpert_specificity, advice=recommend(other, other.verdict))
        for code, assumed in _other_readings(counts, assumptions)
        if everyone.differs_from(other := overall(assumed))
    ]
    demand = present_demand(timeline, assumptions, counts.thresholds, in_force)
    contradicted = contradictions(timeline, counts.thresholds, assumptions)
    return CalibrationRound(
        recommendations=(recommend(everyone, everyone.verdict, audit), *by_level),
        audit=audit,
        notes=(*shortfalls, *sways, *contradicted, *caveats),
        over_capacity=demand if demand > (settings.limits.tests_per_month or inf) else None,
    )


def posterior_of_everyone(counts: Counts, assumptions: Assumptions) -> Posterior:
    cells = counts.cells.filter(subgroup=EVERYONE)
    return Posterior(estimate(cells, counts.thresholds, assumptions))


def _bar_to_raising(
    timeline: pl.DataFrame, assumptions: Assumptions, drifts: tuple[Drift, ...]
) -> tuple[Message | None, list[Message]]:
    """Why no threshold may be raised, and any note that goes with it."""
    if gap := low_follow_through(timeline, assumptions):
        note = Message("caveats.low_follow_through", **gap._asdict())
        return Message("advice.results_missing_lately", **gap._asdict()), [note]
    if not all(drift.explained for drift in drifts):
        return Message("advice.drift_unexplained"), []
    if results_awaited(timeline, assumptions):
        return Message("advice.results_awaited"), []
    return None, []


def _audit(everyone: Assessment, settings: Settings) -> AuditPlan | None:
    posterior, month, step = everyone.posterior, everyone.month, everyone.current
    budget = usual_budget(posterior, month, step, settings)
    if everyone.verdict.ground not in ("unclear", "raise_unproven") or posterior.extrapolated:
        return design_audit(posterior, month, step, budget=budget)
    reached = max(float(posterior.sensitivity.precision[step]), 1e-4)
    aim = min(PRECISION, WORTH_WAITING * reached)
    return design_audit(posterior, month, step, budget=budget, precision=aim, known_within=reached)


def _other_readings(counts: Counts, assumptions: Assumptions) -> Iterator[tuple[str, Assumptions]]:
    """Other fair ways to read Xpert's results, each with the code of its note."""
    if counts.cells["trace"].sum():
        if assumptions.trace == "confirmed":
            yield "caveats.if_trace_negative", replace(assumptions, trace="negative")
        else:
            yield "caveats.if_trace_confirmed", replace(assumptions, trace="confirmed")
    specificity = PLAUSIBLE_SPECIFICITY if assumptions.xpert_specificity == 1 else 1.0
    yield "caveats.if_specificity", replace(assumptions, xpert_specificity=specificity)
