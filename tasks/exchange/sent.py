"""What became of the values that were due to DHIS2."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from itsc.schemas.dhis2 import Rejection
from itsc.schemas.messages import Message
from itsc.schemas.tables import VALUE_KEYS
from itsc.text.catalogue import say


@dataclass(frozen=True)
class Sent:
    accepted: int
    rejected: pl.DataFrame  # each with DHIS2's `error` code and its `reason`
    unmapped: Message | None
    in_doubt: Message | None
    next_due: date  # when there will be more to send, even if no count changes

    @property
    def rejection(self) -> Message | None:
        """Without the server's own words, which nobody has vetted for an alert."""
        groups = self.rejected.group_by("error").agg(pl.len(), pl.col(VALUE_KEYS).unique().sort())
        kinds = [Rejection(*row) for row in groups.sort("error").rows()]
        return Message("exchange.rejected", kinds=kinds) if kinds else None

    @property
    def notes(self) -> list[str]:
        """What was rejected, left out or held back, and why."""
        return [say(each) for each in (self.rejection, self.unmapped, self.in_doubt) if each]
