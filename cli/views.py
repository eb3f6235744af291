"""Commands that show what a programme holds."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from itsc.cli.arguments import Day, Folder
from itsc.cli.output import Format, Output, as_text, emit, progress_bar
from itsc.schemas.tables import TableName

MOST_ROWS_SHOWN = 12
# Of a table too wide for a terminal, the columns to show there.
ON_SCREEN = {
    "indicators": "product version subgroup level threshold flagged basis "
    "sensitivity sensitivity_low sensitivity_high nnt tests_saved",
    "recommendations": "as_of product version subgroup level decision "
    "current_threshold recommended_threshold status reason",
}


def status(folder: Folder, /) -> None:
    """Show the thresholds in force, the indicators, open recommendations and data problems."""
    import polars as pl

    from itsc.tasks.programme import queries

    headline, records = queries.status(folder)
    sections = {
        "Thresholds in force": records.thresholds.filter(pl.col("to").is_null()).drop("to"),
        "Files that need a look": records.intake.drop_nulls("note")["file", "status", "note"],
        "Rows that need a look": records.problem_counts["rows", "file", "column", "reason"].sort(
            "rows", descending=True, maintain_order=True
        ),
        "Latest alerts": records.alerts["raised_on", "title", "delivered"].reverse(),
    }
    print(headline)
    for title, rows in sections.items():
        if rows.height:
            print(f"\n{title}\n{as_text(rows.head(MOST_ROWS_SHOWN))}")
        if rows.height > MOST_ROWS_SHOWN:
            print(f"and {rows.height - MOST_ROWS_SHOWN:,} more: see itsc export --help")


def export(
    folder: Folder, table: TableName, /, *, format: Format = None, output: Output = None
) -> None:
    """Print one of the programme's tables.

    Parameters
    ----------
    table
        Which table.
    """
    from itsc.tasks.programme import queries

    rows = queries.export(folder, table)
    shown = ON_SCREEN[table].split() if table in ON_SCREEN else rows.columns
    emit(rows, format, output, readable=lambda: as_text(rows[shown]))


def report(
    folder: Folder,
    /,
    *,
    first: Annotated[Day | None, Parameter(name="--from")] = None,
    last: Annotated[Day | None, Parameter(name="--to")] = None,
    site: str | None = None,
    output: Path | None = None,
) -> None:
    """Write the page, brief and workbook for a period or a site.

    Parameters
    ----------
    first
        The first day of screening to cover.
    last
        The last day of screening to cover.
    site
        Only this site.
    output
        The folder to write to. Default: the programme's reports folder.
    """
    from itsc.tasks.programme import queries

    with progress_bar():
        paths = queries.report(folder, first=first, last=last, site=site, output=output)
    print(*paths, sep="\n")


def lists(folder: Folder, /, *, output: Path | None = None) -> None:
    """Write the data officer's workbook: rows to fix, and flagged people with no result.

    Parameters
    ----------
    output
        Where to write it. It identifies people, so the default is the private store folder.
    """
    from itsc.reports.private import private_workbook
    from itsc.tasks.files import replace_file
    from itsc.tasks.programme import queries

    path = output or folder / "store" / "lists.xlsx"
    with progress_bar():
        sheets = queries.private_lists(folder)
        replace_file(path, private_workbook(sheets), private=True)
    print(*(f"{title}: {rows.height:,}" for title, rows in sheets.items()), sep="\n")
    print(f"Written to {path}. It identifies people, so do not forward it.")
