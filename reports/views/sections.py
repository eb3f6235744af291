"""The parts of a report on what the programme did, what that cost, and what to audit."""

from collections.abc import Callable, Sequence

import polars as pl

from itsc.reports import wording as say
from itsc.reports.charts import programme as graphs
from itsc.reports.columns import column
from itsc.reports.views.activity import (
    activity,
    audit_pace,
    calendar,
    changes,
    monthly_costs,
    programme_activity,
)
from itsc.reports.views.blocks import Bars, Block, Bullets, Chart, Fold, Text, table
from itsc.reports.views.explorer import marks
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import audit_plan, min_group, notable, retired
from itsc.schemas.settings import Settings
from itsc.stats.counts import EVERYONE


def each_version(
    results: Results, part: Callable[[VersionResults, Results], Sequence[Block]]
) -> list[Block]:
    blocks: list[Block] = []
    for version in results.versions:
        content = part(version, results)
        if content and retired(version, results):
            blocks.append(Fold(f"{say.version_name(version)}, no longer in use", [*content]))
        elif content and len(results.versions) > 1:
            blocks += [Text(say.version_name(version), "heading"), *content]
        else:
            blocks += content
    return blocks


def cascade(results: Results, settings: Settings) -> list[Block]:
    total = programme_activity(results.versions, settings).row(0, named=True)
    if total["too_small"] or not total["screened"]:
        return [Text(f"{say.too_small(min_group(results))}.")]
    steps = [
        ("Screened", "screened", ""),
        ("Flagged by CAD", "flagged", _of(total["flagged_share"], "those screened")),
        ("Tested", "flagged_tested", _of(total["follow_through"], "those flagged")),
        ("TB confirmed", "flagged_confirmed", _of(total["positivity"], "valid results")),
    ]
    lines = [
        f"Tested below the threshold: {total['audit_tested']:,} in the random audit, and "
        f"{total['other_tested']:,} for other reasons.",
        f"TB confirmed in all, above or below it: {total['confirmed']:,}.",
    ]
    if total["nns"]:
        lines.append(f"Number needed to screen: {say.decimal(total['nns'])} for each person found.")
    if total["rif_known"]:
        lines.append(
            f"Rifampicin resistance: {total['rif_resistant']:,} of the {total['rif_known']:,} "
            f"with a result for it ({total['rif_share']:.1%})."
        )
    if costs := settings.costs:
        each = total["cost_per_case"]
        per_case = f", or {say.money(each, costs)} for each person found" if each else ""
        what = "X-rays and cartridges" if costs.screen else "Cartridges"
        lines.append(f"{what} cost {say.money(total['cost'], costs)}{per_case}.")
    rows = [(label, f"{total[name]:,}", total[name], detail) for label, name, detail in steps]
    return [Bars(rows), Bullets(lines)]


def trends(results: Results, settings: Settings) -> list[Block]:
    months = pl.concat(
        activity(version, settings, "month").with_columns(name=pl.lit(say.version_name(version)))
        for version in results.versions
    )
    labels, moves = _labels(months), changes(results.versions)
    if months.filter(~pl.col("too_small"))["month"].n_unique() < 2:
        enough = f"at least {min_group(results):,} people"
        return [Text(f"Trends appear once two months have each screened {enough}.")]
    captions = {
        "flagged_share": "Of people screened.",
        "follow_through": "The latest month may still be filling in.",
        "positivity": "Of flagged people with a valid result.",
    }
    charts = [
        Chart(column(name).heading, caption, graphs.trend(_labelled(months), name, labels, moves))
        for name, caption in captions.items()
    ]
    events = [
        f"{say.month(move.month)}: {say.version_name(move.version)} "
        + ("came into use." if move.threshold is None else f"moved to {move.threshold:g}.")
        for move in moves
    ]
    events += [drift.description for version in results.versions for drift in version.drifts]
    return [*charts, Bullets(events)]


def workload(results: Results, settings: Settings) -> list[Block]:
    months, capacity = programme_activity(results.versions, settings, "month"), None
    if not results.site:
        capacity = settings.limits.tests_per_month
    caption = "By month of X-ray, with repeated runs."
    if capacity:
        over = len(months.filter(pl.col("cartridges") > capacity))
        use = f"in {over} of {say.plural(len(months), 'month')}" if over else "in no month"
        caption += f" Capacity is {capacity:,} a month, and was exceeded {use}."
    elif not results.site:
        caption += " No monthly capacity is on record."
    names = ["month", "screened", "flagged", "cartridges", "confirmed", "pending", "nns"]
    names += ["cost"] if settings.costs else []
    shown = _labelled(months.filter(~pl.col("too_small")))
    chart = Chart(
        "Cartridges each month", caption, graphs.workload(shown, _labels(months), capacity)
    )
    money = f" (cost in {settings.costs.currency})" if settings.costs else ""
    by_month = table(f"Month by month{money}", months.reverse(), names, min_group(results))
    return [chart, by_month] if len(shown) else [by_month]


def costs(version: VersionResults, results: Results) -> list[Block]:
    rows = monthly_costs(version, results)
    if not (len(rows) and results.settings and results.settings.costs):
        return []
    shown = rows.filter(pl.col("threshold").is_in(notable(version, every=10)))
    named = marks(version, EVERYONE, EVERYONE, version.threshold)
    labels = [named.get(threshold, f"{threshold:g}") for threshold in shown["threshold"]]
    shown = shown.select(
        pl.Series("choice", labels),
        pl.col("^cases_.*$"),
        *("cartridges", "total_cost", "cost_per_case"),
    )
    names = ["choice", "cases_found", "cases_missed", "cartridges", "total_cost", "cost_per_case"]
    title = f"A typical month at each threshold (cost in {results.settings.costs.currency})"
    caveat = (
        "These figures are for the CAD score alone, from everyone screened so far and with any "
        "cost of X-rays, so they may differ from those at the top."
    )
    return [table(title, shown, names), Text(caveat, "aside")]


def audit(version: VersionResults, results: Results) -> list[Block]:
    plan = audit_plan(version)
    if plan is None or not plan.instructions:
        return []
    return [
        Text(
            "Only tests of people below the threshold, picked at random, can show how much TB "
            'is missed. Pick them as follows, and record their referral as "audit".'
        ),
        Bullets(list(plan.instructions)),
        Text(f"That is about {say.rough(audit_pace(plan))} tests a month."),
    ]


def _of(share: float | None, whole: str) -> str:
    return "" if share is None else f"{say.percent(share)} of {whole}"


def _labels(months: pl.DataFrame) -> list[str]:
    return [say.month(month) for month in calendar(months["month"])]


def _labelled(months: pl.DataFrame) -> pl.DataFrame:
    return months.with_columns(label=pl.Series(map(say.month, months["month"]), dtype=pl.String))
