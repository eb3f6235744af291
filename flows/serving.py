"""Serves each programme's schedules, and makes up once for what was missed."""

import asyncio
import logging
import signal
import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import Flow, get_client
from prefect.client.orchestration import PrefectClient
from prefect.client.schemas.filters import DeploymentFilter, FlowFilter, FlowRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.client.schemas.sorting import FlowRunSort
from prefect.runner import Runner
from prefect.schedules import Cron
from prefect.settings import get_current_settings
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType
from prefect.utilities.services import is_transient_http_error
from tzlocal import get_localzone_name

from itsc.flows.monitor import check, monitor, national, report, require_server
from itsc.flows.tasks import short_name
from itsc.schemas.messages import Message
from itsc.schemas.operation import OFF, NationalSchedule, Schedule
from itsc.text.catalogue import say

POLL_SECONDS, RETRY_SECONDS = 5, 15
# By their names in [schedule].
FLOWS: dict[str, Flow[..., Any]] = {
    "monitor": monitor,
    "check": check,
    "report": report,
    "national": national,
}

Schedules = Mapping[Path, Schedule | NationalSchedule]


def serve_programmes(
    schedules: Schedules, sign_in: Message | None, tell: Callable[[Message], None]
) -> None:
    require_server()
    tell(Message("serving.dashboard", address=get_current_settings().ui_url))
    if sign_in:
        tell(sign_in)
    # The runner would otherwise say that it is busy at every poll.
    logging.getLogger("prefect.runner").setLevel(logging.WARNING)
    while True:
        try:
            return asyncio.run(_serve(schedules, tell))
        except Exception as error:
            # Prefect's runner gives up after three failed polls. Starting afresh also catches up.
            # Its handler of this signal went with it.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            tell(Message("serving.lost", kind=type(error).__name__, seconds=RETRY_SECONDS))
        time.sleep(RETRY_SECONDS)


async def _serve(schedules: Schedules, tell: Callable[[Message], None]) -> None:
    # One run at a time suits a laptop's memory. Schedules are left active at shutdown, so that
    # the server's own record shows what was missed.
    runner = Runner(limit=1, query_seconds=POLL_SECONDS, pause_on_shutdown=False)
    async with get_client() as client:
        for folder, schedule in schedules.items():
            for job, cron in schedule.model_dump(exclude={"timezone"}).items():
                about = {"folder": folder, "flow": FLOWS[job].name, "cron": cron}
                try:
                    zone = schedule.timezone or get_localzone_name()
                    await _schedule(client, runner, folder, job, cron, zone)
                except Exception as error:
                    # Prefect wraps some of the server's errors in its own.
                    if any(map(is_transient_http_error, (error, error.__cause__ or error))):
                        raise
                    tell(Message("serving.not_scheduled", **about, kind=type(error).__name__))
                else:
                    tell(Message("serving.schedule", **about, zone=zone))
    tell(Message("serving.ready"))
    await runner.start()


async def _schedule(
    client: PrefectClient, runner: Runner, folder: Path, job: str, cron: str, zone: str
) -> None:
    deployment = await FLOWS[job].ato_deployment(
        short_name(folder),
        schedules=[] if cron == OFF else [Cron(cron, timezone=zone)],
        parameters={"folder": str(folder)},
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    due = await _runs_due(client, FLOWS[job].name, deployment.name)
    served = await runner.aadd_deployment(deployment)
    missed = job in ("monitor", "national") or not all(map(_completed, due[:1]))
    await _catch_up(client, served, due, run_now=missed and cron != OFF)


async def _runs_due(client: PrefectClient, flow: str, deployment: str) -> list[FlowRun]:
    """The runs whose time has come, latest first."""
    until_now = {"expected_start_time": {"before_": datetime.now(UTC)}}
    return await client.read_flow_runs(
        flow_filter=FlowFilter.model_validate({"name": {"any_": [flow]}}),
        deployment_filter=DeploymentFilter.model_validate({"name": {"any_": [deployment]}}),
        flow_run_filter=FlowRunFilter.model_validate(until_now),
        sort=FlowRunSort.EXPECTED_START_TIME_DESC,
    )


async def _catch_up(
    client: PrefectClient, deployment: UUID, due: list[FlowRun], *, run_now: bool
) -> None:
    """One run stands in for all that never started or never finished."""
    if run_now:
        await client.create_flow_run_from_deployment(deployment, tags=["catch-up"])
    for run in due:
        if run.state and run.state.is_scheduled():
            await client.delete_flow_run(run.id)
        elif run.state and not run.state.is_final():
            why = say("serving.cut_short")
            await client.set_flow_run_state(run.id, Crashed(message=why), force=True)


def _completed(run: FlowRun) -> bool:
    return run.state is not None and run.state.is_completed()
