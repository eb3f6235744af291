"""The risk of TB among people with no result: a Bayesian logistic curve on the score.

The curve is a Gaussian process, so it follows a plain rising shape while results are few and
the results themselves once they are many. Every coefficient is scaled to a standard normal prior.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtri

from .counts import Floats
from .draws import normals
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

KNOTS = np.linspace(-3, 3, 25)
# Priors, in log odds. Position is the normal quantile of the score's percentile.
LEVEL, LEVEL_SD = -3.5, 2.5
SLOPE, SLOPE_SD = 1.2, 0.5
BEND_SD, BEND_LENGTH = 0.5, 1.2
WOBBLE_SD = 0.1
# How a stratum, or an answer on symptoms, may differ: in level, in slope, and below the threshold.
KIND_SD = np.array([0.7, 0.2, 0.3])
SYMPTOM_EFFECT = 0.7
# How much of the prior's doubt about the curve returns for a subgroup.
SUBGROUP_DOUBT = 0.4
# Limits allow for a prior that is wrong by this many times its stated variance.
PRIOR_DOUBT = 2.0
# Those sent for a test who gave no sample may be this much healthier, or sicker, than the rest.
ABSENT_LOWER_SD, ABSENT_HIGHER_SD = 0.9, 0.25


class Belief(NamedTuple):
    """A normal distribution over coefficients."""

    mean: Floats
    covariance: Floats


@dataclass(frozen=True)
class Curve:
    """What one group's results say of risk, in a form that its subgroups can start from."""

    position: Floats  # of each step
    strata: Ints
    answers: Ints  # on symptoms
    belief: Belief


class Risks(NamedTuple):
    """For each row of evidence: the best estimate in the first column, then the draws."""

    untested: Floats  # risk among the unverified
    genuine: Floats  # share of the confirmed who truly have TB


def prior_curve(evidence: Evidence, steps: int) -> Curve:
    people = total_by(evidence.step, evidence.screened, steps)
    percentile = (people.cumsum() - people / 2) / people.sum()
    position = np.clip(ndtri(percentile), KNOTS[0], KNOTS[-1])
    strata, answers = np.unique(evidence.stratum), np.unique(evidence.symptoms)
    size = len(KNOTS) + 3 + len(KIND_SD) * sum(len(x) for x in (strata, answers) if len(x) > 1)
    return Curve(position, strata, answers, Belief(np.zeros(size), np.eye(size)))


def subgroup_prior(whole: Curve) -> Curve:
    mean, covariance = whole.belief
    loosened = Belief(mean, covariance + SUBGROUP_DOUBT * np.eye(len(mean)))
    return Curve(whole.position, whole.strata, whole.answers, loosened)


def fit_risks(evidence: Evidence, prior: Curve, false_rate: float) -> tuple[Curve, Risks]:
    """Updates the curve with a group's random results, and gives the risk in each of its rows."""
    terms, offset = _terms(evidence, prior)
    chosen = evidence.route == CHOSEN
    belief, draws = _fit(terms, offset, evidence, ~chosen, prior.belief, false_rate)
    log_odds = offset[:, None] + terms @ draws
    if chosen.any():
        log_odds[chosen] = _chosen(evidence, chosen, log_odds[:, 0], prior, false_rate)
    genuine = np.ones((len(offset), 1))
    if false_rate:
        risk = _risk(log_odds)
        genuine = risk / (risk + false_rate * (1 - risk))
    untested = _risk(log_odds + _absence(evidence))
    return Curve(prior.position, prior.strata, prior.answers, belief), Risks(untested, genuine)


def _risk(log_odds: Floats) -> Floats:
    # Several times quicker than scipy's expit, which matters for draws.
    return 1 / (1 + np.exp(-log_odds))


@cache
def _knot_terms() -> Floats:
    apart = np.abs(KNOTS[:, None] - KNOTS) / BEND_LENGTH * np.sqrt(3)
    covariance = (
        LEVEL_SD**2
        + SLOPE_SD**2 * np.outer(KNOTS, KNOTS)
        + BEND_SD**2 * (1 + apart) * np.exp(-apart)
        + WOBBLE_SD**2 * np.eye(len(KNOTS))
    )
    return np.linalg.cholesky(covariance)


