"""Gathers the signs of faulty records from the store, and has each version's judged."""

import numpy as np
import polars as pl

from itsc.schemas.counts import SITE_MONTH
from itsc.schemas.doubts import Cause
from itsc.schemas.scores import UNIT
from itsc.stats.arrays import total_by
from itsc.stats.estimation.absence import step_in_scores
from itsc.stats.monitoring.plausibility import RECURRING, Plausibility, certainly, judge
from itsc.stats.monitoring.signs import signs_in_days, signs_in_timeline
from itsc.tasks.context import Programme
from itsc.tasks.count.problems import problems
from itsc.tasks.count.spans import CadVersion


def plausibilities(
    programme: Programme, versions: list[CadVersion], spans: pl.DataFrame, tallies: pl.DataFrame
) -> dict[int, Plausibility]:
    """By version number. `tallies` are rows of a TIMELINE, with their spans."""
    store, algorithm = programme.store, programme.settings.algorithm
    places = spans.filter(~pl.col("excluded")).select("version_id", "span_id", "site")
    days, repeats = (
        store.frame(query).join(places, on=["version_id", "span_id"]).drop("span_id")
        for query in ("plausibility.episodes", "plausibility.repeats")
    )
    faults = problems(store, "plausibility.rows", as_of=programme.as_of, recurring=RECURRING)
    rebuilt = bool(store.rows("plausibility.rebuilt"))
    counted = tallies.filter(~pl.col("excluded"))
    # Nothing says which version a row that could not be read or linked belongs to.
    people = counted.filter("decided").group_by("version_id", "month").agg(pl.sum("screened"))
    share = pl.col("screened") / pl.sum("screened").over("month")
    faults = people.with_columns(share=share).join(faults, on="month")
    judged = {}
    for version in versions:
        own, own_days, own_repeats, own_faults = (
            each.filter(version_id=version.version_id).drop("version_id")
            for each in (counted, days, repeats, faults)
        )
        signs = [
            signs_in_timeline(own, np.array(version.grid) / UNIT, algorithm),
            signs_in_days(own_days),
            own_repeats,
            own_faults.select("month", pl.exclude("month", "screened", "share") * pl.col("share")),
        ]
        summed = pl.concat(signs, how="diagonal_relaxed").group_by(SITE_MONTH).sum()
        known: dict[Cause, object] = {
            "store_rebuilt": rebuilt,
            "low_scores_missing": _study_has_a_step(own, len(version.grid)),
        }
        certain = [certainly(cause) for cause, found in known.items() if found]
        judged[version.version_id] = judge(summed, algorithm, certain)
    return judged


def _study_has_a_step(timeline: pl.DataFrame, steps: int) -> bool:
    """Calling a laboratory's register a study does not make it one."""
    study = timeline.filter("study").select(
        "step", pl.col("screened", "verified") - pl.col("confirmed")
    )
    step, *others = (column.to_numpy() for column in study)
    return step_in_scores(*(total_by(step, each, steps) for each in others)) > 0
