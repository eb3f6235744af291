"""From a path to tables of cells. A file's kind is told from its content, not its name."""

import re
from datetime import date, timedelta
from io import BytesIO
from pathlib import Path

import polars as pl
from charset_normalizer import from_bytes

from itsc.readers.formats import foreign, limits
from itsc.readers.formats.delimited import read_delimited
from itsc.readers.formats.genexpert import read_blocks
from itsc.readers.formats.tables import SAMPLE_ROWS, IsHeader, RawTable, table_of
from itsc.readers.formats.workbooks import read_workbook
from itsc.schemas.errors import BusyFileError, RefusedFileError

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1251"]
# What these encodings make of one another's text.
_GARBLED = re.compile("\0[^\0]\0[^\0]\0|[À-ÿ]{3}|[A-Za-z][А-я]|[А-я][A-Za-z]|^[^\n\r,;]*$")


def read_tables(
    path: Path, is_header: IsHeader, encoding: str | None = None
) -> tuple[list[RawTable], date]:
    """A file's tables, and the day it was saved."""
    data, saved_on = _read_whole(path)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        tables = read_workbook(data, is_header)
    elif data.startswith(b"PAR1"):
        tables = [_read_parquet(data, is_header)]
    elif (data := _as_utf8(data, encoding)) and not data.isspace():
        tables = [read_blocks(data, is_header) or read_delimited(data, is_header)]
    else:
        tables = []
    if not tables:
        raise RefusedFileError("files.empty")
    return tables, saved_on


def frame_table(frame: pl.DataFrame) -> RawTable:
    """Typed columns as a table, with rows counted from 1."""
    return table_of(None, frame.columns, frame.lazy(), pl.row_index() + 1, pl.lit(None))


def _read_whole(path: Path) -> tuple[bytes, date]:
    try:
        before = path.stat()
        limits.refuse_over(limits.FILE_BYTES, before.st_size, "files.too_many_bytes")
        data = path.read_bytes()
        after = path.stat()
    except PermissionError, BlockingIOError, FileNotFoundError:
        # Windows reports a file that is open in Excel as a lack of permission.
        raise BusyFileError("files.locked", name=path.name) from None
    except OSError as error:
        raise RefusedFileError("files.unreadable", cause=error.strerror) from None
    if (before.st_size, before.st_mtime_ns) != (after.st_size, after.st_mtime_ns):
        raise BusyFileError("files.changing", name=path.name)
    return data, date(1970, 1, 1) + timedelta(seconds=after.st_mtime)


def _read_parquet(data: bytes, is_header: IsHeader) -> RawTable:
    try:
        columns = pl.scan_parquet(BytesIO(data))
        rows = columns.select(pl.len()).collect().item()
        limits.refuse_over(limits.PARQUET_ROWS, rows, "files.too_many_rows")
        # Of a column that is not wanted, only enough is unpacked to tell what it looks like.
        top = columns.head(SAMPLE_ROWS).collect()
        wanted = columns.select(pl.selectors.by_name(*filter(is_header, top.columns))).collect()
        whole = (
            wanted[column.name]
            if column.name in wanted
            else column.extend_constant(None, rows - top.height)
            for column in top
        )
        return frame_table(pl.DataFrame(list(whole)))
    except pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError:
        raise RefusedFileError("files.damaged_parquet") from None


def _as_utf8(data: bytes, encoding: str | None) -> bytes:
    """Text with plain line ends and no byte-order marks, which GeneXpert leaves mid-file."""
    foreign.refuse_foreign_bytes(data)
    if encoding or not data.isascii() or b"\0" in data:
        data = _decode(data, encoding).replace("\ufeff", "").replace("\0", "").encode()
    foreign.refuse_foreign_text(data)
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def _decode(data: bytes, encoding: str | None) -> str:
    readings = from_bytes(data, cp_isolation=[encoding] if encoding else ENCODINGS, threshold=10)
    if not readings:
        raise RefusedFileError(
            "files.not_in_encoding" if encoding else "files.not_text", encoding=encoding
        )
    # The library samples a few pages, and an export may have one accent in a thousand lines.
    texts = {reading.encoding: str(reading) for reading in readings}
    if "utf_8" in texts and b"\0" not in data:
        return texts["utf_8"]
    return min(texts.values(), key=lambda text: bool(_GARBLED.search(text)))
