"""Tables and progress, the same way in every command."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from itsc.schemas.progress import Progress, silent

if TYPE_CHECKING:
    import polars as pl

Format = Annotated[
    Literal["table", "csv", "json"] | None,
    Parameter(help="How to print the table. Default: by the ending of --output, else table."),
]
Output = Annotated[Path | None, Parameter(help="Write the table to this file.")]


def emit(
    table: "pl.DataFrame",
    format: Format,
    output: Output,
    *,
    readable: Callable[[], str] | None = None,
) -> None:
    """Print or save a table. `readable` stands in for it when a person is reading."""
    if format is None and output is not None and output.suffix.lower() in (".csv", ".json"):
        format = "csv" if output.suffix.lower() == ".csv" else "json"
    if format == "csv":
        text = _disarmed(table).write_csv()
    elif format == "json":
        text = table.write_json() + "\n"
    else:
        text = (as_text(table) if readable is None else readable()) + "\n"
    if output is None:
        sys.stdout.write(text)
    else:
        output.write_text(text, encoding="utf-8", newline="")


def as_text(table: "pl.DataFrame") -> str:
    """A table for people: aligned, rounded, and never cut short."""
    from rich.cells import cell_len

    columns = []
    for column in table.iter_columns():
        cells = [column.name, *map(_cell, column)]
        width = max(map(cell_len, cells))
        gaps = [" " * (width - cell_len(cell)) for cell in cells]
        right = column.dtype.is_numeric()
        columns.append([g + c if right else c + g for c, g in zip(cells, gaps, strict=True)])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def warn(message: str) -> None:
    """A message beside the output, so that a piped table stays clean."""
    print(message, file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import console, markup, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda doing, done, total: bar.update(
            task, description=markup.escape(doing), completed=done, total=total
        )


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return "" if value is None else " ".join(str(value).split())


def _disarmed(table: "pl.DataFrame") -> "pl.DataFrame":
    import polars as pl

    # A spreadsheet would run text that starts like a formula.
    return table.with_columns(pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1"))
