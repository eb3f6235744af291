"""`itsc compare`: products or versions on the same X-rays."""

from pathlib import Path

import itsc
from itsc.cli.answers import ON_SCREEN, By, Display, Prevalence


def compare(
    file: Path,
    /,
    *,
    score: tuple[str, ...],
    result: str,
    by: By = (),
    scale: tuple[int, ...] = (),
    sensitivity: float | None = None,
    threshold: float | None = None,
    prevalence: Prevalence = None,
    display: Display = ON_SCREEN,
) -> None:
    """Compare two products or versions on the same X-rays.

    Parameters
    ----------
    file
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
    answer = itsc.compare(
        file,
        score=score,
        result=result,
        by=by,
        scale=scale,
        sensitivity=sensitivity,
        threshold=threshold,
        prevalence=prevalence,
    )
    group = "^(subgroup|level|score)$" if by else "score"
    display.show(
        answer,
        lambda: answer.table.select(group, "^auc(_low|_high|_difference)?$", "z", "p_value"),
        lambda: answer.table.select(
            group, "^(threshold|sensitivity|tests_saved|nnt|who_specificity|meets_who)$"
        ),
    )
