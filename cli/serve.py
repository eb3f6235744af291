"""`itsc serve`."""

import os
import signal
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from itsc.cli.arguments import Folder
from itsc.cli.output import tell, warn
from itsc.flows.server import local_server
from itsc.schemas.errors import UsageError
from itsc.schemas.operation import Schedule
from itsc.schemas.settings import load_settings

Port = Annotated[
    int,
    Parameter(
        help="The dashboard's port, or 0 for any free one.",
        env_var="PREFECT_SERVER_API_PORT",
        validator=validators.Number(gte=0, lte=65_535),
    ),
]


def serve(
    folder: Folder, /, *others: Annotated[Path, Parameter(help="More programmes.")], port: Port = 0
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


def _schedules(folders: list[Path]) -> dict[Path, Schedule]:
    """Wrong settings in one programme must not keep the others from starting."""
    schedules, faults = {}, {}
    for folder in folders:
        try:
            schedules[folder] = load_settings(folder).schedule
        except UsageError as error:
            faults[folder] = error.message
    if not schedules:
        raise UsageError("serving.all_wrong", errors=list(faults.values()))
    for fault in faults.values():
        warn("serving.default_schedule", error=fault)
    return schedules | dict.fromkeys(faults, Schedule())
