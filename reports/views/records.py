"""The parts of a report that show how far to trust it: data quality, history and method."""

import polars as pl

from itsc.reports.views.activity import failed_checks, intake_totals, problems_by_reason
from itsc.reports.views.blocks import Block, Bullets, Text, table
from itsc.reports.views.results import Records, Results
from itsc.reports.views.standing import min_group
from itsc.schemas.counts import EVERYONE
from itsc.schemas.messages import Message
from itsc.schemas.rows import ADULT
from itsc.text.catalogue import say
from itsc.text.names import group_name

MOST_ROWS = 100


def quality(results: Results, records: Records) -> list[Block]:
    rows = intake_totals(records.intake)
    came = {"count": rows["read"], "files": Message("records.files", count=rows["files"])}
    summary = [say("records.rows", **rows | came)]
    if results.period:
        summary.append(say("records.whole_programme"))
    if len(unused := records.intake.filter(pl.col("status") != "loaded")):
        summary.append(say("records.unused", count=len(unused)))
    failed, made = failed_checks(results, records)
    if made:
        summary.append(say("records.checks", count=made, failed=len(failed)))
    return [
        Text(" ".join(summary)),
        *_listed("records.files_unused", unused, ["file", "status"]),
        *_listed("records.problems", problems_by_reason(records), ["reason", "column", "rows"]),
        *_listed(
            "records.failed_checks",
            _in_words(failed),
            ["site", "month", "check", "value", "expected"],
        ),
    ]


def history(records: Records) -> list[Block]:
    advice = _named(records.recommendations).reverse()
    thresholds = _named(records.thresholds).sort("from", descending=True, maintain_order=True)
    decided = [
        "as_of",
        "group",
        "decision",
        "strength",
        "current_threshold",
        "recommended_threshold",
        "status",
    ]
    return [
        *_listed("records.thresholds", thresholds, ["group", "threshold", "from", "to"]),
        *_listed("records.recommendations", advice, [*decided, "reason"]),
        *_listed("records.alerts", records.alerts.reverse(), ["raised_on", "title"]),
    ]


def method(results: Results) -> list[Block]:
    codes = ["records.cad", "records.reference", "records.bases", "records.likely"]
    if settings := results.settings:
        everyone = settings.calibration.include_children
        codes.append("records.calibration" if everyone else "records.calibration_of_adults")
    codes.append("records.small_groups")
    return [Bullets([say(code, minimum=min_group(results), adult=ADULT) for code in codes])]


def _listed(code: str, rows: pl.DataFrame, names: list[str]) -> list[Block]:
    title = say(code)
    if len(rows) > MOST_ROWS:
        title = say("records.cut_short", title=title, shown=MOST_ROWS, of=len(rows))
    return [table(title, rows.head(MOST_ROWS), names)] if len(rows) else []


def _in_words(checks: pl.DataFrame) -> pl.DataFrame:
    rows = checks.select("check", "value").to_dicts()
    labels = [say("checks.label", **row) for row in rows]
    values = [None if row["value"] is None else say("checks.value", **row) for row in rows]
    return checks.with_columns(
        pl.Series("check", labels, pl.String), pl.Series("value", values, pl.String)
    )


def _named(rows: pl.DataFrame) -> pl.DataFrame:
    names = [
        f"{product} {version}" + ("" if group[0] == EVERYONE else f", {group_name(*group)}")
        for product, version, *group in rows.select(
            "product", "version", "subgroup", "level"
        ).rows()
    ]
    return rows.with_columns(group=pl.Series(names, dtype=pl.String))
