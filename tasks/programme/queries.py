"""Questions about a programme between runs. None records a decision or raises an alert."""

from pathlib import Path

import polars as pl

from itsc.reports.views.results import Records
from itsc.schemas.scores import UNIT
from itsc.schemas.tables import TableName
from itsc.tasks.context import Programme
from itsc.tasks.count.problems import problems
from itsc.tasks.count.spans import ALL_EPISODES, prepare_counting
from itsc.tasks.freshness import figure_inputs, kept_figures
from itsc.tasks.link.episodes import Linked, link
from itsc.tasks.programme.reopening import reopen_programme
from itsc.tasks.programme.tables import check_results, records, worded_table
from itsc.text.tables import in_words, with_sentences


def export(folder: Path, name: TableName) -> pl.DataFrame:
    with reopen_programme(folder) as programme:
        linked = link(programme)
        if name in ("indicators", "summary"):
            _refresh(programme, linked)
        return worded_table(programme, name)


def status(folder: Path) -> tuple[str, Records]:
    """The report's first screen, and the tables that say what needs attention."""
    with reopen_programme(folder) as programme:
        _refresh(programme, link(programme))
        return kept_figures(programme).headline, records(programme)


def latest_checks(folder: Path) -> pl.DataFrame:
    with reopen_programme(folder) as programme:
        return check_results(programme)


def private_lists(folder: Path) -> dict[str, pl.DataFrame]:
    """The rows to fix and the flagged people with no result, by title. These identify people."""
    with reopen_programme(folder) as programme:
        link(programme)
        to_fix = problems(programme.store, "tables.rows_to_fix")
        lists = {"lists.rows_to_fix": in_words(to_fix, "problems")}
        if prepare_counting(programme, ALL_EPISODES)[0]:
            awaiting = programme.store.frame("tables.awaiting", unit=UNIT)
            lists["lists.awaiting"] = with_sentences(awaiting, "status")
        return lists


def _refresh(programme: Programme, linked: Linked) -> None:
    """A threshold applied or a file withdrawn since the last run must show at once."""
    if kept_figures(programme).inputs != figure_inputs(programme, linked):
        # Importing the statistics would double the time taken when nothing has changed.
        from itsc.tasks.figures import refresh_figures  # noqa: PLC0415

        refresh_figures(programme, linked)
