"""What the steps of one run share."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from itsc.schemas.alerts import Alert
from itsc.schemas.errors import UsageError
from itsc.schemas.progress import Progress, silent
from itsc.schemas.settings import Settings, load_settings
from itsc.sql.opening import open_store, store_path
from itsc.sql.store import Store

if TYPE_CHECKING:
    from itsc.reports.views.results import Results
    from itsc.tasks.count.counts import Counted


@dataclass(repr=False)
class Run:
    folder: Path
    settings: Settings
    as_of: date
    store: Store
    progress: Progress = silent
    loaded: list[str] = field(default_factory=list)
    raised: list[Alert] = field(default_factory=list)
    # These stay empty when nothing has changed since the last reports.
    counted: "list[Counted]" = field(default_factory=list)
    results: "Results | None" = None

    @property
    def cut_off(self) -> date | None:
        """The latest date in the data, up to `as_of`."""
        latest = self.store.recall("cut_off")
        return date.fromisoformat(latest) if latest else None

    def raise_alert(self, alert: Alert) -> None:
        """Put an alert in the outbox, unless it has been raised before."""
        added = self.store.rows(
            "decisions.raise_alert",
            key=alert.key,
            kind=alert.kind,
            raised_on=self.as_of,
            title=alert.title,
            body=alert.body,
        )
        if added:
            self.raised.append(alert)


@contextmanager
def start_run(
    folder: Path, as_of: date | None = None, progress: Progress = silent
) -> Iterator[Run]:
    settings = load_settings(folder)
    with open_store(folder) as store:
        yield Run(folder, settings, as_of or date.today(), store, progress)


@contextmanager
def resume_run(folder: Path, progress: Progress = silent) -> Iterator[Run]:
    """The programme as its last run left it."""
    never_run = UsageError(f"{folder} has not been run yet. First do: itsc run {folder}")
    if not store_path(folder).exists():
        load_settings(folder)
        raise never_run
    with start_run(folder, progress=progress) as run:
        if (last := run.store.recall("linked_to")) is None:
            raise never_run
        # A change recorded since then has happened, and must show.
        starts = [start for *_, start in run.store.rows("decisions.applied")]
        run.as_of = max([date.fromisoformat(last), *starts])
        yield run


def digest_of(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


@cache
def software() -> str:
    return f"itsc {version('itsc')}"
