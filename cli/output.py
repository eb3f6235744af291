"""Tables and messages, the same way in every command."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import polars as pl
from cyclopts import Parameter
from rich.cells import cell_len

from itsc.reports.delimited import as_csv
from itsc.schemas.messages import Message
from itsc.tasks.files import diversions, write_or_divert
from itsc.text.catalogue import say
from itsc.text.formats import separators

Format = Annotated[
    Literal["table", "csv", "json"] | None,
    Parameter(help="How to print the table. Default: by the ending of --output, else table."),
]


def _not_misnamed(_: object, path: Path | None) -> None:
    """A table under one of these endings would be a file that its program cannot open."""
    if path and path.suffix.lower() in (".xls", ".xlsm", ".xlsb", ".ods", ".parquet", ".pdf"):
        raise ValueError(say("terminal.table_endings"))


Output = Annotated[
    Path | None,
    Parameter(
        help="Write the table to this file: .csv, .json, .xlsx or text.", validator=_not_misnamed
    ),
]


def emit(
    table: pl.DataFrame,
    format: Format,
    output: Output,
    *,
    readable: Callable[[], str] | None = None,
) -> None:
    """Print or save a table. `readable` stands in for it when a person is reading."""
    ending = output.suffix.lower() if output else ""
    form = "xlsx" if ending == ".xlsx" else format or ending.lstrip(".")
    if form == "xlsx":
        from itsc.reports.sheets import plain_workbook  # noqa: PLC0415 (XlsxWriter)

        content = plain_workbook({"terminal.sheet": table})
    elif form == "csv":
        content = as_csv(table).encode()
    elif form == "json":
        content = f"{table.write_json()}\n".encode()
    else:
        content = f"{as_text(table) if readable is None else readable()}\n".encode()
    if output is None:
        sys.stdout.write(content.decode())
    else:
        noting_diversion(write_or_divert(output, lambda path: path.write_bytes(content)))


def noting_diversion(written: Path) -> Path:
    """Warns if a file is not where it was asked for."""
    for note in diversions([written]):
        warn(note)
    return written


def as_text(table: pl.DataFrame) -> str:
    """A table for people: aligned, rounded, and never cut short.

    Rich's own tables made an export of the indicators take 45% longer.
    """
    columns, marks = [], separators()
    local = str.maketrans({".": marks["decimal"], ",": marks["thousands"]})
    for column in table:
        cells = [column.name, *map(_cell, column)]
        if column.dtype.is_numeric() and marks["decimal"] != ".":
            cells[1:] = (cell.translate(local) for cell in cells[1:])
        width = max(map(cell_len, cells))
        pad = str.rjust if column.dtype.is_numeric() else str.ljust
        columns.append([pad(cell, width + len(cell) - cell_len(cell)) for cell in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def tell(message: str | Message, /, **figures: object) -> None:
    print(say(message, **figures), flush=True)


def warn(message: str | Message, /, **figures: object) -> None:
    """A message beside the output, so that a piped table stays clean."""
    print(say(message, **figures), file=sys.stderr)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return "" if value is None else " ".join(str(value).split())
