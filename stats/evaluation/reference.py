"""Xpert as an imperfect reference, in a design where those negative on Xpert get culture.

A false Xpert positive is never checked, so it counts as a case and drags sensitivity down. The
model is Vera Hudak's for "check the negatives" studies.
"""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import betaln, gammaln

from itsc.stats.arrays import Floats, Ints

POSTERIOR_DRAWS = 100_000
# Some cultures are always contaminated. With fewer results than this, people were chosen.
LEAST_FOLLOWED = 0.9
TRUTHS = dict.fromkeys(
    ["sensitivity", "specificity", "prevalence", "xpert_specificity", "covariance"], pl.Float64
)
# Up to this many totals, and splits of each, are summed one by one; more are sampled evenly.
MOST_TOTALS, MOST_SPLITS = 2_000, 200


class Observed(NamedTuple):
    """Flagged or not, against TB by Xpert or, failing that, by culture."""

    tp: int
    fn: int
    fp: int
    tn: int


def reference_bias(scenarios: pl.DataFrame) -> pl.DataFrame:
    """Adds what a study would report to each row of true values.

    The rows hold `sensitivity` se, `specificity` sp, `prevalence` p, `xpert_specificity` b, and the
    `covariance` c of CAD's and Xpert's errors among people without TB. With f = (1 - p)(1 - b):

        bias in sensitivity = (f (1 - sp - se) + (1 - p) c) / (f + p)
        bias in specificity = c / b
    """
    se, sp, p = pl.col("sensitivity"), pl.col("specificity"), pl.col("prevalence")
    b, c = pl.col("xpert_specificity"), pl.col("covariance")
    false_cases = (1 - p) * (1 - b)
    se_bias = (false_cases * (1 - sp - se) + (1 - p) * c) / (false_cases + p)
    return scenarios.with_columns(
        observed_sensitivity=se + se_bias,
        sensitivity_bias=se_bias,
        observed_specificity=sp + c / b,
        specificity_bias=c / b,
    )


def observed_cells(outcomes: pl.DataFrame) -> tuple[Observed, float]:
    """The four counts, and the least share with a result at any stage on either side.

    `outcomes` has `people` by `flagged`, `xpert` and `culture`, each true, false or null. Those
    with results stand for the rest at their stage, and the counts add up to the former alone.
    """

    def people(*among: pl.Expr) -> float:
        return float(outcomes.filter(*among)["people"].sum())

    xpert, culture = pl.col("xpert"), pl.col("culture")
    cases, others, followed, complete = [], [], [], 0.0
    for side in (pl.col("flagged"), ~pl.col("flagged")):
        everyone, positive, negative = people(side), people(side, xpert), people(side, ~xpert)
        cultured = people(side, ~xpert, culture.is_not_null())
        by_culture = negative * people(side, ~xpert, culture) / max(cultured, 1)
        cases.append(everyone * (positive + by_culture) / max(positive + negative, 1))
        others.append(everyone - cases[-1])
        followed += [
            (positive + negative) / max(everyone, 1),
            cultured / negative if negative else 1,
        ]
        complete += positive + cultured
    shrink = complete / max(sum(cases + others), 1)
    return Observed(*(round(cell * shrink) for cell in cases + others)), min(followed)


def covariance_limits(specificity: float, xpert_specificity: float) -> tuple[float, float]:
    """The covariances that leave every joint outcome with a probability of zero or more."""
    sp, b = specificity, xpert_specificity
    return -min((1 - sp) * (1 - b), sp * b), min(sp * (1 - b), (1 - sp) * b)


def beta_prior(mean: float, sd: float) -> tuple[float, float]:
    """The Beta distribution's two parameters, by matching this mean and standard deviation."""
    weight = mean * (1 - mean) / sd**2 - 1
    return mean * weight, (1 - mean) * weight


