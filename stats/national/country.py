"""What the regions on one CAD version say together: of the country, and of a new region."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from itsc.schemas.goals import Goal, Limits
from itsc.schemas.protocol import Algorithm
from itsc.schemas.recommendation import Interval, Recommendation
from itsc.stats.accuracy.intervals import Z
from itsc.stats.counts import Assumptions
from itsc.stats.decision.as_run import AsRun
from itsc.stats.decision.demand import TypicalMonth
from itsc.stats.decision.posterior import Posterior, highest
from itsc.stats.decision.provisional import FEWEST_FOUND, RESIDUAL_CHANCE
from itsc.stats.decision.readings import MINOR_SHARE
from itsc.stats.estimation.false_positives import settled_by_rechecks
from itsc.stats.national.lending import CORRECTED, Lending

# The size of the further audit by which regions are compared.
FURTHER_TESTS = 1000


def country_sensitivity(lending: Lending) -> tuple[Interval, float | None]:
    """Each region at its own thresholds, and the rate of false positives taken out, if any."""
    if not lending.everyone:
        return Interval(None, None, None), None
    posterior = _read(
        lending, lambda read: Posterior(lending.together(lending.everyone, read, weighted=False))
    )
    found = AsRun(posterior, TypicalMonth(people=1), usual=0).forecast().sensitivity
    return found, posterior.estimate.false_rate or None


def starting_threshold(
    lending: Lending, goal: Goal, limits: Limits, algorithm: Algorithm
) -> float | None:
    """As a share of the scale: the highest that probably gives the regions their sensitivity.

    None until they have enough cases, and an audit.
    """
    if not lending.everyone:
        return None

    def typical(read: Assumptions) -> Posterior:
        # With no lender that refers on symptoms, CAD alone errs toward finding more.
        found = lending.typical(replace(read, algorithm=algorithm)) or lending.typical(read)
        assert found
        return found

    posterior = _read(lending, typical)
    if posterior.extrapolated or posterior.estimate.confirmed < FEWEST_FOUND:
        return None
    aim = max(goal.sensitivity or 0, limits.min_sensitivity or 0)
    found = posterior.sensitivity
    probably = found.lower(RESIDUAL_CHANCE) >= aim - goal.tolerance
    return float(posterior.thresholds[highest((found.best >= aim) & probably)])


def audit_gain(advice: Recommendation, below: float) -> float | None:
    """The cases a month by which FURTHER_TESTS would narrow the limits on those missed.

    `below` people a month are not referred. If their risk is a gamma variable with mean m and
    variance v, then n results leave a variance of v m / (m + n v).
    """
    missed = advice.now.missed
    if missed.low is None or missed.high is None or not below:
        return None
    width = missed.high - missed.low
    mean = (missed.estimate or (missed.low + missed.high) / 2) / below
    variance = (width / (2 * Z) / below) ** 2
    return width * (1 - float(np.sqrt(mean / (mean + FURTHER_TESTS * variance or 1))))


def _read(lending: Lending, under: Callable[[Assumptions], Posterior]) -> Posterior:
    """As for one programme: against Xpert, unless much of what it detects may be false."""
    stated = {each.assumptions.xpert_specificity for each in lending.alone}
    if len(stated) == 1 and (specificity := stated.pop()) < 1:
        return under(Assumptions(xpert_specificity=specificity))
    face, corrected = under(Assumptions()), under(CORRECTED)
    minor = corrected.yields.found[0] >= (1 - MINOR_SHARE) * face.yields.found[0]
    if settled_by_rechecks(corrected.estimate.evidence):
        return corrected
    return face if minor or face.extrapolated else replace(corrected, rivals=(face,))
