"""Numbers, dates and names, as every report writes them."""

import re
from collections.abc import Callable
from datetime import date

from itsc.reports.views.results import VersionResults
from itsc.schemas.recommendation import Interval
from itsc.schemas.settings import Costs
from itsc.stats import wording

# Controls would break XML or steer a terminal, and direction marks would reorder other text.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def printable(text: str) -> str:
    return UNPRINTABLE.sub(" ", text)


def count(value: float) -> str:
    return f"{value:,.0f}"


def rough(expected: float) -> str:
    return wording.about(expected).removesuffix(".0")


def percent(share: float) -> str:
    """Whole points, unless they would round to all or none."""
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def decimal(value: float) -> str:
    return f"{value:,.1f}"


def money(amount: float, costs: Costs) -> str:
    return f"{count(amount)} {costs.currency}"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def month(when: date) -> str:
    return f"{when:%b %Y}"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def span(low: float, high: float, write: Callable[[float], str]) -> str:
    return write(low) if write(low) == write(high) else f"{write(low)} to {write(high)}"


def estimate(value: Interval, write: Callable[[float], str]) -> tuple[str, str]:
    """A figure, and how sure it is in plain words."""
    if value.low is None or value.high is None:
        return ("Not known" if value.estimate is None else write(value.estimate)), ""
    limits = span(value.low, value.high, write)
    if value.estimate is None:
        return limits, "Only a rough range."
    return write(value.estimate), "" if limits == write(value.estimate) else f"Likely {limits}."


def version_name(version: VersionResults) -> str:
    return printable(f"{version.product or ''} {version.version or ''}".strip())


def group_name(subgroup: str, level: str) -> str:
    return printable(wording.group_name(subgroup, level))


def too_small(minimum: int) -> str:
    return f"Too few to report (under {minimum:,} screened)"
