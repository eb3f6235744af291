"""CAD products or versions, compared on the same X-rays."""

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri

from itsc.schemas.counts import EVERYONE
from itsc.schemas.protocol import tally_outcome
from itsc.schemas.tables import GROUP_COLUMNS
from itsc.stats.accuracy.auc import NO_VARIANCE, least_alike, placements
from itsc.stats.accuracy.intervals import Z
from itsc.stats.arrays import Floats, divide, total_by
from itsc.stats.evaluation.selection import highest_meeting

# WHO's minimums, all at this sensitivity. Of 2025, from its target product profiles for TB
# screening tests (ISBN 9789240113572): for screening in one step, and for the first of two.
WHO_SENSITIVITY = 0.9
WHO_ONE_STEP, WHO_TWO_STEP, WHO_TRIAGE_2014 = 0.8, 0.6, 0.7
ENDS = np.array([-1, 1])
_GROUP = list(GROUP_COLUMNS)


def paired_delong(
    first: pl.Series, second: pl.Series, has_tb: pl.Series, people: pl.Series
) -> dict[str, float]:
    """The second score's AUC less the first's, on the same people, with a two-sided test.

    Each person has a gain in placement from one score to the other. The difference is the cases'
    mean gain, with variance var(cases' gains) / cases + var(others' gains) / others (DeLong,
    DeLong and Clarke-Pearson 1988).

    Scores come as ranks, and a row stands for `people` alike. What cannot be had, as with fewer
    than two cases, is NaN.
    """
    cases, others = (people * has_tb).to_numpy(), (people * ~has_tb).to_numpy()

    def placed(ranks: pl.Series) -> Floats:
        # A small group's ranks are closed up, so that its work stays small too.
        rank = (ranks.rank("dense") if (ranks > len(ranks)).any() else ranks).to_numpy()
        return np.array(placements(total_by(rank, cases), total_by(rank, others)))[:, rank]

    gains = placed(second) - placed(first)
    difference = divide(cases @ gains[0], cases.sum())
    variance = sum(
        divide(weights @ (gain - difference) ** 2, weights.sum() * (weights.sum() - 1))
        for weights, gain in zip((cases, others), gains, strict=True)
    )
    error = np.sqrt(variance)
    z, (low, high) = float(divide(difference, error)), difference + Z * error * ENDS
    if variance < NO_VARIANCE:
        # Everyone gains alike, so a sign test on the independent pairs takes over.
        alike, pairs = least_alike(cases.sum(), others.sum()), min(cases.sum(), others.sum())
        z = float(-np.sign(difference.round(12)) * ndtri(0.5 ** min(pairs, 1000))) + 0.0
        low, high = difference * alike + (1 - alike) * ENDS
    return {
        "auc_difference": float(difference),
        "auc_difference_low": float(low),
        "auc_difference_high": float(high),
        "z": z,
        "p_value": float(2 * ndtr(-abs(z))),
    }


def side_by_side(
    curves: list[pl.DataFrame],
    summaries: list[pl.DataFrame],
    tests: pl.DataFrame,
    goal: float,
    threshold: float | None,
) -> pl.DataFrame:
    """A row for each group and score, from each score's indicators and summary.

    Each score takes its highest threshold that meets `goal`. Given a `threshold`, the first score
    takes that instead, and the others must find as many cases as it does there.
    """
    keys, curve = [*_GROUP, "score"], pl.concat(curves)
    first = pl.col("score") == curves[0]["score"][0]
    meets = pl.col("sensitivity") >= goal
    if threshold is not None:
        given = first & (pl.col("threshold") == threshold)
        to_match = pl.col("sensitivity").filter(given).first().over(_GROUP)
        meets = given | (~first & (pl.col("sensitivity") >= to_match))

    def highest(among: pl.Expr) -> pl.DataFrame:
        return curve.filter(among).unique(keys, keep="last")

    matched = highest(meets).select(
        *keys, "threshold", "^(sensitivity|specificity|tests_saved|nnt).*$"
    )
    who = highest(pl.col("sensitivity") >= WHO_SENSITIVITY).select(
        *keys,
        pl.col("^(threshold|specificity.*)$").name.prefix("who_"),
        meets_who=pl.col("specificity") >= WHO_TRIAGE_2014,
        meets_who_one_step=pl.col("specificity") >= WHO_ONE_STEP,
        meets_who_two_step=pl.col("specificity") >= WHO_TWO_STEP,
    )
    table = pl.concat(summary.with_row_index() for summary in summaries)
    table = table.sort("index", maintain_order=True)
    for part in (tests, matched, who):
        table = table.join(part, on=keys, how="left", maintain_order="left")
    return table.select(
        *keys, pl.exclude(*keys, "index", "verified", "basis", "note", "cartridges"), "note"
    )


def matching(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """For each threshold on the first score, the highest on the second that finds as many cases."""
    columns = pl.col("score", "threshold", "sensitivity", "tests_saved")
    goals, curve = first["sensitivity"].to_numpy(), second["sensitivity"].to_numpy()
    matched = second[highest_meeting(goals, curve[:, None])]
    return first.select(columns).hstack(matched.select(columns.name.prefix("matching_")))


def paired_tests(rows: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    """Each later score against the first, in each group of a fully tested study's rows."""
    rows = rows.with_columns(
        pl.col(r"^score_\d+$").rank("dense"),
        pl.lit(EVERYONE).alias(f"by:{EVERYONE}"),
        has_tb=tally_outcome("outcome")["confirmed"] == 1,
    )
    figures = pl.col(r"^score_\d+$", "has_tb", "people")
    tests = [
        {"subgroup": column.removeprefix("by:"), "level": level, "score": name}
        | paired_delong(part["score_0"], part[f"score_{index}"], part["has_tb"], part["people"])
        for column in rows.columns
        if column.startswith("by:")
        for (level,), part in rows.select(column, figures).group_by(column)
        for index, name in enumerate(names[1:], 1)
    ]
    return pl.DataFrame(tests).fill_nan(None)
