"""The cascade's finished months, as DHIS2's data values. An absent combination is "" here."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import polars as pl

from itsc.schemas.dhis2 import Dhis2
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.schemas.settings import Report
from itsc.schemas.tables import CASCADE_COUNTS, DATA_VALUES, VALUE_KEYS
from itsc.schemas.vocabulary import SMALL_GROUPS, UNKNOWN
from itsc.tasks.context import Programme
from itsc.tasks.count.cascade import cascade
from itsc.tasks.count.counts import count
from itsc.tasks.count.levels import shown_levels
from itsc.tasks.exchange.ledger import today_of
from itsc.tasks.ingest.profiles import key_of
from itsc.tasks.link.episodes import Linked

RETURN = ("period", "orgUnit")  # one unit's month
_LEVELS = ("site", "sex", "age_band")
_PERIOD = "%Y%m"


@dataclass(frozen=True)
class Mapped:
    values: pl.DataFrame  # VALUE_KEYS and `value`
    unmapped: Message | None  # who is missing from them, and why
    in_doubt: pl.DataFrame  # each RETURN that has a site whose data cannot be believed


def is_covered(dhis2: Dhis2, linked: Linked) -> pl.Expr:
    """Whether a `period` is one to report."""
    first, unfinished = (f"{day.year:04}{day.month:02}" for day in (dhis2.start, today_of(linked)))
    return pl.col("period").is_between(pl.lit(first), pl.lit(unfinished), closed="left")


def mapped_counts(programme: Programme, linked: Linked) -> Mapped:
    dhis2 = programme.settings.dhis2
    cells = _cells(programme).filter(is_covered(dhis2, linked))
    cells = _with_column(cells, "orgUnit", ["site", "shown_site"], _unit_finder(programme))
    groups = ["sex", "age_band", "shown_sex", "shown_age_band"]
    cells = _with_column(cells, "categoryOptionCombo", groups, _combo_finder(dhis2))
    elements = dhis2.elements or {name: name for name in CASCADE_COUNTS}
    placed = cells.filter(pl.col("orgUnit") != "")
    is_whole = bool(dhis2.elements and not dhis2.combos)
    parts = []
    for name, element in elements.items():
        # A step that no file records is blank, which is not a count of zero.
        rows = placed.filter(pl.col(name).is_not_null(), element != "")
        if is_whole or name in dhis2.totals:
            rows = rows.with_columns(categoryOptionCombo=pl.lit(""))
        else:
            rows = rows.filter(pl.col("categoryOptionCombo") != "")
        parts.append(rows.select(*VALUE_KEYS[1:], dataElement=pl.lit(element), value=name))
    values = pl.concat(parts).group_by(VALUE_KEYS).agg(pl.sum("value"))
    is_split = not is_whole and bool(elements.keys() - set(dhis2.totals))
    return Mapped(values, _unmapped(cells, is_split), _in_doubt(programme, linked, placed))


def with_zeros(values: pl.DataFrame, earlier: pl.DataFrame) -> pl.DataFrame:
    """DHIS2 keeps a value that is left out, so each `earlier` key that has `vanished` gets a 0."""
    gone = earlier.select(VALUE_KEYS).join(values, on=VALUE_KEYS, how="anti")
    zeros = gone.with_columns(value=pl.lit(0, pl.Int64), vanished=True)
    return values.with_columns(vanished=False).vstack(zeros)


def as_data_values(values: pl.DataFrame, dhis2: Dhis2) -> pl.DataFrame:
    combos = pl.col("categoryOptionCombo", "attributeOptionCombo")
    whole = values.with_columns(attributeOptionCombo=pl.lit(dhis2.attribute_combo))
    return whole.with_columns(combos.replace("", None)).select(DATA_VALUES.names())


def as_json(data_values: pl.DataFrame, dhis2: Dhis2) -> str:
    """A data value set. A value is text there, and a combination that is absent has no key."""
    # Within a string a quote is escaped, so this can match nothing but a member.
    listed = re.sub(r'"\w+":null,', "", data_values.cast(pl.String).write_json())
    return f'{json.dumps(dhis2.header, ensure_ascii=False)[:-1]}, "dataValues": {listed}}}'


def doubt_about(returns: pl.DataFrame, code: str) -> Message | None:
    months = returns["period"].unique().sort().str.to_date(_PERIOD).to_list()
    return Message(code, months=months) if months else None


def _cells(programme: Programme) -> pl.DataFrame:
    """The cascade with every level as written, and beside each the name that may be shown.

    A site that the mapping names is no person, however few were screened there.
    """
    settings = programme.settings.model_copy(update={"report": Report(min_group=0)})
    cells, shown = cascade(replace(programme, settings=settings)), shown_levels(programme)
    return cells.with_columns(
        *(
            pl.when(pl.col(name).is_in(shown[f"by:{name}"].unique().implode()))
            .then(name)
            .otherwise(pl.lit(SMALL_GROUPS))
            .alias(f"shown_{name}")
            for name in _LEVELS
        ),
        period=pl.col("month").dt.strftime(_PERIOD),
    )


def _with_column(
    cells: pl.DataFrame, name: str, of: list[str], find: Callable[..., str | None]
) -> pl.DataFrame:
    distinct = cells.select(of).unique()
    found = pl.Series(name, [find(*row) for row in distinct.rows()], pl.String)
    return cells.join(distinct.with_columns(found), on=of)


def _unit_finder(programme: Programme) -> Callable[[str, str], str | None]:
    dhis2 = programme.settings.dhis2
    units = _keyed(dhis2.org_units)

    def find(site: str, shown: str) -> str | None:
        if not dhis2.maps_units:
            return programme.settings.name if shown in (UNKNOWN, SMALL_GROUPS) else shown
        return units.get(key_of(site), units.get(key_of(shown), dhis2.org_unit or None))

    return find


def _combo_finder(dhis2: Dhis2) -> Callable[[str, str, str, str], str | None]:
    combos = _keyed(dhis2.combos)

    def find(sex: str, band: str, shown_sex: str, shown_band: str) -> str | None:
        shown = f"{shown_sex}, {shown_band}"
        if not combos:
            return shown
        keys = map(key_of, (f"{sex}, {band}", shown, sex, band))
        return next((combos[key] for key in keys if key in combos), None)

    return find


def _keyed(mapping: Mapping[str, str]) -> dict[str, str]:
    keyed = {key_of(name): identifier for name, identifier in mapping.items()}
    for name, identifier in mapping.items():
        if keyed[key_of(name)] != identifier:
            raise UsageError("exchange.mapped_twice", name=name)
    return keyed


def _unmapped(cells: pl.DataFrame, is_split: bool) -> Message | None:
    def people(rows: pl.DataFrame, name: pl.Expr) -> list[tuple[str, int]]:
        return rows.group_by(name=name).agg(pl.sum("screened")).sort("name").rows()

    group = pl.format("{}, {}", "shown_sex", "shown_age_band")
    no_combo = pl.col("categoryOptionCombo").is_null() & (pl.col("orgUnit") != "") & is_split
    sites = people(cells.filter(pl.col("orgUnit").is_null()), pl.col("shown_site"))
    groups = people(cells.filter(no_combo), group)
    return Message("exchange.unmapped", sites=sites, groups=groups) if sites or groups else None


def _in_doubt(programme: Programme, linked: Linked, cells: pl.DataFrame) -> pl.DataFrame:
    doubted = [each.plausibility.site_months for each in count(programme, linked)]
    if not doubted:
        return cells.select(RETURN).clear()
    places = pl.concat(doubted).select("month", shown_site="site")
    return cells.join(places, on=["month", "shown_site"], how="semi").select(RETURN).unique()
