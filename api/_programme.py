"""A programme folder, from Python."""

from datetime import date, datetime
from pathlib import Path
from typing import get_args

import polars as pl

from itsc.flows.pipeline import Outcome, run_programme
from itsc.schemas.errors import UsageError
from itsc.schemas.tables import TableName
from itsc.tasks.programme import queries


def run(folder: str | Path, as_of: date | str | None = None) -> Outcome:
    """Load new files, recompute, recommend, alert and report, counting dates up to `as_of`."""
    if isinstance(as_of, str):
        try:
            as_of = date.fromisoformat(as_of)
        except ValueError:
            raise UsageError("Write as_of as year-month-day, such as 2026-03-14.") from None
    return run_programme(Path(folder), as_of.date() if isinstance(as_of, datetime) else as_of)


def export(folder: str | Path, table: TableName) -> pl.DataFrame:
    """One of the programme's tables, as `itsc export` gives it."""
    if table not in get_args(TableName):
        raise UsageError(f"The tables are: {', '.join(get_args(TableName))}.")
    return queries.export(Path(folder), table)
