"""The risk of TB among people with no result, as a curve on the rank of their score.

The curve is one of a few typical shapes plus a Gaussian process, so it stays typical while results
are few and follows them once they are many. Priors are in log odds, and each term is scaled so
that its coefficient has unit variance.
"""

from typing import NamedTuple

import numpy as np

from itsc.stats.arrays import Flags, Floats, Ints, divide
from itsc.stats.estimation import priors
from itsc.stats.estimation.borrowing import Loan, borrowed_prior
from itsc.stats.estimation.evidence import CHOSEN, ROUTINE, SAMPLED, SECOND_READ, Evidence
from itsc.stats.estimation.false_positives import settled_by_rechecks
from itsc.stats.estimation.imputation import Fitted, Imputation, complete
from itsc.stats.estimation.logistic import FalseRate, Mixture, Outcomes, draw_odds, fit
from itsc.stats.estimation.tallies import NO, YES

# How a stratum, or an answer on symptoms, may differ: in level, in steepness, and among the
# people who are not tested as a matter of course.
KIND_SD = np.array([0.7, 0.15, 0.25])
SYMPTOM_EFFECT = 0.7
SECOND_READ_STEEPNESS, SECOND_READ_SD = 0.2, np.array([1.5, 0.3])
# The share of the prior's variance that a small subgroup has in common with everyone.
SHARED_VARIANCE = 0.25
# The log of one laboratory's false-positive rate differs from the others' by this.
BETWEEN_LABS_SD = 0.3
RANK_BORROWING = 20  # people, spread as everyone is, who steady a small subgroup's ranks


class Design(NamedTuple):
    """What a curve's terms are built on."""

    others: Floats  # people at each step who are not known to have TB
    strata: Ints
    answers: Ints  # on symptoms


class Curve(NamedTuple):
    """What was learned of everyone's risk, for their subgroups to start from."""

    design: Design
    posterior: Mixture

    @property
    def alike(self) -> float:
        """After borrowing, the chance that it is like the lenders'."""
        return float(self.posterior.weights[0])


class Borrowing(NamedTuple):
    loan: Loan
    thresholds: Floats  # the borrower's


Start = Curve | Borrowing | None


def fit_curve(evidence: Evidence, start: Start, false_rate: FalseRate) -> Curve:
    """A curve for a group's random results.

    A subgroup starts from everyone's curve, and a region from other regions'.
    """
    others = evidence.by_step(evidence.screened - evidence.confirmed)
    design = Design(others, np.unique(evidence.stratum), np.unique(evidence.symptoms))
    if isinstance(start, Curve):
        steadied = others + RANK_BORROWING * start.design.others / max(start.design.others.sum(), 1)
        design = start.design._replace(others=steadied)
    elif start:
        design = design._replace(answers=np.union1d(design.answers, start.loan.answers))
    terms, offset = _terms(evidence, design)
    size = terms.shape[1]
    if isinstance(start, Borrowing):
        prior = borrowed_prior(
            start.loan,
            others,
            start.thresholds,
            size,
            _lent_terms(design, start.loan.answers, size),
        )
    else:
        prior = _prior(size, start, others.sum())
    outcomes = _outcomes(evidence, evidence.route != CHOSEN)
    return Curve(design, fit(terms, offset, outcomes, prior, false_rate))


def as_loan(evidence: Evidence, false_rate: FalseRate, detected: Floats) -> Loan:
    """The curve that several programmes' evidence has in common."""
    design, posterior = fit_curve(evidence, None, false_rate)
    lent = np.r_[: len(priors.KNOTS) + 1, _lent_terms(design, design.answers, len(posterior.mean))]
    return Loan(
        design.others,
        int(evidence.step[evidence.route == SAMPLED].max(initial=-1)),
        design.answers,
        posterior.mean[lent],
        posterior.covariance[np.ix_(lent, lent)],
        FalseRate(float(_false_rate(posterior, false_rate).best), BETWEEN_LABS_SD),
        settled_by_rechecks(evidence),
        detected,
    )


def _lent_terms(design: Design, answers: Ints, size: int) -> Ints:
    """The columns for these answers on symptoms. With only one answer there are none to lend."""
    each = len(KIND_SD)
    first = size - 1 - each * len(design.answers)
    places = np.flatnonzero(np.isin(design.answers, answers) & (len(answers) > 1))
    return np.asarray((first + each * places[:, None] + np.arange(each)).ravel())


