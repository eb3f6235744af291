"""One file of a programme's inbox, as screenings, results and problems."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from itsc.readers import headers, layouts
from itsc.readers.fields.cells import ROW_PROBLEMS
from itsc.readers.formats.files import read_tables
from itsc.readers.formats.tables import IsHeader, names_found
from itsc.readers.places import naming
from itsc.readers.records import TableReader, TableRecords, notice
from itsc.readers.sources import source_for
from itsc.readers.suggestion import not_recognised
from itsc.schemas.faults import Fault
from itsc.schemas.rows import RESULT_COLUMNS, SCREENING_COLUMNS
from itsc.schemas.settings import Settings


@dataclass(frozen=True)
class Export:
    # Data lines, or GeneXpert blocks. Titles and blank rows are not data.
    read: int
    screenings: pl.DataFrame
    results: pl.DataFrame
    # At most one for each data line. Those about a column or a sheet are on its header's.
    problems: pl.DataFrame


def read_export(path: Path, settings: Settings) -> Export:
    """Raises RefusedFileError if the file cannot be read, or BusyFileError if not just now."""
    with naming(path.name):
        parts = _read_parts(path, settings)
    # Only these columns go on, so that one which the analysis does not use cannot slip through.
    traits = dict.fromkeys(layouts.traits_of(settings), pl.String)
    return Export(
        sum(part.read for part in parts),
        _stacked({**SCREENING_COLUMNS, **traits}, [part.screenings for part in parts]),
        _stacked(RESULT_COLUMNS, [part.results for part in parts]),
        _stacked(ROW_PROBLEMS, [part.problems for part in parts]),
    )


def _stacked(columns: Mapping[str, Any], parts: list[pl.DataFrame | None]) -> pl.DataFrame:
    filled = [part[list(columns)] for part in parts if part is not None and part.height]
    return pl.concat(filled) if filled else _empty(tuple(columns.items())).clone()


@cache
def _empty(columns: tuple[tuple[str, Any], ...]) -> pl.DataFrame:
    return pl.DataFrame(schema=dict(columns))


def _read_parts(path: Path, settings: Settings) -> list[TableRecords]:
    source = source_for(path, None, settings)
    if source.skip:
        return []
    is_header = headers.header_test(settings)
    tables, saved_on = read_tables(path, is_header, source.encoding)
    readers = []
    for table in tables:
        if not (source := source_for(path, table.sheet, settings)).skip:
            with naming(table.place):
                layout = layouts.lay_out(table, source, settings)
            readers.append(TableReader(table, layout, source, settings, saved_on))
    known = [reader for reader in readers if not reader.layout.missing]
    others = [reader for reader in readers if reader.layout.missing]
    _refuse_unknown_exports(path, others, is_header, is_all=not known)
    parts = []
    for reader in known:
        with naming(reader.table.place):
            layouts.check_layout(reader.table, reader.layout, reader.source, tables)
            parts.append(reader.read())
    return parts + [_unread(reader, is_header) for reader in others]


def _unread(reader: TableReader, is_header: IsHeader) -> TableRecords:
    """A notice for a sheet that was passed over, unless it holds only notes."""
    table, names = reader.table, names_found(reader.table, is_header)
    doubts = reader.layout.doubts.items()
    results = [table.header[index] for index, doubt in doubts if doubt is Fault.UNREAD_RESULTS]
    if results:
        problems = notice(table, results[0].strip() if names else None, Fault.UNREAD_RESULTS)
    else:
        problems = notice(table, None, Fault.UNREAD_SHEET).head(len(names) > 2)
    return TableRecords(0, None, None, problems)


def _refuse_unknown_exports(
    path: Path, others: list[TableReader], is_header: IsHeader, *, is_all: bool
) -> None:
    """Notes and summaries may sit beside a workbook's data, but half of its data may not load."""

    def likeness(reader: TableReader) -> tuple[int, int]:
        core = {"person_id", "screened_on", "score", "tested_on", "result"}
        return len(core & {*reader.layout.columns}), len(names_found(reader.table, is_header))

    nearest = max(others, key=likeness, default=None)
    if nearest and (is_all or likeness(nearest)[0] > 1):
        with naming(nearest.table.place):
            raise not_recognised(path, nearest, others, is_header)
