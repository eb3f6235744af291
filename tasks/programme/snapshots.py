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

from itsc.reports.views.results import Results
from itsc.schemas.counts import Group
from itsc.schemas.doubts import Doubt
from itsc.schemas.errors import ItscError
from itsc.schemas.settings import FILE_NAME, load_settings
from itsc.schemas.vocabulary import UNKNOWN
from itsc.sql.opening import locked, store_path
from itsc.tasks.context import Programme
from itsc.tasks.count.problems import problems
from itsc.tasks.freshness import reports_are_due
from itsc.tasks.ingest.profiles import load_profiles
from itsc.tasks.link.episodes import link
from itsc.tasks.programme.lists import PrivateLists, lists_of
from itsc.tasks.programme.reopening import reopen_programme
from itsc.tasks.programme.tables import coded_table, worded_table
from itsc.tasks.programme.watching import store_files


class StoreBusyError(ItscError):
    """Something else has the store just now."""


@dataclass(frozen=True, repr=False)
class Snapshot:
    results: Results
    thresholds: pl.DataFrame
    alerts: pl.DataFrame
    intake: pl.DataFrame  # with its notes as codes
    problem_counts: pl.DataFrame  # by file and code
    lists: PrivateLists
    doubts: tuple[Doubt, ...]  # whether they withhold the advice, or only set some months aside
    groups: list[Group]  # each site, and each level of a subgroup
    reports_are_due: bool

    @property
    def sites(self) -> list[str]:
        return [level for subgroup, level in self.groups if subgroup == "site"]


def take_snapshot(folder: Path) -> Snapshot | None:
    """None before the first run. Raises StoreBusyError at once while a run has the store."""
    if not store_path(folder).exists():
        return None
    load_settings(folder)  # so that a fault names the real file
    try:
        with _copied(folder) as copy, reopen_programme(copy) as programme:
            return _snapshot(replace(programme, folder=folder))
    except ItscError as error:
        code, figures = error.message.code, error.message.figures
        if code == "programme.never_run":
            return None
        if code == "store.in_use":
            raise StoreBusyError(error.message) from None
        if code.startswith("store.") and "path" in figures:
            raise ItscError(code, **figures | {"path": store_path(folder)}) from None
        raise


def _snapshot(programme: Programme) -> Snapshot:
    # The statistics would make the app slower to start.
    from itsc.tasks.figures import compute_figures, with_advice  # noqa: PLC0415

    linked = link(programme)
    figures = with_advice(programme, compute_figures(programme, linked))
    subgroups = [*dict.fromkeys(["site", *programme.settings.subgroups])]
    profiles = load_profiles(programme.store, subgroups)
    return Snapshot(
        results=figures.results,
        thresholds=worded_table(programme, "thresholds"),
        alerts=worded_table(programme, "alerts"),
        intake=coded_table(programme, "intake"),
        problem_counts=problems(programme.store, "problems.counts"),
        lists=lists_of(programme),
        doubts=tuple(doubt for each in figures.counted for doubt in each.plausibility.doubts),
        groups=[
            (subgroup, level)
            for subgroup in subgroups
            for level in profiles[f"by:{subgroup}"].unique().sort()
            if level != UNKNOWN
        ],
        reports_are_due=reports_are_due(programme, linked),
    )


@contextmanager
def _copied(folder: Path) -> Iterator[Path]:
    """A programme's settings and store, inside its own private folder."""
    copy = store_path(folder).with_name("snapshot")
    with FileLock(copy.with_suffix(".lock")):
        shutil.rmtree(copy, ignore_errors=True)  # left by an app that was killed
        try:
            store_path(copy).parent.mkdir(parents=True)
            shutil.copyfile(folder / FILE_NAME, copy / FILE_NAME)
            with locked(folder, patient=False):
                for path in store_files(folder):
                    shutil.copyfile(path, store_path(copy).with_name(path.name))
            yield copy
        finally:
            shutil.rmtree(copy, ignore_errors=True)
