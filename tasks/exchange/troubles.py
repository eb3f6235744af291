"""What is wrong with a download or with sending. Each is alerted once, and shown until it ends."""

from typing import Literal

from itsc.schemas.alerts import Alert, AlertKind
from itsc.schemas.messages import Message
from itsc.schemas.settings import Settings
from itsc.schemas.sources import Source
from itsc.sql.store import as_columns, from_columns
from itsc.tasks.alerts.outbox import raise_alert
from itsc.tasks.context import Programme, digest_of

Topic = Literal["download", "unsent", "rejected", "unmapped", "in_doubt"]


def downloads_of(settings: Settings) -> dict[str, Source]:
    return {name: each for name, each in settings.sources.items() if each.url and not each.skip}


def note_trouble(
    programme: Programme,
    topic: Topic,
    trouble: Message | None,
    *,
    name: str = "",
    gist: object = (),
) -> None:
    """None ends it. While it lasts, only a new `gist` is alerted again."""
    store, subject = programme.store, f"{topic}:{name}" if name else topic
    if trouble is None:
        store.run("transfers.end_trouble", subject=subject)
        return
    kind: AlertKind = "download_failed" if topic == "download" else "dhis2"
    with store.transaction():
        outage = store.value("transfers.note_trouble", subject=subject, **as_columns(trouble))
        message = Message("exchange.alert", topic=topic, name=name, trouble=trouble)
        raise_alert(programme, Alert(kind, (name or topic, outage, digest_of(gist)[:8]), message))


def standing_troubles(programme: Programme) -> list[Message]:
    """Those of the addresses that are still in the settings."""
    downloads, sends = downloads_of(programme.settings), programme.settings.dhis2.url
    rows = programme.store.rows("transfers.troubles") if downloads or sends else []
    return [
        from_columns(*message)
        for subject, *message in rows
        if (name in downloads if (name := subject.partition(":")[2]) else sends)
    ]
