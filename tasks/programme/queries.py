"""Questions about a programme between runs. None records a decision or raises an alert."""

from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from itsc.flows.pipeline import inputs_digest
from itsc.reports.views.results import Records
from itsc.schemas.errors import UsageError
from itsc.schemas.settings import Settings
from itsc.schemas.tables import TableName
from itsc.tasks.context import Run, resume_run
from itsc.tasks.link.episodes import link
from itsc.tasks.programme.choosing import choose_level, choose_version
from itsc.tasks.programme.tables import prepare_problems, records, table

if TYPE_CHECKING:
    from itsc.tasks.count.counts import Counted


def export(folder: Path, name: TableName) -> pl.DataFrame:
    with resume_run(folder) as run:
        link(run)
        if name in ("indicators", "summary"):
            _refresh_figures(run)
        return table(run, name)


def status(folder: Path) -> tuple[str, Records]:
    """The report's first screen, and the tables that say what needs attention."""
    with resume_run(folder) as run:
        link(run)
        _refresh_figures(run)
        return run.store.recall("headline") or "", records(run)


def report(
    folder: Path, *, first: date | None, last: date | None, site: str | None, output: Path | None
) -> list[Path]:
    from itsc.tasks.calibrate import advise
    from itsc.tasks.count.counts import Scope
    from itsc.tasks.publish import write_reports
    from itsc.tasks.recompute import recompute

    if first and last and last < first:
        raise UsageError("--to comes before --from.")
    with resume_run(folder) as run:
        link(run)
        site = site and choose_level(run, "site", site)
        results, _ = advise(run, recompute(run))
        name = f"report-{run.as_of}"
        if first or last or site:
            opened = min((counted.of.first_day for counted in run.counted), default=run.as_of)
            period = (first or opened, last or run.as_of)
            name = "report-{}-to-{}".format(*period) + (f"-{_file_word(site)}" if site else "")
            advice = tuple(
                f"For {v.product} {v.version} in the whole programme, as of {run.as_of}: "
                f"{v.recommendations[0].reason}"
                for v in results.versions
                if v.in_use
            )
            part = recompute(run, Scope(*period, site))
            results = replace(part, period=period, site=site, notes=part.notes + advice)
        results = replace(results, records=records(run))
        return write_reports(results, output or folder / "reports", [name])


def private_lists(folder: Path) -> dict[str, pl.DataFrame]:
    """The rows to fix and the flagged people with no result. These identify people."""
    from itsc.schemas.scores import UNIT
    from itsc.tasks.count.counts import ALL_EPISODES, prepare_counting

    with resume_run(folder) as run:
        link(run)
        prepare_problems(run.store)
        lists = {"Rows to fix": run.store.frame("tables.rows_to_fix")}
        if prepare_counting(run, ALL_EPISODES)[0]:
            lists["Awaiting a result"] = run.store.frame("tables.awaiting", unit=UNIT)
        return lists


def calibration_inputs(
    folder: Path, product: str | None = None, version: str | None = None
) -> tuple["Counted", Settings]:
    with resume_run(folder) as run:
        return _counted(run, product, version), run.settings


def reference_counts(
    folder: Path, product: str | None = None, version: str | None = None
) -> pl.DataFrame:
    """People by whether they were flagged, and by their Xpert and culture outcomes."""
    with resume_run(folder) as run:
        number = _counted(run, product, version).of.version_id
        return run.store.frame("count.reference", version_id=number)


def _counted(run: Run, product: str | None, version: str | None) -> "Counted":
    from itsc.tasks.count.counts import ALL_EPISODES, count

    link(run)
    chosen = choose_version(run, product, version)
    for counted in count(run, ALL_EPISODES):
        if (counted.of.product, counted.of.version) == chosen:
            return counted
    raise UsageError("{} {} has no screenings yet.".format(*chosen))


def _refresh_figures(run: Run) -> None:
    """A threshold applied or a file withdrawn since the last run must show at once."""
    if run.store.recall("figured") == inputs_digest(run):
        return
    from itsc.tasks.calibrate import advise
    from itsc.tasks.recompute import keep_figures, recompute

    results, _ = advise(run, recompute(run))
    with run.store.transaction():
        keep_figures(run, results)
        run.store.remember(figured=inputs_digest(run))


def _file_word(text: str) -> str:
    return "".join(letter if letter.isalnum() else "-" for letter in text)[:60]
