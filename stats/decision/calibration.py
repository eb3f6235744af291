"""One round of calibration for one CAD version: the decisions, the audit plan and the caveats."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from math import inf

import polars as pl

from itsc.schemas.counts import EVERYONE, Group
from itsc.schemas.messages import Message
from itsc.schemas.recommendation import AuditPlan, Drift, Interval, Recommendation
from itsc.schemas.settings import Settings
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.decision.advice import recommend
from itsc.stats.decision.assessment import History, Previous
from itsc.stats.decision.audit import design_audit, usual_budget
from itsc.stats.decision.demand import present_demand
from itsc.stats.decision.posterior import Posterior
from itsc.stats.decision.review import Review
from itsc.stats.decision.rule import PRECISION
from itsc.stats.decision.subgroups import review_subgroups
from itsc.stats.estimation.estimate import estimate
from itsc.stats.estimation.weighting import weighted_sensitivity

# Waiting is only worth it for an interval that is at most this part of today's.
WORTH_WAITING = 0.75


@dataclass(frozen=True)
class CalibrationRound:
    recommendations: tuple[Recommendation, ...]  # everyone's first, then any subgroup's
    audit: AuditPlan | None
    notes: tuple[Message, ...]
    over_capacity: float | None  # tests needed a month, when that is more than the limit
    # Sensitivity as run, against Xpert, by inverse-probability weights. None without an audit.
    weighted_sensitivity: Interval | None = None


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
    previous_audit: AuditPlan | None = None,
) -> CalibrationRound:
    """`counts` holds the data that still applies; `timeline` holds all of it, for volumes.

    `followed` names the groups that have applied a recommended change to this version.
    """
    history, children = (
        History(in_force, previous or {}, followed),
        settings.calibration.include_children,
    )
    review = Review(
        counts, timeline, assumptions, settings.goal, settings.limits, history, drifts, children
    )
    audit = _audit(review, settings, previous_audit)
    advice = _advice(review, audit)
    by_level, shortfalls = review_subgroups(review, settings)
    sways = [
        Message(code, advice=_advice(other))
        for code, assumed in _other_readings(counts, assumptions)
        if review.finding.differs_from((other := replace(review, assumptions=assumed)).finding)
    ]
    demand = present_demand(timeline, assumptions, counts.thresholds, in_force)
    return CalibrationRound(
        recommendations=(advice, *by_level),
        audit=audit,
        notes=(*shortfalls, *_false_positives(review), *sways, *review.practice.notes),
        over_capacity=demand if demand > (settings.limits.tests_per_month or inf) else None,
        weighted_sensitivity=_weighted(review),
    )


def posterior_of_everyone(counts: Counts, assumptions: Assumptions) -> Posterior:
    """With Xpert's false positives taken out, so that they do not steer an audit."""
    cells = counts.cells.filter(subgroup=EVERYONE)
    corrected = replace(assumptions, fit_false_positives=assumptions.xpert_specificity == 1)
    return Posterior(estimate(cells, counts.thresholds, corrected))


def _advice(review: Review, audit: AuditPlan | None = None) -> Recommendation:
    assessment, verdict, recheck = review.finding
    thresholds = sorted(set(review.history.in_force.values()))
    fitted = assessment.posterior.estimate.false_rate * (review.assumptions.xpert_specificity == 1)
    return replace(
        recommend(assessment, verdict, audit),
        thresholds_in_force=tuple(thresholds) if assessment.as_run else (),
        false_positives=fitted or None,
        recheck=recheck,
        recent_only=review.declined,
        symptoms_counted=review.on_symptoms is not None,
    )


def _audit(review: Review, settings: Settings, previous: AuditPlan | None) -> AuditPlan | None:
    assessment, verdict, _ = review.finding
    posterior, month = assessment.posterior, assessment.month
    # Each site audits below its own threshold, so the bands reach the highest of them.
    step = posterior.step_of(max(review.history.in_force.values()))
    budget = usual_budget(posterior, month, step, settings)
    if verdict.ground not in ("unclear", "raise_unproven") or posterior.extrapolated:
        return design_audit(posterior, month, step, budget=budget, previous=previous)
    reached = max(float(posterior.sensitivity.precision[assessment.current]), 1e-4)
    aim = min(PRECISION, WORTH_WAITING * reached)
    return design_audit(
        posterior,
        month,
        step,
        budget=budget,
        precision=aim,
        known_within=reached,
        previous=previous,
    )


def _weighted(review: Review) -> Interval | None:
    assessment = review.finding.assessment
    evidence = assessment.posterior.estimate.evidence
    if assessment.posterior.extrapolated or not evidence.confirmed.any():
        return None
    flagged = evidence.flagged_today if assessment.as_run else evidence.step >= assessment.current
    return weighted_sensitivity(evidence, flagged | evidence.on_symptoms)


def _false_positives(review: Review) -> list[Message]:
    if not review.finding.recheck:
        return []
    readings = (review.on_symptoms or review).readings
    face_value, corrected = (
        recommend(each, each.verdict).now.sensitivity
        for each in (readings.face_value, readings.corrected)
    )
    return [Message("caveats.false_positives", face_value=face_value, corrected=corrected)]


def _other_readings(counts: Counts, assumptions: Assumptions) -> Iterator[tuple[str, Assumptions]]:
    """Other fair ways to read Xpert's results, each with the code of its note."""
    if counts.cells["trace"].sum():
        if assumptions.trace == "confirmed":
            yield "caveats.if_trace_negative", replace(assumptions, trace="negative")
        else:
            yield "caveats.if_trace_confirmed", replace(assumptions, trace="confirmed")
    if assumptions.xpert_specificity < 1:
        yield "caveats.if_default_specificity", replace(assumptions, xpert_specificity=1.0)
