"""A programme's tables."""

from pathlib import Path

import polars as pl

from itsc._arguments import ProgrammeFolder, checked
from itsc.schemas.tables import TableName
from itsc.tasks.programme import queries


@checked
def export(folder: ProgrammeFolder, table: TableName) -> pl.DataFrame:
    """One of the programme's tables.

    Parameters
    ----------
    table
        Which table.
    """
    return queries.export(Path(folder), table)
