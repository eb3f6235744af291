"""CAD products or versions, compared on the same X-rays."""

import numpy as np
import polars as pl
from scipy.special import ndtr

from .auc import placements
from .intervals import Z, divide
from .selection import highest_meeting

# WHO's 2014 minimum for a triage test.
WHO_SENSITIVITY, WHO_SPECIFICITY = 0.9, 0.7


def paired_delong(
    first: pl.Series, second: pl.Series, has_tb: pl.Series, people: pl.Series
) -> dict[str, float]:
    """The second score's AUC less the first's, by DeLong's test. A row stands for `people` alike.

    What cannot be had, as with fewer than two cases or with no difference at all, is NaN.
    """
    cases, others = (people * has_tb).to_numpy(), (people * ~has_tb).to_numpy()

    def placed(score: pl.Series) -> np.ndarray:
        rank = score.rank("dense").to_numpy() - 1
        return np.array(placements(np.bincount(rank, cases), np.bincount(rank, others)))[:, rank]

    gains = placed(second) - placed(first)
    difference = divide(cases @ gains[0], cases.sum())
    variance = sum(
        divide(weights @ (gain - difference) ** 2, weights.sum() * (weights.sum() - 1))
        for weights, gain in zip((cases, others), gains, strict=True)
    )
    error = np.sqrt(variance)
    z = divide(difference, error) if error > 0 else np.nan
    return {
        "auc_difference": float(difference),
        "auc_difference_low": float(difference - Z * error),
        "auc_difference_high": float(difference + Z * error),
        "z": float(z),
        "p_value": float(2 * ndtr(-abs(z))),
    }


def at_sensitivity(curve: pl.DataFrame, goals: pl.Series | list[float]) -> pl.DataFrame:
    """For each goal, the row of one group's indicators that meets it with the fewest tests."""
    return curve[highest_meeting(np.asarray(goals), curve["sensitivity"].to_numpy()[:, None])]


def against_who(curve: pl.DataFrame) -> pl.DataFrame:
    """Whether some threshold reaches both of WHO's figures, by the point estimates."""
    return at_sensitivity(curve, [WHO_SENSITIVITY]).select(
        pl.col("threshold", "specificity", "specificity_low", "specificity_high").name.prefix(
            "who_"
        ),
        meets_who=pl.col("specificity") >= WHO_SPECIFICITY,
    )


def matching(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """For each threshold on the first score, the highest on the second that finds as many cases."""
    columns = pl.col("threshold", "sensitivity", "tests_saved")
    matched = at_sensitivity(second, first["sensitivity"])
    return first.select(columns).hstack(matched.select(columns.name.prefix("matching_")))
