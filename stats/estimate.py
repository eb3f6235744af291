"""How many people have TB at each score, when only some of them were tested."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl
from scipy.special import ndtr

from .counts import EVERYONE, Assumptions, Counts, Floats
from .draws import normals, resampled, single
from .evidence import (
    SAMPLED,
    YES,
    Cells,
    Evidence,
    Flags,
    at_or_above,
    gather,
    total_by,
    unsupported_steps,
)
from .intervals import divide
from .risk import Curve, Filled, blank_curve, fill

Basis = Literal["measured", "estimated", "extrapolated"]
Group = tuple[str, str]  # subgroup and level


@dataclass(frozen=True)
class Yield:
    """What a rule for referral gives at each threshold. The first, zero, refers everyone."""

    referred: Floats
    found: Floats  # people with TB among the referred
    found_draws: Floats  # thresholds by draws

    @property
    def sensitivity(self) -> Floats:
        """NaN when there are no cases."""
        return divide(self.found, self.found[0])

    @cached_property
    def sensitivity_draws(self) -> Floats:
        return divide(self.found_draws, self.found_draws[0])


@dataclass(frozen=True)
class Estimate:
    """One group. On an `extrapolated` basis its best estimates are a model's guess: show ranges."""

    basis: Basis
    thresholds: Floats
    evidence: Evidence
    filled: Filled
    extrapolated: Flags  # thresholds that flag people for whom no random result speaks
    flagged_only: bool  # nobody below the threshold was recorded, so their number is unknown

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
    def audited(self) -> int:
        """Random results among those who are not tested as a matter of course."""
        return int(self.evidence.sample[self.evidence.route == SAMPLED].sum())

    @property
    def follow_through(self) -> float | None:
        """The share of those the algorithm referred who have a result, leaving out the pending."""
        return self.evidence.follow_through

    @property
    def audit_follow_through(self) -> float | None:
        return self.evidence.audit_follow_through

    @cached_property
    def people(self) -> Floats:
        return self.by_step(self.evidence.screened)

    @cached_property
    def cases(self) -> Floats:
        return self.by_step(self.filled.best)

    @cached_property
    def case_draws(self) -> Floats:
        """Steps by draws. They allow for the missing results and for chance in who was screened."""
        return self._by_score + self._on_symptoms if self._has_symptom_rule else self._by_score

    @cached_property
    def other_draws(self) -> Floats:
        """Likewise for people without TB."""
        others = single(self.people[:, None]) - self._completed(self.evidence.screened > 0)
        return resampled(np.maximum(others, 0) + self._half_at_each_end(), 2 * len(self.thresholds))

    @cached_property
    def cad(self) -> Yield:
        """Referral on the score alone."""
        return Yield(*map(at_or_above, (self.people, self.cases, self.case_draws)))

    @cached_property
    def algorithm(self) -> Yield:
        """Referral as the programme does it."""
        if not self._has_symptom_rule:
            return self.cad
        always = self.evidence.on_symptoms
        referred, found = (
            at_or_above(self.by_step(rows * ~always)) + rows[always].sum()
            for rows in (self.evidence.screened, self.filled.best)
        )
        return Yield(referred, found, at_or_above(self._by_score) + self._on_symptoms.sum(axis=0))

    def by_step(self, rows: Floats) -> Floats:
        """Totals of a column of the evidence."""
        return total_by(self.evidence.step, rows, len(self.thresholds))

    @property
    def _has_symptom_rule(self) -> bool:
        return bool(self.evidence.on_symptoms.any())

    @cached_property
    def _by_score(self) -> Floats:
        """Draws of the cases that only their score can bring to a test."""
        draws = resampled(self._completed(~self.evidence.on_symptoms) + self._half_at_each_end())
        if self.flagged_only:
            share_recorded = ndtr(normals(1, stream=3)[0])
            draws[0] += self.cases.sum() * (1 / share_recorded - 1)
        return draws

    @cached_property
    def _on_symptoms(self) -> Floats:
        return resampled(self._completed(self.evidence.on_symptoms), len(self.thresholds))

    def _completed(self, rows: Flags) -> Floats:
        """Cases in some rows of the evidence, by step, under each draw of the missing results."""
        best, uncertain, draws = self.filled
        in_step = np.arange(len(self.thresholds))[:, None] == self.evidence.step[uncertain]
        certain = self.by_step(best * (rows & ~uncertain))
        return single(certain[:, None]) + single(in_step & rows[uncertain]) @ draws

    def _half_at_each_end(self) -> Floats:
        # Jeffreys' prior, at every threshold at once: ten found of ten is not certainly 100%.
        occupied = self.people > 0
        ends = np.array([occupied.argmax(), len(occupied) - 1 - occupied[::-1].argmax()])
        return single(total_by(ends, np.full(2, 0.5), len(occupied))[:, None])


