"""Settings that steer the threshold decision."""

from datetime import date
from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from itsc.schemas.errors import UsageError
from itsc.schemas.section import Section, Share

GoalKind = Literal["sensitivity", "tests_saved", "testing_rate", "positivity", "nnt"]
GOAL_KINDS: tuple[GoalKind, ...] = (
    "sensitivity",
    "tests_saved",
    "testing_rate",
    "positivity",
    "nnt",
)


class Goal(Section):
    sensitivity: Share | None = None
    tests_saved: Share | None = None
    testing_rate: Share | None = None
    positivity: Share | None = None
    nnt: float | None = Field(default=None, ge=1)
    tolerance: Share = 0.02

    @model_validator(mode="after")
    def _has_one_aim(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in GOAL_KINDS) != 1:
            raise UsageError("settings.not_one_goal", kinds=GOAL_KINDS)
        return self

    @property
    def kind(self) -> GoalKind:
        return next(kind for kind in GOAL_KINDS if getattr(self, kind) is not None)

    @property
    def target(self) -> float:
        return float(getattr(self, self.kind))

    @property
    def share(self) -> float:
        """The goal as a share to reach: of cases found, of tests saved, or of tests confirmed."""
        if self.kind == "testing_rate":
            return 1 - self.target
        return 1 / self.target if self.kind == "nnt" else self.target

    @property
    def margin(self) -> float:
        """The tolerance on that share. Two points would swallow a positivity of 2% whole."""
        if self.kind in ("positivity", "nnt") and "tolerance" not in self.model_fields_set:
            return min(self.tolerance, self.share / 10)
        return self.tolerance


class Limits(Section):
    tests_per_month: PositiveInt | None = None
    min_sensitivity: Share | None = None


class Calibration(Section):
    include_children: bool = False
    unmarked_tests_are_random: bool = False
    thresholds_by: str | None = None
    subgroup_aim: Literal["goal_in_each", "most_cases"] = "goal_in_each"
    audit_tests_per_month: PositiveInt | None = None
    drift_explained: tuple[date, ...] = ()
