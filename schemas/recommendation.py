"""What a round of calibration concludes."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from itsc.stats.counts import EVERYONE

Decision = Literal["hold", "change", "collect", "conflict"]


@dataclass(frozen=True)
class Interval:
    """An estimate with 95% limits. With no estimate, the limits are only a range."""

    estimate: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Outlook:
    """A typical recent month at one threshold."""

    threshold: float
    sensitivity: Interval
    tests_saved: float
    tests: float  # flagged people, with audits and clinical referrals
    found: Interval
    missed: Interval


@dataclass(frozen=True)
class AuditBand:
    """Test every nth person who scores at least `start` and less than `stop`."""

    start: float
    stop: float
    every: int
    tests_per_month: float


@dataclass(frozen=True)
class AuditPlan:
    bands: tuple[AuditBand, ...]
    instructions: tuple[str, ...]  # one line a band, as staff would read it
    tests: int
    months: float
    precision: float | None = None  # half the width of the 95% interval that it should give


@dataclass(frozen=True)
class Recommendation:
    decision: Decision
    current_threshold: float
    recommended_threshold: float | None  # the current one for hold; None for collect
    reason: str
    now: Outlook | None = None
    then: Outlook | None = None  # at the recommended threshold
    extra_tests: float | None = None  # a month, after the change; negative when it saves tests
    extra_missed: Interval | None = None  # likewise, people with TB missed
    sides: tuple[Outlook, ...] = ()  # in a conflict, the best for the goal and for the limits
    audit: AuditPlan | None = None
    subgroup: str = EVERYONE
    level: str = EVERYONE


@dataclass(frozen=True)
class Drift:
    """Scores at these sites have followed another distribution since this month."""

    since: date
    sites: tuple[str, ...]  # none means the programme as a whole
    description: str
    explained: bool
