"""Spreadsheets: a table for each sheet that holds anything, with each cell as it is shown."""

import re
import zlib
from collections import Counter, defaultdict
from dataclasses import replace
from io import BytesIO
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import fastexcel
import polars as pl

from itsc.readers.formats import foreign, limits
from itsc.readers.formats.tables import FOOTER, IsHeader, RawTable, find_header, table_of
from itsc.readers.formats.xlsx import Looks, Place, Xlsx, place_of
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.faults import Fault

_UNREADABLE = (
    *(fastexcel.FastExcelError, BadZipFile, zlib.error, ParseError),
    *(EOFError, RuntimeError, ValueError, KeyError, ArithmeticError),
)
# A cell with something in it, to the right of column Z.
_FAR_CELL = re.compile(rb'<c r="([A-Z]{2,3})\d+"[^>]*(?<!/)>')


def read_workbook(data: bytes, is_header: IsHeader) -> list[RawTable]:
    try:
        xlsx = _opened(data)
        book = fastexcel.read_excel(data)
        looks = {} if xlsx else _merged_in_xls(data)
        tables = []
        for name in book.sheet_names:
            if xlsx:
                xml = xlsx.sheet_xml(name)
                limits.refuse_over(limits.SHEET_CELLS, _area(xml), "files.too_many_cells")
                looks = {name: xlsx.looks(xml)}
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if table := _table(sheet, looks.get(name, Looks()), is_header):
                tables.append(replace(table, from_1904=bool(xlsx and xlsx.from_1904)))
    except _UNREADABLE:
        raise RefusedFileError("files.damaged_workbook") from None
    return tables


def _opened(data: bytes) -> Xlsx | None:
    """None for a workbook of another kind: .xls, .xlsb or .ods."""
    if not data.startswith(b"PK"):
        return None
    archive = ZipFile(BytesIO(data))
    foreign.refuse_foreign_zip(archive.namelist())
    unpacked = sum(part.file_size for part in archive.infolist())
    limits.refuse_over(limits.UNPACKED_BYTES, unpacked, "files.unpacks_too_large")
    return Xlsx(archive) if "xl/workbook.xml" in archive.namelist() else None


def _merged_in_xls(data: bytes) -> dict[str, Looks]:
    if data.startswith(b"PK"):
        return {}
    from python_calamine import CalamineWorkbook  # noqa: PLC0415

    book = CalamineWorkbook.from_filelike(BytesIO(data))
    sheets = map(book.get_sheet_by_name, book.sheet_names)
    return {sheet.name: Looks(sheet.merged_cell_ranges or []) for sheet in sheets}


def _table(sheet: fastexcel.ExcelSheet, looks: Looks, is_header: IsHeader) -> RawTable | None:
    if not sheet.width:
        return None
    left = sheet.selected_columns[0].absolute_index
    cells, struck_lines = _as_shown(pl.DataFrame(sheet), looks, left)
    is_filled = pl.any_horizontal(pl.exclude("line").str.contains(r"\S"))
    rows = cells.with_columns(line=pl.row_index() + 1).filter(is_filled)
    if rows.is_empty():
        return None
    index, header = find_header(
        rows.head(limits.TOP_ROWS).drop("line").fill_null("").rows(), is_header
    )
    first = pl.coalesce(pl.exclude("line")).str.strip_chars()
    is_struck, is_footer = pl.col("line").is_in(struck_lines), first.str.contains(f"^{FOOTER}$")
    shape = (
        pl.when(is_struck)
        .then(pl.lit(str(Fault.VOIDED)))
        .when(is_footer)
        .then(pl.lit(str(Fault.SUMMARY)))
    )
    return replace(
        table_of(sheet.name, header, rows.slice(index + 1).lazy(), pl.col("line"), shape),
        header_line=rows["line"][index],
        uncalculated=frozenset(column - left for column in looks.uncalculated),
    )


def _as_shown(cells: pl.DataFrame, looks: Looks, left: int) -> tuple[pl.DataFrame, list[int]]:
    """The cells, and the lines that are struck out. One cell struck out on its own is empty."""
    struck = Counter(row for row, _ in looks.struck if row < cells.height)
    whole = {row for row, count in struck.items() if 2 * count > sum(map(bool, cells.row(row)))}
    changes: dict[Place, str] = looks.shown | {at: "" for at in looks.struck if at[0] not in whole}
    by_column: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), text in changes.items():
        if row < cells.height:
            by_column[column - left][row] = text
    columns = cells.get_columns()
    for index, texts in by_column.items():
        if 0 <= index < len(columns):
            columns[index] = columns[index].scatter(list(texts), list(texts.values()))
    # A merged cell stands for each of its rows, but only for its first column.
    tops: dict[int, list[int]] = defaultdict(lambda: list(range(cells.height)))
    for (top, column), (bottom, _) in looks.merged:
        if 0 <= column - left < len(columns) and top < (end := min(bottom + 1, cells.height)) - 1:
            tops[column - left][top:end] = [top] * (end - top)
    for index, rows in tops.items():
        columns[index] = columns[index].gather(rows)
    return pl.DataFrame(columns), [row + 1 for row in whole]


def _area(sheet: bytes) -> int:
    """The most cells that loading a sheet could take: memory is set aside for empty ones too."""
    letters = max(set(_FAR_CELL.findall(sheet)), key=lambda far: (len(far), far), default=b"Z")
    last_value = max(sheet.rfind(b"</v>"), sheet.rfind(b"</is>"), 0)
    row = re.compile(rb'<row r="(\d+)"').match(sheet, max(sheet.rfind(b"<row ", 0, last_value), 0))
    return (place_of(letters + b"1")[1] + 1) * int(row[1]) if row else 0
