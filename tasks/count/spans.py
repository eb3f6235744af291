"""Tells the store each version's grid of thresholds, and which was in force for whom and when."""

from dataclasses import dataclass
from datetime import date
from itertools import chain
from typing import NamedTuple

import polars as pl

from itsc.schemas.scores import GRID_STEPS, UNIT, threshold_grid, to_units
from itsc.schemas.settings import Settings
from itsc.tasks.context import Programme
from itsc.tasks.count.levels import shown_levels
from itsc.tasks.count.thresholds import Change, history_of, in_force
from itsc.tasks.ingest.profiles import covers
from itsc.tasks.link.versions import scale_of, stretches, turning_days, versions_seen


class Scope(NamedTuple):
    """The episodes that a report covers."""

    first: date = date.min
    last: date = date.max
    site: str | None = None


ALL_EPISODES = Scope()


@dataclass(frozen=True)
class CadVersion:
    version_id: int
    product: str
    version: str
    scale: int
    first_day: date
    in_use: bool
    history: list[Change]
    grid: list[int]
    profiles: pl.DataFrame
    shown: pl.DataFrame  # the same profiles, by the names that their counts go under

    @property
    def name(self) -> str:
        return f"{self.product} {self.version}"

    @property
    def bucket_size(self) -> int:
        """The units between two regular thresholds of the grid."""
        return self.scale * UNIT // GRID_STEPS


def prepare_counting(programme: Programme, scope: Scope) -> tuple[list[CadVersion], pl.DataFrame]:
    """Tell the store each version's grid, and the threshold in force for whom and when."""
    versions = find_versions(programme)
    if not versions:
        return [], pl.DataFrame()
    spans = pl.concat(_spans(programme.settings, version, scope) for version in versions)
    kinds = ["version_id", "site", "threshold", "excluded", "study", "by_id"]
    spans = spans.with_columns(span_id=pl.struct(kinds).rank("dense"))
    programme.store.run(
        "count.prepare",
        incoming_spans=spans.with_columns(threshold="units"),
        incoming_steps=pl.concat(_steps(version) for version in versions),
    )
    programme.store.define("count.cells")
    return versions, spans.select("span_id", *kinds).unique()


def find_versions(programme: Programme) -> list[CadVersion]:
    seen, levels = versions_seen(programme), shown_levels(programme)
    versions = []
    for (number, product, name), own in seen.group_by("version_id", "product", "version"):
        first_day = own.select(pl.min("first_day")).item()
        scale = scale_of(programme.settings.cad, product, name)
        history = history_of(programme, product, name, first_day=first_day)
        grid = threshold_grid(scale, (change.threshold for change in history))
        in_use = own["in_use"].any()
        shown = own.select("profile_id", "child").join(levels, on="profile_id")
        versions.append(
            CadVersion(number, product, name, scale, first_day, in_use, history, grid, own, shown)
        )
    return sorted(versions, key=lambda v: (not v.in_use, -v.first_day.toordinal(), v.name))


def _spans(settings: Settings, version: CadVersion, scope: Scope) -> pl.DataFrame:
    deciding = {"by:site", *(f"by:{change.subgroup}" for change in version.history)}
    keys = [name for name in version.profiles.columns if name in deciding]
    rows = []
    for group in version.profiles.select(keys).unique().iter_rows(named=True):
        levels = {name.removeprefix("by:"): level for name, level in group.items()}
        site = levels["site"]
        changes = {change.start for change in version.history if change.reaches(levels)}
        periods = {"excluded": settings.exclude, "study": settings.study, "by_id": settings.audit}
        for first, last in stretches(changes | turning_days(chain(*periods.values()), site)):
            threshold = in_force(version.history, levels, first).threshold
            within = {
                kind: any(s.start <= first <= s.end and covers(s.sites, site) for s in spans)
                for kind, spans in periods.items()
            }
            days = {"first_day": max(first, scope.first), "last_day": min(last, scope.last)}
            facts = {"threshold": threshold, "units": to_units(threshold)}
            rows.append(group | days | facts | within)
    return (
        version.profiles.select("profile_id", "version_id", "child", *keys)
        .join(pl.DataFrame(rows), on=keys)
        .filter(scope.site is None or pl.col("by:site") == scope.site)
        .join(version.shown.select("profile_id", site="by:site"), on="profile_id")
        .with_columns(bucket_size=version.bucket_size, site_as_written="by:site")
        .drop(keys)
    )


def _steps(version: CadVersion) -> pl.DataFrame:
    return pl.DataFrame({"low": version.grid}).with_columns(
        version_id=version.version_id,
        step=pl.int_range(pl.len(), dtype=pl.Int32),
        bucket=(pl.col("low") // version.bucket_size).cast(pl.Int32),
        high=pl.col("low").shift(-1, fill_value=version.grid[-1] + 1),
    )
