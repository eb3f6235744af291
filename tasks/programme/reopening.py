"""A programme between runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from itsc.schemas.errors import UsageError
from itsc.schemas.settings import load_settings
from itsc.sql.opening import store_path
from itsc.tasks.context import Programme, open_programme
from itsc.tasks.link.episodes import last_link


@contextmanager
def reopen_programme(folder: Path, *, reading: bool = False) -> Iterator[Programme]:
    """As of its last run, or of a threshold change recorded since, which has happened."""
    if not store_path(folder).exists():
        load_settings(folder)
        raise UsageError("programme.never_run", folder=folder)
    with open_programme(folder, reading=reading) as programme:
        if (linked := last_link(programme.store)) is None:
            raise UsageError("programme.never_run", folder=folder)
        starts = [start for *_, start in programme.store.rows("decisions.applied")]
        yield replace(programme, as_of=max([linked.as_of, *starts]))
