"""What the planning and evaluation commands share: their data options and their output."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from itsc.cli.arguments import Product, Version
from itsc.cli.output import Format, Output, as_text, emit, warn

if TYPE_CHECKING:
    import polars as pl

    from itsc._answer import Answer

Data = Annotated[Path, Parameter(help="A file with one row per person, or a programme's folder.")]
By = Annotated[tuple[str, ...], Parameter(help="A subgroup column. Repeat for more.")]
Prevalence = Annotated[
    float | None, Parameter(help="The share with TB to assume. Default: as in the data.")
]
TestCost = Annotated[float, Parameter(help="The cost of one confirmatory test.")]
ScreenCost = Annotated[float, Parameter(help="The cost of screening one person.")]


@Parameter(name="*", group="Data")
@dataclass(frozen=True, kw_only=True)
class Source:
    score: Annotated[str | None, Parameter(help="The file's column of CAD scores.")] = None
    result: Annotated[str | None, Parameter(help="Its column of Xpert results.")] = None
    scale: Annotated[int, Parameter(help="The top of the score range: 100 or 1.")] = 100
    threshold: Annotated[float | None, Parameter(help="The threshold that was in force.")] = None
    referral: Annotated[str | None, Parameter(help="The column that marks audit tests.")] = None
    product: Product = None
    version: Version = None


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class Display:
    format: Format = None
    output: Output = None
    chart: Annotated[Path | None, Parameter(help="Draw to this .svg, .png or .pdf file.")] = None

    def show(self, answer: "Answer", *overviews: Callable[[], "pl.DataFrame"]) -> None:
        """`overviews` stand in for a long or wide table when a person is reading."""

        def readable() -> str:
            tables = [as_text(overview()) for overview in overviews] or [as_text(answer.table)]
            words = [*answer.findings, *["For the whole table, add --format csv."] * any(overviews)]
            return "\n\n".join(filter(None, [*tables, "\n".join(words)]))

        if self.chart:
            answer.save_chart(self.chart)
        emit(answer.table, self.format, self.output, readable=readable)
        for note in answer.notes:
            warn(note)


NO_SOURCE, ON_SCREEN = Source(), Display()


def tenths(table: "pl.DataFrame", column: str = "threshold") -> "pl.Expr":
    """Picks every tenth of the scale."""
    import polars as pl

    top = table.select(pl.max(column)).item()
    return pl.col(column).is_in([top * tenth / 10 for tenth in range(11)])
