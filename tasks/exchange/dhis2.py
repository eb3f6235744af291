"""Sending to DHIS2: as the last step of a run, and when a person asks."""

from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from itsc.schemas.dhis2 import Dhis2
from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.messages import Message
from itsc.schemas.progress import Progress, silent
from itsc.schemas.settings import FILE_NAME
from itsc.tasks.alerts.failures import safe_to_log
from itsc.tasks.alerts.outbox import alerts_so_far
from itsc.tasks.context import Programme, digest_of
from itsc.tasks.exchange.ledger import Ledger, today_of
from itsc.tasks.exchange.sent import Sent
from itsc.tasks.exchange.troubles import note_trouble
from itsc.tasks.freshness import figure_inputs
from itsc.tasks.link.episodes import Linked, link
from itsc.tasks.programme.reopening import reopen_programme

# A run holds the store, so years of months are sent over several runs.
SECONDS_A_RUN = 600


@dataclass(frozen=True)
class Offered:
    alerts: int  # how many the sending raised


def send_values(programme: Programme, linked: Linked) -> Offered:
    """Send DHIS2 what has changed. A failure is an alert, and does not fail the run."""
    earlier, inputs = alerts_so_far(programme), _inputs(programme, linked)
    if programme.store.rows("transfers.is_settled", inputs=inputs, as_of=today_of(linked)):
        return Offered(0)
    try:
        with safe_to_log(programme.folder):
            if not (ledger := _ledger(programme, linked)).is_ahead:
                _send(programme, linked, ledger, seconds=SECONDS_A_RUN)
    except ItscError as error:
        trouble = Message("exchange.not_sent", cause=error.message)
        note_trouble(programme, "unsent", trouble, gist=error.message.code)
    return Offered(alerts_so_far(programme) - earlier)


def send_now(folder: Path, *, dry_run: bool, everything: bool, progress: Progress = silent) -> Sent:
    with reopen_programme(folder) as programme:
        if not programme.settings.dhis2.url:
            raise UsageError("exchange.no_address", path=folder / FILE_NAME, folder=folder)
        linked = link(programme)
        if (ledger := _ledger(programme, linked)).is_ahead:
            raise UsageError("exchange.looking_back", as_of=linked.as_of, folder=folder)
        watched = replace(programme, progress=progress)
        return _send(watched, linked, ledger, dry_run=dry_run, everything=everything)


def _send(
    programme: Programme,
    linked: Linked,
    ledger: Ledger,
    *,
    dry_run: bool = False,
    everything: bool = False,
    seconds: float | None = None,
) -> Sent:
    # httpx and the counting take longer to import than a run with nothing new takes in all.
    from itsc.tasks.exchange.sending import send  # noqa: PLC0415

    programme.store.run("transfers.unsettle")
    sent = send(programme, linked, ledger, dry_run=dry_run, everything=everything, seconds=seconds)
    if not dry_run:
        _note(programme, sent)
        next_due, inputs = sent.next_due, _inputs(programme, linked)
        programme.store.run("transfers.settle", inputs=inputs, next_due=next_due)
    return sent


def _note(programme: Programme, sent: Sent) -> None:
    note_trouble(programme, "unsent", None)
    places = sent.rejected.select("error", "orgUnit").unique().sort(pl.all()).rows()
    note_trouble(
        programme, "rejected", sent.rejection, gist=(places, sent.rejected["period"].max())
    )
    lacking = sent.unmapped.figures.values() if sent.unmapped else ()
    names = [name for people in lacking for name, _ in people]
    note_trouble(programme, "unmapped", sent.unmapped, gist=names)
    note_trouble(programme, "in_doubt", sent.in_doubt)


def _destination(dhis2: Dhis2) -> str:
    """Another server, or other identifiers, must be given everything afresh."""
    return digest_of(dhis2.server, dhis2.id_scheme, dhis2.attribute_combo)


def _ledger(programme: Programme, linked: Linked) -> Ledger:
    return Ledger(programme.store, _destination(programme.settings.dhis2), today_of(linked))


def _inputs(programme: Programme, linked: Linked) -> str:
    dhis2, month = programme.settings.dhis2, today_of(linked).replace(day=1)
    return digest_of(
        figure_inputs(programme, linked), _destination(dhis2), dhis2.model_dump(), month
    )
