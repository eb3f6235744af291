"""An estimate as the decision reads it: shares at every threshold, each with its uncertainty."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from itsc.schemas.recommendation import Interval
from itsc.stats.accuracy.intervals import TAIL, Intervals
from itsc.stats.accuracy.measures import sensitivity
from itsc.stats.arrays import Flags, Floats
from itsc.stats.estimation.draws import normals
from itsc.stats.estimation.estimate import Estimate
from itsc.stats.estimation.yields import Yield

# A share that equals its goal must meet it, and 1 - 0.8 is under 0.2 in floating point.
ROUNDING_ERROR = 1e-9


class PosteriorShare:
    """A share at every threshold: its best estimate, and draws of what it might be."""

    def __init__(self, best: Floats, draws: Floats) -> None:
        self.best = best + ROUNDING_ERROR
        self._ordered = np.sort(draws, axis=1)

    def lower(self, alpha: float) -> Floats:
        """The `alpha` quantile: what the share exceeds, but for that chance."""
        return self._ordered[:, round(alpha * (self._ordered.shape[1] - 1))]

    def upper(self, alpha: float) -> Floats:
        """The `1 - alpha` quantile."""
        return self.lower(1 - alpha)

    @property
    def precision(self) -> Floats:
        """Half the width of the 95% interval."""
        return (self.upper(TAIL) - self.lower(TAIL)) / 2


@dataclass(frozen=True)
class Posterior:
    """What is known of one group, referred as the programme refers."""

    estimate: Estimate
    # Other readings that may be the right one, so that the limits shown must hold theirs too.
    rivals: tuple[Posterior, ...] = ()

    @property
    def thresholds(self) -> Floats:
        return self.estimate.thresholds

    @property
    def yields(self) -> Yield:
        return self.estimate.algorithm

    @property
    def extrapolated(self) -> bool:
        return self.estimate.basis == "extrapolated"

    @cached_property
    def share_referred(self) -> Floats:
        return self.yields.referred / max(self.estimate.screened, 1)

    @cached_property
    def sensitivity(self) -> PosteriorShare:
        return PosteriorShare(self.yields.sensitivity, self.yields.sensitivity_draws)

    @cached_property
    def reported(self) -> Intervals:
        """Sensitivity as the indicators give it."""
        return sensitivity(self.estimate, self.yields)

    @cached_property
    def positivity(self) -> PosteriorShare:
        referred = np.maximum(self.yields.referred, 1)
        return PosteriorShare(
            self.yields.found / referred, self.yields.found_draws / referred[:, None]
        )

    @cached_property
    def tests_saved(self) -> PosteriorShare:
        saved = 1 - self.share_referred[:, None]
        error = np.sqrt(saved * (1 - saved) / max(self.estimate.screened, 1))
        return PosteriorShare(saved[:, 0], saved + error * normals(1))

    def step_of(self, threshold: float) -> int:
        return int(np.abs(self.thresholds - threshold).argmin())

    def sensitivity_at(self, step: int) -> Interval:
        best, low, high = (float(each[step]) for each in self.reported)
        found = self.shown(best, low, high, guessed=self.extrapolated)
        return found.spanning(*(rival.sensitivity_at(step) for rival in self.rivals))

    def cases_between(self, start: int, stop: int | None, scale: float) -> Interval:
        """People with TB whom the first step refers and the second does not, times `scale`."""
        best, seen, draws = (
            scale * (found[start] - (0 if stop is None else found[stop]))
            for found in (self.yields.found, self.yields.seen, self.yields.found_draws)
        )
        # Until a case has been seen there, there may be none.
        ends = [*np.quantile(draws, [TAIL, 1 - TAIL]), best, best if seen else 0]
        guessed = self.estimate.extrapolated[start if stop is None else min(start, stop)]
        found = self.shown(float(best), float(min(ends)), float(max(ends)), guessed=guessed)
        return found.spanning(*(rival.cases_between(start, stop, scale) for rival in self.rivals))

    def shown(self, best: float, low: float, high: float, *, guessed: bool) -> Interval:
        if not self.estimate.confirmed:
            return Interval(None, None, None)
        return Interval(None if guessed else best, low, high)


def highest(steps: Flags) -> int:
    # Zero flags everyone, so it always keeps sensitivity.
    return int(np.flatnonzero(steps).max(initial=0))


def lowest(steps: Flags) -> int | None:
    return int(steps.argmax()) if steps.any() else None
