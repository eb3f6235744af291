"""What became of people with TB, and of the programme's changes."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from itsc.schemas.recommendation import Decision, Interval

Loss = Literal["not_referred", "no_sputum", "no_result", "not_treated"]


@dataclass(frozen=True)
class Losses:
    """Each is a share of everyone screened who has TB. A step that is not recorded is left out."""

    lost: dict[Loss, Interval]
    confirmed: Interval
    unconfirmed: Interval  # people a month, wherever they were lost
    largest: Loss | None  # None where the ranges leave that open


@dataclass(frozen=True)
class Effect:
    """What one change of threshold did each month, among the people whose scores it passed over."""

    start: date
    subgroup: str
    level: str
    before: tuple[float, ...]  # sites may have differed
    after: float
    months: float
    referred: float  # more people; fewer if negative
    # Of those newly referred. After a raise, nobody sees what the others would have had.
    cartridges: float | None
    confirmed: float | None
    forecast_tests: float | None = None  # if the change was the one advised
    forecast_found: Interval | None = None


@dataclass(frozen=True)
class Standing:
    """A version's figures in one report, kept to be set beside the next."""

    product: str
    version: str
    screened: int
    confirmed: int
    threshold: float
    sensitivity: float | None
    decision: Decision
    recommended_threshold: float | None
