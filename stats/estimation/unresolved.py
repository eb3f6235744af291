"""Which members of positive pools are likeliest to be their cases, until retests say."""

import numpy as np

from itsc.stats.arrays import Flags, Floats, tenth, total_by
from itsc.stats.estimation.tallies import Tallies


def likely_cases(cells: Tallies, rows: Flags, steps: int) -> Floats:
    """`pool_cases`, moved among some rows toward the scores at which TB has been confirmed.

    Equal shares would put too many at the lowest scores, where they would pass for false
    positives. A share c becomes c w / (c w + 1 - c), where w is the positivity of its tenth of the
    scale against that of all the rows. The total stays the same.
    """
    cases, verified = cells.pool_cases * rows, cells.verified * rows
    if not cases.any():
        return cells.pool_cases
    band, confirmed = tenth(cells.step, steps), cells.confirmed * rows
    expected = total_by(band, verified) * confirmed.sum() / max(verified.sum(), 1)
    weighted = cases * ((total_by(band, confirmed) + 1) / (expected + 1))[band]
    likely = cells.unresolved * weighted / np.maximum(weighted + cells.unresolved - cases, 1e-9)
    likely = np.minimum(likely * cases.sum() / likely.sum(), cells.unresolved)
    return np.where(rows, likely, cells.pool_cases)
