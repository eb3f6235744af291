"""95% limits for shares, for ratios of shares, and from draws."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from itsc.stats.counts import Floats

TAIL = 0.025
Z = 1.959963984540054  # the normal quantile that leaves TAIL above it


class Limited(NamedTuple):
    """Values with their 95% limits. NaN stands for a value that does not exist."""

    value: Floats
    low: Floats
    high: Floats

    def complement(self) -> "Limited":
        return Limited(1 - self.value, 1 - self.high, 1 - self.low)

    def reciprocal(self) -> "Limited":
        return Limited(divide(1, self.value), divide(1, self.high), divide(1, self.low))

    def where(self, keep: ArrayLike, otherwise: "Limited") -> "Limited":
        return Limited(*np.where(keep, self, otherwise))


def divide(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """A quotient that is quietly NaN or infinite where the divisor is zero."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.divide(top, bottom))


def clopper_pearson(hits: ArrayLike, total: ArrayLike) -> tuple[Floats, Floats]:
    """Exact binomial limits, or NaN where the total is zero."""
    hits, total = np.asarray(hits, float), np.asarray(total, float)
    low = np.where(hits > 0, betaincinv(hits, total - hits + 1, TAIL), 0)
    high = np.where(hits < total, betaincinv(hits + 1, total - hits, 1 - TAIL), 1)
    return np.where(total > 0, low, np.nan), np.where(total > 0, high, np.nan)


def counted(hits: ArrayLike, total: ArrayLike) -> Limited:
    """A share that was counted outright."""
    return Limited(divide(hits, total), *clopper_pearson(hits, total))


def drawn(value: Floats, draws: Floats) -> Limited:
    """A value with the middle 95% of its draws, which run along the last axis."""
    ordered = np.sort(draws, axis=-1)
    outside = int(TAIL * draws.shape[-1])
    low, high = ordered[..., outside - 1], ordered[..., -outside]
    return Limited(value, np.minimum(low, value), np.maximum(high, value))


def weighted_sum(first: Limited, second: Limited, weight: float) -> Limited:
    """`weight` of one share plus the rest of an independent one, by recovered variances."""
    value = weight * first.value + (1 - weight) * second.value

    def reach(one: Floats, other: Floats) -> Floats:
        return np.hypot(weight * (one - first.value), (1 - weight) * (other - second.value))

    low, high = value - reach(first.low, second.low), value + reach(first.high, second.high)
    return Limited(value, low, high)


def weighted_share(first: Limited, second: Limited, weight: float) -> Limited:
    """The first term's share of `weighted_sum`."""
    odds = weight / (1 - weight)
    value = divide(odds * first.value, odds * first.value + second.value)
    low = 1 - 1 / (1 + odds * _lowest_ratio(first, second))
    high = odds / (odds + _lowest_ratio(second, first))
    return Limited(value, *np.where(np.isnan(value), np.nan, [low, high]))


def _lowest_ratio(top: Limited, bottom: Limited) -> Floats:
    # The ratio r at which the recovered lower limit of top - r * bottom reaches zero.
    product = top.value * bottom.value
    near = top.low * (2 * top.value - top.low)
    far = bottom.high * (2 * bottom.value - bottom.high)
    root = np.sqrt(np.maximum(product**2 - near * far, 0))
    return np.where(near > 0, divide(near, product + root), 0)
