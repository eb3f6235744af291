"""Bayesian logistic regression under a prior that is a mixture of normal distributions."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax, xlogy

from itsc.stats.arrays import Floats
from itsc.stats.estimation.draws import DRAWS, normals, single

# Draws allow for a prior that is wrong by this many times its stated variance.
PRIOR_INFLATION = 1.6
# People whom an audit finds have few bacilli, so a second sample misses some of them.
RECHECK_SENSITIVITY = 0.8
# A fit ends when no row's log odds would move by this much, which takes about ten steps.
CONVERGED, MOST_STEPS = 0.005, 100
# Steps are halved when the next would undo this share of the last, and otherwise grow back.
OVERSHOOT, RECOVERY = 0.5, 1.25


class Mixture(NamedTuple):
    """Normal distributions over the coefficients. Components run along the first axis."""

    weights: Floats
    means: Floats
    covariances: Floats

    @property
    def mean(self) -> Floats:
        return np.asarray(self.weights @ self.means)

    @property
    def covariance(self) -> Floats:
        apart = self.means - self.mean
        within = np.tensordot(self.weights, self.covariances, 1)
        return np.asarray(within + (apart.T * self.weights) @ apart)


class FalseRate(NamedTuple):
    """A log-normal prior for the share of people without TB in whom Xpert detects it."""

    median: float
    log_sd: float = 0  # none for a rate that is known


class Outcomes(NamedTuple):
    """Test results, for each row of a design matrix."""

    tested: Floats
    hits: Floats
    rechecked: Floats  # of the hits
    upheld: Floats


def fit(
    terms: Floats, offset: Floats, outcomes: Outcomes, prior: Mixture, false_rate: FalseRate
) -> Mixture:
    """The posterior of the coefficients b. The last of them sets the false-positive rate, f.

        risk = expit(offset + terms @ b)        f = median * exp(log_sd * b[-1])
        hits ~ Binomial(tested, seen)           seen = risk + f * (1 - risk)
        upheld ~ Binomial(rechecked, RECHECK_SENSITIVITY * risk / seen)

    Each component of the prior is updated by Fisher scoring to its mode, taken as normal there, and
    reweighted by its marginal likelihood: Laplace's method (Tierney and Kadane 1986).
    """
    used = outcomes.tested > 0
    terms, offset, tested, hits, rechecked, upheld = (x[used] for x in (terms, offset, *outcomes))
    precision = np.linalg.inv(prior.covariances)
    means, log_sd, across = prior.means, false_rate.log_sd, terms.T.copy()
    stride, last = np.ones(len(means)), np.zeros_like(means)
    for _ in range(MOST_STEPS):
        risk = expit((offset + means @ across).clip(-30, 30))
        false = np.minimum(false_rate.median * np.exp(log_sd * means[:, -1:]), 1 - 1e-6)
        seen = risk + false * (1 - risk)
        genuine = risk / seen
        again = RECHECK_SENSITIVITY * genuine
        # Slopes of logit(seen) on the log odds and on b[-1], and of logit(again) on the log odds.
        on_risk, on_false = genuine, log_sd * false / seen / (1 - false)
        on_recheck = (1 - genuine) / (1 - again)
        first = tested * seen * (1 - seen)
        second = rechecked * again * (1 - again) * on_recheck**2
        surplus, upheld_surplus = hits - tested * seen, (upheld - rechecked * again) * on_recheck
        curvature = (across * (first * on_risk**2 + second)[:, None]) @ terms + precision
        restraint = np.matvec(precision, means - prior.means)
        pull = (surplus * on_risk + upheld_surplus) @ terms - restraint
        if log_sd:
            shared = (first * on_risk * on_false - log_sd * second) @ terms
            curvature[:, -1] += shared
            curvature[:, :, -1] += shared
            curvature[:, -1, -1] += (first * on_false**2 + log_sd**2 * second).sum(axis=1)
            pull[:, -1] += (surplus * on_false - log_sd * upheld_surplus).sum(axis=1)
        move = np.linalg.solve(curvature, pull[..., None])[..., 0]
        largest = np.maximum(np.abs(move @ across).max(axis=1, initial=0), np.abs(move[:, -1]))
        if largest.max() < CONVERGED:
            break
        # A full step from far away can overshoot and never return.
        turned = np.vecdot(pull, last) < -OVERSHOOT * np.vecdot(last, np.matvec(curvature, last))
        stride = np.where(turned, stride / 2, np.minimum(stride * RECOVERY, 1))
        last = move * (stride / np.maximum(1, largest / 2))[:, None]
        means = means + last
    likelihood = xlogy(hits, seen) + xlogy(tested - hits, 1 - seen)
    likelihood += xlogy(upheld, again) + xlogy(rechecked - upheld, 1 - again)
    narrowing = np.linalg.slogdet(curvature @ prior.covariances)[1]
    penalty = np.vecdot(restraint, means - prior.means) + narrowing
    weights = softmax(np.log(prior.weights) + likelihood.sum(axis=1) - penalty / 2)
    covariances = np.linalg.inv(curvature)
    covariances += (PRIOR_INFLATION - 1) * covariances @ precision @ covariances
    return Mixture(weights, means, covariances)


def draw_odds(terms: Floats, offset: Floats, posterior: Mixture, stream: int) -> Floats:
    """Rows by draws, with the skew of a rate that was learned from a few events.

    Such a rate follows a gamma distribution, whose cube root is close to normal (Wilson and
    Hilferty 1931). Normal log odds would give too long an upper tail and too short a lower one.
    """
    loadings = terms @ np.linalg.cholesky(posterior.covariances)
    variance = np.minimum((loadings**2).sum(axis=2, keepdims=True), 2)
    scale = np.exp((offset + posterior.means @ terms.T) / 3)[..., None]
    centres, loadings = single(scale * (1 - variance / 9)), single(scale * loadings / 3)
    noise = normals(terms.shape[1], stream)
    shares = pairwise([0, *np.rint(posterior.weights.cumsum() * DRAWS).astype(int)])
    root = np.empty((len(terms), DRAWS), np.float32)
    for centre, loading, (start, stop) in zip(centres, loadings, shares, strict=True):
        root[:, start:stop] = centre + loading @ noise[:, start:stop]
    odds = np.maximum(root, 0, out=root) * root
    odds *= root
    return np.asarray(odds)
