"""The risk of TB among people with no result, as a curve on the rank of their score.

The curve is one of three typical shapes plus a Gaussian process, so it stays typical while results
are few and follows them once they are many. Priors are in log odds, and each term is scaled so
that its coefficient has unit variance. docs/estimation.md says how they were chosen.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from .counts import Floats
from .draws import normals, single
from .evidence import (
    CHOSEN,
    NO,
    ROUTINE,
    SAMPLED,
    SECOND_READ,
    YES,
    Evidence,
    Flags,
    Ints,
    total_by,
)
from .logistic import Posterior, Prior, draw_odds, fit

# Ranks among people without TB. Where TB is rare, most cases are in the last few hundredths.
KNOTS = np.append(np.linspace(0, 0.95, 20), [0.975, 0.99, 0.997, 1])
# Risk has a floor, as when some with TB have a clean X-ray; or it curves up; or it rises steadily.
SHAPES = np.array([0.3 * KNOTS + 5 * KNOTS**12, KNOTS + 4 * KNOTS**6, 3.5 * KNOTS + 2 * KNOTS**4])
SHAPES -= SHAPES.mean(axis=1, keepdims=True)
SHAPE_WEIGHTS = np.array([0.1, 0.55, 0.35])
TYPICAL = SHAPE_WEIGHTS @ SHAPES
LEVEL, LEVEL_SD = -3, 2.5
STEEPNESS_SD = 0.15
BEND_SD, BEND_LENGTH = 0.45, 0.3
WOBBLE_SD = 0.1
PEAK_SD = 0.6
# How a stratum, or an answer on symptoms, may differ: in level, in steepness, and among the
# people who are not tested as a matter of course.
KIND_SD = np.array([0.7, 0.15, 0.25])
SYMPTOM_EFFECT = 0.7
# A subgroup starts from everyone's curve, with this much of the prior's spread around it.
SUBGROUP_SPREAD = 0.7
# Those sent for a test who gave no sample may be this much healthier, or sicker, than the rest.
ABSENT_LOWER_SD, ABSENT_HIGHER_SD = 0.9, 0.25


@dataclass(frozen=True)
class Curve:
    """What is believed of risk, in a form that a group's subgroups can start from."""

    rank: Floats  # of each step
    strata: Ints
    answers: Ints  # on symptoms
    posterior: Posterior | None = None


class Filled(NamedTuple):
    """Cases in each row of evidence, once the gaps are filled."""

    best: Floats
    uncertain: Flags
    draws: Floats  # for the uncertain rows


def blank_curve(evidence: Evidence, steps: int) -> Curve:
    # Ranks mean the same for every product and prevalence, which scores do not.
    others = total_by(evidence.step, evidence.screened - evidence.confirmed, steps)
    rank = (others.cumsum() - others / 2) / max(others.sum(), 1)
    return Curve(rank, np.unique(evidence.stratum), np.unique(evidence.symptoms))


def fill(evidence: Evidence, curve: Curve, false_rate: float) -> tuple[Curve, Filled]:
    """Updates the curve with a group's random results, and fills in the group's missing ones."""
    terms, offset = _terms(evidence, curve)
    chosen = evidence.route == CHOSEN
    rows = (evidence.unverified > 0) | (false_rate > 0)
    tested, hits = evidence.sample, evidence.sample_confirmed
    prior = _prior(terms.shape[1], curve.posterior)
    posterior = fit(terms, offset, tested * ~chosen, hits, prior, false_rate)
    log_odds = offset + terms @ posterior.mean
    drawn = draw_odds(terms[rows], offset[rows], posterior, stream=0)
    if (chosen & rows).any():
        # Clinical referrals get a curve of their own, so that they never move anyone else's.
        terms = np.column_stack([chosen, chosen * _typical(evidence, curve) / 4])
        offset = log_odds + SYMPTOM_EFFECT * chosen
        prior = Prior(np.ones(1), np.zeros((1, 2)), np.eye(2))
        own = fit(terms, offset, tested * chosen, hits, prior, false_rate)
        log_odds = offset + terms @ own.mean
        drawn[chosen[rows]] = draw_odds(terms[chosen & rows], offset[chosen & rows], own, stream=1)
    counts, odds = np.array([evidence.confirmed, evidence.unverified]), np.exp(log_odds)
    best = _cases(counts, odds, odds, false_rate)
    absent = drawn * _absence(evidence, rows)
    draws = _cases(single(counts[:, rows, None]), drawn, absent, false_rate)
    return replace(curve, posterior=posterior), Filled(best, rows, draws)


