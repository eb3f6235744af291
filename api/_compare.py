"""CAD products or versions on the same X-rays."""

from typing import Any

import polars as pl

from itsc._answer import Answer
from itsc._arguments import By, Many, Prevalence, Proportion, Threshold, checked, several
from itsc.readers.study import read_study
from itsc.schemas.counts import EVERYONE
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.schemas.scores import check_threshold
from itsc.stats.accuracy.comparison import WHO_SENSITIVITY, matching, paired_tests, side_by_side
from itsc.stats.accuracy.indicators import tables
from itsc.stats.counts import Assumptions
from itsc.tasks.study.cohort import cohort_of
from itsc.tasks.study.counts import EVERYONE_SCREENED, problem_notes, study_counts
from itsc.text.tables import with_notes


@checked
def compare(
    data: Any,
    *,
    score: Many[str],
    result: str,
    by: By = (),
    scale: Many[int] = (),
    sensitivity: Proportion | None = None,
    threshold: Threshold | None = None,
    prevalence: Prevalence = None,
) -> Answer:
    """AUC, DeLong's paired test, tests saved at equal sensitivity, and WHO's minimums.

    Parameters
    ----------
    data
        One row per person, each with a result.
    score
        A column of CAD scores. Give two or more; the others are tested against the first.
    result
        The column of Xpert results.
    scale
        100 or 1, once or for each score. Default: whichever fits each column.
    sensitivity
        Match the scores at this sensitivity. Default: 0.9.
    threshold
        Instead, match what this threshold finds on the first score.
    """
    names = several(score)
    if len(names) < 2:
        raise UsageError("arguments.one_score")
    if sensitivity is not None and threshold is not None:
        raise UsageError("arguments.two_matches")
    study = read_study(data, scores=names, result=result, by=several(by), scale=scale or None)
    check_threshold(threshold or 0, study.scales[0])

    notes, curves, summaries = problem_notes(study), [], []
    assumptions = Assumptions(prevalence=prevalence, zero_threshold=threshold == 0)
    for index, name in enumerate(names):
        in_force = None if index else threshold
        counts, exact = study_counts(study, index, scale=study.scales[index], threshold=in_force)
        curve, summary = tables(counts, exact, assumptions)
        cohort_of(curve, notes).require_all_tested(Message("study.comparing"))
        curves.append(with_notes(curve).with_columns(score=pl.lit(name)))
        summaries.append(with_notes(summary).with_columns(score=pl.lit(name)))

    tests = paired_tests(study.rows, names)
    table = side_by_side(curves, summaries, tests, sensitivity or WHO_SENSITIVITY, threshold)
    whole = [curve.filter(subgroup=EVERYONE) for curve in curves]
    details = {
        "curves": pl.concat(curves).select("score", pl.exclude("score")),
        "matching": pl.concat(matching(whole[0], other) for other in whole[1:]),
    }
    findings = _findings(table.filter(subgroup=EVERYONE).to_dicts())
    return Answer(
        table,
        findings,
        [*notes, EVERYONE_SCREENED],
        details,
        lambda draw: draw.comparison(pl.concat(whole)),
    )


def _findings(rows: list[dict[str, Any]]) -> list[Message]:
    first = {f"first_{name}": figure for name, figure in rows[0].items()}
    paired = [
        Message(code, **first, **row)
        for row in rows[1:]
        for code in ("answers.auc", "answers.matched")
    ]
    return paired + [Message("answers.who", **row) for row in rows]
