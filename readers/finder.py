"""Gives each of our columns a position, by a source's mapping or by a name that we know."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from itsc.readers import headers
from itsc.readers.fields.cells import numbered, role_of
from itsc.readers.formats.tables import RawTable, column_named, columns_named
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.rows import CARE
from itsc.schemas.sources import Source

# What a register has, and neither a laboratory's list nor most CAD exports.
OF_CARE = ("symptoms", *CARE)


@dataclass
class ColumnFinder:
    table: RawTable
    source: Source
    columns: dict[str, int] = field(default_factory=dict)

    @property
    def free(self) -> list[int]:
        """The columns that nothing has claimed."""
        header, source = self.table.header, self.source
        names = [*source.ignore, *(name for each in source.columns.values() for name in each)]
        taken = {*self.columns.values(), *(i for n in names for i in columns_named(header, n))}
        return [index for index in range(len(header)) if index not in taken]

    def is_declined(self, name: str) -> bool:
        return not any(self.source.columns.get(name, [name]))

    def mapped(self, name: str) -> list[int | None]:
        found = [column_named(self.table.header, n) for n in self.source.columns.get(name, ())]
        return found if any(index is not None for index in found) else []

    def known(self, name: str, *more: str) -> list[int]:
        """The free columns that go by one of our names, the likeliest first."""
        found: list[int] = []
        free = [] if self.is_declined(name) else self.free
        if name == "result":
            free = [i for i in free if not headers.is_about_something_else(self.table.header[i])]
        for spelling in (name, *headers.ALIASES.get(name, ()), *more):
            named = [i for i in columns_named(self.table.header, spelling) if i in free]
            if len(named) > 1 and not found:
                raise RefusedFileError("files.same_name", name=spelling)
            found += [index for index in named if index not in found]
        return found

    def take(self, name: str, positions: Iterable[int | None]) -> None:
        self.columns |= {numbered(name, n): at for n, at in enumerate(positions) if at is not None}

    def find(self, name: str, *more: str) -> None:
        self.take(name, self.mapped(name) or self.known(name, *more)[:1])

    def has(self, *names: str) -> bool:
        return any(role_of(name) in names for name in self.columns)
