"""A table of cells, whatever held it, and how to tell its header from titles and data."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import zip_longest

import polars as pl

from itsc.schemas.errors import RefusedFileError
from itsc.schemas.messages import Message
from itsc.schemas.vocabulary import MISSING, SHORT_ANSWERS, fold, name_key

Row = Sequence[str]
# Whether a cell is the name of a column that the caller is looking for.
IsHeader = Callable[[str], bool]

# The first cell of a footer, whose figures could pass for a score.
FOOTER = r"(?i)(?:(?:grand |sub-?)?totals?|average|mean|moyenne|promedio|итого|всего) ?:?"
# Stands between a group's heading and a column's own, in a header of two rows.
UNDER = " › "
# What a column holds is judged by its first cells that are filled, within its first rows.
_SAMPLE_CELLS, SAMPLE_ROWS = 100, 20_000
_NAMED_MONTH = re.compile(r"\d+\W\w+\W\d+|\w+ \d+, \d{4}")


@dataclass(frozen=True)
class RawTable:
    sheet: str | None
    header: Row
    # `line`, then a column named "0", "1"... for each header, then `shape`: the fault of a row
    # as a whole. Blank rows are left out.
    cells: pl.LazyFrame
    header_line: int = 0
    is_even: bool = False  # it is known that no row has a `shape`
    # Of a workbook: whether it counts days from 1904, and the columns with uncalculated formulas.
    from_1904: bool = False
    uncalculated: frozenset[int] = frozenset()

    def sample(self, index: int) -> list[str]:
        """Some of a column's cells, none of them missing."""
        column = self._top[str(index)].drop_nulls()
        if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object, pl.Duration):
            return []
        first = column.head(_SAMPLE_CELLS).cast(pl.String)
        cells = [cell.strip() for cell in first if cell.strip().lower() not in MISSING]
        if len(cells) < _SAMPLE_CELLS < len(column):
            every = column.cast(pl.String).str.strip_chars()
            filled = every.filter(~every.str.to_lowercase().is_in(MISSING))
            return filled.head(_SAMPLE_CELLS).to_list()
        return cells

    def check_calculated(self, wanted: Iterable[int]) -> None:
        for index in sorted(self.uncalculated.intersection(wanted)):
            raise RefusedFileError("files.uncalculated", column=self.header[index].strip())

    @cached_property
    def _top(self) -> pl.DataFrame:
        return self.cells.head(SAMPLE_ROWS).collect()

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


def find_header(rows: Sequence[Row], is_header: IsHeader) -> tuple[int, Row]:
    """Which of a file's top rows is the header's last, and the names of the columns."""
    index = _likeliest_header(rows, is_header)
    for last in (index + 1, index):
        if 0 < last < len(rows) and (names := _grouped(rows[last - 1], rows[last], is_header)):
            return last, names
    return index, rows[index]


def _grouped(upper: Row, lower: Row, is_header: IsHeader) -> Row | None:
    """The names in a header of two rows, if these are one, and the lower will not do alone."""
    pairs = [(a.strip(), b.strip()) for a, b in zip_longest(upper, lower, fillvalue="")]
    # A heading that is merged down stands in both rows.
    pairs = [(above, "" if below == above else below) for above, below in pairs]
    own = [below for _, below in pairs if below]
    is_words = not any(_is_figure(cell) and not is_header(cell) for cell in (*own, *upper))
    is_named = any(is_header(name) or name_key(name) in ("date", "result") for name in own)
    has_gaps = any(above and not below for above, below in pairs)
    # A lone cell at the left is a title.
    has_groups = any(above and below for above, below in pairs) and any(a for a, _ in pairs[1:])
    if not (is_words and is_named and has_groups and (has_gaps or len(set(own)) < len(own))):
        return None
    names, group = [], ""
    for above, below in pairs:
        group = (above or group) if below else ""
        names.append(f"{group}{UNDER}{below}" if group else above or below)
    return names


def _likeliest_header(rows: Sequence[Row], is_header: IsHeader) -> int:
    filled = list(map(_filled, rows))
    widest = max(map(len, filled))
    knowns = [sum(map(is_header, cells)) for cells in filled]

    def promise(index: int) -> tuple[bool, bool, int, int]:
        cells, known = filled[index], knowns[index]
        is_words = known > 2 or not any(_is_figure(cell) and not is_header(cell) for cell in cells)
        return known > 1 or len(cells) > widest / 2, is_words, known, len(cells)

    # A row with three known names beats any without.
    named = [index for index, known in enumerate(knowns) if known > 2]
    return max(named or range(len(rows)), key=promise)


def names_found(table: RawTable, is_header: IsHeader) -> list[str]:
    """The header, for a message. Nothing if it may be someone's row, in a file with no header."""
    names = [" ".join(name.split()) for name in table.header]
    own = [name.rpartition(UNDER)[2] for name in names]
    if count_known(own, is_header) < 3 and not _heads_figures(table):
        return []
    return [name for name in names if name]


def _heads_figures(table: RawTable) -> bool:
    """Whether the header is words that do not recur, over a column of figures or answers."""
    below = table.cells.head(20).collect()
    has_figures = False
    for index, name in enumerate(table.header):
        cells = [cell for cell in map(str, below[str(index)].drop_nulls()) if cell.strip()]
        if (
            _is_figure(name)
            or fold(name) in SHORT_ANSWERS
            or _outline(name) in map(_outline, cells)
        ):
            return False
        is_figures = sum(_is_figure(c) or fold(c) in SHORT_ANSWERS for c in cells) > 0.7 * len(
            cells
        )
        has_figures |= is_figures and any(map(str.isalpha, name))
    return has_figures


def _filled(row: Row) -> set[str]:
    return set(map(str.strip, row)) - {""}


def _is_figure(cell: str) -> bool:
    """A number, a date, or an ID such as P-0042."""
    cell = cell.strip()[:40]
    is_mostly_digits = sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell))
    return is_mostly_digits or _NAMED_MONTH.fullmatch(cell) is not None


def _outline(cell: str) -> str:
    return re.sub(r"\d+", "9", cell.strip())


def columns_named(header: Row, name: str) -> list[int]:
    """The positions of a name, in any case or spacing. `Date#2` is the second named Date."""
    if alike := name and _by_key(tuple(header)).get(name_key(name)):
        return [index for index, cell in alike.items() if cell == name] or list(alike)
    name, _, place = name.rpartition("#")
    return columns_named(header, name)[int(place) - 1 :][:1] if name and place.isdecimal() else []


@lru_cache(maxsize=16)  # a header is searched for hundreds of names
def _by_key(header: tuple[str, ...]) -> dict[str, dict[int, str]]:
    """Whole names come before those that stand under a group's heading."""
    whole: dict[str, dict[int, str]] = {}
    under: dict[str, dict[int, str]] = {}
    for index, cell in enumerate(header):
        for found, name in ((whole, cell), (under, cell.rpartition(UNDER)[2])):
            found.setdefault(name_key(name), {})[index] = name.strip()
    return under | whole


def column_named(header: Row, name: str) -> int | None:
    found = columns_named(header, name)
    if len(found) > 1:
        raise RefusedFileError("files.same_name", name=name)
    return next(iter(found), None)


def describe_columns(names: Row) -> Message:
    if not names:
        return Message("files.no_header")
    return Message(
        "files.columns_found", names=[name[:80] for name in names[:60]], count=len(names)
    )
