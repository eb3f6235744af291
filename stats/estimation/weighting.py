"""The design-weighted estimate of sensitivity, which needs no model of risk."""

import numpy as np
from scipy.special import betaincinv

from itsc.schemas.recommendation import Interval
from itsc.stats.accuracy.intervals import TAIL
from itsc.stats.arrays import Flags, Floats, tenth, total_by
from itsc.stats.estimation.evidence import Evidence


def weighted_sensitivity(evidence: Evidence, referred: Flags) -> Interval:
    """Against Xpert, with each random result weighted by the inverse of its chance of being had.

    sensitivity = found / (found + missed), each a Horvitz-Thompson (1952) total. Each total is
    taken as a gamma variable with its mean and variance, and for the limit that it pushes outward
    gains one more case of its largest weight, after Fay and Feuer (1997). With everyone tested
    these are Clopper-Pearson's limits.
    """
    weights = _weights(evidence)
    unexplained = (evidence.detected - evidence.sample_confirmed) * ~evidence.by_id
    totals = np.array([evidence.sample_confirmed * weights**n + unexplained for n in (1, 2)])
    found, missed = (totals[:, side].sum(axis=1) for side in (referred, ~referred))
    if not found[0] + missed[0]:
        return Interval(None, None, None)
    one_found, one_missed = (
        weights[side].max(initial=1) ** np.array([1, 2]) for side in (referred, ~referred)
    )
    return Interval(
        float(found[0] / (found[0] + missed[0])),
        _quantile(found, missed + one_missed, TAIL) if found[0] else 0.0,
        _quantile(found + one_found, missed, 1 - TAIL) if missed[0] else 1.0,
    )


def _weights(evidence: Evidence) -> Floats:
    """People for each random result, among those alike in route, stratum, symptoms and score.

    A class with no result is shared out among the results of the next broader class.
    """
    # Audit plans change their rate only at tenths of the scale.
    band = tenth(evidence.step, evidence.steps)
    traits = np.array([evidence.route, evidence.stratum, evidence.symptoms, band])
    weights = np.ones(len(band))
    waiting = evidence.unverified + evidence.diluted + evidence.unexplained * evidence.by_id
    for depth in range(len(traits), 0, -1):
        kind = np.unique(traits[:depth], axis=1, return_inverse=True)[1].ravel()
        stood_for = total_by(kind, evidence.sample * weights)[kind]
        weights = weights * (1 + total_by(kind, waiting)[kind] / np.where(stood_for, stood_for, 1))
        waiting = waiting * (stood_for == 0)
    return weights * (evidence.sample > 0)


def _quantile(found: Floats, missed: Floats, chance: float) -> float:
    """Of found / (found + missed), for gamma variables given as a mean and a variance."""
    share = betaincinv(found[0] ** 2 / found[1], missed[0] ** 2 / missed[1], chance)
    top, rest = share * found[1] / found[0], (1 - share) * missed[1] / missed[0]
    return float(top / (top + rest))
