"""An inbox file as a person sees it when matching its columns."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from itsc.readers import headers
from itsc.readers.fields.cells import role_of
from itsc.readers.formats.files import read_tables
from itsc.readers.formats.tables import RawTable, columns_named, names_found
from itsc.readers.layouts import Layout, lay_out
from itsc.readers.places import naming
from itsc.readers.sources import source_for
from itsc.readers.suggestion import guess_columns, header_name
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.faults import Fault
from itsc.schemas.rows import TRAIT
from itsc.schemas.settings import Settings
from itsc.schemas.sources import Source

CELLS_SHOWN, MIDNIGHT = 4, " 00:00:00"
# A sheet of notes or totals has no more rows than this.
FEW_ROWS = 30


@dataclass(frozen=True)
class PreviewColumn:
    index: int
    name: str
    cells: list[str]
    role: str  # empty if it is not used
    doubt: Fault | None


@dataclass(frozen=True, repr=False)
class Preview:
    """One kind of sheet in a file. Sheets with the same headers are of one kind."""

    path: Path
    settings: Settings
    saved_on: date
    kinds: list[list[RawTable]]
    chosen: int

    @property
    def tables(self) -> list[RawTable]:
        return self.kinds[self.chosen]

    @property
    def table(self) -> RawTable:
        return self.tables[0]

    @cached_property
    def own_source(self) -> Source:
        return source_for(self.path, self.table.sheet, self.settings)

    @cached_property
    def model(self) -> Source | None:
        """For a file with no mapping, one made for another file with these headers."""
        if self.own_source.columns:
            return None
        fitting = [each for each in self.settings.sources.values() if fits(each, self.table)]
        return fitting[-1].model_copy(update={"site": None}) if fitting else None

    @property
    def source(self) -> Source:
        return self.model or self.own_source

    @cached_property
    def layout(self) -> Layout:
        return _layout(self.table, self.source, self.settings)

    @cached_property
    def columns(self) -> list[PreviewColumn]:
        """As they are read now or, if the file has no mapping, with guesses for the rest."""
        table, roles = self.table, {}
        if self.layout.missing or not self.source.columns:
            guesses = guess_columns(table, self.layout)
            if not (self.layout.missing or Fault.UNREAD_SYMPTOMS in self.layout.doubts.values()):
                guesses = {}
            roles = {index: role for role, found in guesses.items() for index in found}
        roles |= roles_in(self.layout)

        def first_cells(index: int) -> list[str]:
            distinct = list(dict.fromkeys(table.sample(index)))
            return [cell.removesuffix(MIDNIGHT) for cell in distinct[:CELLS_SHOWN]]

        return [
            PreviewColumn(
                index,
                header_name(table, index),
                first_cells(index),
                roles.get(index, ""),
                self.layout.doubts.get(index),
            )
            for index, header in enumerate(table.header)
            if header.strip()
        ]

    @property
    def is_the_only_data(self) -> bool:
        """Whether any other sheets are notes or totals, which its mapping could do no harm."""
        others = (kind[0] for kind in self.kinds if kind is not self.tables)
        return not any(_is_data(self.path, table, self.settings) for table in others)


def preview_of(path: Path, settings: Settings, chosen: int | None = None) -> Preview:
    """By default, of the first kind of sheet that cannot be read yet."""
    is_header = headers.header_test(settings)
    with naming(path.name):
        tables, saved_on = read_tables(path, is_header, source_for(path, None, settings).encoding)
    alike: dict[tuple[str, ...], list[RawTable]] = {}
    for table in tables:
        alike.setdefault(tuple(map(str.strip, table.header)), []).append(table)
    kinds = list(alike.values())

    def need(number: int) -> tuple[bool, bool, int]:
        table = kinds[number][0]
        source = source_for(path, table.sheet, settings)
        rows = table.cells.head(FEW_ROWS + 1).collect().height
        is_data = len(names_found(table, is_header)) > 1 and _is_data(path, table, settings)
        return is_data, bool(_layout(table, source, settings).missing), rows

    if chosen is None or chosen >= len(kinds):
        chosen = max(range(len(kinds)), key=need)
    return Preview(path, settings, saved_on, kinds, chosen)


def roles_in(layout: Layout) -> dict[int, str]:
    """What each column is read as, by its name in a source's mapping."""
    roles = {at: role_of(name).removeprefix(TRAIT) for name, at in reversed(layout.columns.items())}
    return {
        at: role for at, role in roles.items() if role not in ("leave_out", "sample_id", "specimen")
    }


def fits(source: Source, table: RawTable) -> bool:
    """Whether a table has every header that a source maps."""
    mapped = [name for names in source.columns.values() for name in names if name]
    return len(mapped) > 1 and all(columns_named(table.header, name) for name in mapped)


def _is_data(path: Path, table: RawTable, settings: Settings) -> bool:
    """Not a sheet of notes or totals, nor one that is skipped."""
    source = source_for(path, table.sheet, settings)
    layout = _layout(table, source, settings)
    is_dated = {"screened_on", "tested_on"} & {*layout.columns, *guess_columns(table, layout)}
    is_long = table.cells.head(FEW_ROWS + 1).collect().height > FEW_ROWS
    return not source.skip and bool(is_dated or is_long or not layout.missing)


def _layout(table: RawTable, source: Source, settings: Settings) -> Layout:
    try:
        return lay_out(table, source, settings)
    except RefusedFileError:  # two columns of one name, which matching will tell apart
        return Layout(
            {}, {}, False, ["person_id", "screened_on", "score", "tested_on", "result"], {}
        )
