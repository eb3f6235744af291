"""The data value set for a person to import."""

from pathlib import Path
from typing import NamedTuple

import polars as pl

from itsc.schemas.dhis2 import Dhis2
from itsc.schemas.messages import Message
from itsc.schemas.tables import VALUE_KEYS
from itsc.tasks.context import digest_of
from itsc.tasks.exchange.ledger import Ledger, today_of
from itsc.tasks.exchange.values import (
    as_data_values,
    doubt_about,
    is_covered,
    mapped_counts,
    with_zeros,
)
from itsc.tasks.link.episodes import link
from itsc.tasks.programme.reopening import reopen_programme


class DataValueSet(NamedTuple):
    values: pl.DataFrame
    dhis2: Dhis2
    notes: list[Message]


def data_value_set(folder: Path) -> DataValueSet:
    """Any earlier export may have been imported, so a value that has vanished since is a zero."""
    with reopen_programme(folder, reading=True) as programme:
        dhis2, linked = programme.settings.dhis2, link(programme)
        mapped = mapped_counts(programme, linked)
        destination = digest_of(dhis2.header, dhis2.attribute_combo)
        ledger = Ledger(programme.store, destination, today_of(linked))
        ledger.record(mapped.values.join(ledger.held, on=VALUE_KEYS, how="anti"))
        earlier = ledger.held.filter(is_covered(dhis2, linked), _is_in_use(mapped.values, dhis2))
    values = with_zeros(mapped.values, earlier).sort(*VALUE_KEYS[1:], "dataElement")
    notes = [mapped.unmapped, doubt_about(mapped.in_doubt, "exchange.exported_in_doubt")]
    if values.is_empty() and not mapped.unmapped:
        notes.append(Message("exchange.no_finished_month"))
    return DataValueSet(as_data_values(values, dhis2), dhis2, list(filter(None, notes)))


def _is_in_use(values: pl.DataFrame, dhis2: Dhis2) -> pl.Expr:
    """An identifier that was mistyped, and then mended, must not spoil every later import."""
    mapped = {
        "dataElement": [*dhis2.elements.values()],
        "orgUnit": [*dhis2.org_units.values(), dhis2.org_unit],
        "categoryOptionCombo": [*dhis2.combos.values()],
    }
    return pl.all_horizontal(
        pl.col(name).is_in([*values[name].unique(), *filter(None, more)])
        for name, more in mapped.items()
    )
