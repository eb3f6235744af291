"""CSV and its relatives.

Polars loses rows after a stray quote, and cannot say which rows were ragged. So it is only given
tidy lines: the few others are split here and written again, each on the line where it began.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import polars as pl

from itsc.readers.formats import limits
from itsc.readers.formats.tables import FOOTER, IsHeader, RawTable, count_known, find_header
from itsc.schemas.faults import Fault

SEPARATORS = (b"\t", b";", b",", b"|")
# Past this width, the pattern for a tidy line costs more than splitting every line here.
_WIDEST_PATTERN = 200


class RawRow(NamedTuple):
    line: int
    cells: list[str]
    end: int


class Splitter:
    """Splits UTF-8 text into records, taking a quote that wraps no whole cell as a character."""

    def __init__(self, data: bytes, separator: bytes, width: int = 0) -> None:
        self.data, self.separator, self.width = data, separator, width
        mark = re.escape(separator)
        self._quoted = re.compile(rb' *+"((?:[^"]++|"")*+)" *+(?=%b|\n|\Z)' % mark)
        self._plain = re.compile(rb"[^%b\n]*" % mark)

    def __iter__(self) -> Iterator[RawRow]:
        line, start = 1, 0
        while start < len(self.data):
            cells, end = self.split(start)
            yield RawRow(line, cells, end)
            line += self.data.count(b"\n", start, end)
            start = end

    def split(self, start: int) -> tuple[list[str], int]:
        """The cells of the record that begins at `start`, and where the next one begins."""
        line = self._line_at(start)
        if b'"' not in line:
            return line.decode().split(self.separator.decode()), start + len(line) + 1
        cells = []
        while True:
            cell = self._quoted.match(self.data, start)
            if cell and not self._swallows_rows(cell):
                cells.append(cell[1].replace(b'""', b'"').decode())
            else:
                cell = self._plain.match(self.data, start)
                assert cell, "the pattern matches an empty cell too"
                cells.append(cell[0].decode())
            start = cell.end() + 1
            if self.data[cell.end() : start] != self.separator:
                return cells, start

    def _swallows_rows(self, cell: re.Match[bytes]) -> bool:
        """Whether a cell of several lines is really two stray quotes, such as ditto marks."""
        if not self.width or b"\n" not in cell[1]:
            return False
        ends = (self._line_at(self.data.rfind(b"\n", 0, at) + 1) for at in cell.span(1))
        return all(map(self._is_row, ends)) or any(map(self._is_row, cell[1].split(b"\n")[1:-1]))

    def _is_row(self, line: bytes) -> bool:
        return line.count(self.separator) + 1 >= self.width

    def _line_at(self, start: int) -> bytes:
        end = self.data.find(b"\n", start)
        line = self.data[start : end if end >= 0 else None]
        limits.refuse_over(limits.LINE_BYTES, len(line), "files.line_too_long")
        return line


def read_delimited(data: bytes, is_header: IsHeader) -> RawTable:
    marks = [mark for mark in SEPARATORS if data.find(mark, 0, limits.LINE_BYTES) >= 0] or [b","]
    tops = {mark: list(islice(Splitter(data, mark), limits.TOP_ROWS)) for mark in marks}
    separator = max(tops, key=lambda mark: _promise(tops[mark], is_header, is_alone=len(tops) == 1))
    last, names = find_header([record.cells for record in tops[separator]], is_header)
    header = tops[separator][last]._replace(cells=list(names))
    width = len(header.cells)
    top = data.count(b"\n", 0, header.end)
    schema = dict.fromkeys([*map(str, range(width)), "shape"], pl.String)
    if header.end >= len(data):
        return RawTable(None, header.cells, pl.LazyFrame(schema={**schema, "line": pl.UInt32}))
    tidy, blank_lines = _tidied(Splitter(data, separator, width), header.end)
    cells = pl.scan_csv(
        tidy,
        has_header=False,
        separator=separator.decode(),
        skip_lines=top,
        schema=schema,
        missing_columns="insert",
        extra_columns="ignore",
        truncate_ragged_lines=True,
    )
    # The type of a row index depends on the build of Polars.
    cells = cells.with_row_index("line", offset=top + 1).cast({"line": pl.UInt32})
    if len(blank_lines):
        cells = cells.filter(~pl.col("line").is_in(blank_lines.implode()))
    return RawTable(None, header.cells, cells, header.line, is_even=tidy is data)


def _promise(top: list[RawRow], is_header: IsHeader, *, is_alone: bool) -> tuple[int, int]:
    """How well a separator suits the top of a file: by the names it reveals, then by its reach."""
    widest = max(len(record.cells) for record in top)
    limits.refuse_over(limits.COLUMNS, widest, "files.too_many_columns")
    if widest == 1 or is_alone:
        return 0, 0
    known = max(count_known(record.cells, is_header) for record in top)
    return known if known > 1 else 0, sum(len(record.cells) > 1 for record in top)


def _tidied(splitter: Splitter, start: int) -> tuple[bytes, pl.Series]:
    """The text with each line from `start` on made tidy, and the lines that begin no row.

    A row's fault goes in one more cell.
    """
    data, separator, width = splitter.data, splitter.separator.decode(), splitter.width
    if (untidy := _untidy_lines(data, separator, width, start)) is None:
        return data, pl.Series(dtype=pl.UInt32)
    blanks = untidy.filter("is_blank")["number"].cast(pl.UInt32)
    emptied: list[int] = []
    pieces, done, short_rows = [], 0, 0
    to_mend = untidy.filter(~pl.col("is_blank")).drop("is_blank")
    # A separator after the last cell is a habit if most rows are odd, and otherwise a slip.
    is_habit = to_mend.height > 0 and 2 * to_mend.height > data.count(b"\n", start) - blanks.len()
    for number, offset in to_mend.iter_rows():
        if offset < done:
            continue
        cells, end = splitter.split(offset)
        shape = _shape(cells, width, is_habit)
        if shape is Fault.UNEVEN and len(cells) < width:
            short_rows += 1
            shape = Fault.CUT_SHORT if end > len(data) and short_rows == 1 else shape
        breaks = data.count(b"\n", offset, end - 1)
        emptied += range(number + bool("".join(cells).strip()), number + breaks + 1)
        line = _joined([*cells[:width], *[""] * (width - len(cells)), shape or ""], separator)
        pieces += [memoryview(data)[done:offset], memoryview(line + b"\n" * (breaks + 1))]
        done = end
    blank_lines = blanks.append(pl.Series(emptied, dtype=pl.UInt32))
    return b"".join([*pieces, memoryview(data)[done:]]) if pieces else data, blank_lines


def _joined(cells: list[str], separator: str) -> bytes:
    line = separator.join(cell and '"' + cell.replace('"', '""') + '"' for cell in cells)
    return line.replace("\n", " ").encode()


def _untidy_lines(data: bytes, separator: str, width: int, start: int) -> pl.DataFrame | None:
    """The number and start of each line that is blank, overlong, ragged, misquoted or a total."""
    is_grid = _is_plain_grid(data, separator, width)
    if is_grid and _has_only_rows(data, separator, start):
        return None
    mark, line = rf"\x{ord(separator):02x}", pl.col("line")
    size = line.str.len_bytes().cast(pl.Int64) + 1
    is_untidy = line.str.contains(rf'^[\s"{mark}]*(?:$|{FOOTER}[\s"]*{mark})')
    is_untidy |= size > limits.LINE_BYTES
    if not is_grid:
        cell = rf'(?:"(?:[^"]|"")*"|[^"{mark}]*)'
        row = rf"^{cell}(?:{mark}{cell}){{{width - 1}}}$"
        is_untidy |= ~line.str.contains(row) if width <= _WIDEST_PATTERN else True
    untidy = (
        pl.scan_lines(data, row_index_name="number", row_index_offset=1)
        .with_columns(start=size.cum_sum() - size)
        .filter(is_untidy, pl.col("start") >= start)
        .select("number", "start", is_blank=line.str.contains(rf"^[\s{mark}]*$"))
        .collect(engine="streaming")
    )
    return untidy if untidy.height else None


def _is_plain_grid(data: bytes, separator: str, width: int) -> bool:
    """Whether no cell is quoted and no line is ragged, as in most large exports."""
    outline = data.translate(None, bytes(set(range(256)) - set(f'{separator}"\n'.encode())))
    row = f"{separator * (width - 1)}\n".encode()
    return data.endswith(b"\n") and outline == row * (len(outline) // len(row))


def _has_only_rows(data: bytes, separator: str, start: int) -> bool:
    """Whether every line is short, and has a digit in its first cell, as no blank or total has."""
    digitless = re.compile(rb"\n[^0-9\n%(mark)b]*+[\n%(mark)b]" % {b"mark": separator.encode()})
    half = limits.LINE_BYTES // 2
    is_short = all(data.find(b"\n", at, at + half) >= 0 for at in range(0, len(data), half))
    return is_short and not digitless.search(data, start - 1)


def _shape(cells: list[str], width: int, may_trail: bool) -> Fault | None:
    if re.fullmatch(FOOTER, next(filter(None, map(str.strip, cells)), "")):
        return Fault.SUMMARY
    if len(cells) > width and (not may_trail or "".join(cells[width:]).strip()):
        return Fault.EXTRA_CELLS
    return None if len(cells) == width else Fault.UNEVEN
