"""Area under the ROC curve, from counts of people at each score in ascending order."""

import numpy as np

from itsc.stats.accuracy.intervals import TAIL, Z
from itsc.stats.arrays import Floats, divide, running_total

NO_VARIANCE = 1e-24  # but for rounding


def placements(cases: Floats, others: Floats) -> tuple[Floats, Floats]:
    """At each score, the share of others that a case outranks, and of cases that outrank another.

    A tie counts as half. Scores run along the first axis.
    """
    return _share_below(others), 1 - _share_below(cases)


def area(cases: Floats, others: Floats) -> Floats:
    """The chance that a person with TB scores higher than one without, with a tie as half.

    AUC = sum over scores of cases * (others below + others at the score / 2) / (cases * others),
    the Mann-Whitney statistic (Hanley and McNeil 1982).

    >>> float(area(np.array([1.0, 3.0]), np.array([3.0, 1.0])))
    0.75
    """
    return divide((cases * _share_below(others)).sum(axis=0), cases.sum(axis=0))


def delong(cases: Floats, others: Floats) -> tuple[float, float, float]:
    """AUC with its 95% limits. The area needs one person of each kind, and the limits two.

    Its variance is var(cases' placements) / cases + var(others' placements) / others (DeLong,
    DeLong and Clarke-Pearson 1988). With no variance to go by, as when every case outranks
    everyone else, the limits come from `least_alike`.
    """
    auc = float(area(cases, others))
    variance = sum(
        divide((people * (placed - auc) ** 2).sum(), people.sum() * (people.sum() - 1))
        for people, placed in zip((cases, others), placements(cases, others), strict=True)
    )
    if variance < NO_VARIANCE:
        alike = least_alike(cases.sum(), others.sum())
        return auc, auc * alike, 1 - (1 - auc) * alike
    low, high = np.clip(auc + Z * np.sqrt(variance) * np.array([-1, 1]), 0, 1)
    return auc, float(low), float(high)


def least_alike(cases: float, others: float) -> float:
    """Where every pair of a case and another came out alike, the least share of all that would.

    This is the exact lower limit from the pairs that share no person, and so are independent.

    >>> round(least_alike(2, 4), 3)
    0.158
    """
    return float(TAIL ** (1 / min(cases, others)))


def _share_below(people: Floats) -> Floats:
    return divide(running_total(people) - people / 2, people.sum(axis=0))
