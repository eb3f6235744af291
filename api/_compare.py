"""CAD products or versions on the same X-rays."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from itsc import _checks as check
from itsc._answer import Answer
from itsc._cohort import cohort_of
from itsc.readers.study import Study, read_study
from itsc.reports.charts import planning as charts
from itsc.schemas.errors import UsageError
from itsc.schemas.scores import check_threshold
from itsc.stats.accuracy.comparison import WHO_SENSITIVITY, matching, paired_delong, side_by_side
from itsc.stats.accuracy.indicators import tables
from itsc.stats.counts import EVERYONE, Assumptions
from itsc.tasks.study.analysis import problem_lines, study_counts


def compare(
    data: Any,
    *,
    score: Sequence[str],
    result: str,
    by: str | Sequence[str] = (),
    scale: int | Sequence[int] | None = None,
    sensitivity: float | None = None,
    threshold: float | None = None,
    prevalence: float | None = None,
) -> Answer:
    """AUC, DeLong's paired test, tests saved at equal sensitivity, and WHO's minimum.

    There is a row for each group and score, and later scores are tested against the first. They
    are matched at a `sensitivity` (default 0.9), or at what `threshold` gives on the first score.
    """
    names = check.several(score)
    if len(names) < 2:
        raise UsageError("Name two different score columns to compare.")
    if sensitivity is not None and threshold is not None:
        raise UsageError("Match the scores at a sensitivity or at a threshold, not at both.")
    check.shares(sensitivity=sensitivity, prevalence=prevalence)
    threshold = next(iter(check.thresholds(threshold)), None)
    study = read_study(data, scores=names, result=result, by=check.several(by), scale=scale or None)
    if threshold is not None:
        check_threshold(threshold, study.scales[0])

    notes, curves, summaries = problem_lines(study), [], []
    for index, name in enumerate(names):
        in_force = None if index else threshold
        counts, exact = study_counts(study, index, scale=study.scales[index], threshold=in_force)
        assumptions = Assumptions(prevalence=prevalence, zero_threshold=threshold == 0)
        curve, summary = tables(counts, exact, assumptions)
        cohort_of(curve, notes).require_all_tested("A fair comparison")
        curves.append(curve.with_columns(score=pl.lit(name)))
        summaries.append(summary.with_columns(score=pl.lit(name)))

    table = side_by_side(
        curves, summaries, _tests(study, names), sensitivity or WHO_SENSITIVITY, threshold
    )
    whole = [curve.filter(subgroup=EVERYONE) for curve in curves]
    details = {
        "curves": pl.concat(curves).select("score", pl.exclude("score")),
        "matching": pl.concat(matching(whole[0], other) for other in whole[1:]),
    }
    findings = _findings(table.filter(subgroup=EVERYONE).to_dicts())
    return Answer(table, findings, notes, details, lambda: charts.comparison(pl.concat(whole)))




def _findings(rows: list[dict[str, Any]]) -> list[str]:
    first, findings = rows[0], []
    for row in rows[1:]:
        areas = f"AUC is {first['auc']:.6f} for {first['score']} and {row['auc']:.6f} for "
        areas += row["score"]
        if (p := row["p_value"]) is not None:
            chance = "p < 0.0001" if p < 0.0001 else f"p = {p:.2g}"
            areas += f" (paired DeLong z = {row['z']:.3f}, {chance})"
        findings += [
            f"{areas}.",
            f"A threshold of {row['threshold']:g} on {row['score']} finds "
            f"{row['sensitivity']:.1%} of cases and saves {row['tests_saved']:.1%} of tests, "
            f"against {first['sensitivity']:.1%} and {first['tests_saved']:.1%} for "
            f"{first['threshold']:g} on {first['score']}.",
        ]
    return findings + [
        f"{row['score']} {'meets' if row['meets_who'] else 'falls short of'} WHO's minimum of 70% "
        f"specificity at 90% sensitivity, with {row['who_specificity']:.1%} "
        f"({row['who_specificity_low']:.1%} to {row['who_specificity_high']:.1%})."
        for row in rows
    ]
