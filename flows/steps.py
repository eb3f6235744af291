"""Shows a run to Prefect: a task for each step, an event for each alert, and an artifact."""

import logging
import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from textwrap import indent
from typing import Any

from prefect import get_run_logger, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from prefect.events import emit_event

from itsc.flows.pipeline import Outcome, run_programme
from itsc.schemas.alerts import Alert
from itsc.schemas.errors import ItscError
from itsc.tasks.alerts.failures import Step
from itsc.tasks.context import Run, digest_of

# These wait on files that another program may hold for a moment. The rest would fail again.
RETRIED = {"ingest", "publish"}
RETRY_SECONDS = [3.0, 15.0]


def run_as_tasks(folder: Path, as_of: date | None, steps: Sequence[Step]) -> Outcome:
    outcome = run_programme(folder, as_of, steps=steps, wrap=_as_task)
    notes = [*outcome.unsent, *(f"{file} was refused." for file in outcome.refused)]
    for note in notes:
        get_run_logger().warning("%s", note)
    lines = [
        outcome.headline,
        "",
        f"{len(outcome.loaded):,} file(s) loaded; {outcome.problems:,} row(s) need a look.",
        *(f"Alert: {alert.title}" for alert in outcome.alerts),
        *notes,
    ]
    # Indented as code, so that a site's name is never read as Markdown.
    create_markdown_artifact(indent("\n".join(lines), "    "), key=short_name(folder))
    return outcome


def short_name(folder: Path) -> str:
    """A name that Prefect accepts, and that no other folder shares."""
    folder = folder.resolve()
    return "-".join([*re.findall("[a-z0-9]+", folder.name.lower()), digest_of(str(folder))[:6]])


def _as_task(step: Step) -> Step:
    def run_task(run: Run) -> None:
        # The task takes no arguments, so Prefect never inspects or stores the programme's data.
        @task(
            name=step.__name__,
            cache_policy=NO_CACHE,
            persist_result=False,
            retries=len(RETRY_SECONDS) if step.__name__ in RETRIED else 0,
            retry_delay_seconds=RETRY_SECONDS,
            retry_condition_fn=_may_pass,
        )
        def attempt() -> None:
            step(run)

        known = len(run.raised)
        try:
            attempt()
        finally:
            for alert in run.raised[known:]:
                _emit(run, alert)

    return run_task


def _may_pass(task: object, task_run: object, state: State[Any]) -> bool:
    """A wrong setting or an unexpected fault has its own error type, and will not pass."""
    return type(state.data) is ItscError


def _emit(run: Run, alert: Alert) -> None:
    emit_event(
        f"itsc.alert.{alert.kind}",
        resource={
            "prefect.resource.id": f"itsc.programme.{short_name(run.folder)}",
            "prefect.resource.name": run.settings.name,
        },
        payload={"key": alert.key, "title": alert.title, "body": alert.body},
    )


def _drop_traceback(record: logging.LogRecord) -> bool:
    """An ItscError says all that there is to say."""
    if record.exc_info and isinstance(record.exc_info[1], ItscError):
        record.exc_info = None
    return True


for logger in ("engine", "flow_runs", "task_runs"):
    logging.getLogger(f"prefect.{logger}").addFilter(_drop_traceback)
