"""How many of Xpert's detections may be false, when nobody has stated its specificity.

One test cannot tell a false positive from TB with a clean X-ray. Positivity among the lowest
scores, the floor, bounds both.
"""

import numpy as np

from itsc.stats.estimation.evidence import Evidence
from itsc.stats.estimation.logistic import RECHECK_SENSITIVITY, FalseRate

# The floor is read from this share of the people: few have TB, and an audit tests many.
LOWEST_SCORES = 0.5
# With no results at those scores, this puts the floor at 0.2%.
FEWEST_TESTED = 250
# TB alone gives a floor of up to this, so only a part of one so low is taken as false.
LOW_FLOOR, FALSE_PART_OF_LOW = 0.001, 0.25
# Where TB is common a floor of 1% is ordinary TB, so less of it may be put down to Xpert.
RARE_TB = 0.03
MOST_WHERE_RARE, MOST_WHERE_COMMON = 0.02, 0.005
# The floor's own results enter the fit too, so its prior is given half their standard error.
FLOOR_SD = 0.5
# With this many second samples, they and not the floor say what is false.
FEWEST_RECHECKS, RECHECKED_SD = 10, 1.5


def settled_by_rechecks(evidence: Evidence) -> bool:
    return bool(evidence.rechecked.sum() >= FEWEST_RECHECKS)


def floor_as_false(evidence: Evidence) -> FalseRate:
    """A prior centred on the floor, less any part of it that second samples have upheld.

    median = (detected - upheld / RECHECK_SENSITIVITY + 1/2) / tested, among the lowest scores.
    """
    people = evidence.by_step(evidence.screened)
    lowest = (people.cumsum() - people / 2 <= LOWEST_SCORES * people.sum())[evidence.step]
    upheld = evidence.upheld[lowest].sum() / RECHECK_SENSITIVITY
    doubtful = max(evidence.sample_confirmed[lowest].sum() - upheld, 0) + 0.5
    tested = max(evidence.sample[lowest].sum(), FEWEST_TESTED)
    floor = doubtful / tested
    if doubtful + 0.5 <= LOW_FLOOR * tested:
        floor *= FALSE_PART_OF_LOW
    rare = evidence.confirmed.sum() < RARE_TB * people.sum()
    return FalseRate(
        float(min(floor, MOST_WHERE_RARE if rare else MOST_WHERE_COMMON)),
        RECHECKED_SD if settled_by_rechecks(evidence) else float(FLOOR_SD / np.sqrt(doubtful)),
    )
