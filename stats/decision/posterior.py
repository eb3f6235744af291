"""An estimate as the decision reads it: shares at every threshold, each with its uncertainty."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from itsc.schemas.recommendation import Interval
from itsc.stats.accuracy.intervals import Limited
from itsc.stats.accuracy.measures import sensitivity
from itsc.stats.counts import Floats
from itsc.stats.estimation.draws import normals
from itsc.stats.estimation.estimate import Estimate
from itsc.stats.estimation.yields import Yield

RANGE_DOUBT = 0.025
# A share that equals its goal must meet it, and 1 - 0.8 is under 0.2 in floating point.
HAIR = 1e-9
# With fewer results than this share of referrals, those tested may be the sickest.
LOW_FOLLOW_THROUGH = 0.8


class Share:
    """A share at every threshold: its best estimate, and draws of what it might be."""

    def __init__(self, best: Floats, draws: Floats) -> None:
        self.best = best + HAIR
        self._ordered = np.sort(draws, axis=1)

    def at_least(self, doubt: float) -> Floats:
        """What the share exceeds, but for this chance."""
        return self._ordered[:, round(doubt * (self._ordered.shape[1] - 1))]

    def at_most(self, doubt: float) -> Floats:
        return self.at_least(1 - doubt)

    @property
    def precision(self) -> Floats:
        """Half the width of the 95% interval."""
        return (self.at_most(RANGE_DOUBT) - self.at_least(RANGE_DOUBT)) / 2


@dataclass(frozen=True)
class Knowledge:
    """One group, referred as the programme refers."""

    estimate: Estimate

    @property
    def thresholds(self) -> Floats:
        return self.estimate.thresholds

    @property
    def yields(self) -> Yield:
        return self.estimate.algorithm

    @property
    def extrapolated(self) -> bool:
        return self.estimate.basis == "extrapolated"

    @property
    def poorly_followed(self) -> bool:
        shares = self.estimate.follow_through, self.estimate.audit_follow_through
        return any(share is not None and share < LOW_FOLLOW_THROUGH for share in shares)

    @cached_property
    def share_referred(self) -> Floats:
        return self.yields.referred / max(self.estimate.screened, 1)

    @cached_property
    def sensitivity(self) -> Share:
        return Share(self.yields.sensitivity, self.yields.sensitivity_draws)

    @cached_property
    def reported(self) -> Limited:
        """Sensitivity as the indicators give it."""
        return sensitivity(self.estimate, self.yields)

    @cached_property
    def positivity(self) -> Share:
        referred = np.maximum(self.yields.referred, 1)
        return Share(self.yields.found / referred, self.yields.found_draws / referred[:, None])

    @cached_property
    def tests_saved(self) -> Share:
        saved = 1 - self.share_referred[:, None]
        error = np.sqrt(saved * (1 - saved) / max(self.estimate.screened, 1))
        return Share(saved[:, 0], saved + error * normals(1))

    def step_of(self, threshold: float) -> int:
        return int(np.abs(self.thresholds - threshold).argmin())

    def sensitivity_at(self, step: int) -> Interval:
        best, low, high = (float(each[step]) for each in self.reported)
        return self._shown(best, low, high, guessed=self.extrapolated)

    def cases_between(self, start: int, stop: int | None, scale: float) -> Interval:
        """People with TB whom the first step refers and the second does not, times `scale`."""
        best, seen, draws = (
            scale * (found[start] - (0 if stop is None else found[stop]))
            for found in (self.yields.found, self.yields.confirmed, self.yields.found_draws)
        )
        # Until a case has been seen there, there may be none.
        ends = [*np.quantile(draws, [RANGE_DOUBT, 1 - RANGE_DOUBT]), best, best if seen else 0]
        guessed = self.estimate.extrapolated[start if stop is None else min(start, stop)]
        return self._shown(float(best), float(min(ends)), float(max(ends)), guessed=guessed)

    def _shown(self, best: float, low: float, high: float, *, guessed: bool) -> Interval:
        if not self.estimate.confirmed:
            return Interval(None, None, None)
        return Interval(None if guessed else best, low, high)
