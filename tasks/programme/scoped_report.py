"""A report on demand, for a period or a site."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from itsc.reports.charts.drawing import drawing_in_background
from itsc.reports.views.results import Results
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.tasks.count.spans import Scope
from itsc.tasks.figures import compute_figures, with_advice
from itsc.tasks.link.episodes import link
from itsc.tasks.past_reports import previous_report
from itsc.tasks.programme.choosing import choose_level
from itsc.tasks.programme.reopening import reopen_programme
from itsc.tasks.programme.sharing import for_reports
from itsc.tasks.programme.tables import records
from itsc.tasks.reporting import write_reports


def write_scoped_report(
    folder: Path, *, first: date | None, last: date | None, site: str | None, output: Path | None
) -> list[Path]:
    if first and last and last < first:
        raise UsageError("programme.period_runs_backward")
    with reopen_programme(folder) as programme, drawing_in_background():
        linked, as_of = link(programme), programme.as_of
        site = site and choose_level(programme, "site", site)
        whole = with_advice(programme, compute_figures(programme, linked))
        results = replace(whole.results, previous=previous_report(programme))
        name = f"report-{as_of}"
        if first or last or site:
            opened = min((counted.of.first_day for counted in whole.counted), default=as_of)
            period = (first or opened, last or as_of)
            name = "report-{}-to-{}".format(*period) + (f"-{_file_word(site)}" if site else "")
            part = compute_figures(programme, linked, Scope(*period, site), whole.counted).results
            results = replace(part, period=period, site=site, notes=part.notes + _advice(results))
        results = replace(results, records=for_reports(programme, records(programme)))
        return write_reports(results, output or folder / "reports", [name])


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


def _file_word(text: str) -> str:
    return "".join(letter if letter.isalnum() else "-" for letter in text)[:60]
