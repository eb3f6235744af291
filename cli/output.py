"""Tables and progress, the same way in every command."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import polars as pl
from cyclopts import Parameter
from rich import markup, progress
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from itsc.schemas.messages import Message
from itsc.schemas.progress import Progress, silent
from itsc.text.catalogue import say

Format = Annotated[
    Literal["table", "csv", "json"] | None,
    Parameter(help="How to print the table. Default: by the ending of --output, else table."),
]


Output = Annotated[Path | None, Parameter(help="Write the table to this file.")]


def emit(
    table: pl.DataFrame,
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


def as_text(table: pl.DataFrame) -> str:
    """A table for people: aligned, rounded, and never cut short."""
    sides = [Column(justify="right" if kind.is_numeric() else "left") for kind in table.dtypes]
    grid = Table.grid(*sides, padding=(0, 2, 0, 0))
    # One tall cell a column, since Rich takes many times longer over a cell for each value.
    grid.add_row(*(Text("\n".join([column.name, *map(_cell, column)])) for column in table))
    console = Console(width=sys.maxsize, color_system=None)
    lines = console.render_lines(grid, pad=False)
    return "\n".join("".join(segment.text for segment in line).rstrip() for line in lines)


def tell(message: str | Message, /, **figures: object) -> None:
    print(say(message, **figures), flush=True)


def warn(message: str | Message, /, **figures: object) -> None:
    """A message beside the output, so that a piped table stays clean."""
    print(say(message, **figures), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    with progress.Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(say("terminal.starting"), total=None)
        yield lambda doing, done, total: bar.update(
            task, description=markup.escape(say(doing)), completed=done, total=total
        )


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return "" if value is None else " ".join(str(value).split())


def _disarmed(table: pl.DataFrame) -> pl.DataFrame:
    # A spreadsheet would run text that starts like a formula.
    return table.with_columns(pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1"))
