"""Fills in missing results, and takes out false ones, given each person's odds of TB."""

from typing import NamedTuple, Self

import numpy as np

from itsc.stats.arrays import Flags, Floats
from itsc.stats.estimation.dilution import with_dilution_drawn
from itsc.stats.estimation.draws import normals, single
from itsc.stats.estimation.evidence import SAMPLED, Evidence
from itsc.stats.estimation.logistic import RECHECK_SENSITIVITY

# In log odds, those who give no sample may be this much healthier, or sicker, than those who do.
ABSENT_LOWER_SD, ABSENT_HIGHER_SD = 1.0, 0.25
# That is shared by the referred and the audited, so it mostly cancels. They may differ by this.
ABSENT_DIFFERENCE_SD = 0.3


class Imputation(NamedTuple):
    """Cases in each row of evidence, once the gaps are filled."""

    best: Floats
    variance: Floats  # from chance alone, were each person's risk known
    uncertain: Flags
    draws: Floats  # for the uncertain rows
    false_rate: float = 0

    @classmethod
    def as_counted(cls, evidence: Evidence) -> Self:
        none = np.zeros_like(evidence.confirmed)
        return cls(evidence.confirmed, none, none > 0, single(np.empty((0, 1))))


class Fitted(NamedTuple):
    """A best estimate, and draws along the last axis."""

    best: Floats
    draws: Floats


def complete(evidence: Evidence, rows: Flags, odds: Fitted, false_rate: Fitted) -> Imputation:
    """Cases are the true results among the confirmed, plus the unverified who have TB.

        cases = detected * odds / (odds + false_rate) + (unverified + diluted) * odds / (odds + 1)

    Someone whose second sample upheld the first has TB. If it did not, their odds are multiplied
    by the chance that it missed TB. The odds are drawn only for `rows`.
    """
    unchecked = evidence.detected - evidence.rechecked
    refuted = evidence.rechecked - evidence.upheld
    doubted = (unchecked, 1.0), (refuted, 1 - RECHECK_SENSITIVITY)
    risk = odds.best / (odds.best + 1)
    hidden: Floats | float = 0.0
    if evidence.diluted.any():
        drawn, voided = with_dilution_drawn(evidence, rows, odds.draws)
        odds, hidden = odds._replace(draws=drawn), voided * drawn / (drawn + 1)
    unknown, draws = evidence.unverified, _unverified_cases(evidence, rows, odds.draws)
    if (evidence.unexplained[evidence.by_id] > 0.5).any():
        left = _left_by_clinicians(evidence, odds.best[evidence.by_id, None], false_rate.best)
        unknown = unknown * np.where(evidence.by_id, left, 1)
        among = evidence.by_id[rows]
        draws[among] *= _left_by_clinicians(evidence, odds.draws[among], false_rate.draws)
    best = evidence.upheld + (unknown + evidence.diluted) * risk
    variance = (unknown + evidence.diluted) * risk * (1 - risk)
    draws += single(evidence.upheld[rows, None]) + hidden
    for people, factor in doubted:
        genuine = factor * odds.best / (factor * odds.best + false_rate.best)
        best += people * genuine
        variance += people * genuine * (1 - genuine)
        some = people[rows] > 0
        drawn = factor * odds.draws[some] + 1e-12
        draws[some] += single(people[rows][some, None]) * (drawn / (drawn + false_rate.draws))
    return Imputation(best, variance, rows, draws, float(false_rate.best))


def _left_by_clinicians(evidence: Evidence, odds: Floats, false_rate: Floats) -> Floats:
    """The factor on risk among the untested, where IDs pick the audit and the sick are tested too.

    Such an audit measures the risk of everyone it passed over. Whatever TB the other tests found
    beyond their share of that is therefore not among the untested. `odds` has the rows `by_id`.
    """
    rows, risk = evidence.by_id, odds / (odds + 1)
    detected = (evidence.detected - evidence.sample_confirmed)[rows]
    surplus = detected @ (odds / (odds + false_rate + 1e-12)) - evidence.unexplained[rows] @ risk
    return np.asarray(1 - surplus / (evidence.unverified[rows] @ risk + 1e-9)).clip(min=0)


def _unverified_cases(evidence: Evidence, rows: Flags, odds: Floats) -> Floats:
    """Draws that allow for those who give no sample to differ from those who do.

    Risk was learned from people who gave one. Among the referred, all the unverified did not.
    Among the rest, the share who would not have is the share of the audit who did not.
    """
    shared, difference = normals(2, stream=2)
    shift = np.minimum(shared, 0) * ABSENT_LOWER_SD + np.maximum(shared, 0) * ABSENT_HIGHER_SD
    sampled = evidence.route == SAMPLED
    absent = evidence.audit_absent * evidence.screened[sampled].sum()
    share = float(min(absent / max(evidence.unverified[sampled].sum(), 1), 1))
    below = 1 - share + share * np.exp(shift + ABSENT_DIFFERENCE_SD * difference)
    shifted = odds * np.array([np.exp(shift), below])[sampled[rows].astype(int)]
    cases: Floats = single(evidence.unverified[rows, None]) * shifted / (shifted + 1)
    return cases
