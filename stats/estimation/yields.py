"""What each threshold would find, from counts whose gaps have been filled."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr

from itsc.stats.arrays import Flags, Floats, at_or_above, divide, total_by
from itsc.stats.estimation.draws import normals, resampled, single
from itsc.stats.estimation.evidence import Evidence
from itsc.stats.estimation.imputation import Imputation

# Programmes differ, so others' cases are worth no more than this many of one's own.
MOST_LENT = 300


@dataclass(frozen=True)
class CompletedCounts:
    """A group's counts with the gaps filled in.

    Draws are steps by draws, and allow both for the missing results and for chance in who came to
    be screened. Exact counts are often enough, so they are made on demand.
    """

    evidence: Evidence
    imputation: Imputation
    flagged_only: bool
    lent: Floats  # cases that similar programmes confirmed, at or above each threshold

    @cached_property
    def cases_by_score(self) -> Floats:
        """Draws of the cases that only their score can bring to a test."""
        rows = ~self.evidence.on_symptoms
        draws = self._resampled(self._cases(rows) + self._half_at_each_end(), rows, part=0)
        if self.flagged_only:
            share_recorded = ndtr(normals(1, stream=3)[0])
            draws[0] += self.imputation.best.sum() * (1 / share_recorded - 1)
        return draws

    @cached_property
    def cases_on_symptoms(self) -> Floats:
        rows = self.evidence.on_symptoms
        if not rows.any():
            return single(np.zeros((self.evidence.steps, 1)))
        return self._resampled(self._cases(rows), rows, part=1)

    @cached_property
    def cases(self) -> Floats:
        return self.cases_by_score + self.cases_on_symptoms

    @cached_property
    def others(self) -> Floats:
        """Draws of the people without TB."""
        return self.others_by_score + self.others_on_symptoms

    @cached_property
    def others_by_score(self) -> Floats:
        rows = ~self.evidence.on_symptoms
        return self._resampled(self._others(rows) + self._half_at_each_end(), rows, part=2)

    @cached_property
    def others_on_symptoms(self) -> Floats:
        rows = self.evidence.on_symptoms
        if not rows.any():
            return single(np.zeros((self.evidence.steps, 1)))
        return self._resampled(self._others(rows), rows, part=3)

    def total(self, rows: Flags, part: int) -> Floats:
        """Draws of all the cases in some rows of the evidence. Different parts are independent."""
        draws: Floats = self._resampled(self._cases(rows), rows, part).sum(axis=0)
        return draws

    def _cases(self, rows: Flags) -> Floats:
        """Cases in some rows of the evidence, under each draw of the risk among the untested."""
        best, _, uncertain, draws, _ = self.imputation
        in_step = np.arange(self.evidence.steps)[:, None] == self.evidence.step[uncertain]
        certain = self.evidence.by_step(best * (rows & ~uncertain))
        filled: Floats = single(in_step & rows[uncertain]) @ draws
        return single(certain[:, None]) + filled

    def _others(self, rows: Flags) -> Floats:
        people = single(self.evidence.by_step(self.evidence.screened * rows)[:, None])
        return np.maximum(people - self._cases(rows), 0)

    def _resampled(self, counts: Floats, rows: Flags, part: int) -> Floats:
        added = self.evidence.by_step(self.imputation.variance * rows)
        if self._borrowed:
            # What was filled in from others' curve owes that much less to chance here.
            filled = (self.imputation.best - self.evidence.detected).clip(min=0)
            added -= self._borrowed * (added + self.evidence.by_step(filled * rows))
        return resampled(counts, added, part)

    @property
    def _borrowed(self) -> float:
        """The share of what is known of the curve that was lent."""
        worth = min(self.lent[0], MOST_LENT)
        return float(worth / (worth + self.evidence.detected.sum() + 1))

    def _half_at_each_end(self) -> Floats:
        # Jeffreys' prior, at every threshold at once: ten found of ten is not certainly 100%.
        step, steps = self.evidence.step, self.evidence.steps
        ends = np.array([step.min(initial=steps - 1), step.max(initial=0)])
        return single(total_by(ends, np.full(2, (1 - self._borrowed) / 2), steps)[:, None])


@dataclass(frozen=True)
class Yield:
    """What a rule for referral gives at each threshold. The first, zero, refers everyone."""

    completed: CompletedCounts
    on_symptoms: bool

    @cached_property
    def referred(self) -> Floats:
        return self._among_referred(self.completed.evidence.screened)

    @cached_property
    def found(self) -> Floats:
        """The best estimate of people with TB among the referred."""
        return self._among_referred(self.completed.imputation.best)

    @cached_property
    def confirmed(self) -> Floats:
        """With the case that each unresolved pool holds."""
        return self._among_referred(self.completed.evidence.detected)

    @property
    def seen(self) -> Floats:
        """The confirmed, here or in the programmes that lend their evidence."""
        return self.confirmed + self.completed.lent

    @cached_property
    def found_draws(self) -> Floats:
        """Thresholds by draws."""
        completed = self.completed
        return self._referred_draws(completed.cases_by_score, completed.cases_on_symptoms)

    @property
    def others_draws(self) -> Floats:
        """The same, for people without TB."""
        completed = self.completed
        return self._referred_draws(completed.others_by_score, completed.others_on_symptoms)

    @property
    def sensitivity(self) -> Floats:
        """NaN when there are no cases."""
        return divide(self.found, self.found[0])

    @cached_property
    def sensitivity_draws(self) -> Floats:
        return divide(self.found_draws, self.found_draws[0])

    def _referred_draws(self, by_score: Floats, on_symptoms: Floats) -> Floats:
        if not self.on_symptoms:
            return at_or_above(by_score + on_symptoms)
        always: Floats = on_symptoms.sum(axis=0)
        return at_or_above(by_score) + always

    def _among_referred(self, rows: Floats) -> Floats:
        evidence = self.completed.evidence
        always = evidence.on_symptoms & self.on_symptoms
        return at_or_above(evidence.by_step(rows * ~always)) + float(rows[always].sum())
