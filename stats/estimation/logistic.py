"""Bayesian logistic regression under a prior that is a mixture of normal distributions."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax, xlogy

from itsc.stats.arrays import Floats
from itsc.stats.estimation.draws import DRAWS, normals, single

# Draws allow for a prior that is wrong by this many times its stated variance.
PRIOR_INFLATION = 1.6


class Mixture(NamedTuple):
    """Normal distributions over the coefficients. Components run along the first axis."""

    weights: Floats
    means: Floats
    covariances: Floats

    @property
    def mean(self) -> Floats:
        return self.weights @ self.means

    @property
    def covariance(self) -> Floats:
        apart = self.means - self.mean
        return np.tensordot(self.weights, self.covariances, 1) + (apart.T * self.weights) @ apart


def fit(
    terms: Floats, offset: Floats, tested: Floats, hits: Floats, prior: Mixture, false_rate: float
) -> Mixture:
    """The posterior of the coefficients b, where hits ~ Binomial(tested, seen).

        risk = expit(offset + terms @ b)        seen = risk + false_rate * (1 - risk)

    Each component of the prior is updated by Fisher scoring to its mode, taken as normal there, and
    reweighted by its marginal likelihood: Laplace's method (Tierney and Kadane 1986).
    """
    terms, offset, tested, hits = (each[tested > 0] for each in (terms, offset, tested, hits))
    precision = np.linalg.inv(prior.covariances)
    means = prior.means
    for _ in range(100):
        risk = expit(np.clip(offset + means @ terms.T, -30, 30))
        seen = risk + false_rate * (1 - risk)
        information = tested * risk * (1 - seen) * risk / seen
        curvature = (terms.T * information[:, None]) @ terms + precision
        restraint = np.matvec(precision, means - prior.means)
        pull = ((hits - tested * seen) * risk / seen) @ terms - restraint
        move = np.linalg.solve(curvature, pull[..., None])[..., 0]
        largest = np.abs(move @ terms.T).max(initial=0)
        if largest < 1e-3:
            break
        # A full step from far away can overshoot and never return.
        means = means + move / max(1, largest / 2)
    likelihood = (xlogy(hits, seen) + xlogy(tested - hits, 1 - seen)).sum(axis=1)
    narrowing = np.linalg.slogdet(curvature @ prior.covariances)[1]
    penalty = np.vecdot(restraint, means - prior.means) + narrowing
    weights = softmax(np.log(prior.weights) + likelihood - penalty / 2)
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
    root = np.hstack(
        [
            centre + loading @ noise[:, start:stop]
            for centre, loading, (start, stop) in zip(centres, loadings, shares, strict=True)
        ]
    )
    odds: Floats = root * root * root.clip(min=0)
    return odds
