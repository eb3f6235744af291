"""Fixed random numbers, so that the same counts always give the same limits."""

from functools import cache
from typing import Any, cast

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from itsc.stats.arrays import Floats

DRAWS = 1000
# Gamma shapes are tabled from 2^-6 to 2^20, four to each doubling.
_LOWEST, _HIGHEST, _PER_DOUBLING = -6, 20, 4
_LAGS = 1000


def single(values: NDArray[Any]) -> Floats:
    """In single precision, which is ample for draws and several times quicker."""
    return cast(Floats, values.astype(np.float32))


@cache
def normals(rows: int, stream: int = 0) -> Floats:
    """Rows of standard normal draws, with means, variances and covariances made exact."""
    half = np.random.default_rng(stream).standard_normal((rows, DRAWS // 2))
    exact = np.linalg.solve(np.linalg.cholesky(half @ half.T / half.shape[1]), half)
    # Each draw is next to its opposite, so that any run of columns is balanced too.
    return single(np.dstack([exact, -exact]).reshape(rows, DRAWS))


def resampled(counts: Floats, added_variance: Floats, part: int) -> Floats:
    """Draws of what each row's count might be among as many other people from the same source.

    Each count becomes a gamma variable with that mean and variance, so that any share of the
    total follows its beta distribution: the Bayesian bootstrap (Rubin 1981). `counts` has one
    column, or one for each draw. Calls with different `part` numbers are independent.
    """
    typical = counts.mean(axis=1) + 1e-9
    shape = np.log2(typical**2 / np.maximum(typical + added_variance, 1e-9)).clip(_LOWEST, _HIGHEST)
    row = np.rint((shape - _LOWEST) * _PER_DOUBLING).astype(int)
    lag = _lags().take(part * len(counts) + np.arange(len(counts)), mode="wrap")
    factors: Floats = _gamma_table()[row, lag]
    return counts * factors


@cache
def _lags() -> NDArray[np.int64]:
    # Evenly spaced lags would make a sum of rows a moving average, with few independent values.
    return np.random.default_rng(0).permutation(_LAGS)


@cache
def _gamma_table() -> Floats:
    # Fresh gamma draws would cost more than the rest of an estimate. Rows read one stream at
    # different lags, which keeps them independent.
    shapes = np.logspace(_LOWEST, _HIGHEST, (_HIGHEST - _LOWEST) * _PER_DOUBLING + 1, base=2)
    table = np.random.default_rng(0).standard_gamma(shapes[:, None], (len(shapes), DRAWS + _LAGS))
    return sliding_window_view(single(table / table.mean(axis=1, keepdims=True)), DRAWS, axis=1)
