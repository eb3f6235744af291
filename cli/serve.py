"""`itsc serve`."""

import os
import signal
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from itsc.cli.output import tell, warn
from itsc.flows.server import local_server
from itsc.schemas.errors import UsageError
from itsc.schemas.national import load_national_settings
from itsc.schemas.operation import NationalSchedule, Schedule
from itsc.schemas.settings import load_settings
from itsc.tasks.national.finding import is_national, regions_in

Port = Annotated[
    int,
    Parameter(
        help="The dashboard's port, or 0 for any free one.",
        env_var="PREFECT_SERVER_API_PORT",
        validator=validators.Number(gte=0, lte=65_535),
    ),
]


def serve(
    folder: Annotated[Path, Parameter(help="A programme's folder, or a national one.")],
    /,
    *others: Annotated[Path, Parameter(help="More programmes.")],
    port: Port = 0,
) -> None:
    schedules = _schedules([each.resolve() for each in (folder, *others)])
    own_server = not os.environ.get("PREFECT_API_URL")
    # A service manager, or a shell that started this in the background, must be able to stop it.
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, signal.default_int_handler)
    server = local_server(next(iter(schedules)), port) if own_server else nullcontext()
    with suppress(KeyboardInterrupt), server as sign_in:
        # Prefect reads its settings as it is imported, so this has to come after the server.
        from itsc.flows.serving import serve_programmes  # noqa: PLC0415

        serve_programmes(schedules, sign_in, tell)
    tell("serving.stopped")


def _schedules(folders: list[Path]) -> dict[Path, Schedule | NationalSchedule]:
    """Wrong settings in one programme must not keep the others from starting."""
    national = list(filter(is_national, folders))
    within = [path for folder in national for path in regions_in(folder) if path.is_dir()]
    schedules: dict[Path, Schedule | NationalSchedule] = {}
    faults = {}
    for folder in dict.fromkeys(folders + within):
        try:
            load = load_national_settings if folder in national else load_settings
            schedules[folder] = load(folder).schedule
        except UsageError as error:
            faults[folder] = error.message
            schedules[folder] = NationalSchedule() if folder in national else Schedule()
    if len(faults) == len(schedules):
        raise UsageError("serving.all_wrong", errors=list(faults.values()))
    for fault in faults.values():
        warn("serving.default_schedule", error=fault)
    return schedules
