"""Area under the ROC curve, from counts of people at each score in ascending order."""

import numpy as np

from itsc.stats.accuracy.intervals import Z, divide
from itsc.stats.counts import Floats


def placements(cases: Floats, others: Floats) -> tuple[Floats, Floats]:
    """At each score, the share of others that a case outranks, and of cases that outrank another.

    A tie counts as half. Scores run along the first axis.
    """
    return _share_below(others), 1 - _share_below(cases)


def area(cases: Floats, others: Floats) -> Floats:
    """The chance that a person with TB scores higher than one without."""
    return divide((cases * _share_below(others)).sum(axis=0), cases.sum(axis=0))


def delong(cases: Floats, others: Floats) -> tuple[float, float, float]:
    """The area with DeLong's 95% limits. The area needs one of each kind, and the limits two."""
    auc = float(area(cases, others))
    variance = sum(
        divide((people * (placed - auc) ** 2).sum(), people.sum() * (people.sum() - 1))
        for people, placed in zip((cases, others), placements(cases, others), strict=True)
    )
    low, high = np.clip(auc + Z * np.sqrt(variance) * np.array([-1, 1]), 0, 1)
    return auc, float(low), float(high)


def _share_below(people: Floats) -> Floats:
    return divide(people.cumsum(axis=0) - people / 2, people.sum(axis=0))
