"""Sends the outbox to each recipient in turn."""

from time import monotonic

from itsc.sql.store import as_columns
from itsc.tasks.alerts.recipients import Recipient, recipients_of
from itsc.tasks.context import Workplace
from itsc.text.notices import Notice

# Seconds of failed attempts after which a recipient is left until the next run.
PATIENCE = 30


def send_what_is_owed(programme: Workplace, notices: list[Notice], news: list[str]) -> None:
    """`news` has the keys of the notices that a newly added recipient is owed too."""
    recipients = recipients_of(programme.settings.alerts.to)
    with programme.store.transaction():
        programme.store.run("outbox.address", news=news, recipients=[r.digest for r in recipients])
    for recipient in recipients:
        _send_to(programme, recipient, notices)


def _send_to(programme: Workplace, recipient: Recipient, notices: list[Notice]) -> None:
    owed = {key for (key,) in programme.store.rows("outbox.owed", recipient=recipient.digest)}
    wasted = 0.0
    # Later messages are tried after a failure, as a server may be refusing just that one.
    for notice in notices:
        if notice.key in owed and wasted < PATIENCE:
            started = monotonic()
            fault = recipient.send(programme.settings.name, notice)
            programme.store.run(
                "outbox.note_attempt",
                key=notice.key,
                recipient=recipient.digest,
                **as_columns(fault),
            )
            wasted += monotonic() - started if fault else 0
