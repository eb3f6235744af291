"""The report's tables as an XLSX workbook."""

from collections.abc import Callable
from datetime import date, datetime, time
from io import BytesIO
from itertools import takewhile
from typing import Any

import polars as pl
from xlsxwriter import Workbook

from itsc.reports.columns import style_of
from itsc.reports.views.activity import activity, failed_checks, monthly_costs, programme_activity
from itsc.reports.views.cascade import BREAKDOWNS, summed
from itsc.reports.views.headline import headline_text
from itsc.reports.views.plan import plan_table
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import (
    GROUP,
    audit_plan,
    landmarks,
    min_group,
    reportable,
    standing,
    with_verdicts_worded,
)
from itsc.text.catalogue import say
from itsc.text.columns import gloss
from itsc.text.formats import printable
from itsc.text.tables import with_notes

NUMBER_WIDTH, WIDEST, PAGE_WIDTH = 10, 60, 110  # in characters
HEADING = {"bold": True, "bg_color": "#e3eef6", "bottom": 1, "align": "left"}
KEYS = (*GROUP, "threshold", "site", "month", "age_band", "sex")


def workbook(results: Results) -> bytes:
    tables = {
        say(name): _noted(with_notes(frame), min_group(results))
        for name, frame in _tables(results).items()
        if len(frame)
    }
    saved = BytesIO()
    with Workbook(saved, {"in_memory": True}) as book:
        # Dating the file by its data, not the clock, makes equal results give equal bytes.
        created = datetime.combine(results.as_of or date(2000, 1, 1), time())
        book.set_properties({"title": printable(results.name), "created": created})
        _write_overview(book, results)
        for name, frame in tables.items():
            _write_table(book, name, frame)
        _write_table(book, say("labels.columns"), _glossary(tables))
    return saved.getvalue()


def _tables(results: Results) -> dict[str, pl.DataFrame]:
    def stacked(make: Callable[[VersionResults], pl.DataFrame]) -> pl.DataFrame:
        frames = [_labelled(make(version), version) for version in results.versions]
        return pl.concat(frames, how="diagonal_relaxed") if frames else pl.DataFrame()

    tables = {
        "labels.plan": stacked(lambda version: plan_table(version, results)),
        "labels.groups": stacked(lambda version: with_verdicts_worded(standing(version, results))),
        "labels.indicators": stacked(lambda version: reportable(landmarks(version), results)),
        "labels.summary": stacked(lambda version: reportable(version.summary, results)),
    }
    if (settings := results.settings) and results.versions:
        tables |= {
            "labels.totals": programme_activity(results.versions, settings),
            "labels.months": stacked(lambda version: activity(version, settings, "month")),
            "labels.sites": stacked(lambda version: activity(version, settings, "site")),
            "labels.costs": stacked(lambda version: monthly_costs(version, results)),
            "labels.audit": stacked(_bands),
            **{f"cascade.sheet.{name}": summed(results, *by) for name, by in BREAKDOWNS.items()},
        }
    if records := results.records:
        tables |= {
            "labels.recommendations": records.recommendations,
            "labels.thresholds": records.thresholds,
            "labels.alerts": records.alerts,
            "labels.files": records.intake,
            "labels.problems": records.problem_counts,
            "labels.failed_checks": failed_checks(results, records)[0],
        }
    return tables


def _bands(version: VersionResults) -> pl.DataFrame:
    plan = audit_plan(version)
    names: tuple[str, ...] = ("start", "stop", "every", "tests_per_month")
    names += ("samples_per_month",) * bool(plan and plan.pool_size > 1)
    return pl.DataFrame(map(vars, plan.bands if plan else ()), dict.fromkeys(names, pl.Float64))


def _labelled(frame: pl.DataFrame, version: VersionResults) -> pl.DataFrame:
    if frame.is_empty():
        return pl.DataFrame()
    keys = [name for name in GROUP[2:] if name in frame.columns]
    named = frame.with_columns(product=pl.lit(version.product), version=pl.lit(version.version))
    return named.select(*GROUP[:2], *keys, pl.exclude(*GROUP))


def _noted(frame: pl.DataFrame, minimum: int) -> pl.DataFrame:
    if "too_small" not in frame.columns:
        return frame
    if (frame["too_small"] | frame["rounded"]).any():
        note = pl.col("note") if "note" in frame.columns else None
        small = pl.when("too_small").then(pl.lit(say("groups.too_small", minimum=minimum)))
        rounded = small.when("rounded").then(pl.lit(say("groups.rounded")))
        frame = frame.with_columns(note=rounded.otherwise(note))
    return frame.drop("too_small", "rounded")


def _glossary(tables: dict[str, pl.DataFrame]) -> pl.DataFrame:
    sheets: dict[str, list[str]] = {}
    for sheet, frame in tables.items():
        for name in frame.columns:
            sheets.setdefault(name, []).append(sheet)
    rows = [(name, gloss(name).meaning, ", ".join(where)) for name, where in sheets.items()]
    return pl.DataFrame(
        rows, dict.fromkeys(("column", "meaning", "sheets"), pl.String), orient="row"
    )


def _write_overview(book: Workbook, results: Results) -> None:
    sheet = book.add_worksheet(say("labels.overview"))
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, PAGE_WIDTH, book.add_format({"text_wrap": True, "valign": "top"}))
    title, *lines = f"{headline_text(results)}\n\n{say('labels.workbook_guide')}".split("\n")
    sheet.write_string(0, 0, title, book.add_format({"bold": True, "font_size": 16}))
    for row, line in enumerate(lines, start=1):
        sheet.write_string(row, 0, line)
    sheet.fit_to_pages(1, 0)


def _write_table(book: Workbook, name: str, frame: pl.DataFrame) -> None:
    sheet = book.add_worksheet(name)
    sheet.write_row(0, 0, frame.columns, book.add_format(HEADING))
    for place, series in enumerate(frame):
        _write_column(book, sheet, place, series)
    sheet.freeze_panes(1, sum(1 for _ in takewhile(KEYS.__contains__, frame.columns)))
    sheet.autofilter(0, 0, len(frame), frame.width - 1)
    sheet.set_landscape()
    sheet.repeat_rows(0)


def _write_column(book: Workbook, sheet: Any, place: int, series: pl.Series) -> None:
    longest, write = NUMBER_WIDTH, sheet.write_number if series.dtype.is_numeric() else sheet.write
    if series.dtype in (pl.String, pl.Enum, pl.Categorical):
        longest = max(map(len, series.drop_nulls().unique()), default=0)
        write = sheet.write_string  # never a formula or a link, whatever it looks like
    look = {"num_format": style_of(series.name).excel, "text_wrap": longest > WIDEST}
    style = book.add_format(look | {"valign": "top"})
    sheet.set_column(place, place, min(max(longest, len(series.name)) + 4, WIDEST), style)
    for row, value in enumerate(series, start=1):
        if value is not None:
            write(row, place, value, style)
