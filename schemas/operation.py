"""Settings for unattended running."""

from datetime import datetime
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError
from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt

from itsc.schemas.errors import UsageError
from itsc.schemas.expectations import Expectation
from itsc.schemas.section import Section

OFF = "off"


def _cron(text: str) -> str:
    if text == OFF:
        return text
    try:
        # Libraries disagree about where a sixth field, for seconds, goes.
        if len(text.split()) == 5 and next(CronSim(text, datetime(2000, 1, 1)), None):
            return text
    except CronSimError:
        pass
    raise UsageError("settings.not_cron")


def _zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UsageError("settings.not_a_zone") from None


Cron = Annotated[str, AfterValidator(_cron)]
Zone = Annotated[str, AfterValidator(_zone)]
Addresses = Annotated[
    tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]


class Schedule(Section):
    monitor: Cron = "0 6 * * *"
    check: Cron = "0 7 * * 1"
    report: Cron = "0 8 10 * *"
    timezone: Zone | None = None


class NationalSchedule(Section):
    national: Cron = "0 9 * * *"
    timezone: Zone | None = None


class Alerts(Section):
    to: Addresses = Field(default=(), repr=False)
    # A monthly export that comes ten days into the month leaves gaps of seven weeks.
    silent_days: PositiveInt = 60


class Quality(Section):
    min_count: PositiveInt = 30
    expect: tuple[Expectation, ...] = ()
