"""The verdict on everyone, for one CAD version. A run and a rehearsal both decide here."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Protocol

import polars as pl

from itsc.schemas.counts import ALL, EVERYONE
from itsc.schemas.goals import Goal, Limits
from itsc.schemas.recommendation import Drift
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.decision.as_run import AsRun, at_own_thresholds
from itsc.stats.decision.assessment import Assessment, History
from itsc.stats.decision.demand import Allowance, TypicalMonth
from itsc.stats.decision.posterior import Posterior, PosteriorShare, highest
from itsc.stats.decision.provisional import provisional_terms
from itsc.stats.decision.readings import Finding, Readings
from itsc.stats.decision.rule import TOLERANCE_ALPHA, Rule, Verdict
from itsc.stats.estimation.borrowing import Loan, regular_steps
from itsc.stats.estimation.estimate import estimate
from itsc.stats.estimation.evidence import unsupported_steps
from itsc.stats.estimation.tallies import Tallies
from itsc.stats.monitoring.decline import has_declined
from itsc.stats.monitoring.practice import Practice


class Lenders(Protocol):
    """Other programmes on the same CAD version."""

    @property
    def declined(self) -> bool: ...

    def loan(self, assumptions: Assumptions) -> Loan | None: ...

    def typical(self, assumptions: Assumptions) -> Posterior | None: ...


@dataclass(frozen=True)
class Review:
    counts: Counts
    timeline: pl.DataFrame
    assumptions: Assumptions
    goal: Goal
    limits: Limits
    history: History
    drifts: tuple[Drift, ...] = ()
    include_children: bool = False
    audit_budget: int | None = None
    lenders: Lenders | None = None

    @property
    def allowance(self) -> Allowance:
        return Allowance(self.limits.tests_per_month, self.audit_budget)

    @cached_property
    def month(self) -> TypicalMonth:
        return TypicalMonth.of(self.timeline, self.assumptions)

    @cached_property
    def practice(self) -> Practice:
        return Practice(self.timeline, self.counts.thresholds, self.assumptions, self.drifts)

    @cached_property
    def declined(self) -> bool:
        """Whether sensitivity has fallen, so that only the recent months count."""
        return bool(self.lenders and self.lenders.declined) or has_declined(self.as_flagged_today)

    @cached_property
    def as_flagged_today(self) -> Tallies:
        cells, usual = self._cells, self.history.in_force[ALL]
        flagged = self.counts.thresholds[cells.step] >= usual
        return cells if self._mixed else cells._replace(flagged_today=flagged.astype(int))

    @cached_property
    def readings(self) -> Readings:
        """With the restraints that the programme's practice calls for."""
        bar, rationed = self.practice.bar, bool(self.practice.rationed)

        def restrained(each: Assessment) -> Assessment:
            return replace(each, rule=replace(each.rule, bar=bar, rationed=rationed))

        plain = self._unrestrained
        face = plain.read_at_face_value
        return Readings(restrained(plain.corrected), face and (lambda: restrained(face())))

    @cached_property
    def on_symptoms(self) -> Review | None:
        """The same programme with symptom referral counted, if a cut would overlook it."""
        found = self.readings.finding
        if found.step >= found.assessment.current:
            return None
        counted = replace(self.assumptions, algorithm="symptom_or_cad")
        return replace(self, assumptions=counted) if self.practice.symptom_referral else None

    @cached_property
    def finding(self) -> Finding:
        found = self._restrained
        if found.step < found.assessment.current or not found.assessment.posterior.estimate.borrows:
            return found
        # Others' audits cannot see the cases that hide here alone, so they must not reassure it.
        alone = replace(self, lenders=None).finding
        if found.verdict.decision == "hold" and alone.verdict.decision != "hold":
            found = found._replace(verdict=Verdict("collect", "unclear"))
        return found._replace(assessment=found.assessment.in_doubt(alone.assessment.posterior))

    @property
    def new_step(self) -> int | None:
        """The finding's. Every later stage only restrains, so they are skipped when none is due."""
        due = self._unrestrained.corrected.verdict.step is not None
        return self._restrained.verdict.step if due else None

    @cached_property
    def _restrained(self) -> Finding:
        if self.on_symptoms:
            found = self.on_symptoms._restrained
            if found.step < found.assessment.current:
                return found
            return found._replace(verdict=Verdict("collect", "symptom_referral"))
        found = self.readings.finding
        if found.verdict.decision == "hold" and self.practice.other_thresholds:
            return found._replace(verdict=Verdict("collect", "other_threshold"))
        keeps_or_raises = found.verdict.decision == "hold" or found.step > found.assessment.current
        if keeps_or_raises and self._borrows_its_audit(found.assessment.posterior):
            return found._replace(verdict=Verdict("collect", "no_audit"))
        if found.step > found.assessment.current:
            return self._checked_against_recent(found)
        return self._sparing_lower_thresholds(found)

    @property
    def _mixed(self) -> bool:
        return len(self.history.in_force) > 1

    @cached_property
    def _cells(self) -> Tallies:
        if not self._mixed:
            cells = self.counts.cells.filter(subgroup=EVERYONE)
            return Tallies.of(cells, self.assumptions.algorithm)
        where = self.history.in_force, self.drifts, self.include_children
        return at_own_thresholds(self.counts, self.timeline, self.assumptions, *where)

    @cached_property
    def _unrestrained(self) -> Readings:
        cells = self._cells.take(self._cells.recent == 1) if self.declined else self._cells
        if self.assumptions.xpert_specificity < 1:
            return Readings(self._assess(cells, self.assumptions), None)
        corrected = self._assess(cells, replace(self.assumptions, fit_false_positives=True))

        @cache
        def at_face_value() -> Assessment:
            # How soon firm evidence can come does not depend on the reading.
            face = self._assess(cells, self.assumptions)
            return replace(face, rule=replace(face.rule, provisional=corrected.rule.provisional))

        return Readings(corrected, at_face_value)

    def _posterior(self, cells: Tallies, assumptions: Assumptions) -> Posterior:
        # A fall that the others have not had is a sign that they no longer speak for it.
        lenders = self.lenders if self.lenders and self.lenders.declined == self.declined else None
        loan = lenders.loan(assumptions) if lenders else None
        return Posterior(estimate(cells, self.counts.thresholds, assumptions, loan))

    def _in_common(self, posterior: Posterior, assumptions: Assumptions) -> PosteriorShare | None:
        """Sensitivity among all that it is like, at its own thresholds and by its own algorithm."""
        typical = self.lenders and posterior.estimate.borrows and self.lenders.typical(assumptions)
        if not typical:
            return None
        steps, found = (
            regular_steps(self.counts.thresholds, len(typical.thresholds)),
            typical.yields,
        )
        return PosteriorShare(found.sensitivity[steps], found.sensitivity_draws[steps])

    def _borrows_its_audit(self, posterior: Posterior) -> bool:
        """Others' audits may call for a cut. Only its own can show that it misses few cases."""
        return posterior.estimate.borrows and unsupported_steps(posterior.estimate.evidence) > 0

    def _assess(self, cells: Tallies, assumptions: Assumptions) -> Assessment:
        posterior = self._posterior(cells, assumptions)
        month = self.month
        rule = Rule(self.goal, self.limits, month.within(self.allowance, posterior))
        assessment = self.history.assess(ALL, posterior, month, rule)
        tests = float(month.tests(posterior)[assessment.current])
        if self._mixed:
            as_run = AsRun(posterior, month, self.history.in_force[ALL])
            step = as_run.equivalent_step(by_sensitivity=self.goal.kind == "sensitivity")
            assessment, tests = replace(assessment, current=step, as_run=as_run), as_run.tests
        rule = replace(
            assessment.rule, diluted=month.savings.diluted(posterior.estimate, assessment.current)
        )
        if self.goal.sensitivity is None:
            return replace(assessment, rule=rule)
        provisional = provisional_terms(
            posterior,
            month,
            assessment.current,
            goal=self.goal.sensitivity,
            tests=tests,
            first_year=bool(self._cells.recent.all()),
            refining=assessment.rule.refining,
            common=self._in_common(posterior, assumptions),
        )
        rule = replace(rule, provisional=provisional, declined=self.declined)
        return replace(assessment, rule=rule)

    def _sparing_lower_thresholds(self, found: Finding) -> Finding:
        """One threshold for all raises any that were lower, which a bar to raising forbids."""
        least = found.assessment.posterior.step_of(min(self.history.in_force.values()))
        if found.verdict.step is None or found.step <= least or not self.practice.bar:
            return found
        if found.verdict.strength == "provisional":
            return found._replace(verdict=Verdict("collect", "raise_barred"))
        return found._replace(verdict=replace(found.verdict, step=least))

    def _checked_against_recent(self, found: Finding) -> Finding:
        """A raise stands only if the recent months alone would probably allow it too."""
        assessment = found.assessment
        if self.declined or self._cells.recent.all():
            return found
        stated = replace(
            self.assumptions, xpert_specificity=1 - assessment.posterior.estimate.false_rate
        )
        cells = self._cells.take(self._cells.recent == 1)
        recent = Posterior(estimate(cells, self.counts.thresholds, stated))
        ceiling = highest(recent.sensitivity.lower(TOLERANCE_ALPHA) >= assessment.rule.least)
        if found.step <= ceiling:
            return found
        return found._replace(verdict=Verdict("collect", "raise_unproven"))
