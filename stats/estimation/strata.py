"""Gathers site-months that chose whom to test alike, so that each audit stands for its own kind."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import xlogy

from itsc.schemas.protocol import FLAGGED, MARKED_CLINICAL, audited, referred
from itsc.stats.arrays import Flags, Floats, Ints, total_by
from itsc.stats.counts import Assumptions
from itsc.stats.estimation.evidence import SECOND_READ

MOST_STRATA = SECOND_READ
# Twice the log likelihood ratio that a split must gain, beyond what searching gains by chance.
EVIDENCE_TO_SPLIT = 12
# Rates this close, as a ratio, would hardly bias an estimate however sure the difference.
ALIKE = 1.1
KEY = ("site", "month", "threshold")
TRAITS = (("audited", "below"), ("followed", "due"), ("height", "screened"))


class Stratum(NamedTuple):
    units: Ints
    gain: float  # from its best split
    side: Flags  # of that split, for each unit


def strata(timeline: pl.DataFrame, assumptions: Assumptions) -> pl.DataFrame:
    """A stratum number for each site, month and threshold in a TIMELINE.

    Splits the site-months in two, again and again, wherever the threshold, the audit rate or
    follow-through clearly differs. It looks only at who was tested, never at what was found.
    """
    units = _units(timeline, assumptions)
    traits = np.array([[units[name].to_numpy() for name in pair] for pair in TRAITS], float)
    # Rates may vary by site, by month, by threshold, or in each site-month on its own.
    labels = [units[f"{name}_rank"].to_numpy() for name in KEY]
    ways = np.array([*labels, np.arange(len(units))], int)

    def assess(rows: Ints) -> Stratum:
        return Stratum(rows, *_best_split(traits[..., rows], ways[:, rows]))

    second_read = units["second_read"].to_numpy()
    found = [assess(np.flatnonzero(second_read == kind)) for kind in np.unique(second_read)]
    while 0 < len(found) < MOST_STRATA:
        found.sort(key=lambda each: each.gain)
        if found[-1].gain <= 0:
            break
        rows, _, side = found.pop()
        found += [assess(rows[side]), assess(rows[~side])]
    numbers = SECOND_READ * second_read.astype(np.int32)
    for number, each in enumerate(sorted(found, key=lambda each: each.units[0])):
        numbers[each.units] += number
    return units[list(KEY)].hstack([pl.Series("stratum", numbers, pl.Int32)])


def _units(timeline: pl.DataFrame, assumptions: Assumptions) -> pl.DataFrame:
    screened, verified, pending = pl.col("screened"), pl.col("verified"), pl.col("pending")
    sent, audit = referred(assumptions.algorithm), audited(assumptions.algorithm)
    below = ~sent & ~MARKED_CLINICAL
    random = below if assumptions.unmarked_tests_are_random else audit
    height = (pl.col("threshold") / pl.col("threshold").max()).fill_nan(0).fill_null(0)
    overlap = pl.col("highest_unflagged").max() >= pl.col("lowest_flagged").min()
    return (
        timeline.group_by(KEY)
        .agg(
            screened.sum(),
            audited=(verified * random + pending * audit).sum(),
            below=(screened * below).sum(),
            followed=(verified * sent).sum(),
            due=((screened - pending) * sent).sum(),
            highest_unflagged=pl.when(~FLAGGED).then("step").max(),
            lowest_flagged=pl.when(FLAGGED).then("step").min(),
        )
        .with_columns(
            pl.col(KEY).rank("dense").fill_null(0).name.suffix("_rank"),
            # As a share of the highest threshold, so that it is compared as the rates are.
            height=height * screened,
            second_read=overlap.over("month", "threshold").fill_null(False),
        )
        .sort(KEY)
    )


def _best_split(traits: Floats, ways: Ints) -> tuple[float, Flags]:
    """The best parting, for any trait and way of labelling, into lower rates and higher.

    Its gain is the binomial likelihood-ratio statistic, less a penalty for the partings tried.
    """
    size = ways.shape[1]
    if size == 1:
        return 0, np.zeros(1, bool)
    labels = np.array([np.unique(way, return_inverse=True)[1] for way in ways])
    # Numerator and denominator, by trait, by way, by label. Unused labels hold nothing.
    slots = (labels + size * np.arange(len(ways))[:, None]).ravel()
    tiled = np.tile(traits.swapaxes(0, 1), len(ways)).reshape(-1, labels.size)
    totals = np.reshape(
        [total_by(slots, each, labels.size) for each in tiled], (2, -1, *ways.shape)
    )
    order = np.argsort(_rate(totals), kind="stable")
    running = np.take_along_axis(totals, order[None], axis=-1).cumsum(axis=-1)
    lower, whole = running[..., :-1], running[..., -1:]
    higher = whole - lower
    gain = 2 * (_log_likelihood(lower) + _log_likelihood(higher) - _log_likelihood(whole))
    gain *= _rate(higher) > ALIKE * _rate(lower)
    gain -= (labels.max(axis=1) + 1 + EVIDENCE_TO_SPLIT)[:, None]
    trait, way, last = np.unravel_index(gain.argmax(), gain.shape)
    return float(gain.max()), np.argsort(order[trait, way])[labels[way]] <= last


def _rate(totals: Floats) -> Floats:
    return np.asarray(np.minimum(totals[0] / np.maximum(totals[1], 1), 1))


def _log_likelihood(totals: Floats) -> Floats:
    rate = _rate(totals)
    return np.asarray(totals[1] * (xlogy(rate, rate) + xlogy(1 - rate, 1 - rate)))