def _cases(counts: Floats, tested: Floats, untested: Floats, false_rate: float) -> Floats:
    """The true results among the confirmed, plus the unverified with TB, given the odds of each."""
    confirmed, unverified = counts
    if false_rate:
        confirmed = confirmed * tested / (tested + false_rate)
    return np.add(confirmed, unverified * untested / (1 + untested))


def _prior(size: int, whole: Posterior | None) -> Prior:
    means = np.zeros((len(SHAPES), size))
    means[:, : len(KNOTS)] = _shape_coefficients()
    if whole is None:
        return Prior(SHAPE_WEIGHTS, means, np.eye(size))
    covariance = whole.covariance + SUBGROUP_SPREAD**2 * np.eye(size)
    return Prior(SHAPE_WEIGHTS, whole.mean + SUBGROUP_SPREAD * means, covariance)


@cache
def _shape_coefficients() -> Floats:
    return np.linalg.solve(_knot_terms(), (SHAPES - TYPICAL).T).T


@cache
def _knot_terms() -> Floats:
    place = (KNOTS + KNOTS**4) / 2  # the curve bends more where it is steep
    apart = np.abs(place[:, None] - place) / BEND_LENGTH * np.sqrt(3)
    height = np.maximum(-np.log(10 * (1.001 - KNOTS)), 0)  # zero outside the top tenth
    covariance = (
        LEVEL_SD**2
        + STEEPNESS_SD**2 * np.outer(TYPICAL, TYPICAL)
        + BEND_SD**2 * (1 + apart) * np.exp(-apart)
        + WOBBLE_SD**2 * np.eye(len(KNOTS))
        + PEAK_SD**2 * np.minimum.outer(height, height)
    )
    return np.linalg.cholesky(covariance)


def _typical(evidence: Evidence, curve: Curve) -> Floats:
    return np.interp(curve.rank, KNOTS, TYPICAL)[evidence.step]


def _terms(evidence: Evidence, curve: Curve) -> tuple[Floats, Floats]:
    """The design matrix, and the prior's log odds, for each row."""
    place = np.interp(curve.rank, KNOTS, np.arange(len(KNOTS)))
    between = np.maximum(1 - np.abs(place[:, None] - np.arange(len(KNOTS))), 0)
    typical = _typical(evidence, curve)
    sampled = evidence.route == SAMPLED
    ways = np.column_stack([np.ones_like(typical), typical, sampled])
    # Picking out the sick, by eye or by another read, leaves the rest healthier by some amount.
    second_read = evidence.stratum >= SECOND_READ
    depleted = sampled * (_share_picked(evidence) + second_read)
    columns = [(between @ _knot_terms())[evidence.step], depleted[:, None]]
    if curve.strata.max() >= SECOND_READ:
        columns.append((second_read & ~sampled)[:, None] * ways[:, :2] * [1, 0.5])
    for kind, kinds in (evidence.stratum, curve.strata), (evidence.symptoms, curve.answers):
        if len(kinds) > 1:
            columns += [KIND_SD * ways * (kind == each)[:, None] for each in kinds]
    symptoms = (evidence.symptoms == YES) / 2 - (evidence.symptoms == NO) / 2
    return np.hstack(columns), LEVEL + typical + SYMPTOM_EFFECT * symptoms - depleted


def _share_picked(evidence: Evidence) -> float:
    """Of those not tested as a matter of course, the share whom somebody chose to test."""
    chosen = evidence.screened[evidence.route == CHOSEN].sum()
    unexplained = (evidence.verified - evidence.sample).sum()
    everyone = evidence.screened[evidence.route != ROUTINE].sum()
    return float((chosen + unexplained) / max(everyone, 1))


def _absence(evidence: Evidence, rows: Flags) -> Floats:
    """Factors on the odds, for doubt that those who gave a sample are like those who did not."""
    draws = normals(2, stream=2)
    shifts = np.minimum(draws, 0) * ABSENT_LOWER_SD + np.maximum(draws, 0) * ABSENT_HIGHER_SD
    # An audit that lost some of its sample casts that much doubt on everyone it stands for.
    shifts[1] *= max(1 - (evidence.audit_follow_through or 1), 0)
    return np.exp(shifts)[(evidence.route[rows] == SAMPLED).astype(int)]
