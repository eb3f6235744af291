"""Which programmes lend their evidence, and what each one borrows from the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from itsc.stats.counts import Assumptions
from itsc.stats.decision.posterior import Posterior
from itsc.stats.decision.review import Review
from itsc.stats.estimation.absence import absent_below
from itsc.stats.estimation.borrowing import Loan
from itsc.stats.estimation.estimate import UNLIKE, Estimate, false_rate_of, from_evidence
from itsc.stats.estimation.evidence import SECOND_READ, gather, unsupported_steps
from itsc.stats.estimation.logistic import FalseRate
from itsc.stats.estimation.risk import Borrowing, as_loan, fit_curve
from itsc.stats.estimation.tallies import Tallies
from itsc.stats.monitoring.decline import has_declined
from itsc.stats.national.combining import STEPS, Combined

# With fewer cases than this among them, programmes have nothing to lend.
FEWEST_LENT = 25
# A programme with under this share of the cases borrows from all, itself included: leaving it out
# would change nothing, and a large country would need a fit for each.
NEGLIGIBLE = 0.02
CORRECTED = Assumptions(fit_false_positives=True)

Members = frozenset[int]


@dataclass(frozen=True)
class Lending:
    """Among programmes on one CAD version, none of which is in `fix_data`."""

    alone: Sequence[Review]
    _loans: dict[tuple[Members, bool, float], Loan | None] = field(default_factory=dict)
    _estimates: dict[tuple[Members, bool, float, bool], Estimate] = field(default_factory=dict)

    @cached_property
    def reviews(self) -> list[Review]:
        """Each programme's, with what it borrows."""
        stated = {each.assumptions.xpert_specificity for each in self.alone}
        found = []
        for place, review in enumerate(self.alone):
            lenders = Borrowed(self, self._for(place, self.lenders))
            # One laboratory's specificity says nothing of the others' false positives.
            specificity = review.assumptions.xpert_specificity if len(stated) == 1 else 1.0
            assumptions = replace(review.assumptions, xpert_specificity=specificity)
            borrows = lenders.loan(CORRECTED) is not None
            found.append(
                replace(review, lenders=lenders, assumptions=assumptions) if borrows else review
            )
        return found

    @property
    def everyone(self) -> Members:
        return frozenset(range(len(self.sound)))

    @cached_property
    def sound(self) -> list[int]:
        """The programmes whose results are a fair sample, by their place in `alone`."""
        return [place for place, review in enumerate(self.alone) if _is_sound(review)]

    @cached_property
    def declined(self) -> bool:
        """Whether sensitivity has fallen in the country as a whole."""
        return has_declined(*(self.alone[place].as_flagged_today for place in self.sound))

    @cached_property
    def combined(self) -> Combined:
        """A member's number is its place in `sound`."""
        reviews = [self.alone[place] for place in self.sound]
        parts = [(self._cells(each), each.counts.thresholds, each.assumptions) for each in reviews]
        return Combined(
            [(gather(cells, len(grid), assumed), grid) for cells, grid, assumed in parts]
        )

    @cached_property
    def lenders(self) -> Members:
        """All the sound but those unlike the rest, who would mislead them."""
        everyone = self.everyone
        alike = {member: self._chance_alike(member, everyone) for member in everyone}
        # A large, odd programme also makes the rest look odd beside it, so the oddest go first.
        oddest = sorted(everyone, key=lambda member: (alike[member], member))[: len(everyone) // 3]
        return everyone - {member for member in oddest if alike[member] < UNLIKE}

    def loan(self, members: Members, assumptions: Assumptions) -> Loan | None:
        """None if they have too few cases, or no audit."""
        key = members, assumptions.fit_false_positives, assumptions.xpert_specificity
        if key not in self._loans:
            self._loans[key] = self._fitted(members, assumptions) if members else None
        return self._loans[key]

    def together(self, members: Members, assumptions: Assumptions, *, weighted: bool) -> Estimate:
        """These as one programme, or else as a typical one. Thresholds are shares of the scale."""
        key = members, assumptions.fit_false_positives, assumptions.xpert_specificity, weighted
        if key not in self._estimates:
            evidence = self.combined.evidence(members, weighted=weighted)
            false_rate = self._false_rate(self.lenders, assumptions)
            self._estimates[key] = from_evidence(evidence, np.linspace(0, 1, STEPS), false_rate)[0]
        return self._estimates[key]

    def typical(self, assumptions: Assumptions) -> Posterior | None:
        """A lender that refers as these assumptions say. Any can speak for CAD alone."""
        if assumptions.algorithm == "cad":
            found = self.together(self.lenders, assumptions, weighted=True)
            return Posterior(replace(found, algorithm=found.cad))
        asking = frozenset(
            member for member in self.lenders if self.combined.parts[member][0].on_symptoms.any()
        )
        return Posterior(self.together(asking, assumptions, weighted=True)) if asking else None

    def _fitted(self, members: Members, assumptions: Assumptions) -> Loan | None:
        counted = self.combined.evidence(members)
        if counted.confirmed.sum() < FEWEST_LENT or unsupported_steps(counted):
            return None
        weighted = self.combined.evidence(members, weighted=True)
        false_rate = self._false_rate(members, assumptions)
        return as_loan(weighted, false_rate, counted.by_step(counted.detected))

    def _false_rate(self, members: Members, assumptions: Assumptions) -> FalseRate:
        """Where TB is commoner, more of the floor is TB, so it is read from the rest."""
        rarer = self.combined.evidence(self.combined.least_affected(members))
        return false_rate_of(rarer, assumptions)

    def _for(self, place: int, members: Members) -> Members:
        """Its own results must not count twice."""
        if place not in self.sound:
            return members
        member, cases = self.sound.index(place), self.combined.cases
        negligible = cases[member] < NEGLIGIBLE * cases[list(members)].sum()
        return members if negligible else members - {member}

    def _chance_alike(self, member: int, members: Members) -> float:
        loan = self.loan(self._for(self.sound[member], members), CORRECTED)
        if loan is None:
            return 1.0
        evidence, thresholds = self.combined.parts[member]
        return fit_curve(evidence, Borrowing(loan, thresholds), loan.false_rate).alike

    def _cells(self, review: Review) -> Tallies:
        cells = review.as_flagged_today
        lately = self.declined or review.declined
        return cells.take((cells.screened > 0) & ((cells.recent == 1) | (not lately)))


@dataclass(frozen=True)
class Borrowed:
    """One programme's lenders."""

    lending: Lending
    members: Members

    @property
    def declined(self) -> bool:
        return self.lending.declined

    def loan(self, assumptions: Assumptions) -> Loan | None:
        return self.lending.loan(self.members, assumptions)

    def typical(self, assumptions: Assumptions) -> Posterior | None:
        return self.lending.typical(assumptions)


def _is_sound(review: Review) -> bool:
    cells, practice = review.as_flagged_today, review.practice
    if not np.any(cells.screened * cells.recent * (cells.stratum < SECOND_READ)):
        return False
    incomplete = absent_below(cells, len(review.counts.thresholds), review.assumptions)
    return not (incomplete or practice.rationed or practice.other_thresholds)
