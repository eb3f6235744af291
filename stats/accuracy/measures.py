"""The Decision Analysis Framework for one group, at every threshold.

A person is flagged when their score is at or above the threshold.

    sensitivity = flagged with TB / all with TB      specificity = unflagged without / all without
    PPV = flagged with TB / flagged                  NPV = unflagged without TB / unflagged
    NNT = 1 / PPV                                    tests saved = unflagged / screened
"""

import numpy as np

from itsc.schemas.tables import OF_CAD
from itsc.stats.accuracy.intervals import (
    Intervals,
    exact_share,
    percentile_interval,
    weighted_share,
    weighted_sum,
)
from itsc.stats.arrays import Flags, divide
from itsc.stats.counts import Assumptions
from itsc.stats.estimation.estimate import Estimate
from itsc.stats.estimation.yields import Yield


def measures(estimate: Estimate, assumptions: Assumptions) -> dict[str, Intervals]:
    """Each measure with its limits. One that rests on extrapolation has limits but no value."""
    found = _of_rule(estimate, estimate.cad, assumptions.prevalence)
    if assumptions.algorithm == "symptom_or_cad":
        both = _of_rule(estimate, estimate.algorithm, assumptions.prevalence)
        found |= {f"algorithm_{name}": measure for name, measure in both.items()}
    return found


def _of_rule(estimate: Estimate, rule: Yield, prevalence: float | None) -> dict[str, Intervals]:
    # Sensitivity is most in doubt, but each of these counts the cases that were never looked for.
    guessed = np.full_like(estimate.extrapolated, estimate.basis == "extrapolated")
    caught = sensitivity(estimate, rule)
    specificity, ppv, npv = _from_four_cells(estimate, rule)
    saved = _tests_saved(estimate, rule)
    if prevalence is not None:
        ppv = _range(weighted_share(caught, specificity.complement(), prevalence), guessed)
        npv = weighted_share(specificity, caught.complement(), 1 - prevalence)
        saved = _range(weighted_sum(caught.complement(), specificity, prevalence), guessed)
    ppv = _range(ppv, estimate.extrapolated)
    values = [_range(caught, guessed), specificity, ppv, _range(npv, guessed)]
    return dict(zip(OF_CAD, [*values, ppv.reciprocal(), saved], strict=True))


def sensitivity(estimate: Estimate, rule: Yield) -> Intervals:
    """Referred people with TB / all people with TB, at each threshold, even if extrapolated.

    Limits are Clopper-Pearson's when everyone was tested, and otherwise from posterior draws.
    """
    if estimate.basis == "measured":
        return exact_share(rule.found, rule.found[0])
    if not estimate.confirmed:
        return _unknown(estimate)
    value, low, high = percentile_interval(rule.sensitivity, rule.sensitivity_draws)
    # Until a case has been seen on one side of a threshold, there may be none there.
    none_seen_above, none_seen_below = rule.seen == 0, rule.seen == rule.seen[0]
    return Intervals(value, np.where(none_seen_above, 0, low), np.where(none_seen_below, 1, high))


def _from_four_cells(estimate: Estimate, rule: Yield) -> tuple[Intervals, Intervals, Intervals]:
    """Specificity, PPV and NPV."""
    flagged, found, confirmed = rule.referred, rule.found, rule.confirmed
    spared = flagged[0] - flagged
    cleared, without_tb = spared - (found[0] - found), flagged[0] - found[0]
    if estimate.basis == "measured":
        return (
            exact_share(cleared, without_tb),
            exact_share(found, flagged),
            exact_share(cleared, spared),
        )
    unknown = _unknown(estimate)
    if not estimate.verified:
        return unknown, unknown, unknown
    cases, others = rule.found_draws, rule.others_draws
    clear = others[0] - others
    specificity = percentile_interval(divide(cleared, without_tb), divide(clear, others[0]))
    npv = percentile_interval(divide(cleared, spared), divide(clear, clear + cases[0] - cases))
    ppv = percentile_interval(divide(found, flagged), divide(cases, cases + others))
    ppv = exact_share(confirmed, flagged).where(
        found == confirmed, ppv if confirmed[0] else unknown
    )
    if estimate.flagged_only:
        return unknown, unknown.where(estimate.extrapolated, ppv), unknown
    return specificity, ppv, npv


def _tests_saved(estimate: Estimate, rule: Yield) -> Intervals:
    if estimate.flagged_only:
        return _unknown(estimate)
    return exact_share(estimate.screened - rule.referred, estimate.screened)


def _range(measure: Intervals, guessed: Flags) -> Intervals:
    return measure._replace(estimate=np.where(guessed, np.nan, measure.estimate))


def _unknown(estimate: Estimate) -> Intervals:
    return Intervals(*np.full((3, len(estimate.thresholds)), np.nan))
