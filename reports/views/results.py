"""Everything that a report may show. It holds counts and estimates, and nobody's row."""

from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING

import polars as pl

from itsc.schemas.doubts import Doubt
from itsc.schemas.messages import Message
from itsc.schemas.outcomes import Effect, Losses, Standing
from itsc.schemas.protocol import Algorithm
from itsc.schemas.recommendation import Drift, Forecast, Interval, Plan, Recommendation, Supply
from itsc.schemas.tables import CASCADE
from itsc.text.formats import printable

if TYPE_CHECKING:
    from itsc.schemas.settings import Settings
    from itsc.stats.decision.demand import TypicalMonth


@dataclass(frozen=True)
class VersionResults:
    """One CAD product and version."""

    product: str
    version: str
    scale: int
    threshold: float | None  # in force at most sites; None for a study file without one
    indicators: pl.DataFrame
    summary: pl.DataFrame
    # The rest exists only for a programme.
    timeline: pl.DataFrame | None = None  # TIMELINE
    site_thresholds: dict[str, float] = field(default_factory=dict)
    calibrated_on: pl.DataFrame | None = None  # everyone's COUNTS, of those whom a decision uses
    as_decided: pl.DataFrame | None = None  # everyone's indicators as the decision reads them
    month: TypicalMonth | None = None  # that the decision's forecasts are for
    forecasts: tuple[Forecast, ...] = ()  # at every threshold, where there are prices
    weighted_sensitivity: Interval | None = None
    recommendations: tuple[Recommendation, ...] = ()  # everyone's first, then any subgroup's
    # In a site's own report, the programme's recommendations, as it has none of its own.
    programme_advice: tuple[Recommendation, ...] = ()
    doubts: tuple[Doubt, ...] = ()  # those that keep every estimate from being shown
    drifts: tuple[Drift, ...] = ()
    notes: tuple[Message, ...] = ()  # a subgroup falls short, trace sways the decision
    losses: Losses | None = None
    effects: tuple[Effect, ...] = ()
    in_use: bool = True  # False once a newer version has replaced it at every site

    @property
    def name(self) -> str:
        return printable(f"{self.product} {self.version}".strip())

    @property
    def plan(self) -> Plan | None:
        return self.recommendations[0].plan if self.recommendations and self.in_use else None


@dataclass(frozen=True)
class Records:
    """The programme's own tables, as `itsc export` gives them."""

    thresholds: pl.DataFrame
    recommendations: pl.DataFrame
    alerts: pl.DataFrame
    intake: pl.DataFrame
    problem_counts: pl.DataFrame
    quality: pl.DataFrame


@dataclass(frozen=True)
class Results:
    name: str
    versions: tuple[VersionResults, ...]  # those in use first; empty before any data arrives
    notes: tuple[Message, ...] = ()
    # The rest exists only for a programme.
    settings: Settings | None = None
    records: Records | None = None
    as_of: date | None = None
    cut_off: date | None = None  # the latest date in the data
    period: tuple[date, date] | None = None  # when a report covers less than everything
    site: str | None = None
    algorithm: Algorithm = "cad"  # a study has one too
    cascade: pl.DataFrame = field(default_factory=CASCADE.to_frame)
    previous: tuple[date, tuple[Standing, ...]] | None = None  # the last report
    troubles: tuple[Message, ...] = ()  # with files, which the first screen must not hide

    @property
    def supply(self) -> Supply:
        cap = self.settings.limits.tests_per_month if self.settings else None
        return Supply.of({each.name: each.plan for each in self.versions if each.in_use}, cap)
