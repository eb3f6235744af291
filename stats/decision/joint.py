"""What thresholds that differ by group would do together."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from itsc.schemas.recommendation import Forecast, Interval
from itsc.stats.accuracy.intervals import percentile_interval
from itsc.stats.arrays import Floats, divide
from itsc.stats.decision.allocation import found_draws
from itsc.stats.decision.assessment import Assessment


def joint_forecast(
    everyone: Assessment, now: Forecast, groups: Sequence[Assessment], steps: Sequence[int]
) -> tuple[Forecast, Interval]:
    """A month with each group at its step, and the extra people missed. The tests are left as now.

    The groups make up everyone. Their cases are scaled to everyone's, which were estimated apart.
    """
    whole, parts = everyone.posterior, [each.posterior for each in groups]
    scale, current = everyone.month.scale(whole), [each.current for each in groups]

    def cases(at: Sequence[int]) -> Floats:
        """The best estimate, and then draws."""
        best = sum(part.yields.found[step] for part, step in zip(parts, at, strict=True))
        return np.append(scale * best, scale * found_draws(parts, at))

    def shown(values: Floats, *, guessed: bool = whole.extrapolated) -> Interval:
        limits = percentile_interval(values[0], values[1:])
        return whole.shown(*map(float, limits), guessed=guessed)

    total = cases([0] * len(parts))
    before, missed = total - cases(current), total - cases(steps)
    if now.missed.estimate and before[0]:
        before, missed = (each * now.missed.estimate / before[0] for each in (before, missed))
    today = cases(current)
    if now.found.estimate and today[0]:
        today *= now.found.estimate / today[0]
    found = today + before - missed
    sent = sum(part.yields.referred[step] for part, step in zip(parts, steps, strict=True))
    then = replace(
        now,
        sensitivity=shown(divide(found, found + missed)),
        tests_saved=float(1 - sent / max(whole.estimate.screened, 1)),
        positivity=float(found[0] / max(sent * scale, 1)),
        found=shown(found),
        missed=shown(missed),
    )
    return then, shown(missed - before)
