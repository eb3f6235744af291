"""What is expected of risk before any result: a few shapes, and how far a curve may stray.

Everything is in log odds, against rank among people without TB. docs/methods/estimation.md says
how the figures were chosen, and benchmarks/coverage.py shows what a change to them does.
"""

from functools import cache

import numpy as np
from scipy.special import expit

from itsc.stats.arrays import Flags, Floats
from itsc.stats.estimation.logistic import Mixture

# Where TB is rare, most cases are in the last few hundredths.
KNOTS = np.append(np.linspace(0, 0.95, 20), [0.975, 0.99, 0.997, 1])
# How far each knot is into the lowest three tenths, and into the highest tenth, on a log scale.
DEPTH = np.maximum(-np.log((KNOTS + 0.02) / 0.3), 0)
HEIGHT = np.maximum(-np.log((1.001 - KNOTS) / 0.1), 0)
SHAPES = np.array(
    [
        0.3 * KNOTS + 5 * KNOTS**12,  # a floor, as when some people with TB have a clean X-ray
        KNOTS + 4 * KNOTS**6 - 0.4 * DEPTH,  # slow at first, then steep
        3.5 * KNOTS + 2 * KNOTS**4 - 0.6 * DEPTH,  # a steady rise
        1.5 * KNOTS + 3.5 * expit(9 * (KNOTS - 0.55)),  # a climb to a plateau
        2 * KNOTS,  # none of these: a rough curve, which may jump at the threshold
    ]
)
SHAPES -= SHAPES.mean(axis=1, keepdims=True)
WEIGHTS = np.array([0.1, 0.49, 0.31, 0.08, 0.02])
FLOOR, PLATEAU, ROUGH = 0, 3, 4
TYPICAL = WEIGHTS @ SHAPES

LEVEL, LEVEL_SD = -3, 2.5
STEEPNESS_SD, WOBBLE_SD = 0.15, 0.1
BEND_SD, BEND_LENGTH = 0.45, 0.3
TROUGH_SD, PEAK_SD = 0.4, 0.6
JUMP_SD = 0.05
PLATEAU_BEND_SD, PLATEAU_BEND_LENGTH = 0.8, 0.2
ROUGH_WOBBLE_SD, ROUGH_JUMP_SD = 0.6, 1.5


def curve_terms(ranks: Floats, below_threshold: Flags) -> Floats:
    """The first columns of a design matrix, scaled so that coefficients have unit variance."""
    place = np.interp(ranks, KNOTS, np.arange(len(KNOTS)))
    between = np.maximum(1 - np.abs(place[:, None] - np.arange(len(KNOTS))), 0)
    return np.column_stack([between @ _knot_terms(), JUMP_SD * below_threshold])


def typical(ranks: Floats) -> Floats:
    return np.asarray(np.interp(ranks, KNOTS, TYPICAL))


def log_odds(coefficients: Floats) -> Floats:
    """At the knots."""
    return np.asarray(LEVEL + TYPICAL + _knot_terms() @ coefficients)


def coefficients(added: Floats) -> Floats:
    """Those on `curve_terms` that add these log odds at the knots."""
    return np.asarray(np.linalg.solve(_knot_terms(), added))


@cache
def prior(size: int) -> Mixture:
    """For coefficients on `curve_terms`, and then on any others with a standard normal prior."""
    knots, to_terms = len(KNOTS), np.linalg.inv(_knot_terms())
    means = np.zeros((len(SHAPES), size))
    means[:, :knots] = (SHAPES - TYPICAL) @ to_terms.T
    covariances = np.tile(np.eye(size), (len(SHAPES), 1, 1))
    for shape, added in (
        (PLATEAU, PLATEAU_BEND_SD**2 * _matern(KNOTS / PLATEAU_BEND_LENGTH)),
        (ROUGH, ROUGH_WOBBLE_SD**2 * np.eye(knots)),
    ):
        covariances[shape, :knots, :knots] += to_terms @ added @ to_terms.T
    covariances[ROUGH, knots, knots] = (ROUGH_JUMP_SD / JUMP_SD) ** 2
    return Mixture(WEIGHTS, means, covariances)


@cache
def _knot_terms() -> Floats:
    place = (KNOTS + KNOTS**4) / 2  # the curve bends more where it is steep
    covariance = (
        LEVEL_SD**2
        + STEEPNESS_SD**2 * np.outer(TYPICAL, TYPICAL)
        + BEND_SD**2 * _matern(place / BEND_LENGTH)
        + WOBBLE_SD**2 * np.eye(len(KNOTS))
        + TROUGH_SD**2 * np.minimum.outer(DEPTH, DEPTH)
        + PEAK_SD**2 * np.minimum.outer(HEIGHT, HEIGHT)
    )
    return np.linalg.cholesky(covariance)


def _matern(places: Floats) -> Floats:
    """Matern correlations of order 3/2: (1 + d) exp(-d), with d = sqrt(3) * distance."""
    apart: Floats = np.sqrt(3) * np.abs(places[:, None] - places)
    return (1 + apart) * np.exp(-apart)
