"""All that the app shows of a programme, worked out from a copy of its store.

In DuckDB a reader blocks the writer. So the store is held only while its file is copied, and is
never waited for.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl
from filelock import FileLock

from itsc.reports.views.results import Records, Results
from itsc.schemas.counts import Group
from itsc.schemas.doubts import Doubt
from itsc.schemas.errors import ItscError
from itsc.schemas.settings import FILE_NAME, load_settings
from itsc.schemas.vocabulary import UNKNOWN
from itsc.sql.opening import locked, store_path
from itsc.tasks.context import Programme
from itsc.tasks.freshness import REPORTS, reports_are_due
from itsc.tasks.ingest.inbox import signature_of
from itsc.tasks.ingest.profiles import load_profiles
from itsc.tasks.link.episodes import link
from itsc.tasks.programme.lists import private_lists
from itsc.tasks.programme.reopening import reopen_programme
from itsc.tasks.programme.tables import coded_table, records


class StoreBusyError(ItscError):
    """Something else has the store just now."""


@dataclass(frozen=True, repr=False)
class Look:
    results: Results
    records: Records
    intake: pl.DataFrame  # with its notes as codes
    lists: dict[str, pl.DataFrame]  # these identify people
    doubts: tuple[Doubt, ...]  # whether they withhold the advice, or only set some months aside
    groups: list[Group]  # each site, and each level of a subgroup
    reports_are_due: bool

    @property
    def sites(self) -> list[str]:
        return [level for subgroup, level in self.groups if subgroup == "site"]


def state_of(folder: Path) -> list[str]:
    """Changes whenever a look could."""
    paths = [*_store_files(folder), folder / FILE_NAME, folder / "reports" / REPORTS[0]]
    signatures = []
    for path in paths:
        try:
            signatures.append(signature_of(path))
        except OSError:
            signatures.append("")
    return signatures


def is_in_use(folder: Path) -> bool:
    if not store_path(folder).exists():
        return False
    try:
        with _if_free(folder):
            return False
    except StoreBusyError:
        return True


def look_at(folder: Path) -> Look | None:
    """None before the first run. Raises StoreBusyError at once while a run has the store."""
    if not store_path(folder).exists():
        return None
    load_settings(folder)  # so that a fault names the real file
    try:
        with _copied(folder) as copy:
            lists = private_lists(copy)
            with reopen_programme(copy) as programme:
                return _look(replace(programme, folder=folder), lists)
    except ItscError as error:
        if error.message.code == "programme.never_run":
            return None
        if error.message.code.startswith("store.") and "path" in error.message.figures:
            figures = error.message.figures | {"path": store_path(folder)}
            raise ItscError(error.message.code, **figures) from None
        raise


def _look(programme: Programme, lists: dict[str, pl.DataFrame]) -> Look:
    # The statistics would make the app slower to start.
    from itsc.tasks.figures import compute_figures, with_advice  # noqa: PLC0415

    linked = link(programme)
    figures = with_advice(programme, compute_figures(programme, linked))
    subgroups = [*dict.fromkeys(["site", *programme.settings.subgroups])]
    profiles = load_profiles(programme.store, subgroups)
    return Look(
        figures.results,
        records(programme),
        coded_table(programme, "intake"),
        lists,
        tuple(doubt for each in figures.counted for doubt in each.plausibility.doubts),
        [
            (subgroup, level)
            for subgroup in subgroups
            for level in profiles[f"by:{subgroup}"].unique().sort()
            if level != UNKNOWN
        ],
        reports_are_due(programme, linked),
    )


@contextmanager
def _copied(folder: Path) -> Iterator[Path]:
    """A programme's settings and store, inside its own private folder."""
    copy = store_path(folder).with_name("looking")
    with FileLock(copy.with_suffix(".lock")):
        shutil.rmtree(copy, ignore_errors=True)  # left by an app that was killed
        try:
            store_path(copy).parent.mkdir(parents=True)
            shutil.copyfile(folder / FILE_NAME, copy / FILE_NAME)
            with _if_free(folder):
                for path in filter(Path.exists, _store_files(folder)):
                    shutil.copyfile(path, store_path(copy).with_name(path.name))
            yield copy
        finally:
            shutil.rmtree(copy, ignore_errors=True)


@contextmanager
def _if_free(folder: Path) -> Iterator[None]:
    try:
        with locked(folder, patient=False):
            yield
    except ItscError as error:
        raise StoreBusyError(error.message) from None


def _store_files(folder: Path) -> list[Path]:
    """With the log that a run leaves if it is cut short."""
    return [store := store_path(folder), store.with_name(f"{store.name}.wal")]
