"""Keeps a programme to its [schedule] with nothing left running.

The operating system starts `itsc daily run` every hour, and that runs the jobs whose time has come.
So a missed time is made up for, and a change to the settings needs no new task.
"""

import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from cronsim import CronSim
from pydantic import AwareDatetime, BaseModel, ValidationError
from tzlocal import get_localzone

from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.operation import OFF, Schedule
from itsc.schemas.settings import FILE_NAME, load_settings
from itsc.sql.opening import store_path
from itsc.tasks.context import digest_of
from itsc.tasks.files import keep_privately
from itsc.tasks.programme.schedulers import scheduler


class Timetable(BaseModel):
    """The command that was scheduled, and the time up to which each job has been done."""

    command: list[str] = []
    done: dict[str, AwareDatetime | None] = {}


def turn_on(folder: Path) -> None:
    """Monitoring runs within the hour, and the other jobs at their next times."""
    load_settings(folder)
    scheduler().add(_name(folder), command := _command(folder))
    _keep(folder, Timetable(command=command, done=_done(folder, datetime.now(UTC))))


def turn_off(folder: Path) -> None:
    scheduler().remove(_name(folder))
    _path(folder).unlink(missing_ok=True)


def is_on(folder: Path) -> bool:
    """False too once the programme or itsc has moved, since the task then leads elsewhere."""
    with suppress(ItscError):
        return _read(folder).command == _command(folder) and scheduler().has(_name(folder))
    return False


def jobs_due(folder: Path, now: datetime) -> list[str]:
    """By their names in [schedule]. Each is due once, however many of its times were missed."""
    try:
        schedule = load_settings(folder).schedule
    except UsageError:
        if not (folder / FILE_NAME).exists():
            raise
        schedule = Schedule()  # the jobs will fail, and tell people why
    done = _done(folder, now)
    zone = ZoneInfo(schedule.timezone) if schedule.timezone else get_localzone()

    def is_due(cron: str, last: datetime | None) -> bool:
        # A job done "in the future", by a wrong clock, must not wait for that day to come.
        return last is None or last > now or next(CronSim(cron, last.astimezone(zone))) <= now

    crons = schedule.model_dump(exclude={"timezone"})
    return [job for job, at in crons.items() if at != OFF and is_due(at, done[job])]


def note_done(folder: Path, job: str, now: datetime, *, again: bool = False) -> None:
    """`again` leaves the job due."""
    done = _done(folder, now) | {job: None if again else now}
    _keep(folder, Timetable(command=_read(folder).command, done=done))


def _done(folder: Path, now: datetime) -> dict[str, datetime | None]:
    """Starting a schedule must not send managers a report on the wrong day."""
    return {"monitor": None, "check": now, "report": now, **_read(folder).done}


def _name(folder: Path) -> str:
    return f"itsc-{digest_of(str(folder.resolve()))}"


def _command(folder: Path) -> list[str]:
    python = Path(sys.executable)
    if sys.platform == "win32":
        python = python.with_name("pythonw.exe")  # which opens no console window
    return [str(python), "-P", "-m", "itsc.cli", "daily", "run", str(folder.resolve())]


def _path(folder: Path) -> Path:
    return store_path(folder).with_name("timetable.json")


def _read(folder: Path) -> Timetable:
    try:
        return Timetable.model_validate_json(_path(folder).read_bytes())
    except FileNotFoundError, ValidationError:
        return Timetable()


def _keep(folder: Path, timetable: Timetable) -> None:
    keep_privately(_path(folder), timetable.model_dump_json())
