"""At most three score bands below the threshold, and what auditing them would tell.

Bands are sampled in proportion to the square root of their risk (Neyman 1934), which gives the
narrowest interval for the cartridges.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from itsc.stats.arrays import Floats
from itsc.stats.decision.demand import TypicalMonth
from itsc.stats.decision.posterior import Posterior
from itsc.stats.decision.rule import MIN_CASES
from itsc.stats.estimation.dilution import loss_sd
from itsc.stats.planning.pools import Pool
from itsc.stats.planning.study_size import TOOLKIT_Z

# No band is sampled more thinly than this, against the riskiest: clean X-rays hide some TB.
THINNEST = 0.25
# A further band must save this share of the cartridges to be worth the trouble.
WORTH_A_BAND = 0.04
# Divisors of 100 let staff pick by the last two digits of an ID.
EASY_TO_PICK = np.array(
    [1, 2, 4, 5, 10, 20, 25, 50, *(n * 10**k for k in range(2, 7) for n in (1, 2, 5))]
)


@dataclass(frozen=True)
class Bands:
    edges: tuple[int, ...]  # steps
    people: Floats  # a month, whom the algorithm does not refer
    missed: Floats  # those of them with TB who would give a sample
    cases: float  # the same, at any score
    positivity: Floats
    pool: Pool

    @classmethod
    def of(
        cls, posterior: Posterior, month: TypicalMonth, edges: tuple[int, ...], pool: Pool
    ) -> Self:
        scale, at = month.scale(posterior), list(edges)
        found = posterior.yields.found_draws[at].mean(axis=1) * scale * month.follow_through
        people = -np.diff(posterior.yields.referred[at]) * scale
        missed = np.maximum(-np.diff(found), 1e-9)
        risk = missed / np.maximum(people * month.follow_through, missed)
        positivity = risk + posterior.estimate.false_rate * (1 - risk)
        return cls(edges, people, missed, float(found[0]), positivity, pool)

    def choices(self) -> Floats:
        """Every way to set "every nth" in the bands, from the thinnest audit to the fullest."""
        weight = np.sqrt(self.missed / self.people)
        weight = np.maximum(weight / weight.max(), THINNEST)
        ideal = np.geomspace(EASY_TO_PICK[-1], THINNEST, 400)[:, None] / weight
        nearest = np.abs(np.log(ideal[..., None] / EASY_TO_PICK)).argmin(-1)
        return np.asarray(EASY_TO_PICK[nearest])

    def tests(self, every: Floats) -> Floats:
        """Cartridges a month."""
        return np.asarray(self.tests_by_band(every).sum(axis=-1))

    def tests_by_band(self, every: Floats) -> Floats:
        return np.asarray(self.people / every * self.pool.cartridges(self.positivity))

    def fullest_within(self, budget: float) -> Floats:
        choices = self.choices()
        affordable = self.tests(choices) <= budget * (1 + 1e-9)
        return np.asarray(choices[max(int(affordable.sum()) - 1, 0)])

    def information(self, every: Floats) -> Floats:
        """From one month: the inverse square of half the 95% interval for sensitivity, s.

        Its variance is s (1 - s) / cases + (s / cases)^2 * sum over bands of (weight - 1) * missed,
        by the delta method on the weighted estimate. The weight is `every` over pool sensitivity.
        """
        sensitivity, weight = self._sensitivity, every / self.pool.sensitivity
        sampling = (sensitivity / self.cases) ** 2 * ((weight - 1) @ self.missed)
        variance = sensitivity * (1 - sensitivity) / self.cases + sampling
        return np.asarray(1 / (TOOLKIT_Z**2 * variance))

    @property
    def doubt(self) -> float:
        """The half-width that doubt about dilution leaves, however long the audit runs."""
        relative = loss_sd(self.pool.sensitivity) / self.pool.sensitivity
        return TOOLKIT_Z * self._sensitivity * (1 - self._sensitivity) * relative

    def lacking(self, precision: float, known_within: float) -> float:
        """The information still needed. Precisions add as their inverse squares do."""
        return 1 / max(precision**2 - self.doubt**2, 1e-12) - known_within**-2

    @property
    def _sensitivity(self) -> float:
        return float(np.clip(1 - self.missed.sum() / self.cases, 0.01, 0.999))


def best_bands(posterior: Posterior, month: TypicalMonth, current: int, pool: Pool) -> Bands | None:
    """None when nobody is below the threshold."""
    best = Bands.of(posterior, month, (0, current), pool)
    if best.people.sum() <= 0:
        return None
    if posterior.estimate.confirmed < MIN_CASES:
        return best
    tenths = (posterior.step_of(posterior.thresholds[-1] * tenth / 10) for tenth in range(1, 10))
    edges = [step for step in tenths if step <= current - 5]
    for count in (1, 2):
        inner = combinations(edges, count)
        options = (Bands.of(posterior, month, (0, *each, current), pool) for each in inner)
        finer = min(filter(_sensible, options), key=_cartridges, default=best)
        if _cartridges(finer) < (1 - WORTH_A_BAND) * _cartridges(best):
            best = finer
    return best


def _sensible(bands: Bands) -> bool:
    """Each band has a fair share of the people, and risk rises with the score."""
    sizeable = bands.people.min() > 0.05 * bands.people.sum()
    return bool(sizeable and (np.diff(bands.missed / bands.people) > 0).all())


def _cartridges(bands: Bands) -> float:
    """Proportional to the cartridges that any given precision needs."""
    return float(np.sqrt(bands.people * bands.missed).sum() ** 2)
