"""The alerts that calibration calls for."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from statistics import mode

import numpy as np
import polars as pl

from itsc.schemas.alerts import Alert
from itsc.schemas.counts import ALL, EVERYONE
from itsc.schemas.messages import Message
from itsc.schemas.protocol import apply_trace, tally_outcome
from itsc.schemas.recommendation import Recommendation, Supply
from itsc.schemas.settings import Settings
from itsc.stats.decision.calibration import CalibrationRound
from itsc.stats.decision.new_version import matching_step
from itsc.tasks.context import Programme, digest_of
from itsc.tasks.count.counts import VersionCounts
from itsc.tasks.count.spans import CadVersion
from itsc.tasks.link.versions import matching

# Another product that starts within this time of the first is part of the launch, not news.
LAUNCH = timedelta(31)


def threshold_change(
    settings: Settings,
    of: CadVersion,
    news: Sequence[Recommendation],
    whole: Recommendation,
    supply: Supply,
) -> Alert:
    """Whichever recommendations are `news`, the alert gives the `whole` plan."""
    message = Message(
        "changes.alert",
        programme=settings.name,
        product=of.product,
        version=of.version,
        news=news,
        costs=settings.costs,
        whole=whole,
        supply=supply,
    )
    moves = digest_of([_key_part(advice) for advice in news], of.history)
    return Alert("threshold_change", (of.product, of.version, moves), message)


def circumstances(
    programme: Programme,
    versions: Sequence[VersionCounts],
    counted: VersionCounts,
    decided: CalibrationRound,
) -> Iterator[Alert]:
    """For one of the versions: its arrival, a drift, a lapse in practice, or too much demand."""
    of = counted.of
    if arrival := _new_version(programme, versions, counted):
        yield arrival
    for drift in counted.drifts:
        if not drift.explained:
            message = Message("alerts.score_drift", version=of.name, since=drift.since, drift=drift)
            yield Alert("score_drift", (of.product, of.version, drift.since), message)
    for doubt in counted.plausibility.doubts:
        blocks = counted.plausibility.blocks
        message = Message("doubts.alert", version=of.name, doubt=doubt, blocks=blocks)
        where = digest_of(doubt.first, blocks or doubt.sites)
        yield Alert("data_quality", (doubt.cause, of.product, of.version, where), message)
    yield from _lapses(of, decided.notes)
    if decided.over_capacity is not None:
        limit = programme.settings.limits.tests_per_month
        message = Message(
            "alerts.capacity",
            version=of.name,
            needed=decided.over_capacity,
            limit=limit,
            shared=sum(each.of.in_use for each in versions) > 1,
            reason=Message("advice.reason", advice=decided.recommendations[0]),
        )
        about = (of.product, of.version, limit, digest_of(counted.in_force), programme.as_of.year)
        yield Alert("capacity", about, message)


def _lapses(of: CadVersion, notes: Sequence[Message]) -> Iterator[Alert]:
    """The caveats that someone must act on, whatever the decision."""
    for note in notes:
        facts = note.figures
        if note.code == "caveats.stock_out":
            message = Message("alerts.stock_out", version=of.name, note=note)
            yield Alert("stock_out", (of.product, of.version, facts["until"]), message)
        elif note.code == "caveats.other_threshold_in_use":
            message = Message("alerts.other_threshold", version=of.name, note=note)
            about = digest_of(facts["recorded"], facts["sites"], of.history)
            yield Alert("other_threshold", (of.product, of.version, about), message)


def _new_version(
    programme: Programme, versions: Sequence[VersionCounts], counted: VersionCounts
) -> Alert | None:
    """None for a version that the programme started with."""
    of, cads = counted.of, programme.settings.cad

    def arrival(version: CadVersion) -> tuple[object, ...]:
        declared = matching(cads, version.product, version.version)
        return version.first_day, cads.index(declared[0]) if declared else len(cads), version.name

    earlier = [
        each
        for each in sorted(versions, key=lambda each: arrival(each.of))
        if arrival(each.of) < arrival(of)
        and (each.of.product == of.product or of.first_day - each.of.first_day > LAUNCH)
    ]
    declared = bool(matching(cads, of.product, of.version))
    if declared and not earlier:
        return None
    old = _predecessor(counted, earlier)
    doubted = any(each and each.plausibility.blocks for each in (counted, old))
    message = Message(
        "alerts.new_version",
        version=of.name,
        since=of.first_day,
        assumed_threshold=None if declared else counted.in_force[ALL],
        match=_match(programme, old, counted) if old and not doubted else None,
    )
    return Alert("new_version", (of.product, of.version), message)


def _predecessor(new: VersionCounts, earlier: Sequence[VersionCounts]) -> VersionCounts | None:
    """The version that last decided at most of the new one's sites, up to when it came there."""
    if not earlier:
        return None
    arrivals = new.timeline.group_by("site").agg(came=pl.min("month"), people=pl.sum("screened"))
    replaced = (
        pl.concat(each.timeline.with_columns(index=n) for n, each in enumerate(earlier))
        .join(arrivals, on="site")
        .filter(pl.col("decided"), pl.col("month") <= pl.col("came"))
        .group_by("site")
        .agg(pl.col("index").sort_by("month", "index").last(), pl.first("people"))
        .group_by("index")
        .agg(pl.sum("people"))
        .sort("people", "index")
    )
    return earlier[replaced["index"][-1]] if len(replaced) else None


def _match(programme: Programme, old: VersionCounts, new: VersionCounts) -> Message:
    """The new version's threshold that does what the old one's did."""
    pairs = programme.store.frame(
        "count.paired_reads", old=old.of.version_id, new=new.of.version_id
    )
    _, is_case = apply_trace(programme.settings.xpert.trace, **tally_outcome("outcome"))
    pairs = pairs.with_columns(
        *(
            pl.Series(
                f"{name}_step", np.searchsorted(c.of.grid, pairs[f"{name}_score"], "right") - 1
            )
            for name, c in (("old", old), ("new", new))
        ),
        confirmed=pl.col("people") * is_case,
    )
    # The old version may have had another threshold at the sites that have changed over.
    there = [old.site_thresholds[s] for s in new.site_thresholds if s in old.site_thresholds]
    threshold = mode(there)
    step = matching_step(pairs, int(np.searchsorted(old.counts.thresholds, threshold)))
    if step is None:
        return Message("alerts.too_few_pairs", old=old.of.name)
    return Message(
        "alerts.matching_threshold",
        pairs=pairs["people"].sum(),
        threshold=float(new.counts.thresholds[step]),
        old=old.of.name,
        old_threshold=threshold,
    )


def _key_part(advice: Recommendation) -> str:
    """Never shown. It is hashed into keys that stores and recipients already hold."""
    group = "" if advice.subgroup == EVERYONE else f" where {advice.subgroup} is {advice.level}"
    return f"from {advice.current_threshold:g} to {advice.recommended_threshold:g}{group}"
