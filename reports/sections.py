"""What each part of a report says. The page shows every part, and the brief a few."""

from collections.abc import Callable, Sequence

import polars as pl

from ..schemas.settings import Settings
from ..stats.activity import (
    activity,
    audit_pace,
    calendar,
    changes,
    monthly_costs,
    programme_activity,
)
from ..stats.counts import EVERYONE
from ..stats.results import Results, VersionResults
from ..stats.standing import (
    aims,
    audit_plan,
    focus,
    governed,
    min_group,
    notable,
    retired,
    standing,
    weakest,
)
from . import graphs
from . import wording as say
from .blocks import Bars, Block, Bullets, Chart, Fold, Table, Text, table
from .columns import column
from .explorer import marks

MOST_CHARTED_GROUPS = 32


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


def named_standing(version: VersionResults, results: Results) -> pl.DataFrame:
    groups = standing(version, results)
    names = [say.group_name(*group) for group in groups.select("subgroup", "level").rows()]
    named = groups.with_columns(group=pl.Series(names, dtype=pl.String))
    return named.filter(pl.col("subgroup") != "site") if results.site else named


def subgroups(version: VersionResults, results: Results) -> list[Block]:
    groups = named_standing(version, results)
    if len(groups) == 1 or focus(version) is None:
        return []
    # A programme's sites have a section of their own.
    apart = pl.col("subgroup").eq("site") & pl.lit(version.timeline is not None)
    measures = [governed(m, results.settings) for m in ("sensitivity", "tests_saved", "nnt")]
    measures += [aim.measure for aim in aims(results.settings) if aim.measure not in measures]
    # The decision on everyone weighs more than one interval, so only the headline gives it.
    listed = groups.filter(~apart).with_columns(
        pl.when(pl.col("subgroup") != EVERYONE).then("verdict")
    )
    if results.settings is None:
        auc = version.summary.select("subgroup", "level", "auc", "auc_low", "auc_high")
        listed = listed.join(auc, on=("subgroup", "level"), maintain_order="left")
        measures.append("auc")
    names = ["group", "verdict", *measures, "screened", "confirmed"]
    return [
        *comparison(groups, results, MOST_CHARTED_GROUPS),
        table("Each group at its threshold, with likely ranges", listed, names, min_group(results)),
    ]


def comparison(groups: pl.DataFrame, results: Results, most: int) -> list[Chart]:
    """The groups side by side, one chart for each aim. Of too many, the weakest are shown."""
    charts = []
    for aim in aims(results.settings):
        known = groups.filter(pl.col(f"{aim.measure}_low").is_not_null())
        shown = weakest(known, aim, most)
        sentences = {
            "A dot is the best estimate and its line the likely range.": shown[aim.measure].count(),
            "A dashed line is only a rough range.": shown[aim.measure].has_nulls(),
            "The target is WHO's minimum for a triage test.": results.settings is None,
            f"Long lists show only their weakest: {most} of {len(known):,} groups are here.": (
                len(known) > most
            ),
        }
        caption = " ".join(sentence for sentence, applies in sentences.items() if applies)
        if len(shown) > 1:
            title = f"{column(aim.measure).heading}, by group"
            charts.append(Chart(title, caption, graphs.side_by_side(shown, aim)))
    return charts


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
    if len(labels) < 2:
        return [Text("Trends appear once there are two months of screening.")]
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


def sites(version: VersionResults, results: Results) -> list[Table]:
    if results.settings is None or len(rows := activity(version, results.settings, "site")) < 2:
        return []
    measure = governed("sensitivity", results.settings)
    judged = standing(version, results).filter(subgroup="site")
    judged = judged.select(pl.col("level").alias("site"), "verdict", pl.col(f"^{measure}.*$"))
    own = [version.site_thresholds.get(site, version.threshold) for site in rows["site"]]
    shortfall = pl.when(pl.col("verdict") == "falls short").then(measure)
    rows = (
        rows.with_columns(threshold=pl.Series(own, dtype=pl.Float64))
        .join(judged, on="site", how="left")
        .sort(shortfall, -pl.col("screened"), "site", nulls_last=True)
    )
    names = ["site", "verdict", measure] if len(judged) else ["site"]
    names += ["threshold"] if len(set(own)) > 1 else []
    names += ["screened", "flagged_share", "follow_through", "confirmed", "nns"]
    worst_first = "falls short" in judged["verdict"]
    title = "Those that fall short first, then the largest" if worst_first else "Largest first"
    return [table(title, rows, names, min_group(results))]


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
