"""Episodes to counts, for each CAD product and version."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import polars as pl

from itsc.schemas.counts import ALL, COUNTS, EVERYONE, RECENT_MONTHS, SCORES, TIMELINE
from itsc.schemas.recommendation import Drift
from itsc.schemas.scores import UNIT
from itsc.schemas.settings import Settings
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.estimation.strata import strata
from itsc.stats.monitoring.drift import find_drifts, superseded
from itsc.tasks.context import Programme
from itsc.tasks.count.spans import ALL_EPISODES, CadVersion, Scope, prepare_counting
from itsc.tasks.count.thresholds import in_force
from itsc.tasks.link.episodes import Linked


@dataclass(frozen=True)
class VersionCounts:
    of: CadVersion
    counts: Counts
    current: Counts  # those that speak for today's adults, which is what calibration needs
    scores: pl.DataFrame
    timeline: pl.DataFrame
    drifts: tuple[Drift, ...]
    assumptions: Assumptions
    site_thresholds: dict[str, float]
    in_force: dict[tuple[str, str], float]


def count(programme: Programme, linked: Linked, scope: Scope = ALL_EPISODES) -> list[VersionCounts]:
    """Versions in use come first."""
    versions, spans = prepare_counting(programme, scope)
    if not versions:
        return []
    settled = (linked.cut_off or programme.as_of) - timedelta(programme.settings.linkage.days_after)
    tallies = programme.store.frame("count.timeline", settled=settled)
    tallies = tallies.join(spans, on=["version_id", "span_id"]).sort(TIMELINE.names())
    counted = []
    for version in versions:
        own = tallies.filter(version_id=version.version_id)
        if not own.is_empty():
            counted.append(
                _count_version(programme, version, own, settled, min(scope.last, programme.as_of))
            )
    return counted


def _count_version(
    programme: Programme, version: CadVersion, tallies: pl.DataFrame, settled: date, today: date
) -> VersionCounts:
    settings = programme.settings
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
        .with_columns(
            pl.col("superseded").fill_null(False),
            recent=pl.col("month") > pl.max("month").dt.offset_by(f"-{RECENT_MONTHS}mo"),
        ),
    }
    cells = programme.store.frame("count.groups", **arguments)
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
        scores = programme.store.frame("count.scores", **arguments | {"memberships": members})
    sites = timeline["site"].unique().sort()
    by_site = {site: in_force(version.history, {"site": site}, today).threshold for site in sites}
    return VersionCounts(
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
    version: CadVersion, by_site: dict[str, float], today: date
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
