"""A programme whose settings are read and whose store is open, as of some day."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.metadata import version
from pathlib import Path

from itsc.schemas.languages import speaking
from itsc.schemas.progress import Progress, silent
from itsc.schemas.settings import CommonSettings, Settings, load_settings
from itsc.sql.opening import open_store
from itsc.sql.store import Store


@dataclass(frozen=True, repr=False)
class Workplace:
    """A folder with a store, which can raise alerts: a programme's, or a national team's."""

    folder: Path
    settings: CommonSettings
    as_of: date
    store: Store
    progress: Progress = silent


@dataclass(frozen=True, repr=False)
class Programme(Workplace):
    settings: Settings


@contextmanager
def open_programme(
    folder: Path, as_of: date | None = None, progress: Progress = silent, *, reading: bool = False
) -> Iterator[Programme]:
    settings = load_settings(folder)
    with speaking(settings.language), open_store(folder, reading=reading) as store:
        yield Programme(folder, settings, as_of or date.today(), store, progress)


def digest_of(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


@cache
def software() -> str:
    return f"itsc {version('itsc')}"
