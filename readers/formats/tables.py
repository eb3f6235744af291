"""A table of cells, whatever held it, and how to tell its header from titles and data."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from itsc.schemas.errors import RefusedFileError
from itsc.schemas.messages import Message
from itsc.schemas.vocabulary import name_key

Row = Sequence[str]
# Whether a cell is the name of a column that the caller is looking for.
IsHeader = Callable[[str], bool]

# The first cell of a footer, whose figures could pass for a score.
FOOTER = r"(?i)(?:(?:grand |sub-?)?totals?|average|mean|moyenne|promedio|итого|всего) ?:?"
_NAMED_MONTH = re.compile(r"\d+\W\w+\W\d+|\w+ \d+, \d{4}")


@dataclass(frozen=True)
class RawTable:
    sheet: str | None
    header: Row
    # `line`, then a column named "0", "1"... for each header, then `shape`: the fault of a row
    # as a whole. Blank rows are left out.
    cells: pl.LazyFrame

    @property
    def place(self) -> Message | None:
        return Message("files.sheet", sheet=self.sheet) if self.sheet else None


def table_of(
    sheet: str | None, header: Row, columns: pl.LazyFrame, line: pl.Expr, shape: pl.Expr
) -> RawTable:
    """A table from a frame whose first columns are those of the header."""
    named = (pl.nth(index).alias(str(index)) for index in range(len(header)))
    cells = columns.select(*named, line=line.cast(pl.UInt32), shape=shape.cast(pl.String))
    return RawTable(sheet, header, cells)


def count_known(row: Row, is_header: IsHeader) -> int:
    return sum(map(is_header, _filled(row)))


def find_header(rows: Sequence[Row], is_header: IsHeader) -> int:
    """Which of a file's top rows names the columns."""
    widest = max(len(_filled(row)) for row in rows)

    def promise(index: int) -> tuple[bool, bool, int, int]:
        cells = _filled(rows[index])
        known = count_known(rows[index], is_header)
        is_words = known > 2 or not any(_is_figure(cell) and not is_header(cell) for cell in cells)
        return known > 1 or len(cells) > widest / 2, is_words, known, len(cells)

    return max(range(len(rows)), key=promise)


def names_found(table: RawTable, is_header: IsHeader) -> list[str]:
    """The header, for a message. Nothing if it may be someone's row, in a file with no header."""
    names = [" ".join(name.split()) for name in table.header]
    if count_known(names, is_header) < 3 and not _heads_figures(table):
        return []
    return [name for name in names if name]


def _heads_figures(table: RawTable) -> bool:
    """Whether the header is words that do not recur, over at least one column of figures."""
    below = table.cells.head(20).collect()
    has_figures = False
    for index, name in enumerate(table.header):
        cells = [cell for cell in map(str, below[str(index)].drop_nulls()) if cell.strip()]
        if _is_figure(name) or _outline(name) in map(_outline, cells):
            return False
        is_figures = sum(map(_is_figure, cells)) > 0.7 * len(cells)
        has_figures |= is_figures and any(map(str.isalpha, name))
    return has_figures


def _filled(row: Row) -> set[str]:
    return {cell.strip() for cell in row} - {""}


def _is_figure(cell: str) -> bool:
    """A number, a date, or an ID such as P-0042."""
    cell = cell.strip()[:40]
    is_mostly_digits = sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell))
    return is_mostly_digits or _NAMED_MONTH.fullmatch(cell) is not None


def _outline(cell: str) -> str:
    return re.sub(r"\d+", "9", cell.strip())


def column_named(header: Row, name: str) -> int | None:
    """The position of a column, in any case or spacing."""
    found = [
        index for index, cell in enumerate(header) if name and name_key(cell) == name_key(name)
    ]
    exact = [index for index in found if header[index].strip() == name]
    if len(exact or found) > 1:
        raise RefusedFileError("files.same_name", name=name)
    return next(iter(exact or found), None)


def describe_columns(names: Row) -> Message:
    if not names:
        return Message("files.no_header")
    return Message(
        "files.columns_found", names=[name[:80] for name in names[:60]], count=len(names)
    )
