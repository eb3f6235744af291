"""Commands that show what a programme holds."""

import polars as pl

import itsc
from itsc.cli.arguments import Arguments, Folder, sharing_arguments
from itsc.cli.output import Format, Output, as_text, emit, tell, warn
from itsc.tasks.programme import queries
from itsc.tasks.programme.syncing import sync_warnings
from itsc.text.catalogue import say

MOST_ROWS_SHOWN = 12
# Of a table too wide for a terminal, the columns to show there.
NARROWED = {
    "indicators": "product version subgroup level threshold flagged basis "
    "sensitivity sensitivity_low sensitivity_high nnt tests_saved",
    "recommendations": "as_of product version subgroup level decision "
    "current_threshold recommended_threshold status reason",
}


def status(folder: Folder, /) -> None:
    headline, records = queries.status(folder)
    problems = records.problem_counts.sort("rows", descending=True, maintain_order=True)
    to_fix = problems.filter("to_fix")["rows", "file", "lines", "column", "reason"]
    harmless = problems.filter(~pl.col("to_fix")).group_by("reason", maintain_order=True)
    noted = records.intake.drop_nulls("note")["file", "status", "note"]
    # Settings to paste must keep their lines, which a table would join.
    note, settings = (pl.col("note").str.splitn("\n", 2).struct[part] for part in (0, 1))
    sections = {
        "records.thresholds": records.thresholds.filter(pl.col("to").is_null()).drop("to"),
        "terminal.noted_files": noted.with_columns(note=note),
        "terminal.noted_rows": to_fix,
        "records.need_nothing": harmless.agg(pl.sum("rows"))["rows", "reason"],
        "terminal.latest_alerts": records.alerts["raised_on", "title", "delivered"].reverse(),
    }
    for warning in sync_warnings(folder):
        warn(warning)
    print(headline)
    for trouble in queries.troubles(folder):
        print(f"\n{say(trouble)}")
    for title, rows in sections.items():
        if rows.height:
            print(f"\n{say(title)}\n{as_text(rows.head(MOST_ROWS_SHOWN))}")
        if rows.height > MOST_ROWS_SHOWN:
            tell("terminal.more_rows", count=rows.height - MOST_ROWS_SHOWN)
        if rows is to_fix and rows.height:
            tell("terminal.private_list", folder=folder)
    to_paste = noted.head(MOST_ROWS_SHOWN).select(settings.drop_nulls()).to_series()
    for lines in to_paste.unique(maintain_order=True):
        print(f"\n{lines}")


@sharing_arguments(itsc.export)
def export(arguments: Arguments, *, format: Format = None, output: Output = None) -> None:
    if arguments["table"] == "dhis2":
        from itsc.cli.exchange import export_data_values  # noqa: PLC0415 (the statistics)

        export_data_values(arguments["folder"], format, output)
        return
    rows = itsc.export(**arguments)
    shown = NARROWED.get(arguments["table"], "").split() or rows.columns
    emit(rows, format, output, readable=lambda: as_text(rows[shown]))
