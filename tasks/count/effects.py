"""What each recorded change of threshold really did, beside what was forecast."""

import json
from collections.abc import Iterator
from datetime import date, timedelta

import numpy as np
import polars as pl
from pydantic import TypeAdapter

from itsc.schemas.outcomes import Effect
from itsc.schemas.protocol import referred_on_symptoms, with_trace_applied
from itsc.schemas.recommendation import Recommendation
from itsc.tasks.context import Programme
from itsc.tasks.count.counts import VersionCounts
from itsc.tasks.count.thresholds import Change, in_force

DAYS_A_MONTH = 365.25 / 12
# A change is not judged on less than this.
SOONEST = timedelta(14)


def effects(programme: Programme, counted: VersionCounts, cut_off: date) -> Iterator[Effect]:
    """Oldest first. The same people are counted under both thresholds, so seasons do not matter."""
    history = counted.of.history
    for position, change in enumerate(history):
        own = {change.subgroup: change.level}
        ends = [later.start for later in history[position + 1 :] if later.reaches(own)]
        end = min([*ends, cut_off + timedelta(1)])
        is_new = change.source != "programme.toml" and change.start > counted.of.first_day
        if is_new and end - change.start >= SOONEST:
            yield from _effect(programme, counted, change, end)


def _effect(
    programme: Programme, counted: VersionCounts, change: Change, end: date
) -> Iterator[Effect]:
    settings, history, eve = programme.settings, counted.of.history, change.start - timedelta(1)
    before = {
        site: in_force(history, levels, eve).threshold
        for site in counted.site_thresholds
        if change.reaches(levels := {change.subgroup: change.level, "site": site})
    }
    steps = {site: int(np.searchsorted(counted.counts.thresholds, t)) for site, t in before.items()}
    rows = counted.timeline.filter(
        "decided",
        pl.col("site").is_in(list(before)),
        pl.col("month").is_between(change.start.replace(day=1), end, closed="left"),
        threshold=change.threshold,
    )
    if rows["screened"].sum() < max(settings.report.min_group, 1):
        return
    was_flagged = pl.col("step") >= pl.col("site").replace_strict(steps, return_dtype=pl.Int32)
    moved = rows.filter(
        pl.col("flagged") != was_flagged, ~referred_on_symptoms(settings.algorithm)
    ).with_columns(with_trace_applied(settings.xpert.trace))
    if moved.is_empty():
        return
    months = (end - change.start).days / DAYS_A_MONTH
    added, spared = (
        moved.filter(flagged=side).select(pl.sum("screened", "cartridges", "confirmed") / months)
        for side in (True, False)
    )
    people, cartridges, confirmed = added.row(0)
    advice = _advice_followed(programme, change)
    yield Effect(
        *(change.start, change.subgroup, change.level, tuple(sorted({*before.values()}))),
        after=change.threshold,
        months=months,
        referred=people - spared["screened"].item(),
        cartridges=cartridges if people else None,
        confirmed=confirmed if people else None,
        forecast_tests=advice.extra_tests if advice else None,
        forecast_found=advice.extra_missed if advice else None,
    )


def _advice_followed(programme: Programme, change: Change) -> Recommendation | None:
    figures = programme.store.value("decisions.forecast", **vars(change))
    return figures and TypeAdapter(Recommendation).validate_python(json.loads(figures)["advice"])
