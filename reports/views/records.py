"""The parts of a report that show how far to trust it: data quality, history and method."""

import polars as pl

from itsc.reports import wording as say
from itsc.reports.views.activity import failed_checks, intake_totals, problems_by_reason
from itsc.reports.views.blocks import Block, Bullets, Text, table
from itsc.reports.views.results import Records, Results
from itsc.reports.views.standing import min_group
from itsc.schemas.expectations import MEASURES
from itsc.stats.counts import EVERYONE

MOST_ROWS = 100


def quality(results: Results, records: Records) -> list[Block]:
    rows = intake_totals(records.intake)
    summary = (
        f"{say.plural(rows['read'], 'row')} came in {say.plural(rows['files'], 'file')}: "
        f"{rows['kept']:,} kept, {rows['repeated']:,} repeated and {rows['set_aside']:,} set aside."
    )
    if results.period:
        summary += " That is for the whole programme, from its start."
    if len(unused := files(records).filter(pl.col("status") != "loaded")):
        summary += f" Not in use: {say.plural(len(unused), 'file')}."
    failed, made = failed_checks(results, records)
    if made:
        summary += f" Of {say.plural(made, 'monthly site check')}, {len(failed):,} failed."
    return [
        Text(summary),
        *_listed("Files not in use", unused, ["file", "status"]),
        *_listed("Problems in rows", problems_by_reason(records), ["reason", "column", "rows"]),
        *_listed(
            "Failed checks", _in_words(failed), ["site", "month", "check", "value", "expected"]
        ),
    ]


def files(records: Records) -> pl.DataFrame:
    # Why a file was refused may quote its first line, which in a file with no header is a person.
    return records.intake.drop("note")


def history(records: Records) -> list[Block]:
    advice = _named(records.recommendations).reverse()
    thresholds = _named(records.thresholds).sort("from", descending=True, maintain_order=True)
    decided = ["as_of", "group", "decision", "current_threshold", "recommended_threshold", "status"]
    return [
        *_listed("Thresholds in force", thresholds, ["group", "threshold", "from", "to"]),
        *_listed("Recommendations, latest first", advice, [*decided, "reason"]),
        *_listed("Alerts, latest first", records.alerts.reverse(), ["raised_on", "title"]),
    ]


def method(results: Results) -> list[Block]:
    lines = [
        "CAD (computer-aided detection) scores each chest X-ray. People at or above the threshold "
        "are flagged for an Xpert test. A lower threshold finds more TB and uses more tests.",
        "TB here means TB that Xpert detects, so sensitivity is against Xpert, which itself "
        "misses some TB.",
        "The share of TB found is measured when everyone was tested, estimated when a random "
        "audit stands for the untested, and otherwise extrapolated, as a rough range only.",
        '"Likely" marks a 95% interval: about 19 in 20 such ranges hold the true value.',
    ]
    if settings := results.settings:
        children = "" if settings.calibration.include_children else "children under 15, "
        lines.append(
            f"Calibration leaves out {children}excluded periods and months before a shift in "
            "scores. Raising the threshold needs stronger evidence than lowering it."
        )
    lines.append(
        f"Groups of under {min_group(results):,} people show no figures. This report supports a "
        "decision: it is not a medical device, and it changes no threshold."
    )
    return [Bullets(lines)]


def _listed(title: str, rows: pl.DataFrame, names: list[str]) -> list[Block]:
    if len(rows) > MOST_ROWS:
        title += f" ({MOST_ROWS} of {len(rows):,}; the workbook has the rest)"
    return [table(title, rows.head(MOST_ROWS), names)] if len(rows) else []


def _in_words(checks: pl.DataFrame) -> pl.DataFrame:
    rows = [(MEASURES[check], value) for check, value in checks.select("check", "value").rows()]
    labels = [measure.label for measure, _ in rows]
    values = [None if value is None else measure.written(value) for measure, value in rows]
    return checks.with_columns(
        pl.Series("check", labels, pl.String), pl.Series("value", values, pl.String)
    )


def _named(rows: pl.DataFrame) -> pl.DataFrame:
    names = [
        f"{product} {version}" + ("" if group[0] == EVERYONE else f", {say.group_name(*group)}")
        for product, version, *group in rows.select(
            "product", "version", "subgroup", "level"
        ).rows()
    ]
    return rows.with_columns(group=pl.Series(names, dtype=pl.String))
