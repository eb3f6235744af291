"""The sums, for each site and month, that show whether its records can be believed."""

import numpy as np
import polars as pl

from itsc.schemas.counts import SITE_MONTH
from itsc.schemas.protocol import FLAGGED, MARKED_AUDIT, MARKED_CLINICAL, Algorithm, referred
from itsc.stats.arrays import Floats
from itsc.stats.estimation.absence import LOW_SCORES, NEAR


def signs_in_timeline(
    timeline: pl.DataFrame, thresholds: Floats, algorithm: Algorithm
) -> pl.DataFrame:
    """From rows of a TIMELINE that also say whether they are in a declared `study`."""
    people, step, sent = pl.col("screened"), pl.col("step"), referred(algorithm)
    in_force = timeline["threshold"].unique()
    edge = pl.col("threshold").replace_strict(
        in_force, np.searchsorted(thresholds, in_force), return_dtype=pl.Int32
    )
    gated = pl.col("threshold") > 0
    spared = gated & ~sent & ~pl.col("study")
    asked = pl.when(MARKED_AUDIT | MARKED_CLINICAL).then(people).otherwise("tested")
    by_step = timeline.group_by(step).agg(people.sum()).sort(step)
    median = by_step.select(step.filter(people.cum_sum() >= people.sum() / 2).min()).item() or 0
    # Nobody chose these people for looking ill.
    impartial = FLAGGED | MARKED_AUDIT | pl.col("study")
    sums = {
        **{name: pl.col(name) for name in ("screened", "verified", "confirmed")},
        "sent": (people - pl.col("no_sputum")) * sent,
        "sent_verified": pl.col("verified") * sent,
        "gated": people * gated,
        "gated_high": people * (edge >= LOW_SCORES * len(thresholds)),
        "just_flagged": people * (gated & FLAGGED & pl.col("decided") & (step < edge + NEAR)),
        "unreferred": people * (gated & ~sent),
        "spared": people * spared,
        "spared_asked": asked * spared,
        "spared_tested": pl.max_horizontal("tested", "verified") * spared,
        "symptoms_known": people * (pl.col("symptoms").is_not_null() | MARKED_CLINICAL),
        **{
            f"{half}_{name}": pl.col(name) * (impartial & within)
            for half, within in {"low": (step < median) & ~FLAGGED, "high": step >= median}.items()
            for name in ("verified", "confirmed")
        },
    }
    return timeline.lazy().select(*SITE_MONTH, **sums).group_by(SITE_MONTH).sum().collect()


def signs_in_days(days: pl.DataFrame) -> pl.DataFrame:
    """From sums for each day on which unflagged people got their first result.

    A positive pool gives several people a result on one day, which retests then overturn. False
    positives fall on days as the tests do, so they coincide only by chance.
    """
    day, overturned = "unflagged_result_on", pl.col("overturned")
    results = pl.col("unflagged_results")
    share = results.sum().over(day) / pl.max_horizontal(results.sum(), 1)
    pairs = days.with_columns(
        same_day_pairs=overturned * (overturned.sum().over(day) - 1) / 2,
        chance_pairs=overturned * (overturned.sum() - 1) * share / 2,
    )
    return pairs.drop(day).group_by(SITE_MONTH).sum()
