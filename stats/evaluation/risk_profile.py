"""The integrated risk profile of Rabe and colleagues: risk, PPV and 1 - NPV by score percentile."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl
from scipy.optimize import isotonic_regression, minimize
from scipy.special import expit, logit

from itsc.stats.accuracy.distribution import Spread
from itsc.stats.accuracy.intervals import clopper_pearson
from itsc.stats.counts import Floats
from itsc.stats.estimation.evidence import Ints, total_by

BINS = 10
RAMPS = 16
# Each ramp of the smooth curve is expected to rise within about 0.3 log-odds of its neighbour.
STIFFNESS = 5.0


def binned_risk(spread: Spread) -> Floats:
    bins = _bins(spread)
    return total_by(bins, spread.cases)[bins] / total_by(bins, spread.people)[bins]


def isotonic_risk(spread: Spread) -> Floats:
    return isotonic_regression(spread.cases / spread.people, weights=spread.people).x


def smooth_risk(spread: Spread) -> Floats:
    """Penalised logistic regression on rising ramps of the percentile. None may fall."""
    ramps = expit((_percentiles(spread)[:, None] - np.linspace(0, 1, RAMPS)) * 2 * RAMPS)
    design = np.column_stack([np.ones(len(ramps)), ramps])
    bends = np.diff(np.eye(RAMPS + 1)[1:], axis=0)
    penalty = STIFFNESS * bends.T @ bends

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds = design @ weights
        misfit = spread.people @ np.logaddexp(0, log_odds) - spread.cases @ log_odds
        slope = design.T @ (spread.people * expit(log_odds) - spread.cases)
        return float(misfit + weights @ penalty @ weights), slope + 2 * penalty @ weights

    start = np.append(logit(spread.prevalence), np.zeros(RAMPS))
    bounds = [(-np.inf, np.inf), *[(0, np.inf)] * RAMPS]
    fit = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-13)
    risk: Floats = expit(design @ fit.x)
    return risk


METHODS: dict[str, Callable[[Spread], Floats]] = {
    "smooth": smooth_risk,
    "isotonic": isotonic_risk,
    "binned": binned_risk,
    "observed": lambda spread: spread.cases / spread.people,
}


def risk_profile(spread: Spread, prevalence: float | None = None) -> pl.DataFrame:
    """A row for each method, and each threshold that has people before the next.

    `percentile` is the share scoring below the threshold. PPV and NPV integrate the fitted risk.
    """
    spread = _occupied(spread)
    below = 1 - pl.col("flagged")
    profiles = []
    for method, estimate in METHODS.items():
        risk = estimate(spread)
        fitted = replace(spread, cases=spread.people * risk, others=spread.people * (1 - risk))
        fitted = fitted.at_prevalence(prevalence)
        profile = fitted.curve().select(
            method=pl.lit(method),
            threshold="threshold",
            percentile=below,
            risk=fitted.cases / fitted.people,
            ppv="ppv",
            one_minus_npv=1 - pl.col("npv"),
            sensitivity="sensitivity",
            # A perfect score puts every case above everyone else.
            perfect_risk=(below >= 1 - fitted.prevalence).cast(pl.Float64),
            perfect_ppv=(fitted.prevalence / pl.col("flagged")).clip(upper_bound=1),
            perfect_one_minus_npv=(1 - (1 - fitted.prevalence) / below).clip(lower_bound=0),
        )
        profiles.append(profile)
    return pl.concat(profiles)


def calibration(spread: Spread) -> pl.DataFrame:
    """The smooth curve's risk against the share with TB, by tenth of a fully tested sample."""
    spread = _occupied(spread)
    _, starts = np.unique(_bins(spread), return_index=True)
    people, cases, expected = (
        np.add.reduceat(each, starts)
        for each in (spread.people, spread.cases, smooth_risk(spread) * spread.people)
    )
    low, high = clopper_pearson(cases, people)
    columns = {
        "threshold": spread.thresholds[starts],
        "people": people.round().astype(int),
        "predicted": expected / people,
        "observed": cases / people,
        "observed_low": low,
        "observed_high": high,
    }
    return pl.DataFrame(columns)


def _occupied(spread: Spread) -> Spread:
    some = spread.people > 0
    return Spread(spread.thresholds[some], spread.cases[some], spread.others[some])


def _percentiles(spread: Spread) -> Floats:
    """Of the middle person at each step, since people with one score cannot be told apart."""
    middle: Floats = (spread.people.cumsum() - spread.people / 2) / spread.people.sum()
    return middle


def _bins(spread: Spread) -> Ints:
    return (_percentiles(spread) * BINS).astype(np.int64)
