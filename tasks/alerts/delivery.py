"""Empties the outbox. A message is marked after sending, so a crash may repeat but not lose it."""

from collections.abc import Iterable
from datetime import timedelta
from time import monotonic

from itsc.tasks.alerts.recipients import Message, Recipient, recipients_of
from itsc.tasks.context import Run

# How far back the alerts go that a newly added recipient is sent.
RECENT = timedelta(31)
# Seconds of failed attempts after which a recipient is left until the next run.
PATIENCE = 30
BRIEF = "latest.pdf"


def deliver(run: Run) -> None:
    store, addresses = run.store, run.settings.alerts.to
    waiting = store.rows("delivery.waiting", recent=run.as_of - RECENT) if addresses else []
    if waiting:
        recipients = recipients_of(addresses)
        news = [key for key, *_, is_news in waiting if is_news]
        with store.transaction():
            store.run("delivery.address", news=news, recipients=[r.digest for r in recipients])
        messages = [
            Message(key, title, body, run.folder / "reports" / BRIEF if attached else None)
            for key, title, body, attached, _ in waiting
        ]
        for recipient in recipients:
            _send_what_is_owed(run, recipient, messages)
    store.run("delivery.settle")
    store.run("delivery.addressed")


def send_report(run: Run) -> None:
    """Post the managers' brief, at most once a day."""
    body = f"{run.store.recall('headline')}\n\nThe brief is reports/{BRIEF}, attached if possible."
    with run.store.transaction():
        key, title = f"report:{run.as_of}", f"report of {run.as_of}"
        run.store.run("delivery.post_report", key=key, title=title, body=body)
    deliver(run)


def unsent(run: Run) -> list[str]:
    """A sentence for each recipient who could not be reached."""
    faults = run.store.rows("delivery.faults") if run.settings.alerts.to else []
    return [
        f"{fault} The next run will try its {count:,} message(s) again." for fault, count in faults
    ]


def first_mentions(run: Run, subjects: Iterable[str]) -> set[str]:
    """The subjects that no alert has listed yet. Raise theirs in the same transaction."""
    return {new for (new,) in run.store.rows("delivery.first_mentions", subjects=list(subjects))}


def _send_what_is_owed(run: Run, recipient: Recipient, messages: list[Message]) -> None:
    owed = {key for (key,) in run.store.rows("delivery.owed", recipient=recipient.digest)}
    wasted = 0.0
    # Later messages are tried after a failure, as a server may be refusing just that one.
    for message in messages:
        if message.key in owed and wasted < PATIENCE:
            started = monotonic()
            fault = recipient.send(run.settings.name, message)
            run.store.run(
                "delivery.note_attempt", key=message.key, recipient=recipient.digest, fault=fault
            )
            wasted += monotonic() - started if fault else 0
