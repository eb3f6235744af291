"""Spreadsheets: a table for each sheet that holds anything."""

import re
import zlib
from io import BytesIO
from zipfile import BadZipFile, ZipFile

import fastexcel
import polars as pl

from itsc.readers.formats import limits
from itsc.readers.formats.tables import FOOTER, IsHeader, RawTable, find_header, table_of
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.faults import Fault

_UNREADABLE = (fastexcel.FastExcelError, BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
# A cell with something in it, to the right of column Z.
_FAR_CELL = re.compile(rb'<c r="([A-Z]{2,3})\d+"[^>]*(?<!/)>')


def read_workbook(data: bytes, is_header: IsHeader) -> list[RawTable]:
    try:
        if data.startswith(b"PK"):
            _check_size(ZipFile(BytesIO(data)))
        book = fastexcel.read_excel(data)
        sheets = {name: _load(book, name) for name in book.sheet_names}
    except _UNREADABLE:
        raise RefusedFileError("files.damaged_workbook") from None
    return [_table(name, rows, is_header) for name, rows in sheets.items() if rows.height]


def _load(book: fastexcel.ExcelReader, name: str) -> pl.DataFrame:
    """A sheet's rows that are not blank, as text, each with its row number in the last column."""
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    if not sheet.width:
        return pl.DataFrame()
    is_filled = pl.any_horizontal(pl.exclude("line").str.contains(r"\S"))
    return pl.DataFrame(sheet).with_columns(line=pl.row_index() + 1).filter(is_filled)


def _table(name: str, rows: pl.DataFrame, is_header: IsHeader) -> RawTable:
    top = rows.head(limits.TOP_ROWS).drop("line").fill_null("").rows()
    index = find_header(top, is_header)
    first = pl.coalesce(pl.exclude("line")).str.strip_chars()
    shape = pl.when(first.str.contains(f"^{FOOTER}$")).then(pl.lit(str(Fault.SUMMARY)))
    return table_of(name, top[index], rows.slice(index + 1).lazy(), pl.col("line"), shape)


def _check_size(archive: ZipFile) -> None:
    unpacked = sum(part.file_size for part in archive.infolist())
    limits.refuse_over(limits.UNPACKED_BYTES, unpacked, "files.unpacks_too_large")
    for name in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            limits.refuse_over(
                limits.SHEET_CELLS, _area(archive.read(name)), "files.too_many_cells"
            )


def _area(sheet: bytes) -> int:
    """The most cells that loading a sheet could take: memory is set aside for empty ones too."""
    letters = max(set(_FAR_CELL.findall(sheet)), key=lambda far: (len(far), far), default=b"Z")
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    last_value = max(sheet.rfind(b"</v>"), sheet.rfind(b"</is>"), 0)
    row = re.compile(rb'<row r="(\d+)"').match(sheet, max(sheet.rfind(b"<row ", 0, last_value), 0))
    return width * int(row[1]) if row else 0
