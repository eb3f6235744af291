"""Puts alerts in the outbox, and gives them back in words."""

from collections.abc import Iterable

from itsc.schemas.alerts import Alert
from itsc.sql.store import as_columns, from_columns
from itsc.tasks.context import Workplace
from itsc.text.notices import Notice


def raise_alert(programme: Workplace, alert: Alert) -> None:
    """Nothing happens if it has been raised before."""
    programme.store.run(
        "outbox.raise_alert",
        key=alert.key,
        kind=alert.kind,
        raised_on=programme.as_of,
        **as_columns(alert.message),
    )


def alerts_so_far(programme: Workplace) -> int:
    return int(programme.store.value("outbox.alerts_so_far"))


def raised_since(programme: Workplace, earlier: int) -> list[Notice]:
    """The alerts that came after so many earlier ones."""
    rows = programme.store.rows("outbox.alerts_from", position=earlier)
    return [Notice(key, from_columns(*message), day) for day, key, *message in rows]


def first_mentions(programme: Workplace, subjects: Iterable[str]) -> set[str]:
    """The subjects that no alert has listed yet. Raise theirs in the same transaction."""
    return {
        new for (new,) in programme.store.rows("outbox.first_mentions", subjects=list(subjects))
    }
