"""Screenings and results, from the cells of one table."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from itsc.readers.fields import values
from itsc.readers.fields.cells import Cells, as_problems, as_typed, role_of
from itsc.readers.fields.dates import DateReader
from itsc.readers.fields.standing import rows_that_count
from itsc.readers.formats.tables import RawTable
from itsc.readers.layouts import Layout
from itsc.readers.results import results_of
from itsc.readers.screenings import screenings_of
from itsc.schemas.faults import Fault
from itsc.schemas.rows import TRAIT, UNREADABLE_DAY
from itsc.schemas.settings import Settings
from itsc.schemas.sources import Source

_OF_OUR_PEOPLE = (
    Fault.VOIDED,
    Fault.UNAPPROVED,
    Fault.UNKNOWN_STATUS,
    Fault.UNKNOWN_TEST,
    Fault.NO_POOL,
)


@dataclass(frozen=True)
class TableRecords:
    """What one table holds. A kind of record that it has no columns for is None."""

    read: int
    screenings: pl.DataFrame | None
    results: pl.DataFrame | None
    problems: pl.DataFrame


@dataclass(frozen=True)
class TableReader:
    table: RawTable
    layout: Layout
    source: Source
    settings: Settings
    saved_on: date

    def read(self) -> TableRecords:
        every = self._wanted_cells()
        cells = rows_that_count(every.lined_up(), self.source.leave_out)
        dates = DateReader(cells, self.source, self.saved_on, self.table.from_1904)
        screenings = results = None
        if self.layout.scores or self.layout.is_register:
            screenings = screenings_of(cells, self.layout.scores, dates, self.settings)
        if cells.names("result") or "pool" in cells.headers:
            results = results_of(cells, dates, screenings, self.settings)
        about = _about(every, dates, screenings, results) if every.faults else None
        doubts = {self.table.header[at].strip(): code for at, code in self.layout.doubts.items()}
        problems = every.problems(self.table.sheet, about)
        notices = [notice(self.table, *doubt) for doubt in (doubts | dates.doubts).items()]
        return TableRecords(
            every.frame.height,
            self._kept(cells, screenings),
            self._kept(cells, results),
            pl.concat([*notices, problems]),
        )

    def _kept(self, cells: Cells, rows: pl.DataFrame | None) -> pl.DataFrame | None:
        if rows is None:
            return None
        rows = cells.without_misaligned(rows if rows["is_whole"].all() else rows.filter("is_whole"))
        return rows.with_columns(sheet=pl.lit(self.table.sheet, pl.String))

    def _wanted_cells(self) -> Cells:
        """Only the columns that the analysis uses, with the source's codes and constants."""
        columns, source = self.layout.columns, self.source
        self.table.check_calculated(columns.values())
        headers = {name: self.table.header[index].strip() for name, index in columns.items()}
        frame = self.table.cells.select(
            "line", "shape", **{name: pl.col(str(index)) for name, index in columns.items()}
        ).collect()
        frame = frame[["line", "shape"]].hstack(
            [
                values.decoded(
                    as_typed(frame[name], header),
                    source.values.get(role_of(name).removeprefix(TRAIT)),
                )
                for name, header in headers.items()
            ]
        )
        constants = source.model_dump(include={"product", "version", "site", "test"})
        if source.sheet_is_site and self.table.sheet:
            constants["site"] = self.table.sheet
        for name, constant in constants.items():
            if constant:
                given = pl.col(name).str.strip_chars() if name in frame else pl.lit("")
                filled = pl.when(given != "").then(given).otherwise(pl.lit(constant))
                frame = frame.with_columns(filled.alias(name))
        return Cells(frame, headers)


def _about(
    every: Cells, dates: DateReader, screenings: pl.DataFrame | None, results: pl.DataFrame | None
) -> pl.DataFrame:
    """Who, where and when, for each line."""
    about = [
        rows.select("line", "person_id", "site", dated=day)
        for rows, day in ((screenings, "screened_on"), (results, "tested_on"))
        if rows is not None
    ]
    return pl.concat([*about, _people_to_look_up(every, dates)], how="diagonal")


def _people_to_look_up(every: Cells, dates: DateReader) -> pl.DataFrame:
    """Who and when, for rows that gave no record. Not for another programme's patients."""
    faults = pl.concat(every.faults).filter(pl.col("code").is_in(list(map(str, _OF_OUR_PEOPLE))))
    cells = every.where(every["line"].is_in(faults["line"].implode()))
    dated = dates.read(cells, "tested_on" if "tested_on" in cells.headers else "screened_on")[0]
    return cells.frame.select(
        "line", person_id=values.people(cells), dated=dated.replace(UNREADABLE_DAY, None)
    )


def notice(table: RawTable, column: str | None, code: Fault) -> pl.DataFrame:
    """A problem with a whole column or sheet, which costs no line."""
    about = {"sheet": table.sheet, "line": table.header_line, "column": column, "code": str(code)}
    frame = pl.DataFrame([about | {"set_aside": False, "invalid_image": False}])
    return as_problems(frame.cast({"line": pl.UInt32}))
