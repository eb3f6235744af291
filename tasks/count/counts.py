"""Episodes to counts, for each CAD product and version."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
import polars as pl

from itsc.schemas.recommendation import Drift
from itsc.schemas.scores import GRID_STEPS, UNIT, threshold_grid, to_units
from itsc.schemas.settings import Settings
from itsc.stats.counts import ALL, COUNTS, EVERYONE, SCORES, TIMELINE, Assumptions, Counts
from itsc.stats.estimation.strata import strata
from itsc.stats.monitoring.drift import find_drifts, superseded
from itsc.tasks.context import Run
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
class Version:
    version_id: int
    product: str
    version: str
    scale: int
    first_day: date
    in_use: bool
    history: list[Change]
    grid: list[int]
    profiles: pl.DataFrame

    @property
    def name(self) -> str:
        return f"{self.product} {self.version}"

    @property
    def bucket_size(self) -> int:
        """The units between two regular thresholds of the grid."""
        return self.scale * UNIT // GRID_STEPS


@dataclass(frozen=True)
class Counted:
    of: Version
    counts: Counts
    current: Counts  # those that speak for today's adults, which is what calibration needs
    scores: pl.DataFrame
    timeline: pl.DataFrame
    drifts: tuple[Drift, ...]
    assumptions: Assumptions
    site_thresholds: dict[str, float]
    in_force: dict[tuple[str, str], float]


def count(run: Run, scope: Scope) -> list[Counted]:
    """Versions in use come first."""
    versions, spans = prepare_counting(run, scope)
    if not versions:
        return []
    settled = (run.cut_off or run.as_of) - timedelta(run.settings.linkage.days_after)
    tallies = run.store.frame("count.timeline", settled=settled)
    tallies = tallies.join(spans, on=["version_id", "span_id"]).sort(TIMELINE.names())
    counted = []
    for version in versions:
        own = tallies.filter(version_id=version.version_id)
        if not own.is_empty():
            counted.append(_count_version(run, version, own, settled, min(scope.last, run.as_of)))
    return counted


def prepare_counting(run: Run, scope: Scope) -> tuple[list[Version], pl.DataFrame]:
    """Tell the store each version's grid, and the threshold in force for whom and when."""
    versions = find_versions(run)
    if not versions:
        return [], pl.DataFrame()
    spans = pl.concat(_spans(run.settings, version, scope) for version in versions)
    kinds = ["version_id", "site", "threshold", "excluded"]
    spans = spans.with_columns(span_id=pl.struct(kinds).rank("dense"))
    run.store.run(
        "count.prepare",
        incoming_spans=spans.with_columns(threshold="units"),
        incoming_steps=pl.concat(_steps(version) for version in versions),
    )
    return versions, spans.select("span_id", *kinds).unique()


def find_versions(run: Run) -> list[Version]:
    seen = versions_seen(run)
    versions = []
    for (number, product, name), own in seen.group_by("version_id", "product", "version"):
        first_day = own.select(pl.min("first_day")).item()
        scale = scale_of(run.settings.cad, product, name)
        history = history_of(run, product, name, first_day=first_day)
        grid = threshold_grid(scale, (change.threshold for change in history))
        in_use = own["in_use"].any()
        versions.append(
            Version(number, product, name, scale, first_day, in_use, history, grid, own)
        )
    return sorted(versions, key=lambda v: (not v.in_use, -v.first_day.toordinal(), v.name))


def _spans(settings: Settings, version: Version, scope: Scope) -> pl.DataFrame:
    deciding = {"by:site", *(f"by:{change.subgroup}" for change in version.history)}
    keys = [name for name in version.profiles.columns if name in deciding]
    rows = []
    for group in version.profiles.select(keys).unique().iter_rows(named=True):
        levels = {name.removeprefix("by:"): level for name, level in group.items()}
        site = levels["site"]
        changes = {change.start for change in version.history if change.reaches(levels)}
        for first, last in stretches(changes | turning_days(settings.exclude, site)):
            threshold = in_force(version.history, levels, first).threshold
            excluded = any(
                span.start <= first <= span.end and covers(span.sites, site)
                for span in settings.exclude
            )
            days = {"first_day": max(first, scope.first), "last_day": min(last, scope.last)}
            facts = {"threshold": threshold, "units": to_units(threshold), "excluded": excluded}
            rows.append(group | days | facts)
    return (
        version.profiles.select("profile_id", "version_id", "child", *keys)
        .join(pl.DataFrame(rows), on=keys)
        .with_columns(site="by:site", bucket_size=version.bucket_size)
        .filter(scope.site is None or pl.col("site") == scope.site)
        .drop(keys)
    )


