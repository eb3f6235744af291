"""Subgroups and sites, side by side against the goal."""

import polars as pl

from itsc.reports.charts.framework import side_by_side
from itsc.reports.views.activity import activity
from itsc.reports.views.blocks import Block, Chart, Table, table
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import aims, focus, governed, min_group, standing, weakest
from itsc.schemas.counts import EVERYONE
from itsc.schemas.vocabulary import SMALL_GROUPS
from itsc.text.catalogue import say
from itsc.text.columns import gloss
from itsc.text.names import group_name, level_name

MOST_CHARTED_GROUPS = 32


def named_standing(version: VersionResults, results: Results) -> pl.DataFrame:
    groups = standing(version, results)
    names = [group_name(*group) for group in groups.select("subgroup", "level").rows()]
    named = groups.with_columns(group=pl.Series(names, dtype=pl.String))
    return named.filter(pl.col("subgroup") != "site") if results.site else named


def subgroups(version: VersionResults, results: Results) -> list[Block]:
    groups = named_standing(version, results)
    if len(groups) == 1 or focus(version) is None:
        return []
    return [*comparison(groups, results, MOST_CHARTED_GROUPS), _listing(groups, version, results)]


def _listing(groups: pl.DataFrame, version: VersionResults, results: Results) -> Table:
    usual = [governed(m, results) for m in ("sensitivity", "tests_saved", "nnt")]
    names = [*dict.fromkeys([aims(results)[0].measure, *usual])]
    if len(version.recommendations) > 1:
        advice, rows = version.recommendations[0], groups.select("subgroup", "level", "threshold")
        judged = {each.subgroup for each in version.recommendations[1:]}
        each = [advice.threshold_for(*row) if row[0] in judged else None for row in rows.rows()]
        groups = groups.with_columns(pl.Series("recommended_threshold", each, pl.Float64))
        names += ["threshold", "recommended_threshold"]
    if results.settings is None:
        auc = version.summary.select("subgroup", "level", "auc", "auc_low", "auc_high")
        groups = groups.join(auc, on=("subgroup", "level"), maintain_order="left")
        names.append("auc")
    elif results.settings.calibration.thresholds_by != "site":
        groups = groups.filter(pl.col("subgroup") != "site")  # they have a section of their own
    # The decision on everyone weighs more than one interval, so only the headline gives it.
    groups = groups.with_columns(pl.when(pl.col("subgroup") != EVERYONE).then("verdict"))
    names = ["group", "verdict", *names, "screened", "confirmed"]
    return table(say("groups.listing"), groups, names, min_group(results))


def comparison(groups: pl.DataFrame, results: Results, most: int) -> list[Chart]:
    """The groups side by side, one chart for each aim. Of too many, the weakest are shown."""
    charts = []
    for aim in aims(results):
        known = groups.filter(pl.col(f"{aim.measure}_low").is_not_null())
        shown = weakest(known, aim, most)
        keys = {
            "groups.key_to_dots": shown[aim.measure].count(),
            "groups.key_to_dashes": shown[aim.measure].has_nulls(),
            "groups.only_weakest": len(known) > most,
        }
        caption = " ".join(
            say(c, shown=most, of=len(known)) for c, applies in keys.items() if applies
        )
        if len(shown) > 1:
            title = say("groups.chart", measure=gloss(aim.measure).heading)
            charts.append(Chart(title, caption, side_by_side(shown, aim)))
    return charts


def sites(version: VersionResults, results: Results) -> list[Table]:
    if results.settings is None or len(rows := activity(version, results.settings, "site")) < 2:
        return []
    measure = aims(results)[0].measure
    judged = standing(version, results).filter(subgroup="site")
    judged = judged.select(pl.col("level").alias("site"), "verdict", pl.col(f"^{measure}.*$"))
    own = [version.site_thresholds.get(site, version.threshold) for site in rows["site"]]
    shortfall = pl.when(pl.col("verdict") == "falls_short").then(
        -pl.col(measure) if aims(results)[0].is_nnt else measure
    )
    planned = own
    if version.plan:
        advice, pairs = version.recommendations[0], zip(rows["site"], own, strict=True)
        planned = [advice.threshold_for("site", site, now or 0) for site, now in pairs]
    rows = (
        rows.with_columns(
            threshold=pl.Series(own, dtype=pl.Float64),
            recommended_threshold=pl.Series(planned, dtype=pl.Float64),
        )
        .join(judged, on="site", how="left")
        .sort(shortfall, -pl.col("screened"), "site", nulls_last=True)
    )
    names = ["site", "verdict", measure] if len(judged) else ["site"]
    names += ["threshold"] if len(set(own)) > 1 else []
    names += ["recommended_threshold"] if planned != own and len({*planned}) > 1 else []
    names += ["screened", "flagged_share", "follow_through", "confirmed", "nns"]
    rows = rows.with_columns(pl.col("site").replace(SMALL_GROUPS, level_name(SMALL_GROUPS)))
    worst_first = "falls_short" in judged["verdict"]
    title = say("groups.worst_first" if worst_first else "groups.largest_first")
    return [table(title, rows, names, min_group(results))]