def estimate(cells: pl.DataFrame | Cells, thresholds: Floats, assumptions: Assumptions) -> Estimate:
    """One group on its own, from rows of COUNTS."""
    cells = cells if isinstance(cells, Cells) else Cells.of(cells)
    return _estimate(cells, thresholds, assumptions, None, _flagged_only(cells, assumptions))[0]


def estimate_groups(counts: Counts, assumptions: Assumptions) -> dict[Group, Estimate]:
    """Every group. Each holds about a megabyte of draws, so prefer `each_group` for hundreds."""
    return dict(each_group(counts, assumptions))


def each_group(counts: Counts, assumptions: Assumptions) -> Iterator[tuple[Group, Estimate]]:
    """Everyone, and then each subgroup, which starts from what is known of everyone."""
    groups = _split(counts.cells)
    if not groups:
        return
    everyone = groups.pop((EVERYONE, EVERYONE))
    flagged_only = _flagged_only(everyone, assumptions)
    whole, curve = _estimate(everyone, counts.thresholds, assumptions, None, flagged_only)
    yield (EVERYONE, EVERYONE), whole
    for group, cells in groups.items():
        if cells.screened.sum() == whole.screened:
            yield group, whole
        else:
            yield group, _estimate(cells, counts.thresholds, assumptions, curve, flagged_only)[0]


def _split(counts: pl.DataFrame) -> dict[Group, Cells]:
    ordered = counts.sort("subgroup", "level")
    cells = Cells.of(ordered)
    sizes = ordered.group_by("subgroup", "level", maintain_order=True).len()
    return {
        (subgroup, level): cells.take(slice(end - size, end))
        for subgroup, level, size, end in sizes.with_columns(end=pl.col("len").cum_sum()).rows()
    }


def _flagged_only(cells: Cells, assumptions: Assumptions) -> bool:
    present = cells.take(cells.screened > 0)
    all_flagged = (present.flagged == YES).all() and present.step.all()
    return bool(all_flagged) and not assumptions.zero_threshold


def _estimate(
    cells: Cells,
    thresholds: Floats,
    assumptions: Assumptions,
    prior: Curve | None,
    flagged_only: bool,
) -> tuple[Estimate, Curve | None]:
    steps = len(thresholds)
    evidence = gather(cells.take(cells.screened > 0), steps, assumptions)
    false_rate = 1 - assumptions.xpert_specificity
    basis: Basis
    if evidence.unverified.any() or (false_rate and evidence.confirmed.any()):
        curve, filled = fill(evidence, prior or blank_curve(evidence, steps), false_rate)
        basis, unsupported = "estimated", unsupported_steps(evidence)
    else:
        filled = Filled(evidence.confirmed, evidence.unverified > 0, single(np.empty((0, 1))))
        basis, unsupported, curve = "measured", 0, None
    if flagged_only:
        unsupported = max(unsupported, min(evidence.step, default=steps))
    stretch = np.arange(steps) < unsupported
    basis = "extrapolated" if unsupported else basis
    return Estimate(basis, thresholds, evidence, filled, stretch, flagged_only), curve
