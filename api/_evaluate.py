"""Judging a score and a threshold. `data` and `source` are as for the planning functions."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
import polars as pl

from itsc import _checks as check
from itsc._answer import Answer
from itsc._cohort import Source, read_cohort
from itsc.reports.charts import planning as charts
from itsc.schemas.errors import UsageError
from itsc.stats.counts import EVERYONE
from itsc.stats.evaluation.missed import found_and_missed
from itsc.stats.evaluation.psi import contours, with_psi
from itsc.stats.evaluation.selection import chosen_thresholds

NEEDS_PREVALENCE = ("ppv", "npv", "nnt", "tests_saved")
CASE_CONTROL = (
    "A case-control sample cannot tell PPV, NPV, NNT or tests saved. Give a prevalence for those."
)


def evaluate_threshold(
    data: Any,
    *,
    sensitivity: float = 0.9,
    prevalence: float | None = None,
    case_control: bool = False,
    by: str | Sequence[str] = (),
    **source: Unpack[Source],
) -> Answer:
    """The threshold that a fully tested study gives each group, for a goal of `sensitivity`.

    Its sensitivity is corrected by bootstrap for having been picked on the same data.
    `assured_threshold` is the highest whose lower 95% limit still meets the goal.
    """
    check.shares(sensitivity=sensitivity)
    cohort = read_cohort(data, source, by=by, prevalence=prevalence)
    cohort.require_all_tested("Picking a threshold from a study")
    table, notes = chosen_thresholds(cohort.indicators, sensitivity), [*cohort.notes]
    row = table.row(0, named=True)
    if prevalence is None and case_control:
        unknown = pl.col(f"^({'|'.join(NEEDS_PREVALENCE)}).*$")
        table = table.with_columns(pl.when(False).then(unknown).name.keep())
        notes.append(CASE_CONTROL)
    elif prevalence is None:
        notes.append(
            f"PPV, NPV, NNT and tests saved hold where {row['confirmed'] / row['screened']:.1%} "
            "have TB, as in this sample. For a case-control sample, give the prevalence."
        )
    findings = [
        f"Threshold {row['threshold']:g} finds {row['apparent_sensitivity']:.1%} of the "
        f"{row['confirmed']:,} cases here. In new people expect {row['sensitivity']:.1%} "
        f"({row['sensitivity_low']:.1%} to {row['sensitivity_high']:.1%}).",
        f"Another study of this size could pick from {row['threshold_low']:g} to "
        f"{row['threshold_high']:g}.",
    ]
    return Answer(
        table,
        findings,
        notes,
        draw=lambda: charts.threshold_choice(cohort.everyone, sensitivity, row["threshold"]),
    )


def evaluate_risk(
    data: Any, *, prevalence: float | None = None, **source: Unpack[Source]
) -> Answer:
    """Risk, PPV and 1 - NPV by score percentile: smooth, isotonic, binned and observed.

    Where everyone was tested, `details["calibration"]` sets the smooth curve against the data.
    """
    # Only this method needs scipy.optimize, which is slow to import.
    from itsc.stats.evaluation.risk_profile import calibration, risk_profile

    check.shares(prevalence=prevalence)
    cohort = read_cohort(data, source)
    distribution = cohort.distribution()
    table, details = risk_profile(distribution, prevalence), {}
    if cohort.measured:
        details["calibration"] = calibration(distribution)
    else:
        table = table.filter(pl.col("method") != "observed")
    risk = table.filter(method="smooth")["risk"]
    finding = (
        f"Where {prevalence or distribution.prevalence:.1%} have TB, the smoothed risk runs from "
        f"{risk[0]:.2%} at the lowest scores to {risk[-1]:.1%} at the highest."
    )
    return Answer(
        table,
        [finding],
        cohort.notes,
        details,
        lambda: charts.risk(table, details.get("calibration")),
    )


def evaluate_missed(
    data: Any, *, at: float, by: str | Sequence[str], **source: Unpack[Source]
) -> Answer:
    """Each subgroup's share of the cases found, and of those missed, `at` a threshold."""
    if not by:
        raise UsageError("Name at least one subgroup column to compare by.")
    (at,) = check.thresholds(at)
    cohort = read_cohort(data, source, by=by, extra=[at])
    cohort.require_low_scores()
    table = found_and_missed(cohort.indicators.filter(pl.col("subgroup") != EVERYONE, threshold=at))
    return Answer(table, notes=cohort.notes, draw=lambda: charts.missed(table))


def evaluate_psi(
    data: Any = None,
    *,
    prevalence: float | None = None,
    sensitivity: float | Sequence[float] = (),
    specificity: float | Sequence[float] = (),
    **source: Unpack[Source],
) -> Answer:
    """The predictive summary index, PPV + NPV - 1, with its comparators and contours.

    With data there is a row for each threshold. Without, there is one for each pair of
    `sensitivity` and `specificity`, which default to steps from 0.5 to 1.
    """
    check.shares(prevalence=prevalence)
    check.any_shares(sensitivity=sensitivity, specificity=specificity)
    given = {"sensitivity": check.several(sensitivity), "specificity": check.several(specificity)}
    notes, findings = [], []
    if data is None:
        if prevalence is None:
            raise UsageError("Give a prevalence, or data to take it from.")
        steps = np.arange(10, 21) / 20
        down, across = (
            pl.Series(name, values or steps, pl.Float64).to_frame()
            for name, values in given.items()
        )
        table = with_psi(down.join(across, how="cross"), prevalence)
    elif any(given.values()):
        raise UsageError("Give data, or a sensitivity and specificity, but not both.")
    else:
        cohort = read_cohort(data, source)
        distribution, notes = cohort.distribution(), cohort.notes
        prevalence = prevalence or distribution.prevalence
        table = with_psi(distribution.curve().select("threshold", *given), prevalence)
        names = {"psi": "The index", "youden": "Youden's index", "geometric_mean": "Geometric mean"}
        findings = [
            f"{name} peaks at {table[column][best]:.3f}, at threshold {table['threshold'][best]:g}."
            for column, name in names.items()
            if (best := table[column].arg_max()) is not None
        ]
    lines = contours(prevalence)
    marked = table if data is not None or all(given.values()) else None
    return Answer(
        table, findings, notes, {"contours": lines}, lambda: charts.psi(lines, marked, prevalence)
    )
