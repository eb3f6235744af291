"""One plan for a CAD version: each group's threshold, the audit below them, and the cartridges."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from itsc.schemas.counts import ALL, Group
from itsc.schemas.recommendation import (
    AuditPlan,
    Forecast,
    Instruction,
    Interval,
    Plan,
    Recommendation,
)
from itsc.stats.arrays import Floats, total_by
from itsc.stats.decision.as_run import at_own_thresholds
from itsc.stats.decision.assessment import Assessment
from itsc.stats.decision.audit import design_audit, usual_budget
from itsc.stats.decision.joint import joint_forecast
from itsc.stats.decision.order import cartridges_to_order
from itsc.stats.decision.review import Review
from itsc.stats.decision.rule import PRECISION
from itsc.stats.decision.subgroups import ByLevel
from itsc.stats.planning.pools import Pool

# Waiting is only worth it for an interval that is at most this part of today's.
WORTH_WAITING = 0.75


@dataclass(frozen=True)
class Planner:
    review: Review
    advice: Recommendation  # everyone's
    levels: ByLevel
    pool: Pool
    standing: AuditPlan | None  # the audit that teams were last given

    @cached_property
    def recommendations(self) -> tuple[Recommendation, ...]:
        """Everyone's with the plan, and then each group's. Every forecast has the plan's audit."""
        advice, plan = self.advice, self.plan
        everyone = replace(
            advice,
            then=advice.then and plan.month,
            extra_missed=advice.extra_missed and plan.extra_missed,
            sides=tuple(map(self._option, advice.sides)),
            audit=plan.audit if advice.decision == "collect" else None,
            plan=plan,
        )
        return everyone, *map(self._of_group, self.levels.advice)

    @cached_property
    def plan(self) -> Plan:
        review, advice, thresholds = self.review, self.advice, self._thresholds
        month, extra_missed = self._month()
        audit = self._audit(max(thresholds.values()), month)
        if audit and len(thresholds) > 1:
            audit = self._below_own_thresholds(audit)
        month = self._with(month, audit)
        where = self._counted.assumptions, review.counts.thresholds, review.history.in_force
        order = cartridges_to_order(review.timeline, *where, advice.now, month)
        return Plan(thresholds[ALL], self._own, month, audit, extra_missed, order)

    def at_every_threshold(self) -> tuple[Forecast, ...]:
        """Each for everyone. Between the plan and its options, the audit's rate is interpolated."""
        posterior, month = self._everyone.posterior, self._everyone.month
        named = sorted((self.plan.month, *self.recommendations[0].sides), key=lambda f: f.threshold)
        rates = [at.audit_tests / max(month.people * at.tests_saved, 1) for at in named]
        audit = np.interp(posterior.thresholds, [at.threshold for at in named], rates)
        audit *= month.below(posterior.share_referred)
        return tuple(
            month.with_audit(month.forecast(posterior, step), tests, tests)
            for step, tests in enumerate(audit.tolist())
        )

    @property
    def _everyone(self) -> Assessment:
        return self.review.finding.assessment

    @property
    def _counted(self) -> Review:
        return self.review.on_symptoms or self.review

    @cached_property
    def _thresholds(self) -> Mapping[Group, float]:
        """Everyone's under the plan, and each group's that differs from it."""
        new = self.advice.new_threshold
        planned = dict(self.review.history.in_force) if new is None else {ALL: new}
        for each in self.levels.advice:
            planned[each.subgroup, each.level] = (each.then or each.now).threshold
        return {group: t for group, t in planned.items() if group == ALL or t != planned[ALL]}

    @cached_property
    def _own(self) -> tuple[Instruction, ...]:
        before, after = self.review.history.in_force, self._thresholds
        # A change for everyone reaches every group, so only those that differ need a word.
        groups = {*after, *(before if self.advice.new_threshold is None else ())} - {ALL}
        return tuple(
            Instruction(g[0], g[1], before.get(g, before[ALL]), after.get(g, after[ALL]))
            for g in sorted(groups)
        )

    def _month(self) -> tuple[Forecast, Interval | None]:
        advice, after = self.advice, self._thresholds
        moved = advice.new_threshold is not None
        apart = [each for each in self._own if moved or each.now != each.then]
        groups = {
            group: each
            for group, each in self.levels.assessed.items()
            if apart and group[0] == apart[0].subgroup
        }
        if not groups:
            return advice.then or advice.now, advice.extra_missed
        steps = [self._everyone.posterior.step_of(after.get(g, after[ALL])) for g in groups]
        now = replace(advice.now, threshold=after[ALL])
        return joint_forecast(self._everyone, now, list(groups.values()), steps)

    def _audit(self, threshold: float, at: Forecast) -> AuditPlan | None:
        assessment, verdict, _ = self.review.finding
        posterior, month, allowance = assessment.posterior, assessment.month, self.review.allowance
        step, sent = posterior.step_of(threshold), np.array(1 - at.tests_saved)
        aim, reached = PRECISION, np.inf
        if verdict.ground in ("unclear", "raise_unproven") and not posterior.extrapolated:
            reached = max(float(posterior.sensitivity.precision[assessment.current]), 1e-4)
            aim = min(PRECISION, WORTH_WAITING * reached)
        return design_audit(
            posterior,
            month,
            step,
            budget=usual_budget(posterior, month, step, allowance, self.pool, float(sent)),
            precision=aim,
            known_within=reached,
            previous=self.standing,
            pool=self.pool,
            room=float(allowance.room(month.below(sent), month.committed(sent))),
        )

    def _below_own_thresholds(self, audit: AuditPlan) -> AuditPlan:
        """The bands reach the highest threshold, but each site audits only below its own."""
        review, posterior = self._counted, self._everyone.posterior
        where = self._thresholds, review.drifts, review.include_children
        cells = at_own_thresholds(review.counts, review.timeline, review.assumptions, *where)
        people = cells.screened * (cells.on_symptoms == 0)
        everyone, spared = (
            total_by(cells.step, each, len(posterior.thresholds))
            for each in (people, people * (cells.flagged_today == 0))
        )
        bands = []
        for band in audit.bands:
            steps = slice(posterior.step_of(band.start), posterior.step_of(band.stop))
            share = float(spared[steps].sum() / max(everyone[steps].sum(), 1))
            samples = band.samples_per_month and band.samples_per_month * share
            tests = band.tests_per_month * share
            bands.append(replace(band, tests_per_month=tests, samples_per_month=samples))
        tests = sum(band.tests_per_month for band in bands) * audit.months
        return replace(audit, bands=tuple(bands), tests=int(np.ceil(tests)))

    def _with(self, at: Forecast, audit: AuditPlan | None) -> Forecast:
        size = (audit.tests_per_month, audit.samples_per_month) if audit else (0, 0)
        return self._everyone.month.with_audit(at, *size)

    def _option(self, at: Forecast) -> Forecast:
        return self._with(at, self._audit(at.threshold, at))

    def _of_group(self, advice: Recommendation) -> Recommendation:
        group, audit = self.levels.assessed.get((advice.subgroup, advice.level)), self.plan.audit
        if group is None or audit is None:
            return advice
        posterior, month = group.posterior, group.month
        referred: Floats = posterior.yields.referred * month.scale(posterior)

        def planned(at: Forecast) -> Forecast:
            edges = [(min(b.start, at.threshold), min(b.stop, at.threshold)) for b in audit.bands]
            samples = sum(
                (referred[posterior.step_of(start)] - referred[posterior.step_of(stop)]) / b.every
                for (start, stop), b in zip(edges, audit.bands, strict=True)
            )
            each = audit.tests_per_month / max(audit.samples_per_month, 1e-9)
            return month.with_audit(at, float(samples * each), float(samples))

        then, sides = advice.then and planned(advice.then), tuple(map(planned, advice.sides))
        return replace(advice, then=then, sides=sides)
