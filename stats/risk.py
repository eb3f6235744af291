"""The risk of TB among people with no result, as a curve on the rank of their score.

The curve is one of a few typical shapes plus a Gaussian process, so it stays typical while results
are few and follows them once they are many. Priors are in log odds, and each term is scaled so
that its coefficient has unit variance. docs/estimation.md says how they were chosen.
"""

from functools import cache
from typing import NamedTuple, Self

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
)
from .intervals import divide
from .logistic import Mixture, draw_odds, fit

# Ranks among people without TB. Where TB is rare, most cases are in the last few hundredths.
KNOTS = np.append(np.linspace(0, 0.95, 20), [0.975, 0.99, 0.997, 1])
# How far each knot is into the lowest three tenths, and into the highest tenth, on a log scale.
DEPTH = np.maximum(-np.log((KNOTS + 0.02) / 0.3), 0)
HEIGHT = np.maximum(-np.log((1.001 - KNOTS) / 0.1), 0)
SHAPES = np.array(
    [
        0.3 * KNOTS + 5 * KNOTS**12,  # a floor, as when some people with TB have a clean X-ray
        KNOTS + 4 * KNOTS**6 - 0.4 * DEPTH,  # slow at first, then steep
        3.5 * KNOTS + 2 * KNOTS**4 - 0.6 * DEPTH,  # a steady rise
        2 * KNOTS,  # none of these: a rough curve, which may jump at the threshold
    ]
)
SHAPES -= SHAPES.mean(axis=1, keepdims=True)
SHAPE_WEIGHTS = np.array([0.1, 0.54, 0.34, 0.02])
TYPICAL = SHAPE_WEIGHTS @ SHAPES
LEVEL, LEVEL_SD = -3, 2.5
STEEPNESS_SD = 0.15
BEND_SD, BEND_LENGTH = 0.45, 0.3
WOBBLE_SD = 0.1
JUMP_SD = 0.05  # at the threshold
ROUGH_WOBBLE_SD, ROUGH_JUMP_SD = 0.6, 1.5
TROUGH_SD, PEAK_SD = 0.4, 0.6
# How a stratum, or an answer on symptoms, may differ: in level, in steepness, and among the
# people who are not tested as a matter of course.
KIND_SD = np.array([0.7, 0.15, 0.25])
SYMPTOM_EFFECT = 0.7
# The share of the prior's variance that a small subgroup has in common with everyone.
SHARED_VARIANCE = 0.4
RANK_BORROWING = 20  # people, spread as everyone is, who steady a small subgroup's ranks
# Those sent for a test who gave no sample may be this much healthier, or sicker, than the rest.
ABSENT_LOWER_SD, ABSENT_HIGHER_SD = 1.0, 0.25


class Layout(NamedTuple):
    """What a curve's terms are built on."""

    others: Floats  # people at each step who are not known to have TB
    strata: Ints
    answers: Ints  # on symptoms


class Curve(NamedTuple):
    """What was learned of everyone's risk, for their subgroups to start from."""

    layout: Layout
    posterior: Mixture


class Filled(NamedTuple):
    """Cases in each row of evidence, once the gaps are filled."""

    best: Floats
    variance: Floats  # from chance alone, were each person's risk known
    uncertain: Flags
    draws: Floats  # for the uncertain rows

    @classmethod
    def as_counted(cls, evidence: Evidence) -> Self:
        none = np.zeros_like(evidence.confirmed)
        return cls(evidence.confirmed, none, none > 0, single(np.empty((0, 1))))


def fill(evidence: Evidence, whole: Curve | None, false_rate: float) -> tuple[Curve, Filled]:
    """Fits a curve to a group's random results, and fills in the missing ones from it."""
    others = evidence.by_step(evidence.screened - evidence.confirmed)
    if whole:
        steadied = others + RANK_BORROWING * whole.layout.others / max(whole.layout.others.sum(), 1)
        layout = whole.layout._replace(others=steadied)
    else:
        layout = Layout(others, np.unique(evidence.stratum), np.unique(evidence.symptoms))
    terms, offset = _terms(evidence, layout)
    prior = _prior(terms.shape[1], whole, others.sum())
    chosen = evidence.route == CHOSEN
    tested, hits = evidence.sample, evidence.sample_confirmed
    posterior = fit(terms, offset, tested * ~chosen, hits, prior, false_rate)
    log_odds = offset + terms @ posterior.mean
    rows = (evidence.unverified > 0) | (false_rate > 0)
    drawn = draw_odds(terms[rows], offset[rows], posterior, stream=0)
    if (chosen & rows).any():
        # Clinical referrals get a curve of their own, so that they never move anyone else's.
        terms = np.column_stack([chosen, chosen * _typical(evidence, layout) / 4])
        offset = log_odds + SYMPTOM_EFFECT * chosen
        prior = Mixture(np.ones(1), np.zeros((1, 2)), np.eye(2)[None])
        own = fit(terms, offset, tested * chosen, hits, prior, false_rate)
        log_odds = offset + terms @ own.mean
        drawn[chosen[rows]] = draw_odds(terms[chosen & rows], offset[chosen & rows], own, stream=1)
    return Curve(layout, posterior), _filled(evidence, np.exp(log_odds), rows, drawn, false_rate)


