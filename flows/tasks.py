"""Shows a run to Prefect: a task for each step, an event for each alert, and an artifact."""

import logging
import re
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from textwrap import indent
from typing import Any

from prefect import get_run_logger, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from prefect.events import emit_event

from itsc.flows.running import Job, Outcome, Steps, run_job
from itsc.schemas.errors import ItscError
from itsc.tasks.alerts.outbox import alerts_so_far, raised_since
from itsc.tasks.context import Workplace, digest_of
from itsc.text.catalogue import say

# These wait on files that another program may hold for a moment. The rest would fail again.
RETRIED = {"ingest", "publish", "publish_national"}
RETRY_SECONDS = [3.0, 15.0]


class PrefectTasks[Place: Workplace](Steps[Place]):
    """Each step as a task. Prefect records which results it was given, but not their content."""

    def _call[Result](
        self, step: Callable[..., Result], inputs: Sequence[object], after: Sequence[object]
    ) -> Result:
        as_task = task(
            name=step.__name__,
            cache_policy=NO_CACHE,
            persist_result=False,
            retries=len(RETRY_SECONDS) if step.__name__ in RETRIED else 0,
            retry_delay_seconds=RETRY_SECONDS,
            retry_condition_fn=_may_pass,
        )(step)
        earlier = alerts_so_far(self.programme)
        try:
            result: Result = as_task(*inputs, wait_for=list(after))
        except ItscError:
            self._emit(earlier)
            raise
        self._emit(earlier)
        return result

    def _emit(self, earlier: int) -> None:
        resource = {
            "prefect.resource.id": f"itsc.programme.{short_name(self.programme.folder)}",
            "prefect.resource.name": self.programme.settings.name,
        }
        for alert in raised_since(self.programme, earlier):
            payload = {"key": alert.key, "title": alert.title, "body": alert.body}
            emit_event(f"itsc.alert.{alert.kind}", resource=resource, payload=payload)


def run_as_tasks(job: Job, folder: Path, as_of: date | None) -> Outcome:
    outcome = run_job(job, folder, as_of, runner=PrefectTasks)
    notes = list(map(say, outcome.unsent + outcome.warnings))
    notes += [say("serving.refused", count=len(outcome.refused))] * bool(outcome.refused)
    lines = [
        outcome.headline,
        "",
        say("serving.loaded", count=len(outcome.loaded)),
        say("serving.problems", count=outcome.problems),
        *(say("terminal.alert", title=alert.title) for alert in outcome.alerts),
    ]
    record(folder, lines, notes)
    return outcome


def record(folder: Path, lines: list[str], warnings: list[str]) -> None:
    """What a run did, in its log and as an artifact."""
    for warning in warnings:
        get_run_logger().warning("%s", warning)
    # Indented as code, so that a site's name is never read as Markdown.
    create_markdown_artifact(indent("\n".join(lines + warnings), "    "), key=short_name(folder))


def short_name(folder: Path) -> str:
    """A name that Prefect accepts, and that no other folder shares."""
    folder = folder.resolve()
    return "-".join([*re.findall("[a-z0-9]+", folder.name.lower()), digest_of(str(folder))[:6]])


def _may_pass(task: object, task_run: object, state: State[Any]) -> bool:
    """A wrong setting or an unexpected fault has its own error type, and will not pass."""
    return type(state.data) is ItscError


def _drop_traceback(record: logging.LogRecord) -> bool:
    """An ItscError says all that there is to say."""
    if record.exc_info and isinstance(record.exc_info[1], ItscError):
        record.exc_info = None
    return True


for logger in ("engine", "flow_runs", "task_runs"):
    logging.getLogger(f"prefect.{logger}").addFilter(_drop_traceback)
