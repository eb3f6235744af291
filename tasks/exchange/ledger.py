"""What one DHIS2 server, or the files for import by hand, has been given so far."""

from datetime import date

import polars as pl

from itsc.schemas.tables import VALUE_KEYS
from itsc.sql.store import Store
from itsc.tasks.link.episodes import Linked


def today_of(linked: Linked) -> date:
    """A run as of a day to come finishes no month."""
    return min(linked.as_of, date.today())


class Ledger:
    def __init__(self, store: Store, destination: str, as_of: date) -> None:
        self._store, self._labels = store, {"destination": destination, "as_of": as_of}
        self._turn: int = store.value("transfers.next_turn")
        rows = store.frame("transfers.ledger", destination=destination)
        # A look back at an earlier day must not undo the corrections sent since.
        # A day still to come shows only that the clock was once wrong.
        self.is_ahead = rows["as_of"].is_between(as_of, date.today(), closed="right").any()
        # A null value is one whose fate is not known.
        self.held = rows.filter(pl.col("error").is_null()).select(*VALUE_KEYS, "value")
        self.rejected = rows.drop_nulls("error")

    def expect(self, values: pl.DataFrame) -> None:
        """Before sending, since the server may store values and the answer never come."""
        self._write(values.select(VALUE_KEYS))

    def record(self, values: pl.DataFrame) -> None:
        """What became of them, in place of what was expected. A rejected one has an `error`."""
        self._write(values.select(*VALUE_KEYS, "value", pl.col("^error$")))
        self._turn += 1

    def _write(self, rows: pl.DataFrame) -> None:
        with self._store.transaction():
            self._store.run("transfers.note_values", turn=self._turn, incoming=rows, **self._labels)
