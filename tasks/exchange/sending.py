"""Sends DHIS2 the values that it does not have yet, newest month first."""

from collections import deque
from collections.abc import Iterator
from datetime import date, timedelta
from math import inf
from time import monotonic

import polars as pl

from itsc.schemas.dhis2 import LOCKED, NO_COMBO, NO_ELEMENT, NO_UNIT, Dhis2
from itsc.schemas.messages import Message
from itsc.schemas.tables import VALUE_KEYS
from itsc.tasks.context import Programme
from itsc.tasks.exchange.ledger import Ledger, today_of
from itsc.tasks.exchange.sent import Sent
from itsc.tasks.exchange.summaries import judged, summary_in
from itsc.tasks.exchange.transport import NotTakenError, connect, token_of
from itsc.tasks.exchange.values import (
    RETURN,
    as_data_values,
    as_json,
    doubt_about,
    is_covered,
    mapped_counts,
    with_zeros,
)
from itsc.tasks.link.episodes import Linked

BATCH, MOST_BYTES = 500, 20_000_000
LOCKED_WAIT = timedelta(7)  # a locked month stays so until someone opens it
_FATES = pl.Schema(
    {
        **dict.fromkeys(VALUE_KEYS, pl.String),
        "value": pl.Int64,
        "error": pl.String,
        "reason": pl.String,
    }
)


def send(
    programme: Programme,
    linked: Linked,
    ledger: Ledger,
    *,
    dry_run: bool,
    everything: bool,
    seconds: float | None,
) -> Sent:
    """With `seconds`, nobody is watching: it stops after so long, and lets locked months wait."""
    dhis2, today = programme.settings.dhis2, today_of(linked)
    mapped = mapped_counts(programme, linked)
    # An element that is no longer mapped is not ours to change.
    ours = is_covered(dhis2, linked) & pl.col("dataElement").is_in(list(dhis2.elements.values()))
    due = with_zeros(mapped.values, ledger.held.filter(ours))
    due = due.join(mapped.in_doubt, on=RETURN, how="anti")
    if not everything:
        due = due.join(ledger.held, on=[*VALUE_KEYS, "value"], how="anti")
    due = due.join(ledger.rejected, on=[*VALUE_KEYS, "value"], how="left")
    due = due.with_columns(reason=pl.lit(None, pl.String))
    is_locked = pl.col("error").is_in(LOCKED)
    retry_on = pl.when(is_locked).then(pl.col("as_of") + LOCKED_WAIT).otherwise(today)
    ready = due.filter(retry_on <= today) if seconds else due

    fates = pl.concat(
        [_FATES.to_frame(), *_post(programme, ledger, ready, dry_run, seconds or inf)]
    )
    refused = fates.drop_nulls("error").with_columns(as_of=today)
    left = refused.vstack(due.join(fates, on=VALUE_KEYS, how="anti").select(refused.columns))
    return Sent(
        accepted=fates["error"].null_count(),
        rejected=left.drop_nulls("error").drop("as_of").sort(*VALUE_KEYS[1:], "dataElement"),
        unmapped=mapped.unmapped,
        in_doubt=doubt_about(mapped.in_doubt, "exchange.held_in_doubt"),
        next_due=left.select(retry_on.min()).item() or date.max,
    )


def _post(
    programme: Programme, ledger: Ledger, due: pl.DataFrame, dry_run: bool, seconds: float
) -> Iterator[pl.DataFrame]:
    if due.is_empty():
        return
    dhis2, deadline, done = programme.settings.dhis2, monotonic() + seconds, 0
    batches, (url, query) = deque(_batches(due)), _endpoint(dhis2, dry_run)
    headers = {"Content-Type": "application/json", "Accept": "application/json"}
    with connect(dhis2, "ApiToken", MOST_BYTES) as server:
        while batches and monotonic() < deadline:
            programme.progress(Message("terminal.step.send_values"), done, due.height)
            batch = batches.popleft()
            body = as_json(as_data_values(batch, dhis2), dhis2)
            if not dry_run:
                ledger.expect(batch)
            try:
                reply = server.ask("POST", url, params=query, headers=headers, content=body)
                fates, again = judged(batch, summary_in(reply))
            except NotTakenError:
                ledger.record(batch.clear())
                raise
            # Under an identifier that the server does not know, there is nothing to clear.
            is_moot = pl.col("vanished") & pl.col("error").is_in([NO_ELEMENT, NO_UNIT, NO_COMBO])
            fates = fates.with_columns(
                error=pl.when(~is_moot).then("error"),
                reason=pl.col("reason").str.replace_all(token_of(dhis2), "…", literal=True),
            )
            if not dry_run:
                ledger.record(fates)
            batches.extendleft(reversed(again))
            done += fates.height
            yield fates.select(_FATES.names())


def _batches(due: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """A month to a batch, as a locked one may sink it. What was rejected before goes last."""
    ordered = due.with_columns(is_new=pl.col("error").is_null()).sort(
        "is_new", *VALUE_KEYS[1:], "dataElement", descending=[True, True, False, False, False]
    )
    for month in ordered.partition_by("is_new", "period"):
        yield from month.select(*VALUE_KEYS, "value", "vanished").iter_slices(BATCH)


def _endpoint(dhis2: Dhis2, dry_run: bool) -> tuple[str, dict[str, str]]:
    query = {
        "idScheme": dhis2.id_scheme,
        "importStrategy": "CREATE_AND_UPDATE",
        "dryRun": str(dry_run).lower(),
    }
    return f"{dhis2.server}/api/dataValueSets", query
