"""How many people have TB at each score, when only some of them were tested."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl

from itsc.schemas.counts import ALL, Group
from itsc.schemas.protocol import Algorithm
from itsc.stats.arrays import Flags, Floats
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.estimation.absence import absent_below
from itsc.stats.estimation.borrowing import Loan
from itsc.stats.estimation.evidence import SAMPLED, Evidence, gather, unsupported_steps
from itsc.stats.estimation.false_positives import floor_as_false
from itsc.stats.estimation.imputation import Imputation
from itsc.stats.estimation.logistic import FalseRate
from itsc.stats.estimation.risk import Borrowing, Curve, Start, fit_curve, impute
from itsc.stats.estimation.tallies import Tallies
from itsc.stats.estimation.yields import CompletedCounts, Yield

Basis = Literal["measured", "estimated", "extrapolated"]
# A programme is unlike its lenders once the chance that it is like them falls under this.
UNLIKE = 0.2


@dataclass(frozen=True)
class Estimate:
    """One group. On an `extrapolated` basis its best estimates are a model's guess: show ranges."""

    basis: Basis
    thresholds: Floats
    extrapolated: Flags  # thresholds that flag people for whom no random result speaks
    completed: CompletedCounts
    cad: Yield  # referral on the score alone
    algorithm: Yield  # referral as the programme does it
    alike: float | None = None  # with a loan, the chance that the programme is like its lenders
    rechecked_elsewhere: bool = False  # their second samples have measured the false positives

    @property
    def borrows(self) -> bool:
        return bool(self.completed.lent[0])

    @property
    def evidence(self) -> Evidence:
        return self.completed.evidence

    @property
    def flagged_only(self) -> bool:
        """Nobody below the threshold was recorded, so even their number is unknown."""
        return self.completed.flagged_only

    @property
    def screened(self) -> int:
        return int(self.evidence.screened.sum())

    @property
    def verified(self) -> int:
        return int(self.evidence.verified.sum())

    @property
    def confirmed(self) -> int:
        return int(self.evidence.confirmed.sum())

    @property
    def cartridges(self) -> int:
        return round(self.evidence.cartridges)

    @property
    def audited(self) -> int:
        """Random results among those who are not tested as a matter of course."""
        return int(self.evidence.sample[self.evidence.route == SAMPLED].sum())

    @property
    def false_rate(self) -> float:
        """The share of people without TB in whom Xpert detects it, as stated or as fitted."""
        return self.completed.imputation.false_rate

    @property
    def people(self) -> Floats:
        return self.evidence.by_step(self.evidence.screened)

    @property
    def cases(self) -> Floats:
        """The best estimate at each step."""
        return self.evidence.by_step(self.completed.imputation.best)


def estimate(
    cells: pl.DataFrame | Tallies,
    thresholds: Floats,
    assumptions: Assumptions,
    loan: Loan | None = None,
) -> Estimate:
    """People with TB at each score in one group, from rows of COUNTS.

    cases = confirmed + unverified * risk, where risk is fitted to the results that are a random
    sample. This corrects for verification bias as Begg and Greenes (1983) do, with a smooth curve
    in place of each score's own rate. docs/methods/estimation.md has the model.
    """
    cells = cells if isinstance(cells, Tallies) else Tallies.of(cells, assumptions.algorithm)
    absent = absent_below(cells, len(thresholds), assumptions)
    start = loan and Borrowing(loan, thresholds)
    return _estimate(cells, thresholds, assumptions, start, absent)[0]


def each_group(counts: Counts, assumptions: Assumptions) -> Iterator[tuple[Group, Estimate]]:
    """Everyone, and then each subgroup, which starts from what is known of everyone.

    An estimate can hold megabytes of draws, so they come one at a time.
    """
    groups = _split(counts.cells, assumptions.algorithm)
    if not groups:
        return
    everyone = groups.pop(ALL)
    absent = absent_below(everyone, len(counts.thresholds), assumptions)
    whole, curve = _estimate(everyone, counts.thresholds, assumptions, None, absent)
    yield ALL, whole
    if assumptions.fit_false_positives:
        specificity = 1 - whole.false_rate
        assumptions = replace(assumptions, fit_false_positives=False, xpert_specificity=specificity)
    for group, cells in groups.items():
        if cells.screened.sum() == whole.screened:
            yield group, whole
        else:
            yield group, _estimate(cells, counts.thresholds, assumptions, curve, absent)[0]


def _split(counts: pl.DataFrame, algorithm: Algorithm) -> dict[Group, Tallies]:
    ordered = counts.sort("subgroup", "level")
    cells = Tallies.of(ordered, algorithm)
    sizes = ordered.group_by("subgroup", "level", maintain_order=True).len()
    return {
        (subgroup, level): cells.take(slice(end - size, end))
        for subgroup, level, size, end in sizes.with_columns(end=pl.col("len").cum_sum()).rows()
    }


def false_rate_of(evidence: Evidence, assumptions: Assumptions) -> FalseRate:
    stated = FalseRate(1 - assumptions.xpert_specificity)
    return floor_as_false(evidence) if assumptions.fit_false_positives else stated


def _estimate(
    cells: Tallies, thresholds: Floats, assumptions: Assumptions, start: Start, absent: int
) -> tuple[Estimate, Curve | None]:
    evidence = gather(cells.take(cells.screened > 0), len(thresholds), assumptions)
    false_rate = false_rate_of(evidence, assumptions)
    if isinstance(start, Borrowing) and assumptions.fit_false_positives:
        false_rate = start.loan.false_rate
    return from_evidence(evidence, thresholds, false_rate, start, absent)


def from_evidence(
    evidence: Evidence,
    thresholds: Floats,
    false_rate: FalseRate,
    start: Start = None,
    absent: int = 0,
) -> tuple[Estimate, Curve | None]:
    """`absent` is the step under which people seem to be missing from the data."""
    loan = start.loan if isinstance(start, Borrowing) else None
    basis: Basis
    gaps = (evidence.verified < evidence.screened).any() or evidence.diluted.any()
    alike, lent = None, np.zeros(len(thresholds))
    if gaps or (false_rate.median and evidence.confirmed.any()):
        curve = fit_curve(evidence, start, false_rate)
        imputation = impute(evidence, curve, false_rate)
        basis, unsupported = "estimated", unsupported_steps(evidence)
        if loan and (alike := curve.alike) >= UNLIKE:
            lent, unsupported = loan.detected_at(thresholds), 0
    else:
        imputation = Imputation.as_counted(evidence)
        basis, unsupported, curve = "measured", 0, None
    unsupported = max(unsupported, absent)
    stretch = np.arange(len(thresholds)) < unsupported
    basis = "extrapolated" if unsupported else basis
    completed = CompletedCounts(evidence, imputation, flagged_only=absent > 0, lent=lent)
    cad = Yield(completed, on_symptoms=False)
    algorithm = Yield(completed, on_symptoms=True) if evidence.on_symptoms.any() else cad
    rechecked = bool(loan and loan.rechecked and lent[0])
    return Estimate(basis, thresholds, stretch, completed, cad, algorithm, alike, rechecked), curve