def _terms(evidence: Evidence, curve: Curve) -> tuple[Floats, Floats]:
    """The design matrix, and the prior's log odds, for each row."""
    position = curve.position[evidence.step]
    between = np.maximum(1 - np.abs(position[:, None] - KNOTS) / (KNOTS[1] - KNOTS[0]), 0)
    sampled = evidence.route == SAMPLED
    # Picking out the sick for a test leaves the rest healthier, by an amount that is not known.
    picked = evidence.screened[evidence.route == CHOSEN].sum()
    picked += (evidence.verified - evidence.sample).sum()
    depleted = sampled * picked / max(evidence.screened[evidence.route != ROUTINE].sum(), 1)
    # So does flagging on another read, which also leaves this score less to say of the flagged.
    second_read = evidence.stratum >= SECOND_READ
    depleted += sampled & second_read
    enriched = (second_read & ~sampled)[:, None] * np.column_stack(
        [np.ones_like(position), position]
    )
    columns = [between @ _knot_terms(), (0.1 * sampled + depleted)[:, None], enriched]
    ways = KIND_SD * np.column_stack([np.ones_like(position), position, sampled])
    for kind, kinds in (evidence.stratum, curve.strata), (evidence.symptoms, curve.answers):
        if len(kinds) > 1:
            columns += [ways * (kind == each)[:, None] for each in kinds]
    symptoms = (evidence.symptoms == YES) / 2 - (evidence.symptoms == NO) / 2
    return np.hstack(columns), LEVEL + SLOPE * position + SYMPTOM_EFFECT * symptoms - depleted


def _fit(
    terms: Floats, offset: Floats, evidence: Evidence, rows: Flags, prior: Belief, false_rate: float
) -> tuple[Belief, Floats]:
    """The posterior by Laplace's method; then coefficients, the best first and draws after."""
    rows = rows & (evidence.sample > 0)
    terms, offset = terms[rows], offset[rows]
    tested, confirmed = evidence.sample[rows], evidence.sample_confirmed[rows]
    precision = np.linalg.inv(prior.covariance)
    best = prior.mean
    for _ in range(100):
        risk = expit(offset + terms @ best)
        seen = risk + false_rate * (1 - risk)
        weight = tested * risk * (1 - seen) * risk / seen
        curvature = terms.T @ (weight[:, None] * terms) + precision
        pull = terms.T @ ((confirmed - tested * seen) * risk / seen)
        move = np.linalg.solve(curvature, pull - precision @ (best - prior.mean))
        largest = np.abs(terms @ move).max(initial=0)
        # A full step from far away can overshoot and never return.
        best = best + move / max(1, largest / 2)
        if largest < 1e-3:
            break
    covariance = np.linalg.inv(curvature)
    # The posterior of a rare event is skewed. Centring draws on its mode would inflate totals.
    variance = np.minimum(((terms @ covariance) * terms).sum(axis=1), 1)
    mean = best - covariance @ (terms.T @ (weight * (0.5 - risk) * variance))
    doubt = covariance + (PRIOR_DOUBT - 1) * covariance @ precision @ covariance
    draws = mean[:, None] + np.linalg.cholesky(doubt) @ normals(len(mean))
    return Belief(mean, covariance), np.column_stack([best, draws])


def _chosen(
    evidence: Evidence, rows: Flags, log_odds: Floats, curve: Curve, false_rate: float
) -> Floats:
    """Log odds for clinical referrals, from their own results. Those never move the curve."""
    position = curve.position[evidence.step]
    terms = np.column_stack([np.ones_like(position), SLOPE_SD * position])
    offset = log_odds + SYMPTOM_EFFECT
    _, draws = _fit(terms, offset, evidence, rows, Belief(np.zeros(2), np.eye(2)), false_rate)
    return offset[rows, None] + terms[rows] @ draws


def _absence(evidence: Evidence) -> Floats:
    """Shifts in log odds, for doubt that those who gave a sample are like those who did not."""
    draws = normals(2, stream=1)
    shifts = draws * np.where(draws < 0, ABSENT_LOWER_SD, ABSENT_HIGHER_SD)
    absent = 1 - (evidence.audit_follow_through or 1)
    exposed = np.column_stack([evidence.route != SAMPLED, (evidence.route == SAMPLED) * absent])
    return exposed @ np.column_stack([np.zeros(2), shifts])
