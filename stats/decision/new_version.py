"""A first threshold for a new CAD version, from X-rays that both versions have read."""

import numpy as np
import polars as pl

from itsc.stats.arrays import at_or_above, total_by

# With fewer X-rays, the flagged share is not known to within ten points.
FEWEST_PAIRS = 100
# The share of known cases to keep, and the fewest of which that share can lose one.
KEPT, FEWEST_CASES = 0.95, 20


def matching_step(pairs: pl.DataFrame, old_step: int) -> int | None:
    """The step that flags as many people as the old threshold did. None with too few pairs.

    Sensitivity cannot be matched: tests followed the old score, so the cases that only the new one
    would flag are unknown. The known cases serve as a guard instead, and the step is lowered until
    it keeps 95% of those that the old threshold found.
    """
    old, new, people, confirmed = (
        pairs[name].to_numpy() for name in ("old_step", "new_step", "people", "confirmed")
    )
    was_flagged = old >= old_step
    if people.sum() < FEWEST_PAIRS or not people[was_flagged].any():
        return None
    flagged = at_or_above(total_by(new, people))
    found = at_or_above(total_by(new, confirmed * was_flagged))
    allowed = flagged >= people[was_flagged].sum()
    if found[0] >= FEWEST_CASES:
        allowed &= found >= KEPT * found[0]
    return int(np.flatnonzero(allowed).max())
