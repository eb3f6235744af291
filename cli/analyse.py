"""`itsc analyse`: one file, no set-up."""

from pathlib import Path
from typing import TYPE_CHECKING

from itsc.cli.output import Format, Output, as_text, emit, warn

if TYPE_CHECKING:
    from itsc.tasks.study.analysis import Analysis


def analyse(
    file: Path,
    /,
    *,
    score: str,
    result: str,
    by: tuple[str, ...] = (),
    scale: int = 100,
    threshold: float | None = None,
    referral: str | None = None,
    prevalence: float | None = None,
    report: Path | None = None,
    summary: bool = False,
    format: Format = None,
    output: Output = None,
) -> None:
    """Give sensitivity, NNT and tests saved at every threshold, from one file.

    Parameters
    ----------
    file
        One row per person: CSV, TSV, XLSX or Parquet.
    score
        The column of CAD scores.
    result
        The column of Xpert results, blank for people not tested.
    by
        A subgroup column. Repeat for more.
    scale
        The top of the score range: 100 or 1.
    threshold
        The threshold that was in force.
    referral
        The column that says why people below it were tested: audit or clinical.
    prevalence
        The share with TB to assume, for a case-control or enriched sample.
    report
        Write the report to this file.
    summary
        Print each group's AUC instead of the indicators.
    """
    from itsc.tasks.study import analysis as study

    analysis = study.analyse(
        file,
        score=score,
        result=result,
        by=by,
        scale=scale,
        threshold=threshold,
        referral=referral,
        prevalence=prevalence,
    )
    table = analysis.summary if summary else analysis.indicators
    emit(table, format, output, readable=lambda: _overview(analysis))
    for note in analysis.results.notes:
        warn(note)
    if report:
        analysis.report(report)
        warn(f"Report: {report}")


def _overview(analysis: "Analysis") -> str:
    import polars as pl

    version = analysis.results.versions[0]
    tenths = [version.scale * tenth / 10 for tenth in range(11)]
    curve = analysis.indicators.filter(
        pl.col("threshold").is_in([*tenths, version.threshold]), subgroup="all"
    ).select("threshold", "flagged", "^sensitivity.*$", "specificity", "ppv", "nnt", "tests_saved")
    return "\n\n".join(
        [
            as_text(analysis.summary.drop("product", "version")),
            as_text(curve),
            "For every threshold and group, with all limits, add --format csv.",
        ]
    )
