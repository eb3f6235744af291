"""Tells when the people who were not tested have been left out of the data altogether.

Such a file looks like a complete study, and would give the crude sensitivity as an exact one.
"""

import numpy as np

from itsc.stats.counts import Assumptions
from itsc.stats.estimation.evidence import PRACTICALLY_ALL, SECOND_READ
from itsc.stats.estimation.tallies import NO, UNMARKED, YES, Tallies

# Any real product gives a score in the lowest third of its scale to some of a sample that has
# this many people and this many different scores.
FAIR_SIZED, VARIED_SCORES, LOW_SCORES = 50, 10, 1 / 3
# Across this many steps either side of a threshold, real scores do not thin out this much.
NEAR, CLIFF = 5, 1 / 3


def absent_below(cells: Tallies, steps: int, assumptions: Assumptions) -> int:
    """The step under which people seem to be missing, or 0 if everyone is there."""
    present = cells.take(cells.screened > 0)
    if assumptions.zero_threshold or not len(present.step):
        return 0
    if edge := _only_the_referred_below(present):
        return edge
    lowest = int(present.step.min())
    if (present.flagged == NO).any():
        return 0
    if (present.flagged == YES).all():
        return lowest
    # No threshold is stated.
    varied = len(np.unique(present.step)) >= VARIED_SCORES
    fair_sized = present.screened.sum() >= FAIR_SIZED and varied
    return lowest if fair_sized and lowest >= int(LOW_SCORES * steps) else 0


def _only_the_referred_below(cells: Tallies) -> int:
    """An audit of everyone marks them all too, but leaves no cliff at the threshold."""
    marked = (cells.referral != UNMARKED) & (cells.flagged != YES)
    # Where another read chose who was tested, this score has no edge to look for.
    if not marked.any() or (cells.stratum >= SECOND_READ).all():
        return 0
    flagged = cells.step[cells.flagged == YES]
    edge = int(flagged.min() if len(flagged) else cells.step[marked].max() + 1)
    below, near = cells.step < edge, abs(cells.step - edge + 0.5) < min(NEAR, edge)
    under, over = (cells.screened[near & side].sum() for side in (below, ~below))
    all_marked = (
        cells.screened[below & marked].sum() >= PRACTICALLY_ALL * cells.screened[below].sum()
    )
    return edge if all_marked and under + 2 * np.sqrt(under + 1) < CLIFF * over else 0
