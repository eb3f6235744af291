"""Whether the threshold has lately been missing more cases than it did before."""

import numpy as np

from itsc.stats.accuracy.intervals import Z
from itsc.stats.arrays import total_by
from itsc.stats.estimation.tallies import AUDIT, YES, Tallies


def has_declined(*programmes: Tallies) -> bool:
    """Whether recent positivity has risen more among the people missed than among the referred.

    On each side, the log of the ratio of recent to earlier positivity is (O - E) / V, with
    variance 1 / V, among people alike in score, symptoms and reason for testing (Peto's one-step
    estimate). Prevalence moves both sides alike, so their difference is tested, one-sided at 2.5%.
    """
    totals = np.zeros((2, 2))
    for cells in programmes:
        if not cells.recent.all():
            referred = (cells.flagged_today == 1) | (cells.on_symptoms == 1)
            tested = cells.verified + cells.unresolved > 0
            totals += [_excess(cells.take(side & tested)) for side in (referred, ~referred)]
    (above, above_variance), (below, below_variance) = totals
    if not above_variance or not below_variance:
        return False
    difference = below / below_variance - above / above_variance
    return bool(difference > Z * np.sqrt(1 / below_variance + 1 / above_variance))


def _excess(cells: Tallies) -> tuple[float, float]:
    """Recent detections beyond those expected, and their hypergeometric variance."""
    # The flagged and the audited are both random samples of their score.
    chosen = (cells.referral != AUDIT) & (cells.flagged != YES)
    kind = (cells.step * 3 + cells.symptoms) * 2 + chosen
    answered, detected = cells.verified + cells.presumed, cells.confirmed + cells.pool_cases
    tested, hits = total_by(kind, answered), total_by(kind, detected)
    share = total_by(kind, answered * cells.recent) / np.maximum(tested, 1)
    variance = hits * share * (1 - share) * (tested - hits) / np.maximum(tested - 1, 1)
    return float(detected @ cells.recent - hits @ share), float(variance.sum())
