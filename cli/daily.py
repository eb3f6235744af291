"""`itsc daily`."""

from datetime import UTC, datetime

from itsc.cli.arguments import Folder
from itsc.cli.output import tell, warn
from itsc.schemas.errors import ItscError
from itsc.schemas.settings import load_settings
from itsc.tasks.programme import daily


def on(folder: Folder, /) -> None:
    daily.turn_on(folder)
    status(folder)


def off(folder: Folder, /) -> None:
    daily.turn_off(folder)
    tell("daily.is_off", folder=folder)


def status(folder: Folder, /) -> None:
    load_settings(folder)
    tell("daily.is_on" if daily.is_on(folder) else "daily.is_off", folder=folder)


def run(folder: Folder, /) -> int:
    now, code = datetime.now(UTC), 0
    for job in daily.jobs_due(folder, now):
        # Nothing is due in most hours, and these are slow to import.
        from itsc.cli.jobs import warn_of_trouble, with_progress  # noqa: PLC0415
        from itsc.flows.pipeline import JOBS  # noqa: PLC0415

        try:
            outcome = with_progress(JOBS[job], {"folder": folder})
        except ItscError as error:
            warn(error.message)
            code = error.exit_code
            continue
        trouble = warn_of_trouble(outcome, outcome.alerts)
        code = code or trouble
        daily.note_done(folder, job, now)
        if outcome.unsent:
            # A laptop may be online for an hour a week, and monitoring sends whatever is owed.
            daily.note_done(folder, "monitor", now, again=True)
    return code
