"""The plan as a table: a row for everyone, and one for each group with an instruction."""

from dataclasses import astuple
from typing import Any

import polars as pl

from itsc.reports.views.results import Results, VersionResults
from itsc.schemas.counts import EVERYONE
from itsc.schemas.recommendation import Interval, Plan, Recommendation
from itsc.schemas.tables import LIMIT_ENDINGS
from itsc.text.formats import rounded


def plan_table(version: VersionResults, results: Results) -> pl.DataFrame:
    """With tests rounded as on the first screen. A site's own report has its line alone."""
    advice, *groups = version.recommendations or version.programme_advice or (None,)
    if not (advice and advice.plan and version.in_use):
        return pl.DataFrame()
    if results.site:
        now = version.site_thresholds[results.site]
        return pl.DataFrame([_line(advice, "site", results.site, now)])
    own = {(each.subgroup, each.level): each.now for each in advice.plan.own}
    own |= {(each.subgroup, each.level): each.current_threshold for each in groups if each}
    everyone = _line(advice, EVERYONE, EVERYONE, advice.current_threshold)
    rows = [everyone | _figures(advice, advice.plan, version, results)]
    return pl.DataFrame(rows + [_line(advice, *group, now) for group, now in sorted(own.items())])


def _line(advice: Recommendation, subgroup: str, level: str, now: float) -> dict[str, Any]:
    then = float(advice.threshold_for(subgroup, level, now))
    group = {"subgroup": subgroup, "level": level}
    return group | {"current_threshold": float(now), "planned_threshold": then}


def _figures(
    advice: Recommendation, plan: Plan, version: VersionResults, results: Results
) -> dict[str, Any]:
    today, planned = rounded(advice.now.tests), rounded(plan.month.tests)
    row: dict[str, Any] = {
        "decision": advice.decision,
        "tests_today": today,
        "planned_tests": planned,
        "planned_audit_tests": rounded(plan.month.audit_tests),
        "pool_size": plan.audit.pool_size if plan.audit else 1,
        "tests_limit": advice.limits.tests_per_month,
    }
    if plan.order:
        row |= {"expected_use": plan.order.use, "order": plan.order.cartridges}
        row["order_afterwards"] = plan.order.afterwards
        row["order_in_all"] = results.supply.cartridges
    if results.settings and (costs := results.settings.costs):
        priced = {"cost_today": today, "planned_cost": planned, "order_cost": row.get("order")}
        row |= {name: tests and round(tests * costs.test) for name, tests in priced.items()}
    people: dict[str, Interval] = {"missed_today": advice.now.missed}
    people["planned_missed"] = plan.month.missed
    if version.losses:
        people["missed_in_all"] = version.losses.unconfirmed
    for name, value in people.items():
        row |= {name + end: n for end, n in zip(LIMIT_ENDINGS, astuple(value), strict=True)}
    return row
