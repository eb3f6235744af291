"""Picking a threshold from a fully tested study, and how much picking it there flatters it."""

import numpy as np
import polars as pl

from itsc.stats.accuracy.distribution import ScoreDistribution
from itsc.stats.accuracy.intervals import TAIL, clopper_pearson
from itsc.stats.arrays import Floats, Ints, at_or_above

RESAMPLES = 2_000


def highest_meeting(goal: float | Floats, sensitivity: Floats) -> Ints:
    """The step of the highest threshold that meets a goal, or -1. Thresholds run down axis 0."""
    return np.asarray((sensitivity >= goal).sum(axis=0) - 1)


def chosen_thresholds(indicators: pl.DataFrame, goal: float) -> pl.DataFrame:
    """A row for each group: its threshold, and the other indicators there. Empty with no cases."""
    group = ["subgroup", "level"]
    choices = [
        dict(zip(group, key, strict=True)) | _choice(ScoreDistribution.of(curve), goal)
        for key, curve in indicators.filter(pl.col("confirmed") > 0).group_by(group)
    ]
    chosen = pl.DataFrame(choices, schema_overrides={"assured_threshold": pl.Float64})
    rest = indicators.select(*group, "threshold", "^(specificity|ppv|npv|nnt|tests_saved).*$")
    return (
        indicators.select(*group, "screened", "confirmed")
        .unique(maintain_order=True)
        .join(chosen, on=group, how="left", maintain_order="left")
        .join(rest, on=[*group, "threshold"], how="left", maintain_order="left")
    )


def _choice(distribution: ScoreDistribution, goal: float) -> dict[str, float | None]:
    """The threshold for a sensitivity goal, with Harrell's bootstrap correction for optimism.

    Each resample picks its own threshold. The optimism is how much better that threshold does in
    the resample than in the study. Only cases pick it, so specificity is not flattered.
    Exact limits need no correction, as they also bound the share beyond an order statistic.
    """
    total = round(distribution.cases.sum())
    sensitivity = at_or_above(distribution.cases) / total
    step = int(highest_meeting(goal, sensitivity))

    # Empty steps are left out, so that rounding can never deal them a case.
    (held,) = np.nonzero(distribution.cases)
    draws = np.random.default_rng(0).multinomial(total, distribution.cases[held] / total, RESAMPLES)
    resampled = at_or_above(draws.T.astype(float)) / total
    picks = highest_meeting(goal, resampled)
    optimism = np.mean(resampled[picks, np.arange(RESAMPLES)] - sensitivity[held[picks]])
    ends = np.quantile(distribution.thresholds[held[picks]], [TAIL, 1 - TAIL], method="nearest")

    low, high = clopper_pearson(at_or_above(distribution.cases), total)
    assured = int(highest_meeting(goal, low))
    return {
        "threshold": distribution.thresholds[step],
        "threshold_low": ends[0],
        "threshold_high": ends[1],
        "assured_threshold": distribution.thresholds[assured] if assured >= 0 else None,
        "apparent_sensitivity": sensitivity[step],
        "optimism": float(optimism),
        "sensitivity": sensitivity[step] - optimism,
        "sensitivity_low": low[step],
        "sensitivity_high": high[step],
    }
