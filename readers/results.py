"""A table's tests: a row for each result that it holds, and for each member of a pool."""

import polars as pl

from itsc.readers import headers
from itsc.readers.fields import values
from itsc.readers.fields.cells import Cells, parse_each
from itsc.readers.fields.dates import DateReader
from itsc.readers.fields.outcomes import outcomes, pools
from itsc.readers.fields.standing import tests_that_count
from itsc.schemas.contracts import broken_rules
from itsc.schemas.faults import Fault
from itsc.schemas.results import NO_SPUTUM, NOT_TESTED, VALID, rifampicin_of
from itsc.schemas.rows import UNREADABLE
from itsc.schemas.settings import Settings


def results_of(
    cells: Cells, dates: DateReader, screenings: pl.DataFrame | None, settings: Settings
) -> pl.DataFrame:
    """With null for whatever was reported. Those that can be kept are `is_whole`."""
    names = cells.names("result")
    if not names and screenings is None:
        codes = pools(cells).is_null().replace_strict({True: str(Fault.NO_POOL)}, default=None)
        cells = cells.without("pool", codes)
    # With several tests on a line, the pool's is the one that says so, or else the first.
    pooled = [name for name in names if headers.says_pool(cells.headers[name])] or names[:1]
    parts = {
        name: _tests(
            cells, name, dates, screenings, settings, is_pooled=name in pooled or not names
        )
        for name in names or ["result"]
    }
    if len(parts) == 1:
        return next(iter(parts.values()))
    finals = [name for name in names if headers.says_final(cells.headers[name])][:1]
    rows = pl.concat(part.with_columns(is_final=name in finals) for name, part in parts.items())
    return (_overruled(rows) if finals else rows).sort("line", maintain_order=True)


def _tests(
    cells: Cells,
    name: str,
    dates: DateReader,
    screenings: pl.DataFrame | None,
    settings: Settings,
    *,
    is_pooled: bool,
) -> pl.DataFrame:
    """The tests in one result column."""
    dated, serial = (name.replace("result", role) for role in ("tested_on", "cartridge"))
    outcome = outcomes(cells, name, settings.xpert.wording.readings)
    pool = pools(cells) if is_pooled else cells.nothing(pl.String)
    cells = cells.with_columns(outcome=outcome, in_pool=pool)
    cells = tests_that_count(cells, name, is_first=name == "result")
    cells = cells.where(cells["outcome"].ne_missing(NOT_TESTED) | cells["in_pool"].is_not_null())
    is_member = cells["outcome"] == NOT_TESTED
    tested_on = dates.read(cells, dated)[0]
    if dated != "tested_on":
        tested_on = tested_on.fill_null(dates.read(cells, "tested_on")[0])
    is_culture = headers.says_culture(cells.headers.get(name, ""))
    rows = cells.frame.select(
        "line",
        person_id=values.people(cells),
        tested_on=tested_on,
        site=values.levels(cells, "site", limited="site" in settings.subgroups),
        test=pl.lit("culture") if is_culture else pl.col("assay").fill_null("xpert"),
        cartridge=values.identifiers(cells, serial) if serial in cells.headers else cells[serial],
        outcome=pl.when(~is_member).then("outcome"),
        rif=_rifampicin(cells, name),
        pool=pl.when(pl.col("outcome") != NO_SPUTUM).then("in_pool"),
    )
    if rows["pool"].count() and rows["person_id"].has_nulls():
        rows = _pools_as_patients(rows)
    if screenings is not None:
        rows = _dated_by_xrays(rows, screenings)
    # With no sample there is often no date either, and then nothing to link.
    is_record = rows["outcome"].ne_missing(NO_SPUTUM) | rows["tested_on"].is_not_null()
    if not is_record.all():
        cells, rows = cells.where(is_record), rows.filter(is_record)
    # An undated register's results go, as its other details do, to the person's only X-ray.
    is_dated = screenings is None or bool(cells.names("screened_on") + cells.names("tested_on"))
    return _judged(cells, rows, is_dated, outcome=name, cartridge=serial, tested_on=dated)


def _rifampicin(cells: Cells, name: str) -> pl.Series:
    found = cells["outcome"].is_in(["detected", "trace"]).arg_true()
    said = parse_each(cells[name].gather(found), rifampicin_of, pl.String)
    return cells.nothing(pl.String).scatter(found, said)


def _pools_as_patients(rows: pl.DataFrame) -> pl.DataFrame:
    """A pool's one result, given for no member, is like a laboratory's row for that pool."""
    has_result, has_person = pl.col("outcome").is_not_null(), pl.col("person_id").is_not_null()
    is_own = has_result & ~has_person & ~(has_result & has_person).any().over("pool")
    is_own &= pl.col("pool") != UNREADABLE
    return rows.with_columns(
        person_id=pl.when(is_own).then("pool").otherwise("person_id"),
        pool=pl.when(is_own).then(None).otherwise("pool"),
    )


def _dated_by_xrays(rows: pl.DataFrame, screenings: pl.DataFrame) -> pl.DataFrame:
    """A result with no date takes that of its line or, failing that, its person's only X-ray."""
    for key in ("line", "person_id"):
        if rows["tested_on"].has_nulls():
            days = screenings.select(key, "screened_on").drop_nulls().unique()
            beside = rows.join(days.unique(key, keep="none"), key, "left", maintain_order="left")
            rows = rows.with_columns(tested_on=rows["tested_on"].fill_null(beside["screened_on"]))
    return rows


def _judged(cells: Cells, rows: pl.DataFrame, is_dated: bool, **read_from: str) -> pl.DataFrame:
    faults = broken_rules("results", rows)
    if "sample_id" in cells.headers and "person_id" in faults:
        faults["person_id"] = faults["person_id"].replace(Fault.NO_ID, Fault.NO_PATIENT_ID)
    if "tested_on" in faults:
        needs_none = (rows["outcome"].is_null() | (not is_dated)) & rows["tested_on"].is_null()
        faults["tested_on"] = faults["tested_on"].set(needs_none, None)
    is_whole = pl.all_horizontal(
        pl.lit(True), *(codes.is_null() for name, codes in faults.items() if name != "cartridge")
    )
    # A placeholder would make every test that bears it the same test.
    serial = pl.when(pl.col("cartridge").str.contains("[1-9]")).then("cartridge")
    return cells.judged(rows, faults, **read_from).with_columns(serial, is_whole=is_whole)


def _overruled(rows: pl.DataFrame) -> pl.DataFrame:
    """A final result is no further test, unless it stands alone. No test finds more than it."""
    rank = pl.col("outcome").replace_strict(VALID, range(len(VALID)), default=None)
    is_final, is_single = pl.col("is_final"), pl.col("pool").is_null()
    rows = rows.with_columns(rank=rank)
    final = pl.col("rank").filter(is_final).max().over("line")
    is_over = (pl.col("rank") > final) & is_single
    lowered = final.replace_strict(range(len(VALID)), VALID, default=None)
    rows = rows.with_columns(
        outcome=pl.when(is_over).then(lowered).otherwise("outcome"),
        rif=pl.when(is_over & (final == 0)).then(None).otherwise("rif"),
    )
    is_echo = (~is_final & pl.col("is_whole")).any().over("line", "outcome")
    # Of a positive pool's members, the final result is the single test.
    is_retest = (pl.col("rank") > 0) & ~(~is_final & is_single).any().over("line", "outcome")
    rows = rows.with_columns(
        rif=pl.col("rif").fill_null(pl.col("rif").max().over("line", "outcome"))
    )
    return rows.filter(~is_final | ~is_echo | is_retest | pl.col("outcome").is_null()).drop("rank")
