"""CSV and its relatives.

Polars loses rows after a stray quote, and cannot say which rows were ragged. So it is only given
tidy lines: the few others are split here and written again, each on the line where it began.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import polars as pl

from . import limits
from .faults import Fault
from .tables import SUMMARY, Knows, Table, count_known, find_header

SEPARATORS = (b"\t", b";", b",", b"|")
_BLANK = "blank"
# Past this width, the pattern for a tidy line costs more than splitting every line here.
_WIDEST_PATTERN = 200


class Record(NamedTuple):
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

    def __iter__(self) -> Iterator[Record]:
        line, start = 1, 0
        while start < len(self.data):
            cells, end = self.split(start)
            yield Record(line, cells, end)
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
        starts = (self.data.rfind(b"\n", 0, at) + 1 for at in cell.span(1))
        return all(self._line_at(at).count(self.separator) + 1 >= self.width for at in starts)

    def _line_at(self, start: int) -> bytes:
        end = self.data.find(b"\n", start)
        line = self.data[start : end if end >= 0 else None]
        limits.refuse_over(
            limits.LINE_BYTES, len(line), "a line has {} bytes", "Export it as a table again."
        )
        return line


def read_delimited(data: bytes, knows: Knows) -> Table:
    tops = {mark: list(islice(Splitter(data, mark), limits.TOP_ROWS)) for mark in SEPARATORS}
    separator = max(tops, key=lambda mark: _promise(tops[mark], knows))
    header = tops[separator][find_header([record.cells for record in tops[separator]], knows)]
    width = len(header.cells)
    top = data.count(b"\n", 0, header.end)
    names = [*map(str, range(width)), "shape"]
    if header.end >= len(data):
        cells = pl.LazyFrame(schema=dict.fromkeys(names, pl.String))
    else:
        cells = pl.scan_csv(
            _tidied(Splitter(data, separator, width), header.end),
            has_header=False,
            separator=separator.decode(),
            skip_lines=top,
            schema=dict.fromkeys(names, pl.String),
            missing_columns="insert",
        )
    cells = cells.with_row_index("line", offset=top + 1)
    return Table(None, header.cells, cells.filter(pl.col("shape").ne_missing(_BLANK)))


def _promise(top: list[Record], knows: Knows) -> tuple[int, int]:
    """How well a separator suits the top of a file: by the names it reveals, then by its reach."""
    widest = max(len(record.cells) for record in top)
    limits.refuse_over(limits.COLUMNS, widest, "it has {} columns", "Export fewer columns.")
    if widest == 1:
        return 0, 0
    known = max(count_known(record.cells, knows) for record in top)
    return known if known > 1 else 0, sum(len(record.cells) > 1 for record in top)


def _tidied(splitter: Splitter, start: int) -> bytes:
    """The text with every line from `start` on made tidy, and its fault in one more cell."""
    data, separator, width = splitter.data, splitter.separator.decode(), splitter.width
    blank = f"{separator * width}{_BLANK}\n"
    pieces, done, short_rows = [], 0, 0
    for offset in _untidy_lines(data, separator, width):
        if offset < max(start, done):
            continue
        cells, end = splitter.split(offset)
        shape = _shape(cells, width)
        if shape != _BLANK and len(cells) < width:
            short_rows += 1
            shape = Fault.CUT_SHORT if end > len(data) and short_rows == 1 else shape
        padded = [*cells[:width], *[""] * (width - len(cells)), shape]
        line = separator.join(cell and '"' + cell.replace('"', '""') + '"' for cell in padded)
        line = line.replace("\n", " ") + "\n" + blank * line.count("\n")
        pieces += [memoryview(data)[done:offset], memoryview(line.encode())]
        done = end
    return b"".join([*pieces, memoryview(data)[done:]]) if pieces else data


def _untidy_lines(data: bytes, separator: str, width: int) -> pl.Series:
    """Where each line begins that is blank, overlong, ragged, oddly quoted or a total."""
    mark, line = rf"\x{ord(separator):02x}", pl.col("line")
    size = line.str.len_bytes().cast(pl.Int64) + 1
    is_untidy = line.str.contains(rf'^[\s"{mark}]*(?:$|{SUMMARY}[\s"]*{mark})')
    is_untidy |= size > limits.LINE_BYTES
    if not _is_plain_grid(data, separator, width):
        cell = rf'(?:"(?:[^"]|"")*"|[^"{mark}]*)'
        row = rf"^{cell}(?:{mark}{cell}){{{width - 1}}}$"
        is_untidy |= ~line.str.contains(row) if width <= _WIDEST_PATTERN else True
    lines = pl.scan_lines(data).with_columns(start=size.cum_sum() - size).filter(is_untidy)
    return lines.select("start").collect(engine="streaming").to_series()


def _is_plain_grid(data: bytes, separator: str, width: int) -> bool:
    """Whether no cell is quoted and no line is ragged, as in most large exports."""
    outline = data.translate(None, bytes(set(range(256)) - set(f'{separator}"\n'.encode())))
    row = f"{separator * (width - 1)}\n".encode()
    return data.endswith(b"\n") and outline == row * (len(outline) // len(row))


def _shape(cells: list[str], width: int) -> str:
    if not "".join(cells).strip():
        return _BLANK
    if re.fullmatch(SUMMARY, next(filter(None, map(str.strip, cells)))):
        return Fault.SUMMARY
    if "".join(cells[width:]).strip():
        return Fault.EXTRA_CELLS
    return "" if len(cells) == width else Fault.UNEVEN
