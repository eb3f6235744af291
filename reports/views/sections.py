"""The parts of a report on what the programme did, what that cost, and what to audit."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import polars as pl

from itsc.reports.charts import monthly as graphs
from itsc.reports.views.activity import (
    activity,
    calendar,
    milestones,
    monthly_costs,
    programme_activity,
)
from itsc.reports.views.blocks import Block, Bullets, Chart, Fold, Text, table
from itsc.reports.views.explorer import marks
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import audit_plan, min_group, notable, retired
from itsc.schemas.counts import EVERYONE
from itsc.schemas.settings import Settings
from itsc.text import formats
from itsc.text.catalogue import say
from itsc.text.caveats import describe_drift
from itsc.text.columns import gloss
from itsc.text.plan import instruction
from itsc.text.pooling import audit_in_pools
from itsc.text.qualifiers import unsettled


def each_version(
    results: Results, part: Callable[[VersionResults, Results], Sequence[Block]]
) -> list[Block]:
    blocks: list[Block] = []
    for version in results.versions:
        content = part(version, results)
        if content and retired(version, results):
            blocks.append(Fold(say("labels.retired", version=version.name), [*content]))
        elif content and len(results.versions) > 1:
            blocks += [Text(version.name, "heading"), *content]
        else:
            blocks += content
    return blocks


def trends(results: Results, settings: Settings) -> list[Block]:
    months = pl.concat(
        activity(version, settings, "month").with_columns(name=pl.lit(version.name))
        for version in results.versions
    )
    labels, moves = _labels(months), milestones(results.versions)
    if months.filter(~pl.col("too_small"))["month"].n_unique() < 2:
        return [Text(say("activity.no_trends_yet", minimum=min_group(results)))]
    charts = [
        Chart(
            gloss(name).heading,
            say(f"activity.trend.{name}"),
            graphs.trend(_labelled(months), name, labels, moves),
        )
        for name in ("flagged_share", "follow_through", "positivity")
    ]
    events = [
        say(
            "activity.new_version" if move.threshold is None else "activity.new_threshold",
            month=move.month,
            version=move.version.name,
            threshold=move.threshold,
        )
        for move in moves
    ]
    events += [describe_drift(drift) for version in results.versions for drift in version.drifts]
    return [*charts, Bullets(events)]


def workload(results: Results, settings: Settings) -> list[Block]:
    months = programme_activity(results.versions, settings, "month")
    capacity = None if results.site else settings.limits.tests_per_month
    caption = [say("activity.workload_key")]
    if capacity:
        over = len(months.filter(pl.col("cartridges") > capacity))
        code = "activity.over_capacity" if over else "activity.within_capacity"
        caption.append(say(code, capacity=capacity, over=over, count=len(months)))
    elif not results.site:
        caption.append(say("activity.no_capacity"))
    names = ["month", "screened", "flagged", "cartridges", "confirmed", "pending", "nns"]
    if months["pooled"].sum():
        names.insert(3, "tested")
    title = say("activity.by_month")
    if settings.costs:
        names.append("cost")
        title = say("activity.by_month_with_cost", currency=settings.costs.currency)
    by_month = table(title, months.reverse(), names, min_group(results))
    shown = _labelled(months.drop_nulls("cartridges"))
    if not (shown["cartridges"].sum() or shown["flagged"].sum()):
        return [by_month]
    caption += [say("activity.months_withheld")] * months["rounded"].any()
    spec = graphs.workload(shown, _labels(months), capacity)
    return [Chart(say("activity.workload"), " ".join(caption), spec), by_month]


def costs(version: VersionResults, results: Results) -> list[Block]:
    rows = monthly_costs(version, results)
    if not (len(rows) and results.settings and results.settings.costs):
        return []
    shown = rows.filter(pl.col("threshold").is_in(notable(version, every=10)))
    named = marks(version, EVERYONE, EVERYONE, version.threshold)
    labels = [named[t]["mark"] if t in named else formats.exact(t) for t in shown["threshold"]]
    shown = shown.select(
        pl.Series("choice", labels),
        pl.col("^cases_.*$"),
        *("cartridges", "total_cost", "cost_per_case"),
    )
    names = ["choice", "cases_found", "cases_missed", "cartridges", "total_cost", "cost_per_case"]
    title = say("activity.costs", currency=results.settings.costs.currency)
    return [table(title, shown, names), Text(say("activity.costs_caveat"), "aside")]


def audit(version: VersionResults, results: Results) -> list[Block]:
    if (plan := audit_plan(version)) is None:
        return []
    if not any(
        a.decision == "collect" or a.strength == "provisional" for a in version.recommendations
    ):
        # No question is left open for the audit to settle.
        plan = replace(plan, settles=True, if_pooled=None)
    return [
        Text(say("activity.audit")),
        *[Text(say("activity.audit_after_change"))] * bool(version.recommendations[0].instructions),
        Bullets(list(map(instruction, plan.bands))),
        *[Text(say("activity.audit_size", tests=plan.tests_per_month))] * (plan.pool_size == 1),
        *map(Text, audit_in_pools(plan)),
        *[Text(" ".join(unsettled(plan)))] * (not plan.settles),
        Text(say("activity.audit_by_id"), "aside"),
    ]


def _labels(months: pl.DataFrame) -> list[str]:
    return [formats.month(month) for month in calendar(months["month"])]


def _labelled(months: pl.DataFrame) -> pl.DataFrame:
    return months.with_columns(
        label=pl.Series(map(formats.month, months["month"]), dtype=pl.String)
    )
