"""One study file to indicators, with no store and no settings."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from itsc._arguments import (
    By,
    PoolColumn,
    PoolSensitivity,
    Prevalence,
    Scale,
    Signed,
    Symptoms,
    checked,
    several,
)
from itsc._frames import Frame
from itsc.readers.study import read_study
from itsc.reports.views.results import Results, VersionResults
from itsc.schemas.messages import Message
from itsc.schemas.protocol import POOL_SENSITIVITY
from itsc.schemas.scores import check_scale, check_threshold
from itsc.tasks.count.indicators import named_tables
from itsc.tasks.study.counts import (
    EVERYONE_SCREENED,
    pool_notes,
    problem_notes,
    study_assumptions,
    study_counts,
)
from itsc.text.catalogue import say
from itsc.text.tables import with_notes, with_sentences


@dataclass(frozen=True)
class Analysis:
    """The Decision Analysis Framework for one file. In a notebook it shows as charts.

    The reports are imported when asked for, as that takes longer than most analyses.
    """

    results: Results
    faults: pl.DataFrame

    @property
    def indicators(self) -> pl.DataFrame:
        return Frame(with_notes(self.results.versions[0].indicators))

    @property
    def summary(self) -> pl.DataFrame:
        return Frame(with_notes(self.results.versions[0].summary))

    @property
    def problems(self) -> pl.DataFrame:
        return Frame(
            with_sentences(self.faults.select("line", "column", "code", "sheet"), "reason")
        )

    def report(self, path: str | Path) -> None:
        """Write the report: a page, or a brief or workbook if the path ends in .pdf or .xlsx."""
        from itsc.tasks.reporting import write_report  # noqa: PLC0415

        write_report(self.results, Path(path))

    def __repr__(self) -> str:
        from itsc.reports.views.headline import headline_text  # noqa: PLC0415

        return headline_text(self.results)

    def _repr_html_(self) -> str:
        from itsc.reports.html import notebook_html  # noqa: PLC0415

        return notebook_html(self.results)


@checked
def analyse(
    data: Any,
    *,
    score: str,
    result: str,
    by: By = (),
    scale: Scale = 100,
    threshold: Signed | None = None,
    referral: str | None = None,
    symptoms: Symptoms = None,
    pool: PoolColumn = None,
    pool_sensitivity: PoolSensitivity = POOL_SENSITIVITY,
    prevalence: Prevalence = None,
) -> Analysis:
    """Sensitivity, NNT and tests saved at every threshold. A score at the threshold is flagged.

    Parameters
    ----------
    data
        One row per person: CSV, TSV, XLSX or Parquet or, in Python, a Polars or pandas frame.
    score
        The column of CAD scores.
    result
        The column of Xpert results, blank for people not tested.
    threshold
        The threshold that was in force, if not everyone has a result.
    referral
        The column that says why people below it were tested: audit or clinical.
    pool_sensitivity
        Of the TB that single tests would detect, the share that a pool does.
    """
    check_scale(scale)
    check_threshold(threshold or 0, scale)
    study = read_study(
        data,
        scores=[score],
        result=result,
        by=several(by),
        referral=referral,
        symptoms=symptoms,
        pool=pool,
        scale=scale,
    )
    counts, scores = study_counts(study, scale=scale, threshold=threshold)
    assumptions = replace(
        study_assumptions(threshold, symptoms),
        prevalence=prevalence,
        pool_sensitivity=pool_sensitivity,
    )
    version = VersionResults(
        score, "", scale, threshold, *named_tables(counts, scores, assumptions, score, "")
    )
    notes = problem_notes(study) + pool_notes(study, assumptions)
    notes += [EVERYONE_SCREENED] * (version.summary["note"][0] != "notes.flagged_only")
    if prevalence is not None:
        notes.append(Message("study.assumed_prevalence", prevalence=prevalence))
    name = Path(data).name if isinstance(data, str | Path) else say("labels.study")
    return Analysis(
        Results(name, (version,), tuple(notes), algorithm=assumptions.algorithm), study.problems
    )
