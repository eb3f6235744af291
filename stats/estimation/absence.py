"""Tells when the people who were not tested have been left out of the data altogether.

Such a file looks like a complete study, and would give the crude sensitivity as an exact one.
"""

import numpy as np

from itsc.stats.arrays import Floats, total_by
from itsc.stats.counts import Assumptions
from itsc.stats.estimation.evidence import FULLEST_AUDIT, PRACTICALLY_ALL, SECOND_READ
from itsc.stats.estimation.tallies import NO, UNMARKED, YES, Tallies

# Any real product gives a score in the lowest third of its scale to some of a sample that has
# this many people and this many different scores.
FAIR_SIZED, VARIED_SCORES, LOW_SCORES = 50, 10, 1 / 3
# Across this many steps either side of a threshold, real scores do not thin out this much.
NEAR, CLIFF = 5, 2 / 3
STRAY_SHARE = 0.005
# A step is a sure rise by this factor, over a trend that is taken to fall no faster than this.
STEP, STEP_AT_LOW_SCORES, STEEPEST_FALL = 1.75, 2.5, 0.8
# With fewer different scores than this, neighbours differ too much to show one.
STEPPED_SCORES = 15
# Scores rise steeply of themselves at both ends of the scale.
STEP_RANGE = 10, 86
# CAD4TB piles normal X-rays from about 40 or 44 upward: in Dhaka, eight times as many as just
# under that. The pile is told from a threshold by how soon it falls away, to this part.
NORMAL_PILE, PILE_FALL = range(36, 48), 0.7


def absent_below(cells: Tallies, steps: int, assumptions: Assumptions) -> int:
    """The step under which people seem to be missing, or 0 if everyone is there."""
    present = cells.take(cells.screened > 0)
    if assumptions.zero_threshold or not len(present.step):
        return 0
    if edge := _only_the_referred_below(present):
        return edge
    people, verified, confirmed = (
        total_by(present.step, n, steps)
        for n in (present.screened, present.verified, present.confirmed)
    )
    if edge := step_in_scores(people - confirmed, verified - confirmed):
        return edge
    # A stray or two below the rest changes nothing.
    strays = max(STRAY_SHARE * people.sum(), 1) * (people.sum() >= FAIR_SIZED)
    lowest = int((people.cumsum() > strays).argmax())
    if present.screened[present.flagged == NO].sum() > strays:
        return 0
    if (present.flagged == YES).any():
        # A threshold among the lowest scores may truly spare almost nobody.
        return lowest if not (present.flagged == NO).any() or lowest >= LOW_SCORES * steps else 0
    # No threshold is stated.
    varied = len(np.unique(present.step)) >= VARIED_SCORES
    fair_sized = present.screened.sum() >= FAIR_SIZED and varied
    return lowest if fair_sized and lowest >= int(LOW_SCORES * steps) else 0


def step_in_scores(people: Floats, verified: Floats) -> int:
    """The step at which a fully tested file suddenly holds more people, or 0 if there is none.

    Both counts leave out people with TB, whom a study may take more of on purpose.
    The people just over it are compared with those just under, at the lower limit of that ratio.
    The ratio must also outrun those on either side, which a smooth rise would match.
    """
    gaps = np.diff(np.flatnonzero(people))
    if len(gaps) < STEPPED_SCORES or verified.sum() < FULLEST_AUDIT * people.sum():
        return 0
    # Scores that come in twos or fives need windows that hold as many of them each.
    grain = int(np.median(gaps))
    width = grain * -(-NEAR // grain)
    running = np.pad(np.append(0, people.cumsum()), 5 * width, mode="edge")
    edges = np.arange(*STEP_RANGE)

    def window(start: int) -> Floats:
        at = edges + (5 + start) * width
        return np.asarray(running[at + width] - running[at])

    def least_ratio(over: Floats, under: Floats) -> Floats:
        return np.asarray((over - 2 * np.sqrt(over)) / (under + 3 * np.sqrt(under + 3)))

    under, over = window(-1), window(0)
    trend = np.maximum(window(1) / np.maximum(over, 1), least_ratio(under, window(-2)))
    strength = least_ratio(over, under) / np.maximum(trend, STEEPEST_FALL)
    strength /= np.where(edges < LOW_SCORES * len(people), STEP_AT_LOW_SCORES, STEP)
    below, tested = people.cumsum()[edges - 1], verified.cumsum()[edges - 1]
    strength *= (below > STRAY_SHARE * people.sum()) & (tested >= FULLEST_AUDIT * below)
    beyond = window(3) + window(4)
    falls_away = beyond - 2 * np.sqrt(beyond) < PILE_FALL * (over + window(1))
    strength *= ~(falls_away & np.isin(edges, NORMAL_PILE))
    return int(edges[strength.argmax()]) if strength.max() >= 1 else 0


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
