"""95% limits for shares, for ratios of shares, and from draws."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from itsc.stats.arrays import Floats, divide

TAIL = 0.025
Z = 1.959963984540054  # the normal quantile that leaves TAIL above it


class Intervals(NamedTuple):
    """Estimates with their 95% limits. NaN stands for a value that does not exist."""

    estimate: Floats
    low: Floats
    high: Floats

    def complement(self) -> Intervals:
        return Intervals(1 - self.estimate, 1 - self.high, 1 - self.low)

    def reciprocal(self) -> Intervals:
        return Intervals(divide(1, self.estimate), divide(1, self.high), divide(1, self.low))

    def where(self, keep: ArrayLike, otherwise: Intervals) -> Intervals:
        return Intervals(*np.where(keep, self, otherwise))


def clopper_pearson(hits: ArrayLike, total: ArrayLike) -> tuple[Floats, Floats]:
    """Exact binomial limits, or NaN where the total is zero (Clopper and Pearson 1934).

    For x hits of n, they are the 2.5% quantile of Beta(x, n - x + 1) and the 97.5% quantile of
    Beta(x + 1, n - x).

    >>> [round(float(limit), 3) for limit in clopper_pearson(9, 10)]
    [0.555, 0.997]
    """
    hits, total = np.asarray(hits, float), np.asarray(total, float)
    low = np.where(hits > 0, betaincinv(hits, total - hits + 1, TAIL), 0)
    high = np.where(hits < total, betaincinv(hits + 1, total - hits, 1 - TAIL), 1)
    return np.where(total > 0, low, np.nan), np.where(total > 0, high, np.nan)


def exact_share(hits: ArrayLike, total: ArrayLike) -> Intervals:
    """A share that was counted outright, with Clopper-Pearson limits."""
    return Intervals(divide(hits, total), *clopper_pearson(hits, total))


def percentile_interval(value: Floats, draws: Floats) -> Intervals:
    """An estimate with the middle 95% of its posterior draws, which run along the last axis.

    The limits are stretched to hold the estimate, which a skewed posterior could leave outside.
    """
    ordered = np.sort(draws, axis=-1)
    outside = int(TAIL * draws.shape[-1])
    low, high = ordered[..., outside - 1], ordered[..., -outside]
    return Intervals(value, np.minimum(low, value), np.maximum(high, value))


def weighted_sum(first: Intervals, second: Intervals, weight: float) -> Intervals:
    """w * first + (1 - w) * second, for independent shares.

    Each limit lies sqrt(a^2 + b^2) from the sum, where a and b are the weighted distances of the
    two shares from their own limits: the method of variance estimates recovery (MOVER; Zou and
    Donner 2008).
    """
    value = weight * first.estimate + (1 - weight) * second.estimate

    def reach(one: Floats, other: Floats) -> Floats:
        return np.hypot(weight * (one - first.estimate), (1 - weight) * (other - second.estimate))

    low, high = value - reach(first.low, second.low), value + reach(first.high, second.high)
    return Intervals(value, low, high)


def weighted_share(first: Intervals, second: Intervals, weight: float) -> Intervals:
    """w * first / (w * first + (1 - w) * second), which is Bayes' rule for a predictive value.

    Its limits follow from MOVER limits for the ratio first / second (Donner and Zou 2012).
    """
    odds = weight / (1 - weight)
    value = divide(odds * first.estimate, odds * first.estimate + second.estimate)
    low = 1 - 1 / (1 + odds * _lowest_ratio(first, second))
    high = odds / (odds + _lowest_ratio(second, first))
    return Intervals(value, *np.where(np.isnan(value), np.nan, [low, high]))


def _lowest_ratio(top: Intervals, bottom: Intervals) -> Floats:
    # The ratio r at which the recovered lower limit of top - r * bottom reaches zero.
    product = top.estimate * bottom.estimate
    near = top.low * (2 * top.estimate - top.low)
    far = bottom.high * (2 * bottom.estimate - bottom.high)
    root = np.sqrt(np.maximum(product**2 - near * far, 0))
    return np.where(near > 0, divide(near, product + root), 0)
