"""The integrated risk profile of Rabe and colleagues: risk, PPV and 1 - NPV by score percentile."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl
from scipy.optimize import isotonic_regression, minimize
from scipy.special import expit, logit

from itsc.stats.accuracy.distribution import ScoreDistribution
from itsc.stats.accuracy.intervals import clopper_pearson
from itsc.stats.arrays import Floats, Ints, total_by

BINS = 10
RAMPS = 16
# Each ramp of the smooth curve is expected to rise within about 0.3 log-odds of its neighbour.
STIFFNESS = 5.0


def binned_risk(distribution: ScoreDistribution) -> Floats:
    """The share with TB in each tenth of the sample, given at each of its steps."""
    bins = _bins(distribution)
    return total_by(bins, distribution.cases)[bins] / total_by(bins, distribution.people)[bins]


def isotonic_risk(distribution: ScoreDistribution) -> Floats:
    """The likeliest risks that never fall as the score rises, by pooling adjacent violators."""
    return isotonic_regression(
        distribution.cases / distribution.people, weights=distribution.people
    ).x


def smooth_risk(distribution: ScoreDistribution) -> Floats:
    """Penalised logistic regression on rising ramps of the percentile. None may fall."""
    ramps = expit((_percentiles(distribution)[:, None] - np.linspace(0, 1, RAMPS)) * 2 * RAMPS)
    design = np.column_stack([np.ones(len(ramps)), ramps])
    bends = np.diff(np.eye(RAMPS + 1)[1:], axis=0)
    penalty = STIFFNESS * bends.T @ bends

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds = design @ weights
        misfit = distribution.people @ np.logaddexp(0, log_odds) - distribution.cases @ log_odds
        slope = design.T @ (distribution.people * expit(log_odds) - distribution.cases)
        return float(misfit + weights @ penalty @ weights), slope + 2 * penalty @ weights

    start = np.append(logit(distribution.prevalence), np.zeros(RAMPS))
    bounds = [(-np.inf, np.inf), *[(0, np.inf)] * RAMPS]
    fit = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-13)
    return np.asarray(expit(design @ fit.x))


METHODS: dict[str, Callable[[ScoreDistribution], Floats]] = {
    "smooth": smooth_risk,
    "isotonic": isotonic_risk,
    "binned": binned_risk,
    "observed": lambda distribution: distribution.cases / distribution.people,
}


def risk_profile(distribution: ScoreDistribution, prevalence: float | None = None) -> pl.DataFrame:
    """A row for each method, and each threshold that has people before the next.

    `percentile` is the share scoring below the threshold. PPV and NPV integrate the fitted risk.
    """
    distribution = _occupied(distribution)
    below = 1 - pl.col("flagged")
    profiles = []
    for method, estimate in METHODS.items():
        risk = estimate(distribution)
        fitted = replace(
            distribution, cases=distribution.people * risk, others=distribution.people * (1 - risk)
        )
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


def calibration(distribution: ScoreDistribution) -> pl.DataFrame:
    """The smooth curve's risk against the share with TB, by tenth of a fully tested sample."""
    distribution = _occupied(distribution)
    _, starts = np.unique(_bins(distribution), return_index=True)
    people, cases, expected = (
        np.add.reduceat(each, starts)
        for each in (
            distribution.people,
            distribution.cases,
            smooth_risk(distribution) * distribution.people,
        )
    )
    low, high = clopper_pearson(cases, people)
    columns = {
        "threshold": distribution.thresholds[starts],
        "people": people.round().astype(int),
        "predicted": expected / people,
        "observed": cases / people,
        "observed_low": low,
        "observed_high": high,
    }
    return pl.DataFrame(columns)


def _occupied(distribution: ScoreDistribution) -> ScoreDistribution:
    some = distribution.people > 0
    return ScoreDistribution(
        distribution.thresholds[some], distribution.cases[some], distribution.others[some]
    )


def _percentiles(distribution: ScoreDistribution) -> Floats:
    """Of the middle person at each step, since people with one score cannot be told apart."""
    middle: Floats = (
        distribution.people.cumsum() - distribution.people / 2
    ) / distribution.people.sum()
    return middle


def _bins(distribution: ScoreDistribution) -> Ints:
    return (_percentiles(distribution) * BINS).astype(np.int64)