def _filled(
    evidence: Evidence, odds: Floats, rows: Flags, drawn: Floats, false_rate: float
) -> Filled:
    """Cases are the true results among the confirmed, plus the unverified who have TB."""
    confirmed, unverified = evidence.confirmed, evidence.unverified
    genuine, risk = odds / (odds + false_rate), odds / (odds + 1)
    variance = confirmed * genuine * (1 - genuine) + unverified * risk * (1 - risk)
    absent = drawn * _absence(evidence, rows)
    draws = single(unverified[rows, None]) * absent / (absent + 1)
    draws += single(confirmed[rows, None]) * (drawn / (drawn + false_rate) if false_rate else 1)
    return Filled(confirmed * genuine + unverified * risk, variance, rows, draws)


def _prior(size: int, whole: Curve | None, others: float) -> Mixture:
    means, covariances = _typical_prior(size)
    if whole is None:
        return Mixture(SHAPE_WEIGHTS, means, covariances)
    # Everyone's curve already holds this group's results, so a large group takes little from it.
    borrowed = 1 - others / max(whole.layout.others.sum(), 1)
    own = 1 - SHARED_VARIANCE * borrowed
    # If everyone's curve turned out rough, a subgroup's may depart from it just as freely.
    weights = np.append(SHAPE_WEIGHTS[:-1], SHAPE_WEIGHTS[-1] + whole.posterior.weights[-1])
    return Mixture(
        weights / weights.sum(),
        borrowed * whole.posterior.mean + np.sqrt(own) * means,
        borrowed**2 * whole.posterior.covariance + own * covariances,
    )


@cache
def _typical_prior(size: int) -> tuple[Floats, Floats]:
    knots, to_terms = len(KNOTS), np.linalg.inv(_knot_terms())
    means = np.zeros((len(SHAPES), size))
    means[:, :knots] = (SHAPES - TYPICAL) @ to_terms.T
    covariances = np.tile(np.eye(size), (len(SHAPES), 1, 1))
    rough = covariances[-1]
    rough[:knots, :knots] += ROUGH_WOBBLE_SD**2 * to_terms @ to_terms.T
    rough[knots, knots] = (ROUGH_JUMP_SD / JUMP_SD) ** 2
    return means, covariances


@cache
def _knot_terms() -> Floats:
    place = (KNOTS + KNOTS**4) / 2  # the curve bends more where it is steep
    apart = np.abs(place[:, None] - place) / BEND_LENGTH * np.sqrt(3)
    covariance = (
        LEVEL_SD**2
        + STEEPNESS_SD**2 * np.outer(TYPICAL, TYPICAL)
        + BEND_SD**2 * (1 + apart) * np.exp(-apart)
        + WOBBLE_SD**2 * np.eye(len(KNOTS))
        + TROUGH_SD**2 * np.minimum.outer(DEPTH, DEPTH)
        + PEAK_SD**2 * np.minimum.outer(HEIGHT, HEIGHT)
    )
    return np.linalg.cholesky(covariance)


def _ranks(layout: Layout) -> Floats:
    # Ranks mean the same for every product and prevalence, which scores do not.
    return divide(layout.others.cumsum() - layout.others / 2, max(layout.others.sum(), 1))


def _typical(evidence: Evidence, layout: Layout) -> Floats:
    return np.asarray(np.interp(_ranks(layout), KNOTS, TYPICAL))[evidence.step]


def _terms(evidence: Evidence, layout: Layout) -> tuple[Floats, Floats]:
    """The design matrix, and the prior's log odds, for each row."""
    place = np.interp(_ranks(layout), KNOTS, np.arange(len(KNOTS)))
    between = np.maximum(1 - np.abs(place[:, None] - np.arange(len(KNOTS))), 0)
    typical = _typical(evidence, layout)
    sampled = evidence.route == SAMPLED
    below = evidence.step <= evidence.step[sampled].max(initial=-1)
    ways = np.column_stack([np.ones_like(typical), typical, sampled])
    # Picking out the sick, by eye or by another read, leaves the rest healthier by some amount.
    second_read = evidence.stratum >= SECOND_READ
    depleted = sampled * (_share_picked(evidence) + second_read)
    columns = [
        (between @ _knot_terms())[evidence.step],
        np.column_stack([JUMP_SD * below, depleted]),
    ]
    if layout.strata.max() >= SECOND_READ:
        columns.append((second_read & ~sampled)[:, None] * ways[:, :2] * [1, 0.5])
    for kind, kinds in (evidence.stratum, layout.strata), (evidence.symptoms, layout.answers):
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
    factors: Floats = np.exp(shifts)[(evidence.route[rows] == SAMPLED).astype(int)]
    return factors
