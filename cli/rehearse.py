"""`itsc rehearse`: try the strategies before a programme depends on one."""

from pathlib import Path

from itsc.cli.output import Format, Output, as_text, emit, progress_bar, warn

LEGEND = """\
The first four figures are shares of the repeats; the rest are means for one programme.
An unsafe raise lands under {least:.1%} true sensitivity. A programme ends safe at or above that,
and ends close within 3 points of {goal:.1%}. Extra tests are those below the threshold."""


def rehearse(
    file: Path,
    /,
    *,
    score: str,
    result: str,
    start: float,
    scale: int = 100,
    sensitivity: float = 0.9,
    tolerance: float = 0.02,
    rounds: int = 24,
    per_round: int = 2000,
    audit: float = 0.1,
    repeats: int = 100,
    prevalence: float | None = None,
    seed: int = 0,
    format: Format = None,
    output: Output = None,
) -> None:
    """Play the four ways to choose a threshold on a fully tested cohort.

    Parameters
    ----------
    file
        One row per person, everyone tested.
    score
        The column of CAD scores.
    result
        The column of Xpert results.
    start
        The threshold that every strategy begins with.
    scale
        The top of the score range: 100 or 1.
    sensitivity
        The goal.
    tolerance
        How far from the goal is near enough.
    rounds
        Decisions in one programme, such as months.
    per_round
        People screened between decisions.
    audit
        The share of people below the threshold who are tested.
    repeats
        Programmes to simulate.
    prevalence
        The share with TB to assume, for a case-control or enriched sample.
    seed
        Another number gives another set of simulated programmes.
    """
    from itsc import _rehearsal

    with progress_bar() as progress:
        table = _rehearsal.rehearse(
            file,
            score=score,
            result=result,
            start=start,
            scale=scale,
            sensitivity=sensitivity,
            tolerance=tolerance,
            rounds=rounds,
            per_round=per_round,
            audit=audit,
            repeats=repeats,
            prevalence=prevalence,
            seed=seed,
            progress=progress,
            notify=warn,
        )
    legend = LEGEND.format(least=sensitivity - tolerance, goal=sensitivity)
    emit(table, format, output, readable=lambda: f"{as_text(table)}\n\n{legend}")