def impute(evidence: Evidence, curve: Curve, false_rate: FalseRate) -> Imputation:
    """Fills in a group's missing results from its curve."""
    design, posterior = curve
    terms, offset = _terms(evidence, design)
    chosen = evidence.route == CHOSEN
    log_odds = offset + terms @ posterior.mean
    rows = (evidence.unverified + evidence.diluted + evidence.detected * false_rate.median) > 0
    rows |= evidence.by_id | (evidence.detected > evidence.confirmed)
    drawn = draw_odds(terms[rows], offset[rows], posterior, stream=0)
    false = _false_rate(posterior, false_rate)
    if (chosen & rows).any():
        # Clinical referrals get a curve of their own, so that they never move anyone else's.
        slope = priors.typical(_ranks(evidence, design)) / 4
        terms = np.column_stack([chosen, chosen * slope, np.zeros_like(slope)])
        offset = log_odds + SYMPTOM_EFFECT * chosen
        prior = Mixture(np.ones(1), np.zeros((1, 3)), np.eye(3)[None])
        own = fit(terms, offset, _outcomes(evidence, chosen), prior, FalseRate(float(false.best)))
        log_odds = offset + terms @ own.mean
        drawn[chosen[rows]] = draw_odds(terms[chosen & rows], offset[chosen & rows], own, stream=1)
    odds = Fitted(np.exp(log_odds), drawn)
    return complete(evidence, rows, odds, false)


def _outcomes(evidence: Evidence, rows: Flags) -> Outcomes:
    results = evidence.sample_confirmed, evidence.rechecked, evidence.upheld
    return Outcomes(evidence.sample * rows, *results)


def _false_rate(posterior: Mixture, prior: FalseRate) -> Fitted:
    """Drawn with the curve's random numbers, since the higher one is, the lower the other."""
    term = prior.log_sd * np.eye(len(posterior.mean))[-1:]
    factors = draw_odds(term, np.zeros(1), posterior, stream=0)
    return Fitted(prior.median * np.exp(term[0] @ posterior.mean), prior.median * factors)


def _prior(size: int, whole: Curve | None, others: float) -> Mixture:
    generic = priors.prior(size)
    if whole is None:
        return generic
    # Everyone's curve already holds this group's results, so a large group takes little from it.
    borrowed = 1 - others / max(whole.design.others.sum(), 1)
    own = 1 - SHARED_VARIANCE * borrowed
    # If everyone's curve turned out rough, a subgroup's may depart from it just as freely.
    weights = generic.weights.copy()
    weights[priors.ROUGH] += whole.posterior.weights[priors.ROUGH]
    # TB hides on the X-ray in some small groups, such as people with HIV.
    weights[priors.FLOOR] *= 1 + borrowed
    return Mixture(
        weights / weights.sum(),
        borrowed * whole.posterior.mean + np.sqrt(own) * generic.means,
        borrowed**2 * whole.posterior.covariance + own * generic.covariances,
    )


def _ranks(evidence: Evidence, design: Design) -> Floats:
    # Ranks mean the same for every product and prevalence, which scores do not.
    ranks = divide(design.others.cumsum() - design.others / 2, max(design.others.sum(), 1))
    return ranks[evidence.step]


def _terms(evidence: Evidence, design: Design) -> tuple[Floats, Floats]:
    """The design matrix, and the prior's log odds, for each row."""
    ranks = _ranks(evidence, design)
    typical = priors.typical(ranks)
    sampled = evidence.route == SAMPLED
    below = evidence.step <= evidence.step[sampled].max(initial=-1)
    ways = np.column_stack([np.ones_like(typical), typical, sampled])
    # Picking out the sick leaves the rest healthier, by an amount that is not known.
    depleted = sampled * _share_picked(evidence)
    columns = [priors.curve_terms(ranks, below), depleted[:, None]]
    second_read = evidence.stratum >= SECOND_READ
    if design.strata.max() >= SECOND_READ:
        # Once another read has sorted people, this score says less of each side.
        for side in sampled, ~sampled:
            columns.append((second_read & side)[:, None] * ways[:, :2] * SECOND_READ_SD)
    typical *= np.where(second_read, SECOND_READ_STEEPNESS, 1)
    for kind, kinds in (evidence.stratum, design.strata), (evidence.symptoms, design.answers):
        if len(kinds) > 1:
            columns += [KIND_SD * ways * (kind == each)[:, None] for each in kinds]
    # The last coefficient is the false-positive rate's, and has no part in risk.
    columns.append(np.zeros((len(ranks), 1)))
    symptoms = (evidence.symptoms == YES) / 2 - (evidence.symptoms == NO) / 2
    return np.hstack(columns), priors.LEVEL + typical + SYMPTOM_EFFECT * symptoms - depleted


def _share_picked(evidence: Evidence) -> float:
    """Of those not tested as a matter of course, the share whom somebody chose to test."""
    chosen = evidence.screened[evidence.route == CHOSEN].sum()
    unexplained = evidence.unexplained[~evidence.by_id].sum()
    everyone = evidence.screened[evidence.route != ROUTINE].sum()
    return float((chosen + unexplained) / max(everyone, 1))
