"""What an imperfect Xpert does to a study in which those negative on Xpert get culture."""

from collections.abc import Sequence
from itertools import product as combinations
from pathlib import Path

import numpy as np
import polars as pl

from itsc import _checks as check
from itsc._answer import Answer
from itsc.reports.charts import planning as charts
from itsc.schemas.errors import UsageError
from itsc.stats.evaluation import reference
from itsc.stats.evaluation.reference import Observed

# Some cultures are always contaminated. More gaps than this mean that people were chosen.
FOLLOWED = 0.9
TRUTHS = ("sensitivity", "specificity", "prevalence", "xpert_specificity", "covariance")


def evaluate_bias(
    *,
    sensitivity: float,
    specificity: float,
    prevalence: float | Sequence[float],
    xpert_specificity: float | Sequence[float],
    covariance: float = 0,
) -> Answer:
    """What a study would report of a CAD with this true sensitivity and specificity.

    `covariance` is that of CAD's and Xpert's errors among people without TB.
    """
    check.any_shares(sensitivity=sensitivity, specificity=specificity)
    check.shares(prevalence=prevalence)
    check.any_shares(xpert_specificity=xpert_specificity)
    check.positive(xpert_specificity=xpert_specificity)
    check.numbers(covariance=covariance)

    def possible(xpert: float) -> bool:
        low, high = reference.covariance_limits(specificity, xpert)
        return low - 1e-12 <= covariance <= high + 1e-12

    def bias(xperts: list[float]) -> pl.DataFrame:
        truths = [sensitivity], [specificity], check.several(prevalence), xperts, [covariance]
        schema = dict.fromkeys(TRUTHS, pl.Float64)
        return reference.reference_bias(
            pl.DataFrame(list(combinations(*truths)), schema, orient="row")
        )

    xperts = check.several(xpert_specificity)
    for xpert in xperts:
        if not possible(xpert):
            low, high = reference.covariance_limits(specificity, xpert)
            raise UsageError(f"These specificities allow a covariance from {low:g} to {high:g}.")
    steps = np.linspace(min([0.95, *xperts]), 1, 101).tolist()
    return Answer(bias(xperts), draw=lambda: charts.bias(bias([*filter(possible, steps)])))


def evaluate_reference(
    folder: str | Path | None = None,
    *,
    xpert_specificity: float,
    sd: float,
    counts: Sequence[int] | None = None,
    product: str | None = None,
    version: str | None = None,
) -> Answer:
    """CAD's accuracy, adjusted for false Xpert positives by a prior of this mean and `sd`.

    Give a programme's folder, or the four `counts`: flagged with TB, unflagged with TB, flagged
    without TB and unflagged without TB, where TB means detected by Xpert or by culture.
    """
    check.shares(xpert_specificity=xpert_specificity)
    check.positive(sd=sd)
    widest = (xpert_specificity * (1 - xpert_specificity)) ** 0.5
    if not 1e-6 <= sd < widest:
        raise UsageError(f"With this mean, the prior's sd must lie from 0.000001 to {widest:.3g}.")
    if folder is not None and counts is None:
        seen, notes = _from_programme(Path(folder), product, version)
    elif folder is None and counts is not None and len(counts) == len(Observed._fields):
        check.counts(each_count=counts)
        seen, notes = Observed(*map(int, counts)), []
    else:
        raise UsageError("Give either a programme's folder or the four counts: TP, FN, FP and TN.")
    if not seen.tp + seen.fn or not seen.fp + seen.tn:
        raise UsageError("The counts need some people with TB, and some without.")

    table = reference.adjust_for_reference(seen, reference.beta_prior(xpert_specificity, sd))
    _, observed, adjusted, low, high = table.row(0)
    finding = f"Sensitivity reads {observed:.1%}. Adjusted, it is {adjusted:.1%} "
    finding += f"({low:.1%} to {high:.1%})."
    if abs(table["adjusted"][-1] - xpert_specificity) > 2 * sd:
        notes.append("These counts contradict the prior on Xpert's specificity. Widen or move it.")
    details = {"counts": pl.DataFrame([seen._asdict()])}
    return Answer(table, [finding], notes, details, lambda: charts.adjustment(table))


def _from_programme(
    folder: Path, product: str | None, version: str | None
) -> tuple[Observed, list[str]]:
    from itsc.schemas.settings import load_settings
    from itsc.tasks.programme.queries import reference_counts

    trace = {"confirmed": True, "negative": False}.get(load_settings(folder).xpert.trace)
    reading = {"detected": True, "not_detected": False, "trace": trace}
    outcomes = reference_counts(folder, product, version).with_columns(
        pl.col("xpert", "culture").replace_strict(reading, default=None, return_dtype=pl.Boolean)
    )
    seen, followed = reference.observed_cells(outcomes)
    if followed < FOLLOWED:
        raise UsageError(
            "This adjustment needs an Xpert result for everyone, flagged or not, and a culture for "
            f"everyone negative on Xpert. At one of those stages only {followed:.0%} have a "
            f"result, where {FOLLOWED:.0%} is the least that will do. For routine data, set "
            "specificity under [xpert] in programme.toml instead."
        )
    notes = ["The counts are TP {:,}, FN {:,}, FP {:,} and TN {:,}.".format(*seen)]
    if followed < 1:
        notes.append("Some people lack an Xpert or culture result. Others like them stand in.")
    return seen, notes
