"""Everything that a report may show. It holds counts and estimates, and nobody's row."""

from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING

import polars as pl

from itsc.schemas.doubts import Doubt
from itsc.schemas.messages import Message
from itsc.schemas.outcomes import Effect, Losses, Standing
from itsc.schemas.protocol import Algorithm
from itsc.schemas.recommendation import AuditPlan, Drift, Interval, Recommendation
from itsc.schemas.tables import CASCADE
from itsc.text.formats import printable

if TYPE_CHECKING:
    from itsc.schemas.settings import Settings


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
    weighted_sensitivity: Interval | None = None
    recommendations: tuple[Recommendation, ...] = ()  # everyone's first, then any subgroup's
    audit: AuditPlan | None = None
    doubts: tuple[Doubt, ...] = ()  # those that keep every estimate from being shown
    drifts: tuple[Drift, ...] = ()
    notes: tuple[Message, ...] = ()  # a subgroup falls short, trace sways the decision
    losses: Losses | None = None
    effects: tuple[Effect, ...] = ()
    in_use: bool = True  # False once a newer version has replaced it at every site

    @property
    def name(self) -> str:
        return printable(f"{self.product} {self.version}".strip())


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
    settings: "Settings | None" = None
    records: Records | None = None
    as_of: date | None = None
    cut_off: date | None = None  # the latest date in the data
    period: tuple[date, date] | None = None  # when a report covers less than everything
    site: str | None = None
    algorithm: Algorithm = "cad"  # a study has one too
    cascade: pl.DataFrame = field(default_factory=CASCADE.to_frame)
    previous: tuple[date, tuple[Standing, ...]] | None = None  # the last report
