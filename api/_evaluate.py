"""Judging a score and a threshold."""

from typing import Any, Unpack

import polars as pl

from itsc._answer import Answer
from itsc._arguments import (
    By,
    Data,
    DataOptions,
    Fraction,
    Many,
    Prevalence,
    Proportion,
    Threshold,
    checked,
    several,
)
from itsc.schemas.counts import EVERYONE
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.stats.evaluation.missed import found_and_missed
from itsc.stats.evaluation.psi import contours, every_pair, with_psi
from itsc.stats.evaluation.selection import chosen_thresholds
from itsc.tasks.study.cohort import DataSource, read_cohort

NEEDS_PREVALENCE = pl.col("^(ppv|npv|nnt|tests_saved).*$")


@checked
def evaluate_threshold(
    data: Data,
    *,
    sensitivity: Proportion = 0.9,
    prevalence: Prevalence = None,
    case_control: bool = False,
    by: By = (),
    **source: Unpack[DataOptions],
) -> Answer:
    """The threshold that a fully tested study gives each group.

    Its sensitivity is corrected by bootstrap for having been picked on the same data.
    `assured_threshold` is the highest whose lower 95% limit still meets the goal.

    Parameters
    ----------
    sensitivity
        The goal.
    case_control
        People were chosen by whether they had TB, so the sample's prevalence means nothing.
    """
    cohort = read_cohort(DataSource(data, **source), by=several(by), prevalence=prevalence)
    cohort.require_all_tested(Message("study.picking"))
    table, notes = chosen_thresholds(cohort.indicators, sensitivity), [*cohort.notes]
    row = table.row(0, named=True)
    if prevalence is None and case_control:
        table = table.with_columns(pl.when(False).then(NEEDS_PREVALENCE).name.keep())
        notes.append(Message("answers.case_control"))
    elif prevalence is None:
        notes.append(Message("answers.own_prevalence", prevalence=cohort.distribution().prevalence))
    return Answer(
        table,
        [Message("answers.chosen", **row), Message("answers.other_choices", **row)],
        notes,
        chart=lambda draw: draw.threshold_choice(cohort.everyone, sensitivity, row["threshold"]),
    )


@checked
def evaluate_missed(data: Data, *, at: Threshold, by: By, **source: Unpack[DataOptions]) -> Answer:
    """Each subgroup's share of the cases found, and of those missed.

    Parameters
    ----------
    at
        The threshold to examine.
    """
    if not by:
        raise UsageError("arguments.no_subgroup")
    cohort = read_cohort(DataSource(data, **source), by=several(by), extra=[at])
    cohort.require_low_scores()
    table = found_and_missed(cohort.indicators.filter(pl.col("subgroup") != EVERYONE, threshold=at))
    return Answer(table, caveats=cohort.notes, chart=lambda draw: draw.missed(table))


@checked
def evaluate_psi(
    data: Any = None,
    *,
    prevalence: Prevalence = None,
    sensitivity: Many[Fraction] = (),
    specificity: Many[Fraction] = (),
    **source: Unpack[DataOptions],
) -> Answer:
    """The predictive summary index, PPV + NPV - 1, with its comparators and contours.

    Parameters
    ----------
    data
        A file or a programme's folder, for the index at each threshold.
    sensitivity
        Without data: a sensitivity to try. Repeat for more. Default: steps from 0.5 to 1.
    specificity
        Without data: a specificity to try, likewise.
    """
    notes, findings = [], []
    if data is None:
        if prevalence is None:
            raise UsageError("arguments.no_prevalence")
        table = with_psi(every_pair(several(sensitivity), several(specificity)), prevalence)
    elif sensitivity or specificity:
        raise UsageError("arguments.data_and_accuracy")
    else:
        cohort = read_cohort(DataSource(data, **source))
        distribution, notes = cohort.distribution(), cohort.notes
        prevalence = prevalence or distribution.prevalence
        curve = distribution.curve().select("threshold", "sensitivity", "specificity")
        table = with_psi(curve, prevalence)
        findings = [
            Message(f"answers.peak.{index}", **table.row(best, named=True))
            for index in ("psi", "youden", "geometric_mean")
            if (best := table[index].arg_max()) is not None
        ]
    lines = contours(prevalence)
    marked = table if data is not None or (sensitivity and specificity) else None
    details = {"contours": lines}
    return Answer(table, findings, notes, details, lambda draw: draw.psi(lines, marked, prevalence))
