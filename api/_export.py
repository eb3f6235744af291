"""A programme's tables."""

import warnings
from pathlib import Path

import polars as pl

from itsc._arguments import ProgrammeFolder, checked
from itsc.schemas.tables import TableName
from itsc.tasks.programme import queries
from itsc.text.catalogue import say


@checked
def export(folder: ProgrammeFolder, table: TableName) -> pl.DataFrame:
    """One of the programme's tables.

    Parameters
    ----------
    table
        Which table.
    """
    if table != "dhis2":
        return queries.export(Path(folder), table)
    from itsc.tasks.exchange.by_hand import data_value_set  # noqa: PLC0415 (the statistics)

    values, _, notes = data_value_set(Path(folder))
    for note in notes:
        warnings.warn(say(note), stacklevel=2)
    return values
