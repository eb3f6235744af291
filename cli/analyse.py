"""`itsc analyse`: one file, no set-up."""

from pathlib import Path
from typing import Annotated

import polars as pl
from cyclopts import Parameter

import itsc
from itsc._analysis import Analysis
from itsc.cli.arguments import Arguments, sharing_arguments
from itsc.cli.output import Format, Output, as_text, emit, noting_diversion, warn
from itsc.tasks.files import write_or_divert
from itsc.text.catalogue import say


@sharing_arguments(itsc.analyse)
def analyse(
    arguments: Arguments,
    *,
    report: Annotated[Path | None, Parameter(help="Write the report to this file.")] = None,
    summary: Annotated[bool, Parameter(help="Print each group's AUC, not the indicators.")] = False,
    format: Format = None,
    output: Output = None,
) -> None:
    analysis = itsc.analyse(**arguments)
    if summary:
        emit(analysis.summary, format, output, readable=lambda: _groups(analysis))
    else:
        emit(analysis.indicators, format, output, readable=lambda: _overview(analysis))
    for note in analysis.results.notes:
        warn(note)
    if report:
        warn("terminal.report", path=noting_diversion(write_or_divert(report, analysis.report)))


def _groups(analysis: Analysis) -> str:
    return as_text(analysis.summary.drop("product", "version"))


def _overview(analysis: Analysis) -> str:
    version = analysis.results.versions[0]
    tenths = [version.scale * tenth / 10 for tenth in range(11)]
    curve = analysis.indicators.filter(
        pl.col("threshold").is_in([*tenths, version.threshold]), subgroup="all"
    ).select(
        "threshold",
        "flagged",
        "^sensitivity.*$",
        "specificity",
        "ppv",
        "nnt",
        "tests_saved",
        "^algorithm_(sensitivity|tests_saved)$",
    )
    return "\n\n".join(
        [
            _groups(analysis),
            as_text(curve),
            say("terminal.all_indicators"),
        ]
    )
