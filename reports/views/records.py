"""The parts of a report that show how far to trust it: data quality, history and method."""

import polars as pl

from itsc.reports.views.activity import failed_checks, intake_totals
from itsc.reports.views.blocks import Block, Bullets, Fold, Text, table
from itsc.reports.views.results import Records, Results
from itsc.reports.views.standing import min_group
from itsc.schemas.counts import EVERYONE
from itsc.schemas.messages import Message
from itsc.schemas.rows import ADULT
from itsc.text.audience import without_settings
from itsc.text.catalogue import say
from itsc.text.formats import listed, printable
from itsc.text.names import group_name

MOST_ROWS, MOST_FILES = 100, 3


def quality_in_brief(results: Results, records: Records) -> list[Block]:
    rows = intake_totals(records.intake)
    came = {"count": rows["read"], "files": Message("records.files", count=rows["files"])}
    summary = [say("records.rows", **rows | came)]
    if results.period:
        summary.append(say("records.whole_programme"))
    if len(unused := _unused(records)):
        summary.append(say("records.unused", count=len(unused)))
    failed, made = failed_checks(results, records)
    if made:
        summary.append(say("records.checks", count=made, failed=len(failed)))
    faults, harmless = to_fix_and_harmless(records)
    found = []
    if len(faults):
        found.append(say("records.to_fix", count=faults["rows"].sum(), files=_files(faults)))
    elif not any(version.doubts for version in results.versions):
        found.append(say("records.nothing_to_fix"))
    if len(harmless):
        found.append(say("records.harmless", count=harmless["rows"].sum()))
    return [Text(" ".join(sentences)) for sentences in (summary, found) if sentences]


def quality(results: Results, records: Records) -> list[Block]:
    faults, harmless = map(_by_reason, to_fix_and_harmless(records))
    others = _listed("records.reasons", harmless, ["reason", "rows", "where"])
    return [
        *quality_in_brief(results, records),
        *_listed("records.files_unused", _unused(records), ["file", "status"]),
        *_listed("lists.rows_to_fix", faults, ["reason", "column", "rows", "where"]),
        *([Fold(say("records.need_nothing"), others)] if others else []),
        *_listed(
            "records.failed_checks",
            _in_words(failed_checks(results, records)[0]),
            ["site", "month", "check", "value", "expected"],
        ),
    ]


def to_fix_and_harmless(records: Records) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The problems of each file, commonest first."""
    counts = records.problem_counts.sort("rows", descending=True, maintain_order=True)
    return counts.filter("to_fix"), counts.filter(~pl.col("to_fix"))


def history(records: Records) -> list[Block]:
    advice = _named(records.recommendations).reverse()
    reasons = map(without_settings, advice["reason"])
    advice = advice.with_columns(pl.Series("reason", reasons, pl.String))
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


def _unused(records: Records) -> pl.DataFrame:
    return records.intake.filter(pl.col("status") != "loaded")


def _files(problems: pl.DataFrame) -> list[str]:
    return [printable(name) for name in problems["file"].unique(maintain_order=True)]


def _by_reason(problems: pl.DataFrame) -> pl.DataFrame:
    """One row for each kind of problem, with the files and lines where it is."""
    places = [
        say("records.place", file=file, lines=lines, count=lines.count(",") + 1)
        for file, lines in problems.select("file", "lines").rows()
    ]
    kinds = (
        problems.with_columns(where=pl.Series(places, dtype=pl.String))
        .group_by("reason", "column", maintain_order=True)
        .agg(pl.sum("rows"), "where")
        .sort("rows", descending=True, maintain_order=True)
    )
    where = [listed(each, MOST_FILES) for each in kinds["where"].to_list()]
    return kinds.with_columns(where=pl.Series(where, dtype=pl.String))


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
