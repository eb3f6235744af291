"""One round of calibration for one CAD version: the decisions, the plan and the caveats."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

import polars as pl

from itsc.schemas.counts import ALL, EVERYONE
from itsc.schemas.messages import Message
from itsc.schemas.protocol import referred
from itsc.schemas.recommendation import AuditPlan, Drift, Forecast, Interval, Plan, Recommendation
from itsc.schemas.settings import Settings
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.decision.advice import recommend
from itsc.stats.decision.assessment import History
from itsc.stats.decision.audit import pool_of
from itsc.stats.decision.demand import TypicalMonth, present_demand
from itsc.stats.decision.plan import Planner
from itsc.stats.decision.posterior import Posterior
from itsc.stats.decision.review import Review
from itsc.stats.decision.rule import MIN_CASES
from itsc.stats.decision.subgroups import review_subgroups
from itsc.stats.decision.way_out import way_out
from itsc.stats.estimation.estimate import Estimate, estimate
from itsc.stats.estimation.weighting import weighted_sensitivity

# Pooling matters from this share of the results below the threshold, or of all cases lost.
SOME_POOLED, SOME_LOST = 0.1, 0.005
# A few positive pools always await their retests.
MANY_UNRESOLVED = 10


@dataclass(frozen=True)
class CalibrationRound:
    recommendations: tuple[Recommendation, ...]  # everyone's first, then any subgroup's
    notes: tuple[Message, ...]
    over_capacity: float | None  # tests needed a month, when that is more than the limit
    # Sensitivity as run, against Xpert, by inverse-probability weights. None without an audit.
    weighted_sensitivity: Interval | None = None
    # For a table of costs, where there are prices: the month, and a forecast at every threshold.
    month: TypicalMonth | None = None
    forecasts: tuple[Forecast, ...] = ()

    @property
    def plan(self) -> Plan | None:
        return self.recommendations[0].plan

    @property
    def audit(self) -> AuditPlan | None:
        return self.plan.audit if self.plan else None


@dataclass(frozen=True, repr=False)
class RoundInputs:
    counts: Counts  # the data that still applies
    timeline: pl.DataFrame  # all of it, for volumes
    settings: Settings
    assumptions: Assumptions
    history: History
    drifts: tuple[Drift, ...] = ()
    previous_audit: AuditPlan | None = None

    @cached_property
    def review(self) -> Review:
        settings = self.settings
        return Review(
            self.counts,
            self.timeline,
            for_deciding(self.counts, self.assumptions),
            settings.goal,
            settings.limits,
            self.history,
            self.drifts,
            settings.calibration.include_children,
            settings.calibration.audit_tests_per_month,
        )


def calibrate(inputs: RoundInputs, borrowing: Review | None = None) -> CalibrationRound:
    """`borrowing` is the review of these inputs with other programmes' evidence."""
    counts, settings, in_force = inputs.counts, inputs.settings, inputs.history.in_force
    needed = settings.report.min_group
    everyone = counts.cells.filter(subgroup=EVERYONE)
    # A verdict carries figures, which so few people must not show.
    if everyone["screened"].sum() < needed and everyone["confirmed"].sum() >= MIN_CASES:
        now = Forecast.unknown(in_force[ALL])
        wait = Recommendation(
            "collect", "few_people", settings.goal, settings.limits, now, people_needed=needed
        )
        return CalibrationRound((wait,), (), None)
    review = borrowing or inputs.review
    assumptions = review.assumptions
    pool = pool_of(settings, review.month)
    advice = replace(_advice(review), way_out=way_out(review.finding, pool, review.allowance))
    levels = review_subgroups(review, settings)
    planner = Planner(review, advice, levels, pool, inputs.previous_audit)
    sways = [
        Message(code, advice=_advice(other))
        for code, assumed in _other_readings(counts, assumptions)
        if review.finding.differs_from((other := replace(review, assumptions=assumed)).finding)
    ]
    pooling = _pooling(review, inputs)
    demand = present_demand(inputs.timeline, assumptions, counts.thresholds, in_force)
    return CalibrationRound(
        recommendations=planner.recommendations,
        notes=(*levels.notes, *_false_positives(review), *sways, *pooling, *review.practice.notes),
        over_capacity=demand if demand > (settings.limits.tests_per_month or inf) else None,
        weighted_sensitivity=_weighted(review),
        month=review.finding.assessment.month,
        forecasts=planner.at_every_threshold() if settings.costs else (),
    )


