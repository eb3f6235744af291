"""One study file to indicators, with no store and no settings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from itsc.readers.study import Study, read_study
from itsc.reports.views.results import Results, VersionResults
from itsc.schemas.errors import UsageError
from itsc.schemas.scores import UNIT, check_scale, check_threshold, threshold_grid, to_units
from itsc.stats.accuracy.indicators import tables
from itsc.stats.counts import COUNTS, EVERYONE, SCORES, Assumptions, Counts
from itsc.tasks.files import replace_file


@dataclass(frozen=True)
class Analysis:
    """The Decision Analysis Framework for one file. In a notebook it shows as charts."""

    results: Results
    problems: pl.DataFrame

    @property
    def indicators(self) -> pl.DataFrame:
        return self.results.versions[0].indicators

    @property
    def summary(self) -> pl.DataFrame:
        return self.results.versions[0].summary

    def report(self, path: str | Path) -> None:
        """Write the report: a page, or a brief or workbook if the path ends in .pdf or .xlsx."""
        from itsc.tasks.publish import MAKERS

        make = MAKERS.get(Path(path).suffix.lower().lstrip("."), MAKERS["html"])
        replace_file(Path(path), make(self.results))

    def __repr__(self) -> str:
        from itsc.reports.views.headline import headline_text

        return headline_text(self.results)

    def _repr_html_(self) -> str:
        from itsc.reports.html import notebook_html

        return notebook_html(self.results)


def analyse(
    data: Any,
    *,
    score: str,
    result: str,
    by: str | Sequence[str] = (),
    scale: int = 100,
    threshold: float | None = None,
    referral: str | None = None,
    prevalence: float | None = None,
) -> Analysis:
    """Sensitivity, NNT and tests saved at every threshold, from a file or a Polars or pandas frame.

    A person is flagged when score >= threshold. If not everyone has a result, give the
    `threshold` that was in force and the `referral` column that marks the audit. Give
    `prevalence` for a case-control or enriched sample.
    """
    check_scale(scale)
    if threshold is not None:
        check_threshold(threshold, scale)
    if prevalence is not None and not 0 < prevalence < 1:
        raise UsageError("Prevalence is a share between 0 and 1, such as 0.19 for 19%.")
    by = list(dict.fromkeys([by] if isinstance(by, str) else by or ()))
    study = read_study(data, scores=[score], result=result, by=by, referral=referral, scale=scale)
    counts, scores = study_counts(study, scale=scale, threshold=threshold)
    assumptions = Assumptions(prevalence=prevalence, zero_threshold=threshold == 0)
    indicators, summary = named_tables(counts, scores, assumptions, score, "")
    notes = problem_lines(study)
    if prevalence is not None:
        notes.append(
            f"Predictive values, NNT and tests saved assume {prevalence * 100:g}% have TB."
        )
    version = VersionResults(score, "", scale, threshold, indicators, summary)
    name = Path(data).name if isinstance(data, str | Path) else "Study"
    problems = study.problems.select("line", "column", "reason", "sheet")
    return Analysis(Results(name, (version,), tuple(notes)), problems)


def study_counts(
    study: Study,
    score: int = 0,
    *,
    scale: int,
    threshold: float | None = None,
    extra: Iterable[float] = (),
) -> tuple[Counts, pl.DataFrame]:
    """One score's COUNTS and SCORES. `threshold` chose who was tested; `extra` joins the grid."""
    if f"by:{EVERYONE}" in study.rows:
        raise UsageError(f'"{EVERYONE}" stands for everyone. Give that column another name.')
    grid = threshold_grid(scale, [*extra, *([] if threshold is None else [threshold])])
    outcome, people = pl.col("outcome").cast(pl.String), pl.col("people")
    rows = study.rows.lazy().with_columns(
        score=f"score_{score}",
        screened=people,
        verified=people * outcome.is_in(["not_detected", "trace", "detected"]).fill_null(False),
        confirmed=people * outcome.is_in(["trace", "detected"]).fill_null(False),
        trace=people * outcome.eq_missing("trace"),
    )
    levels = {EVERYONE: pl.lit(EVERYONE)}
    levels |= {name[3:]: pl.col(name) for name in study.rows.columns if name.startswith("by:")}
    totals = pl.sum("screened", "verified", "confirmed", "trace")
    exact = pl.concat(
        rows.group_by("score", "referral", level=level)
        .agg(totals)
        .with_columns(pl.col("level").cast(pl.String), subgroup=pl.lit(name))
        for name, level in levels.items()
    ).collect()
    step = pl.Series(grid, dtype=pl.Int32).search_sorted(exact["score"], "right") - 1
    flagged = pl.lit(None) if threshold is None else pl.col("score") >= to_units(threshold)
    cells = (
        exact.with_columns(step=step, flagged=flagged)
        .group_by("subgroup", "level", "step", "flagged", "referral", maintain_order=True)
        .agg(totals)
        .with_columns(stratum=0, symptoms=None, child=False, pending=0)
    )
    counts = Counts(np.array(grid) / UNIT, cells.select(COUNTS.names()).cast(COUNTS))
    return counts, exact.select(SCORES.names()).cast(SCORES).filter(pl.col("verified") > 0)


def named_tables(
    counts: Counts, scores: pl.DataFrame, assumptions: Assumptions, product: str, version: str
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The indicators and the summary, with their product and version in front."""
    indicators, summary = (
        table.with_columns(product=pl.lit(product), version=pl.lit(version)).select(
            "product", "version", *table.columns
        )
        for table in tables(counts, scores, assumptions)
    )
    return indicators, summary


def problem_lines(study: Study) -> list[str]:
    """A sentence for each kind of problem, naming the first few lines that have it."""
    sentences = []
    kinds = study.problems.sort("sheet", "line").group_by(
        "sheet", "column", "reason", "set_aside", maintain_order=True
    )
    for sheet, column, reason, set_aside, lines in kinds.agg("line").iter_rows():
        place = [
            f'sheet "{sheet}"' if sheet else "",
            f"line {', '.join(map(str, lines[:5]))}{' and more' * (len(lines) > 5)}",
            f'column "{column}"' if column else "",
        ]
        fate = "set aside" if set_aside else "kept without a value"
        where = ", ".join(filter(None, place))
        sentences.append(f"{len(lines):,} of {study.read:,} rows {fate} ({where}): {reason}")
    return sentences
