"""The screening funnel: how many to screen and test to enrol some number, and at what cost."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from itsc.stats.accuracy.distribution import ScoreDistribution

POLICIES = pl.Schema({"policy": pl.String, "rule_out": pl.Float64, "rule_in": pl.Float64})


@dataclass(frozen=True)
class Recruitment:
    enrol: float
    test_cost: float
    screen_cost: float
    screens_per_month: float | None = None
    tests_per_month: float | None = None


def policies(rule_out: list[float], rule_in: list[float]) -> pl.DataFrame:
    """Testing everyone, each threshold alone, and the grey zone when there is one of each."""
    rows: list[tuple[str, float | None, float | None]] = [("test_everyone", None, None)]
    rows += [("rule_out", low, None) for low in rule_out]
    rows += [("rule_in", None, high) for high in rule_in]
    if len(rule_out) == len(rule_in) == 1:
        rows.append(("grey_zone", rule_out[0], rule_in[0]))
    return pl.DataFrame(rows, POLICIES, orient="row")


def funnel(
    distribution: ScoreDistribution, policies: pl.DataFrame, plan: Recruitment
) -> pl.DataFrame:
    """Below `rule_out` people are sent home, and from `rule_in` they are enrolled untested.

    The rest are tested, and enrolled if TB is confirmed, so screened = enrol / share enrolled.
    Pre-screening pays while a screen costs at most `break_even` times a test, where
    break_even = share enrolled / prevalence - share tested (Rabe and colleagues).
    """
    curve, prevalence = distribution.curve(), distribution.prevalence

    def at(threshold: str, column: str, without: float | None = None) -> pl.Expr:
        return pl.col(threshold).replace_strict(curve["threshold"], curve[column], default=without)

    # Shares of everyone screened.
    found, accepted = at("rule_out", "found", prevalence), at("rule_in", "flagged", 0)
    wrongly_accepted = accepted - at("rule_in", "found", 0)
    tested = at("rule_out", "flagged", 1) - accepted
    enrolled = found + wrongly_accepted

    screened = pl.when(enrolled > 0).then(plan.enrol / enrolled)
    uses_score = pl.col("policy") != "test_everyone"
    # The slower of the two queues sets the pace.
    queues = [(screened, plan.screens_per_month), (screened * tested, plan.tests_per_month)]
    months = [people / pace for people, pace in queues if pace]
    return policies.with_columns(
        ruled_out=1 - at("rule_out", "flagged", 1),
        ruled_in=accepted,
        npv=at("rule_out", "npv"),
        ppv=at("rule_in", "ppv"),
        sensitivity=found / prevalence,
        screened=screened,
        tests=screened * tested,
        enrolled_without_tb=screened * wrongly_accepted,
        months=pl.max_horizontal(months) if months else pl.lit(None, pl.Float64),
        cost=screened * (uses_score * plan.screen_cost + tested * plan.test_cost),
        break_even=pl.when(uses_score).then(enrolled / prevalence - tested),
    )


def cheapest(table: pl.DataFrame) -> dict[str, Any]:
    """The row of a funnel that costs least, among the policies that enrol nobody untested."""
    confirming = table.filter(pl.col("policy") != "rule_in")
    return confirming.sort("cost", nulls_last=True).row(0, named=True)
