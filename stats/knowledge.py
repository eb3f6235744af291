"""An estimate as the decision reads it: shares at every threshold, each with its uncertainty."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .counts import Floats
from .draws import normals
from .estimate import Estimate, Yield
from .recommendation import Interval

RANGE_DOUBT = 0.025
# With fewer results than this share of referrals, those tested may be the sickest.
LOW_FOLLOW_THROUGH = 0.8


class Share:
    """Draws of a share at every threshold."""

    def __init__(self, draws: Floats) -> None:
        self._ordered = np.sort(draws, axis=1)

    def at_least(self, doubt: float) -> Floats:
        """What the share exceeds, but for this chance."""
        return self._ordered[:, round(doubt * (self._ordered.shape[1] - 1))]

    def at_most(self, doubt: float) -> Floats:
        return self.at_least(1 - doubt)

    @property
    def middle(self) -> Floats:
        return self.at_least(0.5)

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
        return Share(self.yields.sensitivity_draws)

    @cached_property
    def positivity(self) -> Share:
        return Share(self.yields.found_draws / np.maximum(self.yields.referred, 1)[:, None])

    @cached_property
    def tests_saved(self) -> Share:
        saved = 1 - self.share_referred[:, None]
        error = np.sqrt(saved * (1 - saved) / max(self.estimate.screened, 1))
        return Share(saved + error * normals(1))

    def step_of(self, threshold: float) -> int:
        return int(np.abs(self.thresholds - threshold).argmin())

    def interval(self, best: float, draws: Floats, *, measured: bool = False) -> Interval:
        """A figure fit to show. One that rests on extrapolation gets only its range."""
        if not self.estimate.confirmed:
            return Interval(None, None, None)
        low, high = np.quantile(draws, [RANGE_DOUBT, 1 - RANGE_DOUBT])
        if self.extrapolated and not measured:
            return Interval(None, float(low), float(high))
        return Interval(float(best), float(min(low, best)), float(max(high, best)))

    def sensitivity_at(self, step: int) -> Interval:
        return self.interval(self.yields.sensitivity[step], self.yields.sensitivity_draws[step])

    def cases_between(self, start: int, stop: int | None, scale: float) -> Interval:
        """People with TB whom the first step refers and the second does not, times `scale`."""
        best, draws = (
            found[start] - (0 if stop is None else found[stop])
            for found in (self.yields.found, self.yields.found_draws)
        )
        lowest = start if stop is None else min(start, stop)
        measured = not self.estimate.extrapolated[lowest]
        return self.interval(float(best) * scale, draws * scale, measured=measured)
