"""Screenings and results, from the cells of one table."""

from dataclasses import dataclass, replace
from datetime import date

import polars as pl

from itsc.readers.fields import dates, values
from itsc.readers.fields.cells import Cells, as_typed, parse_each
from itsc.readers.fields.products import CadName, products_and_versions, scales_of
from itsc.readers.formats.tables import RawTable
from itsc.readers.layouts import Layout, traits_of
from itsc.schemas.contracts import RESULT_ROWS, SCREENING_ROWS, broken_rules
from itsc.schemas.faults import Fault
from itsc.schemas.messages import Message
from itsc.schemas.results import NO_SPUTUM, NOT_TESTED, is_failed_run, kind_of_test, rifampicin_of
from itsc.schemas.rows import ADULT, SCORE_IN_UNITS, TRAIT, UNREADABLE
from itsc.schemas.settings import Settings
from itsc.schemas.sources import Source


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
        cells = every.lined_up()
        screenings = self._screenings(cells) if self.layout.scores else None
        results = self._results(cells, screenings) if "result" in cells.headers else None
        about = [
            rows.select("line", "person_id", "site", dated=day)
            for rows, day in ((screenings, "screened_on"), (results, "tested_on"))
            if rows is not None
        ]
        return TableRecords(
            every.frame.height,
            self._kept(cells, screenings, "screened_on", "score"),
            self._kept(cells, results, "tested_on", "outcome"),
            every.problems(self.table.sheet, pl.concat(about)),
        )

    def _kept(self, cells: Cells, rows: pl.DataFrame | None, *needed: str) -> pl.DataFrame | None:
        if rows is None:
            return None
        rows = cells.without_misaligned(rows.drop_nulls(["person_id", *needed]))
        return rows.select(pl.lit(self.table.sheet, pl.String).alias("sheet"), pl.all())

    def _wanted_cells(self) -> Cells:
        """Only the columns that the analysis uses, with the source's codes and constants."""
        columns = self.layout.columns
        headers = {name: self.table.header[index].strip() for name, index in columns.items()}
        frame = self.table.cells.select(
            "line", "shape", **{name: pl.col(str(index)) for name, index in columns.items()}
        ).collect()
        frame = frame.with_columns(
            values.decoded(
                as_typed(frame[name], header), self.source.values.get(name.removeprefix(TRAIT))
            )
            for name, header in headers.items()
        )
        for name in ("product", "version", "site", "test"):
            if constant := getattr(self.source, name):
                given = pl.col(name).str.strip_chars() if name in frame else pl.lit("")
                filled = pl.when(given != "").then(given).otherwise(pl.lit(constant))
                frame = frame.with_columns(filled.alias(name))
        return Cells(frame, headers)

    def _screenings(self, cells: Cells) -> pl.DataFrame:
        """A row for each line and score column, with null for whatever was reported."""
        order = self._date_order(cells, "screened_on", "tested_on")
        screened_on, screened_at = dates.days_and_times(cells, "screened_on", order)
        people = cells.frame.select(
            "line",
            person_id=values.identifiers(cells, "person_id"),
            screened_on=screened_on,
            screened_at=screened_at,
            age=cells.typed("age", values.age_of, pl.Int16),
            age_band=values.levels(cells, "age_band"),
            site=self._sites(cells),
            sex=values.levels(cells, "sex"),
            symptoms=values.symptoms(cells),
            referral=cells.typed("referral", values.referral_of),
            **{name: values.levels(cells, name) for name in traits_of(self.settings)},
        )
        rows = pl.concat(
            self._scored(cells, people, name, named) for name, named in self.layout.scores.items()
        )
        age, band = rows["age"], rows["age_band"]
        is_child_band = parse_each(band, values.is_child_band, pl.Boolean)
        return rows.with_columns(
            age_band=band.fill_null(values.bands_of(age, self.settings.age_bands)),
            child=(age < ADULT).fill_null(is_child_band).fill_null(False),
            symptoms=pl.col("symptoms") == "yes",
        )

    def _scored(
        self, cells: Cells, people: pl.DataFrame, name: str, named: CadName
    ) -> pl.DataFrame:
        if len(self.layout.scores) > 1:
            # With a column for each version, most X-rays may have been read by only one.
            is_read = {
                column: parse_each(cells[column], bool, pl.Boolean).fill_null(False)
                for column in self.layout.scores
            }
            is_unread = ~pl.DataFrame(is_read).select(pl.any_horizontal(pl.all())).to_series()
            wanted = is_read[name] | is_unread
            cells, people = cells.where(wanted), people.filter(wanted)
        rows = people.hstack(products_and_versions(cells, named, self.settings.cad))
        # With no product or version, there is no scale to hold a score to.
        is_known = pl.all_horizontal(pl.col("product", "version").ne_missing(UNREADABLE))
        rows = rows.with_columns(scale=pl.when(is_known).then(scales_of(rows, self.settings.cad)))
        cads = rows.select("product", "version", "scale")
        rows = rows.with_columns(
            score=values.scores(cells, name, cads, Message("files.set_cad_scale"))
        )
        rows = cells.judged(rows, broken_rules(SCREENING_ROWS, rows), score=name)
        units = pl.when(pl.col("scale").is_not_null()).then(SCORE_IN_UNITS)
        return rows.with_columns(score=units.cast(pl.Int32)).drop("scale")

    def _results(self, cells: Cells, screenings: pl.DataFrame | None) -> pl.DataFrame:
        """A row for each line that was tested, with null for whatever was reported."""
        # Rows that give no result can still show the order of the dates.
        order = self._date_order(cells, "tested_on", "screened_on")
        cells = self._tb_tests(cells)
        outcome = values.outcomes(cells, self.settings.xpert.wording.readings)
        for name in {"status", "error_status"} & {*cells.headers}:
            failed = cells.typed(name, is_failed_run, pl.Boolean).fill_null(False)
            outcome = outcome.set(failed, "failed")
        is_tested = outcome.ne_missing(NOT_TESTED)
        cells = replace(cells, frame=cells.frame.with_columns(outcome=outcome)).where(is_tested)
        is_found = pl.col("outcome").is_in(["detected", "trace"])
        rows = cells.frame.select(
            "line",
            person_id=values.identifiers(cells, "person_id"),
            tested_on=_test_dates(cells, order, screenings),
            site=self._sites(cells),
            test=cells.typed("test", kind_of_test).fill_null("xpert"),
            cartridge=values.cartridges(cells),
            outcome="outcome",
            rif=pl.when(is_found).then(cells.typed("result", rifampicin_of)),
        )
        # With no sample there is often no date either, and then nothing to link.
        is_record = rows["outcome"].ne_missing(NO_SPUTUM) | rows["tested_on"].is_not_null()
        cells, rows = cells.where(is_record), rows.filter(is_record)
        faults = broken_rules(RESULT_ROWS, rows)
        if self.layout.has_sample_ids and "person_id" in faults:
            faults["person_id"] = faults["person_id"].replace(Fault.NO_ID, Fault.NO_PATIENT_ID)
        # A placeholder would make every test that bears it the same test.
        serial = pl.when(pl.col("cartridge").str.contains("[1-9]")).then("cartridge")
        return cells.judged(rows, faults, outcome="result").with_columns(serial)

    def _sites(self, cells: Cells) -> pl.Series:
        return values.levels(cells, "site", limited="site" in self.settings.subgroups)

    def _tb_tests(self, cells: Cells) -> Cells:
        """Without other assays. Their people and results are not this programme's to keep."""
        is_other = cells.typed("test", lambda assay: not kind_of_test(assay), pl.Boolean)
        if not is_other.any():
            return cells
        others = cells.where(is_other.fill_null(False))
        own = self.settings.xpert.wording.readings
        others = others.where(~values.outcomes(others, own).is_in([NOT_TESTED, NO_SPUTUM]))
        others.report("test", others.nothing(pl.String).fill_null(str(Fault.OTHER_TEST)))
        return cells.where(~is_other.fill_null(False))

    def _date_order(self, cells: Cells, name: str, other: str) -> dates.Order:
        header = cells.headers.get(name, name)
        stated = self.source.date_order
        return dates.order_of(cells[name], cells[other], header, stated, self.saved_on)


def _test_dates(cells: Cells, order: dates.Order, screenings: pl.DataFrame | None) -> pl.Series:
    """In a register, a result with no date takes that of its X-ray."""
    tested_on, _ = dates.days_and_times(cells, "tested_on", order)
    if screenings is None:
        return tested_on
    days = screenings.select("line", "screened_on").unique("line")
    beside = cells.frame.select("line").join(days, "line", "left", maintain_order="left")
    return tested_on.fill_null(beside["screened_on"])
