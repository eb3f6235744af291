"""Episodes to counts, for each CAD product and version."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import polars as pl

from itsc.schemas.counts import ALL, COUNTS, EVERYONE, SCORES, TIMELINE, is_recent
from itsc.schemas.protocol import audited, was_due
from itsc.schemas.recommendation import Drift
from itsc.schemas.scores import UNIT
from itsc.schemas.settings import Settings
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.estimation.strata import strata
from itsc.stats.monitoring.drift import find_drifts, superseded
from itsc.stats.monitoring.plausibility import Plausibility
from itsc.stats.monitoring.strays import stray_months
from itsc.tasks.context import Programme
from itsc.tasks.count.plausibility import plausibilities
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
    plausibility: Plausibility


def count(
    programme: Programme,
    linked: Linked,
    scope: Scope = ALL_EPISODES,
    whole: Sequence[VersionCounts] = (),
) -> list[VersionCounts]:
    """Versions in use come first. A narrower scope takes its doubts from the `whole`."""
    versions, spans = prepare_counting(programme, scope)
    if not versions:
        return []
    settings, today = programme.settings, min(scope.last, programme.as_of)
    settled = (linked.cut_off or programme.as_of) - timedelta(settings.linkage.days_after)
    tallies = programme.store.frame("count.timeline", settled=settled)
    tallies = tallies.join(spans, on=["version_id", "span_id"]).sort(TIMELINE.names())
    tallies = _as_meant(tallies, settings)
    judged = {each.of.version_id: each.plausibility for each in whole}
    judged = judged or plausibilities(programme, versions, spans, tallies)
    return [
        _count_version(programme, version, own, judged[version.version_id], settled, today)
        for version in versions
        if not (own := tallies.filter(version_id=version.version_id)).is_empty()
    ]


def _count_version(
    programme: Programme,
    version: CadVersion,
    tallies: pl.DataFrame,
    plausibility: Plausibility,
    settled: date,
    today: date,
) -> VersionCounts:
    settings = programme.settings
    ever_zero = any(change.threshold == 0 for change in version.history)
    assumptions = Assumptions.of(settings, zero_threshold=ever_zero)
    if plausibility.doubts and not plausibility.blocks:
        doubted = pl.struct("site", "month").is_in(plausibility.site_months.to_struct().implode())
        tallies = tallies.with_columns(excluded=pl.col("excluded") | doubted)
    timeline = tallies.select(TIMELINE.names()).cast(TIMELINE)
    explained = settings.calibration.drift_explained
    drifts = () if plausibility.blocks else find_drifts(timeline, explained=explained)
    month, stray = pl.col("month"), pl.col("month").is_in(stray_months(timeline))
    outdated = superseded(timeline, drifts).with_columns(superseded=True)
    memberships = _memberships(settings, version.shown)
    arguments = {
        "version_id": version.version_id,
        "settled": settled,
        "memberships": memberships,
        "strata": tallies.filter(~pl.col("excluded"))
        .select("span_id", "site", "month", "threshold", "study", "by_id")
        .unique()
        .join(
            strata(timeline.filter(~pl.col("excluded")), assumptions),
            on=["site", "month", "threshold"],
        )
        .join(outdated, on=["site", "month"], how="left")
        .with_columns(
            pl.col("superseded").fill_null(False),
            recent=stray | is_recent(month.filter(~stray).max()),
        ),
    }
    recorded = programme.store.frame("count.groups", **arguments)
    cells = _as_meant(recorded, settings)
    adult = ~pl.col("child") | settings.calibration.include_children
    thresholds = np.array(version.grid) / UNIT
    counts, current = (
        Counts(thresholds, each.select(COUNTS.names()).cast(COUNTS))
        for each in (cells, cells.filter(adult & ~pl.col("superseded")))
    )
    # Exact scores matter only where everyone has a result.
    groups = recorded.group_by("subgroup", "level").agg(pl.sum("verified", "screened"))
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
        plausibility,
    )


def _as_meant(counts: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Nobody awaits a test that was never asked for.

    Where only positives are recorded, anyone else who was due a test had a negative one.
    """
    due = was_due(settings.algorithm)
    if not settings.xpert.positives_only:
        return counts.with_columns(pending=pl.when(due).then("pending").otherwise("retesting"))
    known = pl.sum_horizontal("no_sputum", "verified", "unresolved")
    negatives = (pl.col("screened") - known) * due
    size = settings.xpert.pool_size
    pooled = negatives * (audited(settings.algorithm) & (size > 1))
    return counts.with_columns(
        pl.col("^(verified|tested)$") + negatives,
        pl.col("pooled") + pooled,
        pl.col("^pool_cartridges$") + pooled / size,
        pl.col("cartridges") + negatives - pooled + pooled / size,
        pending=pl.col("retesting") * ~due,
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
    own = {("site", site): each for site, each in by_site.items()} | {
        (c.subgroup, c.level): in_force(version.history, {c.subgroup: c.level}, today).threshold
        for c in version.history
        if c.subgroup not in (EVERYONE, "site")
        and c.level in version.shown.get_column(f"by:{c.subgroup}", default=[])
    }
    return {ALL: usual} | {group: each for group, each in own.items() if each != usual}
