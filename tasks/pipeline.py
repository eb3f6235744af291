"""The order of the steps. The command, the Python call and the Prefect flow all follow it.

A step imports the statistics and the reports only when it has work, so a quiet run is quick.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import polars as pl

from ..schemas.alerts import Alert
from ..schemas.progress import Progress, silent
from .ingest import ingest
from .link import link
from .run import Run, digest_of, software, start_run
from .tables import prepare_problems, records, table
from .thresholds import all_changes

Step = Callable[[Run], None]
REPORTS = ("latest.html", "latest.pdf", "latest.xlsx")


@dataclass(frozen=True)
class Outcome:
    """What a run did."""

    headline: str
    report: Path
    loaded: list[str]
    intake: pl.DataFrame
    problems: int
    alerts: list[Alert]

    @property
    def refused(self) -> list[str]:
        return self.intake.filter(status="refused")["file"].to_list()


def recompute(run: Run) -> None:
    reported = all((run.folder / "reports" / name).exists() for name in REPORTS)
    if not reported or run.store.recall("published") != _everything_reported(run):
        from . import recompute as figures

        run.results = figures.recompute(run)


def calibrate(run: Run) -> None:
    if run.results is not None:
        from .calibrate import advise, record
        from .recompute import keep_figures

        run.results, decisions = advise(run, run.results)
        with run.store.transaction():
            record(run, decisions)
            keep_figures(run, run.results)
            run.store.remember(figured=inputs_digest(run))


def publish(run: Run) -> None:
    if run.results is not None:
        from .publish import write_alerts, write_reports

        write_alerts(run)
        results = replace(run.results, records=records(run))
        write_reports(results, run.folder / "reports", [str(run.as_of), "latest"])
        run.store.remember(published=_everything_reported(run))


STEPS: tuple[Step, ...] = (ingest, link, recompute, calibrate, publish)


def run_programme(
    folder: Path,
    as_of: date | None = None,
    *,
    progress: Progress = silent,
    wrap: Callable[[Step], Step] = lambda step: step,
) -> Outcome:
    with start_run(folder, as_of, progress) as run:
        for done, step in enumerate(STEPS):
            progress(step.__name__.capitalize(), done, len(STEPS))
            wrap(step)(run)
        prepare_problems(run.store)
        return Outcome(
            headline=run.store.recall("headline") or "",
            report=folder / "reports" / REPORTS[0],
            loaded=run.loaded,
            intake=table(run, "intake"),
            problems=run.store.value("tables.problem_total"),
            alerts=run.raised,
        )


def inputs_digest(run: Run) -> str:
    """Changes whenever the figures could. A new day with no new data does not change it."""
    return digest_of(
        run.store.recall("times_linked"),
        [(change, change.start <= run.as_of) for change in all_changes(run)],
        run.settings.model_dump_json(exclude={"alerts", "schedule"}),
        software(),
    )


def _everything_reported(run: Run) -> str:
    return digest_of(inputs_digest(run), run.store.rows("decisions.shown_in_reports"))
