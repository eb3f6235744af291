"""Several programmes' evidence as one body, from which any of them can be left out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from itsc.schemas.scores import GRID_STEPS
from itsc.stats.arrays import Floats, Ints, total_by
from itsc.stats.estimation.borrowing import regular_steps
from itsc.stats.estimation.evidence import ROUTINE, SAMPLED, SECOND_READ, Evidence

STEPS = GRID_STEPS + 1
KINDS = ("stratum", "symptoms", "route", "on_symptoms", "flagged_today", "by_id", "step")
SHAPE = (SECOND_READ, 3, 3, 2, 2, 2, STEPS)
FLAGS = ("on_symptoms", "flagged_today", "by_id")
TALLIED = (
    *("screened", "verified", "confirmed", "answered", "detected", "diluted"),
    *("sample", "sample_confirmed", "rechecked", "upheld"),
)
# Cases, at the usual prevalence, that steady a small programme's own.
STEADYING = 10
USUAL = 3  # the stratum of that prevalence
# The log odds of being missed differ between programmes by about this.
BETWEEN_SD = 0.3


@dataclass(frozen=True)
class Combined:
    """Each programme's evidence was sorted under its own settings, so they can differ in those.

    Programmes of like prevalence share a stratum. Within one, it does not matter that they test
    different shares of their people.
    """

    parts: Sequence[tuple[Evidence, Floats]]  # each with its thresholds

    @cached_property
    def cases(self) -> Floats:
        """Among each one's referred, allowing for those who have no result."""
        totals = np.array(
            [
                [
                    n[each.route == ROUTINE].sum()
                    for n in (each.detected, each.answered, each.screened)
                ]
                for each, _ in self.parts
            ]
        )
        detected, answered, referred = totals.T
        return np.asarray(detected * referred / np.maximum(answered, 1))

    @cached_property
    def weights(self) -> Floats:
        """As in a random-effects meta-analysis, so that no large programme speaks for all.

        weight = 1 / (1 + sd^2 * the cases that its audit would find at the usual sensitivity)

        Where TB is far commoner, as in a prison, it may well look different too. Such a programme
        counts for no more cases than it would have at the usual prevalence.
        """
        sampled = [(each, each.route == SAMPLED) for each, _ in self.parts]
        found = sum(each.sample_confirmed[rows].sum() for each, rows in sampled)
        shares = [
            each.sample[rows].sum() / max(each.screened[rows].sum(), 1) for each, rows in sampled
        ]
        exposure = self.cases * shares
        spread = 1 + BETWEEN_SD**2 * found * exposure / max(exposure.sum(), 1e-9)
        doublings = self._strata - USUAL
        return np.asarray(1 / np.maximum(spread, np.where(doublings > 1, 2.0**doublings, 1)))

    def least_affected(self, members: Collection[int]) -> list[int]:
        """Those of no more than the usual prevalence, or else the lowest."""
        highest = max(USUAL, min(self._strata[member] for member in members))
        return [member for member in members if self._strata[member] <= highest]

    def evidence(self, members: Collection[int], *, weighted: bool = False) -> Evidence:
        owner, keys, row, tallies = self._rows
        taken = np.isin(np.arange(len(self.parts)), list(members)) * (
            self.weights if weighted else 1
        )
        totals = np.array([total_by(row, each * taken[owner], len(keys)) for each in tallies])
        present = totals[0] > 0
        kinds = dict(zip(KINDS, np.unravel_index(keys[present], SHAPE), strict=True))
        own = [self.parts[member][0] for member in members]
        people = [each.screened.sum() for each in own]
        return Evidence(
            steps=STEPS,
            **kinds | {name: kinds[name] == 1 for name in FLAGS},
            **dict(zip(TALLIED, totals[:, present], strict=True)),
            pool_sensitivity=min(each.pool_sensitivity for each in own),
            audit_absent=float(np.average([each.audit_absent for each in own], weights=people)),
            cartridges=sum(each.cartridges for each in own),
        )

    @cached_property
    def _rows(self) -> tuple[Ints, Ints, Ints, Floats]:
        """Each row's programme, the kinds of row, each row's kind, and the tallies."""
        owners, keys, tallies = [], [], []
        for owner, (each, thresholds) in enumerate(self.parts):
            # Where another version's score chose who was tested, this one's says too little.
            own = each.stratum < SECOND_READ
            kinds = {name: getattr(each, name)[own] for name in KINDS}
            kinds["stratum"] = np.full(own.sum(), self._strata[owner])
            kinds["step"] = regular_steps(thresholds, STEPS)[kinds["step"]]
            keys.append(np.ravel_multi_index(list(kinds.values()), SHAPE))
            tallies.append([getattr(each, name)[own] for name in TALLIED])
            owners.append(np.full(own.sum(), owner))
        kinds_of_row, row = np.unique(np.concatenate(keys), return_inverse=True)
        return np.concatenate(owners), kinds_of_row, row, np.hstack(tallies)

    @cached_property
    def _strata(self) -> Ints:
        """One for each doubling of prevalence, around the usual."""
        people = np.array([each.screened.sum() for each, _ in self.parts])
        usual = np.median(self.cases / people) * people
        doublings = np.log2((self.cases + STEADYING) / (usual + STEADYING))
        return np.asarray((np.rint(doublings).astype(int) + USUAL).clip(0, SECOND_READ - 1))