def for_deciding(counts: Counts, assumptions: Assumptions) -> Assumptions:
    """Without a stated specificity, if the audit is pooled.

    That is a single test's. A pool and its retest give fewer false positives, by an amount that is
    not known, and taking out too many would flatter the threshold.
    """
    below = counts.cells.filter(~referred(assumptions.algorithm), subgroup=EVERYONE)
    pooled = below["pooled"].sum() > SOME_POOLED * float(below["verified"].sum())
    return replace(assumptions, xpert_specificity=1.0) if pooled else assumptions


def as_decided(
    counts: Counts, assumptions: Assumptions, advice: Recommendation
) -> tuple[Counts, Assumptions]:
    """The months, the reading of Xpert and the algorithm that some advice rests on."""
    read = replace(
        for_deciding(counts, assumptions),
        algorithm="symptom_or_cad" if advice.symptoms_counted else assumptions.algorithm,
        fit_false_positives=bool(advice.false_positives),
    )
    cells = counts.cells.filter("recent") if advice.recent_only else counts.cells
    return replace(counts, cells=cells), read


def posterior_of_everyone(counts: Counts, assumptions: Assumptions) -> Posterior:
    """With Xpert's false positives taken out, so that they do not steer an audit."""
    cells, assumptions = counts.cells.filter(subgroup=EVERYONE), for_deciding(counts, assumptions)
    corrected = replace(assumptions, fit_false_positives=assumptions.xpert_specificity == 1)
    return Posterior(estimate(cells, counts.thresholds, corrected))


def _advice(review: Review) -> Recommendation:
    assessment, verdict, recheck = review.finding
    thresholds = sorted(set(review.history.in_force.values()))
    fitted = assessment.posterior.estimate.false_rate * (review.assumptions.xpert_specificity == 1)
    return replace(
        recommend(assessment, verdict),
        thresholds_in_force=tuple(thresholds) if assessment.as_run else (),
        false_positives=fitted or None,
        recheck=recheck,
        recent_only=review.declined,
        symptoms_counted=review.on_symptoms is not None,
        borrowed=_borrowed(assessment.posterior.estimate),
    )


def _borrowed(found: Estimate) -> int | None:
    return None if found.alike is None else round(found.completed.lent[0])


def _pooling(review: Review, inputs: RoundInputs) -> list[Message]:
    lost = review.finding.assessment.rule.diluted
    notes = [Message("caveats.lost_to_dilution", share=lost)] * (lost >= SOME_LOST)
    owed = round(float(review.counts.cells.filter(subgroup=EVERYONE)["pool_cases"].sum()))
    notes += [Message("caveats.retests_owed", pools=owed)] * (owed >= MANY_UNRESOLVED)
    unused = inputs.assumptions != inputs.review.assumptions
    return notes + [Message("caveats.specificity_unused")] * unused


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
    rate = readings.corrected.posterior.estimate.false_rate
    return [
        Message("caveats.false_positives", face_value=face_value, corrected=corrected, rate=rate)
    ]


def _other_readings(counts: Counts, assumptions: Assumptions) -> Iterator[tuple[str, Assumptions]]:
    """Other fair ways to read Xpert's results, each with the code of its note."""
    if counts.cells["trace"].sum():
        if assumptions.trace == "confirmed":
            yield "caveats.if_trace_negative", replace(assumptions, trace="negative")
        else:
            yield "caveats.if_trace_confirmed", replace(assumptions, trace="confirmed")
    if assumptions.xpert_specificity < 1:
        yield "caveats.if_default_specificity", replace(assumptions, xpert_specificity=1.0)
