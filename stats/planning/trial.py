"""The cut-off for enrolling a trial, by the metric F of Feng, Sun and Zee (2023)."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl
from scipy.special import ndtri

from itsc.stats.accuracy.distribution import ScoreDistribution


@dataclass(frozen=True)
class Trial:
    effect: float  # of treatment, in people who have the condition
    effect_without: float  # in people who do not
    variance: float  # of the outcome
    screen_cost: float
    participant_cost: float
    alpha: float = 0.05
    power: float = 0.8
    as_published: bool = False  # screen until true positives alone would fill the trial


def trial_table(
    distribution: ScoreDistribution,
    trial: Trial,
    prevalences: Sequence[float],
    weights: Sequence[float],
) -> pl.DataFrame:
    """A row for each prevalence, weight w and threshold. `best` marks the lowest F of each pair.

    With treatment effects e1 in people with the condition and e0 in the rest, and variance v:

        effect = (PPV e1 + (1 - PPV) e0) / sqrt(2 v + PPV (1 - PPV) (e1 - e0)^2)
        randomised = 2 (z(1 - alpha / 2) + z(power))^2 / effect^2
        F = w ln(2 - PPV - NPV) + (1 - w) ln(cost)
    """
    sizes = pl.concat(_sizes(distribution, trial, prevalence) for prevalence in prevalences)
    weight, f = pl.col("weight"), pl.col("f")
    # With no weight on it, the log of a loss of zero must count for nothing.
    loss = pl.when(weight > 0).then(weight * pl.col("loss").log()).otherwise(0)
    # Of equals, the cheapest and then the highest.
    ranked = pl.col("threshold").sort_by(f, "cost", -pl.col("threshold"), nulls_last=True)
    return (
        sizes.join(pl.DataFrame({"weight": weights}, {"weight": pl.Float64}), how="cross")
        .with_columns(f=loss + (1 - weight) * pl.col("cost").log())
        .with_columns(
            best=(pl.col("threshold") == ranked.first().over("prevalence", "weight"))
            & f.is_not_null()
        )
        .select("prevalence", "weight", pl.exclude("prevalence", "weight"))
        .sort("prevalence", "weight", "threshold")
    )


def _sizes(distribution: ScoreDistribution, trial: Trial, prevalence: float) -> pl.DataFrame:
    ppv, gap = pl.col("ppv"), trial.effect - trial.effect_without
    deviation = (2 * trial.variance + ppv * (1 - ppv) * gap**2).sqrt()
    effect = (trial.effect_without + ppv * gap) / deviation
    z = float(ndtri(1 - trial.alpha / 2) + ndtri(trial.power))
    randomised = pl.when(effect != 0).then(2 * z**2 / effect**2)
    entering = pl.col("found" if trial.as_published else "flagged")
    screened = pl.when(entering > 0).then(randomised / entering)
    return (
        distribution.at_prevalence(prevalence)
        .curve()
        .select(
            pl.exclude("found", "flagged"),
            geometric_mean=(pl.col("sensitivity") * pl.col("specificity")).sqrt(),
            standardised_effect=effect,
            randomised=randomised,
            screened=screened,
            loss=2 - ppv - pl.col("npv"),
            cost=trial.screen_cost * screened + trial.participant_cost * randomised,
            prevalence=pl.lit(prevalence),
        )
    )