def _steps(version: Version) -> pl.DataFrame:
    return pl.DataFrame({"low": version.grid}).with_columns(
        version_id=version.version_id,
        step=pl.int_range(pl.len(), dtype=pl.Int32),
        bucket=(pl.col("low") // version.bucket_size).cast(pl.Int32),
        high=pl.col("low").shift(-1, fill_value=version.grid[-1] + 1),
    )


def _count_version(
    run: Run, version: Version, tallies: pl.DataFrame, settled: date, today: date
) -> Counted:
    settings = run.settings
    assumptions = Assumptions(
        algorithm=settings.algorithm,
        unmarked_tests_are_random=settings.calibration.unmarked_tests_are_random,
        trace=settings.xpert.trace,
        xpert_specificity=settings.xpert.specificity,
        zero_threshold=any(change.threshold == 0 for change in version.history),
    )
    timeline = tallies.select(TIMELINE.names()).cast(TIMELINE)
    drifts = find_drifts(timeline, explained=settings.calibration.drift_explained)
    outdated = superseded(timeline, drifts).with_columns(superseded=True)
    memberships = _memberships(settings, version.profiles)
    arguments = {
        "version_id": version.version_id,
        "settled": settled,
        "memberships": memberships,
        "strata": tallies.filter(~pl.col("excluded"))
        .select("span_id", "site", "month", "threshold")
        .unique()
        .join(
            strata(timeline.filter(~pl.col("excluded")), assumptions),
            on=["site", "month", "threshold"],
        )
        .join(outdated, on=["site", "month"], how="left")
        .with_columns(pl.col("superseded").fill_null(False)),
    }
    cells = run.store.frame("count.groups", **arguments)
    adult = ~pl.col("child") | settings.calibration.include_children
    thresholds = np.array(version.grid) / UNIT
    counts, current = (
        Counts(thresholds, each.select(COUNTS.names()).cast(COUNTS))
        for each in (cells, cells.filter(adult & ~pl.col("superseded")))
    )
    # Exact scores matter only where everyone has a result.
    groups = cells.group_by("subgroup", "level").agg(pl.sum("verified", "screened"))
    wanted = groups.filter(pl.col("verified") == pl.col("screened")).select("subgroup", "level")
    scores = SCORES.to_frame()
    if not wanted.is_empty():
        members = memberships.join(wanted, on=["subgroup", "level"])
        scores = run.store.frame("count.scores", **arguments | {"memberships": members})
    sites = timeline["site"].unique().sort()
    by_site = {site: in_force(version.history, {"site": site}, today).threshold for site in sites}
    return Counted(
        version,
        counts,
        current,
        scores,
        timeline,
        drifts,
        assumptions,
        by_site,
        _in_force(version, by_site, today),
    )


def _memberships(settings: Settings, profiles: pl.DataFrame) -> pl.DataFrame:
    subgroups = list(settings.subgroups)
    if "age_band" not in subgroups and profiles["child"].any():
        subgroups.append("age_band")  # children are always reported apart
    levels = {EVERYONE: pl.lit(EVERYONE)} | {name: pl.col(f"by:{name}") for name in subgroups}
    return pl.concat(
        profiles.select("profile_id", subgroup=pl.lit(name), level=level)
        for name, level in levels.items()
    )


def _in_force(
    version: Version, by_site: dict[str, float], today: date
) -> dict[tuple[str, str], float]:
    """The usual threshold, and each site's or subgroup's that differs from it."""
    wide = in_force(version.history, {}, today).threshold
    uses = Counter(by_site.values())
    usual = wide if wide in uses else max(uses, key=lambda threshold: (uses[threshold], threshold))
    own = {("site", site): threshold for site, threshold in by_site.items()} | {
        (c.subgroup, c.level): in_force(version.history, {c.subgroup: c.level}, today).threshold
        for c in version.history
        if c.subgroup not in (EVERYONE, "site")
    }
    return {ALL: usual} | {group: each for group, each in own.items() if each != usual}