def adjust_for_reference(seen: Observed, prior: tuple[float, float]) -> pl.DataFrame:
    """Posterior means and 95% limits, with a Beta prior on Xpert's specificity and flat others.

    Errors are taken as independent. Given the false positives hidden in `tp` and `fn`, each
    quantity has a Beta posterior. So draws are independent, and there is no chain to converge.
    """
    rng = np.random.default_rng(0)
    in_tp, in_fn = _hidden_false_positives(seen, prior, rng)
    cases, others, hidden = seen.tp + seen.fn, seen.fp + seen.tn, in_tp + in_fn
    quantities: dict[str, tuple[float | None, Ints | float, Ints | Floats]] = {
        "sensitivity": (seen.tp / cases, seen.tp - in_tp + 1, seen.fn - in_fn + 1),
        "specificity": (seen.tn / others, seen.tn + in_fn + 1, seen.fp + in_tp + 1),
        "prevalence": (cases / (cases + others), cases - hidden + 1, others + hidden + 1),
        "xpert_specificity": (None, prior[0] + others, prior[1] + hidden),
    }
    rows = [
        (name, observed, np.mean(a / (a + b)), *np.quantile(rng.beta(a, b), [0.025, 0.975]))
        for name, (observed, a, b) in quantities.items()
    ]
    figures = dict.fromkeys(["observed", "adjusted", "adjusted_low", "adjusted_high"], pl.Float64)
    return pl.DataFrame(rows, {"quantity": pl.String, **figures}, orient="row")


def _hidden_false_positives(
    seen: Observed, prior: tuple[float, float], rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """Draws of how many of `tp`, and of `fn`, do not have TB."""
    cases, others = seen.tp + seen.fn, seen.fp + seen.tn
    total = np.arange(0, cases + 1, cases // MOST_TOTALS + 1)[:, None]

    # A total splits as a beta-binomial does, so only splits near the likeliest carry weight.
    share = (seen.tn + 1) / (others + 2)
    reach = 10 + 8 * np.sqrt(total * share * (1 - share) * (1 + total / others))
    fewest, most = np.maximum(total - seen.tp, 0), np.minimum(total, seen.fn)
    likeliest = np.clip(total * share, fewest, most)
    first = np.maximum(likeliest - reach, fewest).astype(np.int64)
    last = np.minimum(likeliest + reach, most).astype(np.int64)
    stride = (last - first) // MOST_SPLITS + 1
    splits = last - stride * np.arange(MOST_SPLITS)
    row, column = np.nonzero(splits >= first)
    in_fn = splits[row, column]
    in_tp = total[row, 0] - in_fn

    # The multinomial likelihood, with all four probabilities integrated out.
    by_total = betaln(prior[0] + others, prior[1] + total) + np.log(
        stride / (cases - total + 1) / (others + total + 1)
    )
    log_weight = (
        by_total[row, 0]
        + (gammaln(seen.fp + in_tp + 1) - gammaln(in_tp + 1))
        + (gammaln(seen.tn + in_fn + 1) - gammaln(in_fn + 1))
    )
    weight = np.exp(log_weight - log_weight.max())
    drawn = rng.choice(len(weight), POSTERIOR_DRAWS, p=weight / weight.sum())
    return in_tp[drawn], in_fn[drawn]


def bias_table(
    sensitivity: float,
    specificity: float,
    prevalences: Sequence[float],
    xpert_specificities: Sequence[float],
    covariance: float,
) -> pl.DataFrame:
    """`reference_bias` at each prevalence and each Xpert specificity that is possible."""
    possible = [b for b in xpert_specificities if allows_covariance(specificity, b, covariance)]
    truths = product([sensitivity], [specificity], prevalences, possible, [covariance])
    return reference_bias(pl.DataFrame(list(truths), TRUTHS, orient="row"))


def allows_covariance(specificity: float, xpert_specificity: float, covariance: float) -> bool:
    low, high = covariance_limits(specificity, xpert_specificity)
    return low - 1e-12 <= covariance <= high + 1e-12


def specificities_to_chart(given: Sequence[float]) -> list[float]:
    """A fine grid that takes in the given values and all that is plausible for Xpert."""
    grid: list[float] = np.linspace(min([0.95, *given]), 1, 101).tolist()
    return grid


def widest_sd(mean: float) -> float:
    """No Beta distribution with this mean has a standard deviation as large."""
    return math.sqrt(mean * (1 - mean))


def contradicts_prior(adjusted: pl.DataFrame, mean: float, sd: float) -> bool:
    """Whether the counts moved Xpert's specificity over two standard deviations from its prior."""
    return bool(
        abs(adjusted.filter(quantity="xpert_specificity")["adjusted"].item() - mean) > 2 * sd
    )
