"""Doubt about how much TB a pool misses, which no programme's own results can settle."""

from functools import cache

import numpy as np
from scipy.special import betaincinv, ndtr

from itsc.stats.arrays import Flags, Floats, total_by
from itsc.stats.estimation.draws import normals, single
from itsc.stats.estimation.evidence import SAMPLED, Evidence

# Pool sensitivity is taken to be known as well as if so many positive pools had measured it.
# For 0.95, that gives 95% limits of 0.845 and 0.997.
MEASURED_ON = 28


def loss_sd(sensitivity: float) -> float:
    """The standard deviation of the beta distribution that pool sensitivity is drawn from."""
    return float(np.sqrt(sensitivity * (1 - sensitivity) / (MEASURED_ON + 1)))


def with_dilution_drawn(evidence: Evidence, rows: Flags, odds: Floats) -> tuple[Floats, Floats]:
    """Draws of the odds of TB in some rows, and of the results that dilution voids in them.

    The odds were fitted at the stated pool sensitivity. If pools miss more, the same detections
    came from fewer effective tests, so the odds rise as far as pools supplied a score's results.
    """
    sampled = (evidence.route == SAMPLED).astype(int)
    kind = sampled * evidence.steps + evidence.step
    diluted = evidence.diluted * (evidence.sample > 0)
    # One more result, like the rest on its side of the threshold, covers scores that have none.
    usual = total_by(sampled, diluted) / np.maximum(total_by(sampled, evidence.sample), 1)
    for_each_test = (total_by(kind, diluted)[kind] + usual[sampled]) / (
        total_by(kind, evidence.sample)[kind] + 1
    )
    loss = _relative_losses(evidence.pool_sensitivity)[sampled[rows]]
    effective = 1 - single(for_each_test[rows, None]) * (loss - 1)
    return odds / effective, single(evidence.diluted[rows, None]) * loss


@cache
def _relative_losses(sensitivity: float) -> Floats:
    """Draws of the share missed, over its mean: for the referred, and apart for the rest.

    Cases with low scores have fewer bacilli, so the two losses must not be left to cancel.
    """
    loss, chances = 1 - sensitivity, ndtr(normals(2, stream=4))
    return single(betaincinv(MEASURED_ON * loss, MEASURED_ON * sensitivity, chances) / loss)
