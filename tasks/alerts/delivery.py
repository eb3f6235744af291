"""Empties the outbox. A message is marked after sending, so a crash may repeat but not lose it."""

from dataclasses import dataclass
from datetime import timedelta

from itsc.schemas.messages import Message
from itsc.sql.store import as_columns, from_columns
from itsc.tasks.context import Programme, Workplace
from itsc.tasks.files import newest
from itsc.tasks.freshness import kept_figures
from itsc.text.notices import Notice

# How far back the alerts go that a newly added recipient is sent.
RECENT = timedelta(31)
BRIEF = "latest.pdf"


@dataclass(frozen=True)
class Delivered:
    unsent: tuple[Message, ...]  # one for each recipient who could not be reached


def deliver(programme: Workplace) -> Delivered:
    """Send each recipient what they are owed."""
    store, addresses = programme.store, programme.settings.alerts.to
    waiting = store.rows("outbox.waiting", recent=programme.as_of - RECENT) if addresses else []
    if waiting:
        # Apprise is slow to import, and most runs have nothing to send.
        from itsc.tasks.alerts.sending import send_what_is_owed  # noqa: PLC0415

        brief = newest(programme.folder / "reports" / BRIEF)
        notices = [
            Notice(key, from_columns(code, figures), attachment=brief if attached else None)
            for key, code, figures, attached, _ in waiting
        ]
        send_what_is_owed(programme, notices, [key for key, *_, is_news in waiting if is_news])
    store.run("outbox.settle")
    store.run("outbox.addressed")
    faults = store.rows("outbox.faults") if addresses else []
    return Delivered(
        tuple(
            Message("delivery.will_retry", fault=from_columns(*fault), count=owed)
            for *fault, owed in faults
        )
    )


def send_report(programme: Programme) -> Delivered:
    """Post the managers' brief, at most once a day."""
    headline, key = kept_figures(programme).headline, f"report:{programme.as_of}"
    message = Message("alerts.report", as_of=programme.as_of, headline=headline, brief=BRIEF)
    with programme.store.transaction():
        programme.store.run("outbox.post_report", key=key, **as_columns(message))
        programme.store.run("checkpoints.report_sent")
    return deliver(programme)
