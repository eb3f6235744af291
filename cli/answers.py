"""How the planning and evaluation commands show an answer."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import polars as pl
from cyclopts import Parameter

from itsc._answer import Answer
from itsc.cli.arguments import Arguments
from itsc.cli.output import Format, Output, as_text, emit, noting_diversion, warn
from itsc.tasks.files import write_or_divert
from itsc.text.catalogue import say


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class Display:
    format: Format = None
    output: Output = None
    chart: Annotated[Path | None, Parameter(help="Draw to this .svg, .png or .pdf file.")] = None

    def show(self, answer: Answer, *overviews: pl.DataFrame) -> None:
        """`overviews` stand in for a long or wide table when a person is reading."""

        def readable() -> str:
            words = [*answer.findings, *[say("terminal.whole_table")] * bool(overviews)]
            tables = map(as_text, overviews or [answer.table])
            return "\n\n".join(filter(None, [*tables, "\n".join(words)]))

        if self.chart:
            noting_diversion(write_or_divert(self.chart, answer.save_chart))
        emit(answer.table, self.format, self.output, readable=readable)
        for note in answer.caveats:
            warn(note)


ON_SCREEN = Display()


def tenths(table: pl.DataFrame, column: str = "threshold") -> pl.Expr:
    """Picks every tenth of the scale."""
    top = table.select(pl.max(column)).item()
    return pl.col(column).is_in([top * tenth / 10 for tenth in range(11)])


def groups(arguments: Arguments) -> list[str]:
    """The columns that name a group, if there are any but everyone."""
    return ["subgroup", "level"] if arguments["by"] else []
