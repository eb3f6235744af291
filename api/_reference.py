"""What an imperfect Xpert does to a study in which those negative on Xpert get culture."""

from functools import partial
from pathlib import Path
from typing import Annotated

import polars as pl
from pydantic import Field

from itsc._answer import Answer
from itsc._arguments import (
    SMALLEST,
    Fraction,
    Many,
    Positive,
    Product,
    Proportion,
    Signed,
    Version,
    Whole,
    checked,
    several,
)
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.stats.evaluation import reference
from itsc.tasks.programme.counted import reference_outcomes

# A narrower prior is a fixed value, for which the sampler has no room.
NARROWEST_SD = 1e-6


@checked
def evaluate_bias(
    *,
    sensitivity: Fraction,
    specificity: Fraction,
    prevalence: Many[Proportion],
    xpert_specificity: Many[Annotated[float, Field(ge=SMALLEST, le=1)]],
    covariance: Signed = 0,
) -> Answer:
    """What a study would report of a CAD with this true sensitivity and specificity.

    Parameters
    ----------
    sensitivity
        CAD's true sensitivity.
    specificity
        CAD's true specificity.
    prevalence
        The share with TB. Repeat for more.
    xpert_specificity
        Xpert's specificity. Repeat for more.
    covariance
        Of CAD's and Xpert's errors, among people without TB.
    """
    xperts = several(xpert_specificity)
    for xpert in xperts:
        if not reference.allows_covariance(specificity, xpert, covariance):
            low, high = reference.covariance_limits(specificity, xpert)
            raise UsageError("arguments.covariance", low=low, high=high)
    bias = partial(reference.bias_table, sensitivity, specificity, several(prevalence))
    curves = bias(reference.specificities_to_chart(xperts), covariance)
    return Answer(bias(xperts, covariance), chart=lambda draw: draw.bias(curves))


@checked
def evaluate_reference(
    folder: Path | str | None = None,
    *,
    xpert_specificity: Proportion,
    sd: Positive,
    counts: tuple[Whole, Whole, Whole, Whole] | None = None,
    product: Product = None,
    version: Version = None,
) -> Answer:
    """CAD's accuracy, adjusted for false Xpert positives by a prior on Xpert's specificity.

    Parameters
    ----------
    folder
        A programme whose results include culture.
    xpert_specificity
        The mean of the prior.
    sd
        The prior's standard deviation.
    counts
        Instead of a folder, TP FN FP TN, where TB means detected by Xpert or by culture.
    """
    if not NARROWEST_SD <= sd < (widest := reference.widest_sd(xpert_specificity)):
        raise UsageError("arguments.prior_sd", widest=round(widest, 3))
    if folder is not None and counts is None:
        seen, notes = _from_programme(Path(folder), product, version)
    elif folder is None and counts is not None:
        seen, notes = reference.Observed(*counts), []
    else:
        raise UsageError("arguments.folder_or_counts")
    if not (seen.tp or seen.fn) or not (seen.fp or seen.tn):
        raise UsageError("arguments.one_kind_of_count")

    table = reference.adjust_for_reference(seen, reference.beta_prior(xpert_specificity, sd))
    if reference.contradicts_prior(table, xpert_specificity, sd):
        notes.append(Message("answers.prior_contradicted"))
    finding = Message("answers.adjusted", **table.row(0, named=True))
    details = {"counts": pl.DataFrame([seen._asdict()])}
    return Answer(table, [finding], notes, details, lambda draw: draw.adjustment(table))


def _from_programme(
    folder: Path, product: str | None, version: str | None
) -> tuple[reference.Observed, list[Message]]:
    seen, followed = reference.observed_cells(reference_outcomes(folder, product, version))
    if followed < reference.LEAST_FOLLOWED:
        raise UsageError(
            "answers.needs_cultures", followed=followed, least=reference.LEAST_FOLLOWED
        )
    notes = [Message("answers.counts", **seen._asdict())]
    return seen, notes + [Message("answers.stand_ins")] * (followed < 1)
