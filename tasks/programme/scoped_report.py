"""A report on demand, for a period or a site."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import polars as pl

from itsc.reports.charts.drawing import drawing_in_background
from itsc.reports.views.results import Results, VersionResults
from itsc.schemas.counts import EVERYONE
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.stats.accuracy.benchmarking import benchmarked
from itsc.tasks.count.spans import Scope
from itsc.tasks.figures import compute_figures, with_advice
from itsc.tasks.files import file_word
from itsc.tasks.link.episodes import link
from itsc.tasks.past_reports import previous_report
from itsc.tasks.programme.choosing import choose_level
from itsc.tasks.programme.redaction import for_reports
from itsc.tasks.programme.reopening import reopen_programme
from itsc.tasks.programme.tables import records
from itsc.tasks.reporting import write_reports


def write_scoped_report(
    folder: Path, *, first: date | None, last: date | None, site: str | None, output: Path | None
) -> list[Path]:
    if first and last and last < first:
        raise UsageError("programme.period_runs_backward")
    with reopen_programme(folder, reading=True) as programme, drawing_in_background():
        linked, as_of = link(programme), programme.as_of
        site = site and choose_level(programme, "site", site)
        whole = with_advice(programme, compute_figures(programme, linked))
        results = replace(whole.results, previous=previous_report(programme))
        name = f"report-{as_of}"
        if first or last or site:
            opened = min((counted.of.first_day for counted in whole.counted), default=as_of)
            period = (first or opened, last or as_of)
            name = "report-{}-to-{}".format(*period) + (f"-{file_word(site)}" if site else "")
            part = compute_figures(programme, linked, Scope(*period, site), whole.counted).results
            # The plan is for today, so a report on a period has it only as a note.
            today = None if first or last else site
            versions = tuple(_agreeing(each, results, today) for each in part.versions)
            notes = part.notes + (() if today else _advice(results))
            results = replace(part, versions=versions, period=period, site=site, notes=notes)
        results = replace(results, records=for_reports(programme, records(programme)))
        return write_reports(results, output or folder / "reports", [name])


def _agreeing(part: VersionResults, whole: Results, site: str | None) -> VersionResults:
    """For a site's whole history, the main report's own estimates of it, and the plan."""
    main = next((each for each in whole.versions if each.name == part.name), None)
    if site and main and site in part.site_thresholds:
        part = replace(
            part,
            indicators=_as_in(main.indicators, part.indicators, site),
            summary=_as_in(main.summary, part.summary, site),
            programme_advice=main.recommendations * main.in_use,
            drifts=tuple(each for each in main.drifts if not each.sites or site in each.sites),
        )
    return replace(part, indicators=benchmarked(part.indicators))


def _as_in(main: pl.DataFrame, own: pl.DataFrame, site: str) -> pl.DataFrame:
    """The main report's estimate draws on the other sites too, and so is the better one."""
    known = main.filter(subgroup="site", level=site)
    if known.is_empty():
        return own
    everyone = known.with_columns(subgroup=pl.lit(EVERYONE), level=pl.lit(EVERYONE))
    return pl.concat([everyone, own.filter(~pl.col("subgroup").is_in([EVERYONE, "site"])), known])


def _advice(whole: Results) -> tuple[Message, ...]:
    return tuple(
        Message(
            "notes.for_whole_programme",
            version=version.name,
            as_of=whole.as_of,
            reason=Message("advice.reason", advice=version.recommendations[0]),
        )
        for version in whole.versions
        if version.in_use
    )
