"""One file of a programme's inbox, as screenings, results and problems."""

import json
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import polars as pl

from itsc.readers import layouts
from itsc.readers.faults import Fault, naming
from itsc.readers.fields.cells import PROBLEMS, as_problems
from itsc.readers.formats.files import read_tables
from itsc.readers.formats.tables import IsHeader, Table, names_found
from itsc.readers.records import Part, TableReader
from itsc.schemas.settings import Settings

_IGNORED = (
    *(".*", "~*", "*~", "#*#", "desktop.ini", "thumbs.db", "ehthumbs.db", "icon\r", "*.lnk"),
    *("*.tmp", "*.temp", "*.part", "*.partial", "*.filepart", "*.crdownload", "*.download"),
    *("*.swp", "*.bak", "*.xlk", "*.lock"),
)


@dataclass(frozen=True)
class Export:
    # Data lines, or GeneXpert blocks. Titles and blank rows are not data.
    read: int
    screenings: pl.DataFrame
    results: pl.DataFrame
    # At most one for each line.
    problems: pl.DataFrame


def is_ignored(path: Path) -> bool:
    """Hidden, lock and temporary files, which programs leave beside the real ones."""
    return any(fnmatchcase(path.name.lower(), pattern) for pattern in _IGNORED)


def reading_settings(settings: Settings) -> str:
    """Text that changes whenever a change of settings could change how some file is read."""
    about_cad = {"product", "version", "scale"}
    if len({cad.scale for cad in settings.cad}) > 1:
        about_cad |= {"start", "end", "sites"}
    chosen = settings.model_dump(
        mode="json",
        include={
            "subgroups": True,
            "age_bands": True,
            "xpert": {"wording"},
            "cad": {"__all__": about_cad},
        },
    )
    sources = [source.model_dump(exclude_unset=True) for source in settings.sources.values()]
    return json.dumps([chosen, sources], sort_keys=True)


def read_export(path: Path, settings: Settings) -> Export:
    """Raises RefusedFileError if the file cannot be read, or BusyFileError if not just now."""
    from itsc.schemas.rows import RESULTS, SCREENINGS, conforming

    with naming(path.name):
        parts = _read_parts(path, settings)
        traits = layouts.traits_of(settings)
        screenings = conforming(SCREENINGS, (part.screenings for part in parts), traits)
        results = conforming(RESULTS, (part.results for part in parts))
    problems = pl.concat([PROBLEMS.to_frame(), *(part.problems for part in parts)])
    return Export(sum(part.read for part in parts), screenings, results, problems)


def _read_parts(path: Path, settings: Settings) -> list[Part]:
    source = layouts.source_for(path, None, settings)
    if source.skip:
        return []
    knows = layouts.knower(settings)
    tables, saved_on = read_tables(path, knows, source.encoding)
    readers = []
    for table in tables:
        if not (source := layouts.source_for(path, table.sheet, settings)).skip:
            with naming(table.place):
                layout = layouts.lay_out(table, source, settings)
            readers.append(TableReader(table, layout, source, settings, saved_on))
    known = [reader for reader in readers if not layouts.missing_from(reader.layout)]
    others = [reader for reader in readers if layouts.missing_from(reader.layout)]
    _refuse_unknown_exports(path, others, knows, is_all=not known)
    parts = []
    for reader in known:
        with naming(reader.table.place):
            layouts.check_layout(reader.table, reader.layout, reader.source, tables)
            parts.append(reader.read())
    return parts + [_unread(r.table) for r in others if len(names_found(r.table, knows)) > 2]


def _refuse_unknown_exports(
    path: Path, others: list[TableReader], knows: IsHeader, *, is_all: bool
) -> None:
    """Notes and summaries may sit beside a workbook's data, but half of its data may not load."""

    def likeness(reader: TableReader) -> tuple[int, int]:
        core = {"person_id", "screened_on", "score", "tested_on", "result"}
        return len(core & {*reader.layout.columns}), len(names_found(reader.table, knows))

    nearest = max(others, key=likeness, default=None)
    if nearest and (is_all or likeness(nearest)[0] > 1):
        with naming(nearest.table.place):
            raise layouts.not_recognised(path, nearest.table, nearest.layout, knows)


def _unread(table: Table) -> Part:
    notice = table.cells.head(1).select(
        "line",
        sheet=pl.lit(table.sheet),
        reason=pl.lit(str(Fault.UNREAD_SHEET)),
        set_aside=False,
        invalid_image=False,
    )
    return Part(0, None, None, as_problems(notice.collect()))
