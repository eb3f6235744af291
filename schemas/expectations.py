"""What is measured in each site's month, and what is expected of it."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, Self

from pydantic import NonNegativeFloat, model_validator

from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.schemas.section import Section

Check = Literal[
    "volume",
    "invalid_images",
    "failed_runs",
    "flagged_tested",
    "audit_tested",
    "results_linked",
    "turnaround",
    "screened",
    "flagged",
    "positivity",
    "unflagged_tested",
]


UNITS: dict[Check, Literal["share", "ratio", "days", "people"]] = {
    "volume": "ratio",
    "invalid_images": "share",
    "failed_runs": "share",
    "flagged_tested": "share",
    "audit_tested": "share",
    "results_linked": "share",
    "turnaround": "days",
    "screened": "people",
    "flagged": "share",
    "positivity": "share",
    "unflagged_tested": "share",
}


class Expectation(Section):
    """Limits for one measure, at some sites or all. With neither limit, it is not checked."""

    check: Check
    min: NonNegativeFloat | None = None
    max: NonNegativeFloat | None = None
    sites: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _limits_make_sense(self) -> Self:
        highest = max(self.min or 0, self.max or 0)
        if UNITS[self.check] == "share" and highest > 1:
            raise UsageError("settings.share_as_fraction", given=highest, meant=highest / 100)
        if self.max is not None and self.max < highest:
            raise UsageError("settings.min_above_max")
        return self


@dataclass(frozen=True)
class FailedCheck:
    site: str
    month: date
    value: float
    expected: Message


DEFAULTS = (
    Expectation(check="volume", min=0.5),
    Expectation(check="invalid_images", max=0.05),
    Expectation(check="failed_runs", max=0.10),
    # It is usual for a quarter to give no sputum, and for that not to be recorded.
    Expectation(check="flagged_tested", min=0.60),
    Expectation(check="audit_tested", min=0.50),
    Expectation(check="results_linked", min=0.90),
    Expectation(check="turnaround", max=7),
)
