"""What is measured in each site's month, and what is expected of it."""

from typing import Literal, NamedTuple, Self

from pydantic import NonNegativeFloat, model_validator

from itsc.schemas.section import Section

Check = Literal[
    "volume",
    "invalid_images",
    "failed_runs",
    "flagged_tested",
    "results_linked",
    "turnaround",
    "screened",
    "flagged",
    "positivity",
    "unflagged_tested",
]


class Measure(NamedTuple):
    label: str
    unit: Literal["share", "ratio", "days", "people"]
    advice: str

    def written(self, value: float) -> str:
        if self.unit in ("share", "ratio"):
            return f"{round(value * 100, 1):g}%"
        one = "day" if self.unit == "days" else "person"
        return f"{value:,.10g} {one if value == 1 else self.unit}"


MEASURES: dict[Check, Measure] = {
    "volume": Measure(
        "People screened, against the usual month", "ratio", "Look for a missing export."
    ),
    "invalid_images": Measure(
        "X-rays that CAD could not score", "share", "Check positioning, exposure and the detector."
    ),
    "failed_runs": Measure(
        "Xpert runs that failed", "share", "Check the modules, the power and the cartridges."
    ),
    "flagged_tested": Measure(
        "Flagged people who were tested",
        "share",
        "Look for a missing export or a stock-out. `itsc lists` names those with no result.",
    ),
    "results_linked": Measure(
        "Results linked to an X-ray", "share", "`itsc lists` gives the rows to fix."
    ),
    "turnaround": Measure(
        "Median time from X-ray to result", "days", "Check sample transport and any backlog."
    ),
    "screened": Measure("People screened", "people", "Look for a missing export."),
    "flagged": Measure("People flagged", "share", "Check the threshold set on the device."),
    "positivity": Measure(
        "TB confirmed among the flagged with a result", "share", "Check the quality of samples."
    ),
    "unflagged_tested": Measure(
        "People below the threshold who were tested", "share", "Check how the audit is being run."
    ),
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
        if MEASURES[self.check].unit == "share" and highest > 1:
            raise ValueError(f"write a share as a fraction: {highest / 100:g}, not {highest:g}")
        if self.max is not None and self.max < highest:
            raise ValueError("min is above max")
        return self

    @property
    def wording(self) -> str:
        limits = {"at least": self.min, "at most": self.max}
        written = MEASURES[self.check].written
        return " and ".join(f"{k} {written(v)}" for k, v in limits.items() if v is not None)


DEFAULTS = (
    Expectation(check="volume", min=0.5),
    Expectation(check="invalid_images", max=0.05),
    Expectation(check="failed_runs", max=0.10),
    Expectation(check="flagged_tested", min=0.80),
    Expectation(check="results_linked", min=0.90),
    Expectation(check="turnaround", max=7),
)
