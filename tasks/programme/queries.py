"""Questions about a programme between runs. None records a decision or raises an alert."""

import warnings
from pathlib import Path

import polars as pl

from itsc.reports.views.results import Records
from itsc.schemas.messages import Message
from itsc.schemas.settings import load_settings
from itsc.schemas.tables import TableName
from itsc.tasks.context import Programme
from itsc.tasks.exchange.troubles import downloads_of, standing_troubles
from itsc.tasks.freshness import figure_inputs, kept_figures
from itsc.tasks.link.episodes import Linked, link
from itsc.tasks.programme.reopening import reopen_programme
from itsc.tasks.programme.tables import check_results, records, worded_table
from itsc.text.catalogue import say


def export(folder: Path, name: TableName) -> pl.DataFrame:
    if name == "dhis2":
        from itsc.tasks.exchange.by_hand import data_value_set  # noqa: PLC0415 (the statistics)

        values, _, notes = data_value_set(folder)
        for note in notes:
            warnings.warn(say(note), stacklevel=2)
        return values
    with reopen_programme(folder, reading=True) as programme:
        linked = link(programme)
        if name in ("indicators", "summary"):
            _refresh(programme, linked)
        return worded_table(programme, name)


def status(folder: Path) -> tuple[str, Records]:
    """The report's first screen, and the tables that say what needs attention."""
    with reopen_programme(folder, reading=True) as programme:
        _refresh(programme, link(programme))
        return kept_figures(programme).headline, records(programme)


def troubles(folder: Path) -> list[Message]:
    """What is wrong with downloads, or with sending to DHIS2."""
    settings = load_settings(folder)
    if not (downloads_of(settings) or settings.dhis2.url):
        return []
    with reopen_programme(folder, reading=True) as programme:
        return standing_troubles(programme)


def latest_checks(folder: Path) -> pl.DataFrame:
    with reopen_programme(folder, reading=True) as programme:
        return check_results(programme)


def _refresh(programme: Programme, linked: Linked) -> None:
    """A threshold applied or a file withdrawn since the last run must show at once."""
    if kept_figures(programme).inputs != figure_inputs(programme, linked):
        # Importing the statistics would double the time taken when nothing has changed.
        from itsc.tasks.figures import refresh_figures  # noqa: PLC0415

        refresh_figures(programme, linked)
