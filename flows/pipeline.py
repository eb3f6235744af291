"""The order of the steps. The command, the Python call and the Prefect flow all follow it.

A step imports the statistics and the reports only when it has work, so a quiet run is quick.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import polars as pl

from itsc.schemas.alerts import Alert
from itsc.schemas.errors import ItscError
from itsc.schemas.progress import Progress, silent
from itsc.tasks.alerts.delivery import deliver, send_report, unsent
from itsc.tasks.alerts.failures import (
    Step,
    announced_without_store,
    announcing,
    guarded,
    note_recovery,
)
from itsc.tasks.alerts.feeds import watch_feeds
from itsc.tasks.context import Run, digest_of, software, start_run
from itsc.tasks.count.thresholds import all_changes
from itsc.tasks.ingest.saves import ingest
from itsc.tasks.link.episodes import link
from itsc.tasks.programme.tables import prepare_problems, records, table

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
    unsent: list[str]  # a sentence for each recipient who could not be reached

    @property
    def refused(self) -> list[str]:
        return self.intake.filter(status="refused")["file"].to_list()


def check_quality(run: Run) -> None:
    from itsc.tasks.quality.checks import check_sites

    check_sites(run)


def recompute(run: Run) -> None:
    reported = all((run.folder / "reports" / name).exists() for name in REPORTS)
    postdated = str(run.as_of) < (run.store.recall("published_as_of") or "")
    if postdated or not reported or run.store.recall("published") != _everything_reported(run):
        from itsc.reports.charts import drawing as engine

        engine.start()  # it warms up while the statistics load and run
        from itsc.tasks import recompute as figures

        run.results = figures.recompute(run)


def calibrate(run: Run) -> None:
    if run.results is not None:
        from itsc.tasks.calibrate import advise, record
        from itsc.tasks.recompute import keep_figures

        run.results, decisions = advise(run, run.results)
        with run.store.transaction():
            record(run, decisions)
            keep_figures(run, run.results)
            run.store.remember(figured=inputs_digest(run))


def publish(run: Run) -> None:
    if run.results is not None:
        from itsc.tasks.publish import write_alerts, write_reports

        write_alerts(run)
        results = replace(run.results, records=records(run))
        write_reports(results, run.folder / "reports", [str(run.as_of), "latest"])
        run.store.remember(published=_everything_reported(run), published_as_of=str(run.as_of))


# Delivery comes before publishing, so that a reports folder that cannot be written loses no alert.
STEPS: tuple[Step, ...] = (ingest, link, watch_feeds, recompute, calibrate, deliver, publish)
CHECK_STEPS = tuple(check_quality if step is watch_feeds else step for step in STEPS)
REPORT_STEPS = (*STEPS, send_report)


def run_programme(
    folder: Path,
    as_of: date | None = None,
    *,
    steps: Sequence[Step] = STEPS,
    progress: Progress = silent,
    wrap: Callable[[Step], Step] = lambda step: step,
) -> Outcome:
    """Raises only ItscError, whose text is safe to log, after trying to send run_failed."""
    with announced_without_store(folder), start_run(folder, as_of, progress) as run:
        failure = _first_failure(run, steps, wrap)
        if failure is None:
            note_recovery(run)
            return _outcome(run)
    raise failure


def _first_failure(
    run: Run, steps: Sequence[Step], wrap: Callable[[Step], Step]
) -> ItscError | None:
    for done, step in enumerate(steps):
        run.progress(step.__name__.replace("_", " ").capitalize(), done, len(steps))
        try:
            wrap(guarded(step))(run)
        except ItscError as error:
            wrap(guarded(announcing(step, error)))(run)
            return error
    return None


def _outcome(run: Run) -> Outcome:
    prepare_problems(run.store)
    return Outcome(
        headline=run.store.recall("headline") or "",
        report=run.folder / "reports" / REPORTS[0],
        loaded=run.loaded,
        intake=table(run, "intake"),
        problems=run.store.value("tables.problem_total"),
        alerts=run.raised,
        unsent=unsent(run),
    )


def inputs_digest(run: Run) -> str:
    """Changes whenever the figures could. A new day with no new data does not change it."""
    return digest_of(
        run.store.recall("times_linked"),
        [(change, change.start <= run.as_of) for change in all_changes(run)],
        run.settings.model_dump_json(exclude={"alerts", "schedule", "quality"}),
        software(),
    )


def _everything_reported(run: Run) -> str:
    shown = run.store.rows("decisions.shown_in_reports")
    return digest_of(inputs_digest(run), shown, run.store.recall("checked"))
