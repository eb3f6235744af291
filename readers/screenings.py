"""A table's X-rays, and what a register says of the people screened."""

from collections.abc import Mapping
from functools import reduce
from operator import or_

import polars as pl

from itsc.readers.fields import values
from itsc.readers.fields.answers import answers
from itsc.readers.fields.cells import Cells, parse_each
from itsc.readers.fields.dates import DateReader
from itsc.readers.fields.products import CadName, products_and_versions, scales_of
from itsc.readers.layouts import traits_of
from itsc.schemas.contracts import broken_rules
from itsc.schemas.faults import Fault
from itsc.schemas.messages import Message
from itsc.schemas.rows import ADULT, CARE, SCORE_IN_UNITS, UNREADABLE
from itsc.schemas.settings import Settings

_HAS_PERSON = pl.col("person_id").is_not_null()
_UNITS = pl.when(pl.col("scale").is_not_null()).then(SCORE_IN_UNITS).cast(pl.Int32)
_IS_XRAY = pl.all_horizontal(pl.col("person_id", "screened_on", "scale", "score").is_not_null())


def screenings_of(
    cells: Cells, scores: Mapping[str, CadName], dates: DateReader, settings: Settings
) -> pl.DataFrame:
    """A row for each line and score column, with null for whatever was reported.

    Those that can be kept are `is_whole`.
    """
    screened_on, screened_at = dates.read(cells, "screened_on")
    details = {
        "age": cells.typed("age", values.age_of, pl.Int16),
        **{name: values.levels(cells, name) for name in ("age_band", "sex", *traits_of(settings))},
        **{name: answers(cells, name) for name in ("symptoms", *CARE)},
        "referral": cells.typed("referral", values.referral_of),
    }
    people = cells.frame.select(
        "line",
        person_id=values.people(cells),
        screened_on=screened_on,
        screened_at=screened_at,
        site=values.levels(cells, "site", limited="site" in settings.subgroups),
        **details,
    )
    says_more = pl.any_horizontal(pl.col(*details).is_not_null())
    if not scores:
        # A note under the table would otherwise pass for someone's ID.
        cells.report("person_id", people.select(pl.when(~says_more).then(cells["shape"]))[:, 0])
        rows = _unscored(cells, people)
    else:
        is_read = {name: _is_filled(cells[name]) for name in scores}
        is_unread = ~reduce(or_, is_read.values())
        is_apart = _is_apart(cells, people, is_unread, says_more)
        # With a column for each version, most X-rays may have been read by only one.
        parts = [
            _scored(cells, people, (is_read[name] | is_unread) & ~is_apart, name, cad, settings)
            for name, cad in scores.items()
        ]
        if is_apart.any():
            wanted = people.select(says_more & is_apart).to_series()
            parts.append(_unscored(cells.where(wanted), people.filter(wanted)))
        rows = pl.concat(part[parts[0].columns] for part in parts)
    age, band = rows["age"], rows["age_band"]
    is_child_band = parse_each(band, values.is_child_band, pl.Boolean)
    return rows.with_columns(
        age_band=band.fill_null(values.bands_of(age, settings.age_bands)),
        child=(age < ADULT).fill_null(is_child_band).fill_null(False),
    )


def _is_filled(column: pl.Series) -> pl.Series:
    is_number = (column >= "0") & (column < ":")  # it starts with a digit
    if is_number.all() and not is_number.has_nulls():
        return is_number
    is_number = is_number.fill_null(False)
    return is_number | parse_each(column.set(is_number, None), bool, pl.Boolean).fill_null(False)


def _is_apart(
    cells: Cells, people: pl.DataFrame, is_unread: pl.Series, says_more: pl.Expr
) -> pl.Series:
    """Lines that are no X-ray, in an export with a line for each form or event, as REDCap's."""
    if not is_unread.any():
        return is_unread

    def has_any(*roles: str) -> pl.Expr:
        filled = (_is_filled(cells[name]) for role in roles for name in cells.names(role))
        return pl.any_horizontal(pl.lit(False), *map(pl.lit, filled))

    has_xray = pl.col("person_id").is_in(people["person_id"].filter(~is_unread).implode())
    is_undated = pl.col("screened_on").is_null()
    follows = has_xray.fill_null(False) & (is_undated | has_any("result"))
    is_test = is_undated & has_any("result") & has_any("tested_on")
    is_form = says_more | bool(cells.names("result"))
    return people.select((follows | is_test) & is_form & is_unread).to_series()


def _unscored(cells: Cells, people: pl.DataFrame) -> pl.DataFrame:
    """A register's lines. They need no date, but one that cannot be read could be any visit's."""
    faults = broken_rules("screenings", people)
    no_faults = cells.nothing(pl.String)
    faults["screened_on"] = faults.get("screened_on", no_faults).replace(Fault.NO_DATE, None)
    return cells.judged(people, faults).with_columns(
        product=no_faults,
        version=no_faults,
        score=cells.nothing(pl.Int32),
        is_whole=_HAS_PERSON & faults["screened_on"].is_null(),
    )


def _scored(
    cells: Cells,
    people: pl.DataFrame,
    wanted: pl.Series,
    name: str,
    named: CadName,
    settings: Settings,
) -> pl.DataFrame:
    if not wanted.all():
        cells, people = cells.where(wanted), people.filter(wanted)
    rows = people.hstack(products_and_versions(cells, named, settings.cad))
    # With no product or version, there is no scale to hold a score to.
    is_known = pl.all_horizontal(pl.col("product", "version").ne_missing(UNREADABLE))
    cads = rows[["product", "version"]].hstack(scales_of(rows, settings.cad))
    cads = cads.with_columns(scale=pl.when(is_known).then("scale"))
    rows = rows.with_columns(
        cads["scale"], score=values.scores(cells, name, cads, Message("files.set_cad_scale"))
    )
    rows = cells.judged(rows, broken_rules("screenings", rows), score=name)
    return rows.with_columns(score=_UNITS, is_whole=_IS_XRAY).drop("scale")
