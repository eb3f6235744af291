"""Settings for unattended running."""

import re
from datetime import datetime
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError
from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt

from itsc.schemas.errors import UsageError
from itsc.schemas.expectations import Expectation
from itsc.schemas.section import Section

OFF = "off"
_ANY_DAY = datetime(2000, 1, 1)
# A value, or all or a range of them, with a step or none. To Prefect, "5-5" means every value.
_TERM = re.compile(
    r"""\d+ | [a-z]{3}
    | (\* | 0*(?P<number>\d+)-(?!0*(?P=number)\b)\d+ | (?P<name>[a-z]{3})-(?!(?P=name))[a-z]{3})
      (/\d+)?""",
    re.VERBOSE | re.ASCII,
)


def _cron(text: str) -> str:
    if text == OFF:
        return text
    try:
        times = CronSim(text, _ANY_DAY)
        agreed = _has_one_meaning(text.lower().split()) and not _overshoots_february(times.days)
        if agreed and next(times, None):
            return text
    except CronSimError:
        pass
    raise UsageError("settings.not_cron")


def _has_one_meaning(fields: list[str]) -> bool:
    """Whether cronsim, for `itsc daily`, and Prefect, for `itsc serve`, read a line alike.

    Asking Prefect would add a second to every command, so a test holds this to its answers.
    """
    if len(fields) != 5:
        return False
    *clock, day, month, weekday = fields
    # Given a day and a weekday, either will do, and the two differ over all but the plainest.
    is_plain = "*" not in day + weekday and "#" not in weekday and month == "*"
    if "*" not in (day, weekday) and not is_plain:
        return False
    if re.fullmatch(r"\w+#\d", weekday):
        weekday = weekday[:-2]
    days = [term for term in day.split(",") if term != "l"]
    terms = [*days, *",".join([*clock, month, weekday]).split(",")]
    return all(map(_TERM.fullmatch, terms))


def _overshoots_february(days: set[int]) -> bool:
    """Prefect looks for 31 February on 3 March, and skips any day that is named between."""
    beyond = ((last, [day for day in days if day > last]) for last in (28, 29))
    return any(late and min(late) - last > min(days) for last, late in beyond)


def _zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except ZoneInfoNotFoundError, ValueError, OSError:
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
