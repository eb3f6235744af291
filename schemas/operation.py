"""Settings for unattended running."""

from pydantic import PositiveInt

from .table import Table


class Schedule(Table):
    timezone: str | None = None


class Alerts(Table):
    to: tuple[str, ...] = ()
    silent_days: PositiveInt = 45


class Quality(Table):
    pass
