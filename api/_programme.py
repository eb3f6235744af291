"""Running a programme."""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from itsc._arguments import ProgrammeFolder, checked
from itsc.flows.pipeline import monitor_job
from itsc.flows.running import Outcome, run_job
from itsc.schemas.errors import UsageError


def _day(given: object) -> object:
    if isinstance(given, datetime):
        return given.date()
    try:
        return date.fromisoformat(given) if isinstance(given, str) else given
    except ValueError:
        raise UsageError("arguments.not_a_day") from None


Day = Annotated[date | str | None, BeforeValidator(_day)]
AsOf = Annotated[Day, Field(description="Count only what is dated up to this day. Default: today.")]


@checked
def run(folder: ProgrammeFolder, as_of: AsOf = None) -> Outcome:
    """Load new files, recompute, recommend, alert and report."""
    assert not isinstance(as_of, str)
    return run_job(monitor_job, Path(folder), as_of)
