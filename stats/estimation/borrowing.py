"""A prior for one programme's risk curve, from others that use the same CAD version.

The programme is probably like them, but may not be, so the prior is a mixture and its own results
weigh the parts: a robust meta-analytic-predictive prior (Schmidli and others 2014).
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from itsc.stats.arrays import Floats, Ints, at_or_above
from itsc.stats.estimation import priors
from itsc.stats.estimation.logistic import FalseRate, Mixture

# The chances that a programme is like the others; that more of its cases look healthy, or that it
# misses fewer, neither of which shows above its threshold; and that they say nothing of it.
ALIKE, HIDES_MORE, MISSES_FEWER, UNRELATED = 0.6, 0.15, 0.15, 0.1
# In the first three, its log odds below the threshold differ from theirs by this mean and SD.
BELOW, BELOW_SD = np.array([0, 0, -0.8]), np.array([0.2, 0.5, 0.5])
# In the second, for each case like theirs, this many score as healthy people do.
HIDDEN = 1 / 3
# In each, its curve's shape differs by this share of the usual prior's variance.
SHAPE_VARIANCE = 0.1
# People without TB are at most this many times as common at a score in one place as in another.
MOST_CROWDED = 5


class Loan(NamedTuple):
    """What other programmes have learned, on the regular grid of thresholds."""

    others: Floats  # people at each step who are not known to have TB
    audited_to: int  # the highest step that was sampled
    answers: Ints  # on symptoms
    # Of the coefficients on `curve_terms`, and then of those for each answer.
    mean: Floats
    covariance: Floats
    false_rate: FalseRate
    rechecked: bool  # second samples have measured that rate
    detected: Floats  # at each step

    def detected_at(self, thresholds: Floats) -> Floats:
        """At or above each of a borrower's thresholds."""
        found = at_or_above(self.detected)
        return np.asarray(found[regular_steps(thresholds, len(found))])


def regular_steps(thresholds: Floats, steps: int) -> Ints:
    """Where each threshold falls on a grid of even steps, whatever its scale."""
    return np.asarray((thresholds / thresholds[-1] * (steps - 1)).round(6).astype(int))


def borrowed_prior(
    loan: Loan, others: Floats, thresholds: Floats, size: int, for_answers: Ints
) -> Mixture:
    """For `size` coefficients, the curve's first. `for_answers` says which others are lent."""
    generic, knots = priors.prior(size), len(priors.KNOTS)
    transfer, shift, doubt = _onto_own_ranks(loan, others, thresholds)
    answers, lent = len(for_answers), np.r_[:knots, for_answers]
    transfer = block_diag(transfer, np.eye(answers))
    mean, covariance = np.zeros(size), np.eye(size)
    mean[lent] = transfer @ loan.mean + np.pad(shift, (0, answers))
    covariance[np.ix_(lent, lent)] = transfer @ loan.covariance @ transfer.T
    covariance[lent, lent] += SHAPE_VARIANCE
    # Prevalence is the programme's own.
    level = priors.LEVEL_SD * priors.coefficients(np.ones(knots))
    covariance[:knots, :knots] += np.outer(level, level) + np.outer(doubt, doubt)
    means, covariances = np.array([mean] * 3), np.array([covariance] * 3)
    means[:, knots] = BELOW / priors.JUMP_SD
    covariances[:, knots, knots] = (BELOW_SD / priors.JUMP_SD) ** 2
    means[1, :knots] += _with_hidden_cases(mean[:knots])
    return Mixture(
        np.array([ALIKE, HIDES_MORE, MISSES_FEWER, *(UNRELATED * generic.weights)]),
        np.vstack([means, generic.means]),
        np.concatenate([covariances, generic.covariances]),
    )


def _with_hidden_cases(curve: Floats) -> Floats:
    """What is added to a curve's coefficients by the same further odds at every score."""
    odds = np.exp(priors.log_odds(curve))
    return priors.coefficients(np.log1p(HIDDEN * np.trapezoid(odds, priors.KNOTS) / odds))


def _onto_own_ranks(
    loan: Loan, others: Floats, thresholds: Floats
) -> tuple[Floats, Floats, Floats]:
    """The lenders' coefficients as the borrower's: a matrix, a shift, and a direction of doubt.

    People with TB are taken to score alike everywhere, though people without it may not. Where a
    score is commoner among those, the odds of TB at it are lower in proportion. If instead all
    scores have moved together, the curve on ranks is unchanged; half of that difference is doubt.
    """
    edges = np.linspace(0, 1, len(loan.others))
    scores = np.interp(priors.KNOTS, _below(others), _with_end(thresholds / thresholds[-1]))
    ranks = np.interp(scores, _with_end(edges), _below(loan.others))
    crowding = np.gradient(ranks, priors.KNOTS).clip(1 / MOST_CROWDED, MOST_CROWDED)
    terms = priors.curve_terms(ranks, scores < _with_end(edges)[loan.audited_to + 1])
    transfer = priors.coefficients(terms)
    shift = priors.coefficients(priors.typical(ranks) + np.log(crowding) - priors.TYPICAL)
    curve = loan.mean[: terms.shape[1]]
    return transfer, shift, (transfer @ curve + shift - curve[:-1]) / 2


def _below(people: Floats) -> Floats:
    """The share under each step, and under the end of the last. It always rises."""
    running = np.append(0, (people + 1e-6).cumsum())
    return np.asarray(running / running[-1])


def _with_end(shares: Floats) -> Floats:
    return np.append(shares, 1.01)
