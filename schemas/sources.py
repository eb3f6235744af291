"""Settings that say how files are read."""

from typing import Literal

from pydantic import Field

from .table import Share, Table


class Source(Table):
    pattern: str = "*"
    columns: dict[str, str] = Field(default_factory=dict)
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    encoding: str | None = None


class Xpert(Table):
    trace: Literal["confirmed", "negative", "unverified"] = "confirmed"
    specificity: Share = 1.0
