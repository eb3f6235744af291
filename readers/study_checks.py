"""What shows that a study file is not a row for each person, or has results that go unread."""

import re
from collections.abc import Mapping

import polars as pl

from itsc.readers.fields.cells import Cells
from itsc.readers.formats.tables import RawTable
from itsc.readers.lookalikes import mostly
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.faults import Fault
from itsc.schemas.results import VALID, outcome_of
from itsc.schemas.vocabulary import fold, name_key, phrases

_BAND = re.compile(
    r"[\[(]?\d+(?:[.,]\d+)?(?: ?(?:[-–—]|to|a) ?<? ?|, |,(?=.*[\])]$))\d+(?:[.,]\d+)?%?[\])]?"
)
_COUNTS = phrases("n, count, counts, freq, frequency, people, persons, total, tested, screened")
# No laboratory has more codes for a result than this.
_MOST_CODES = 5


def refuse_counts(table: RawTable, positions: Mapping[str, int]) -> None:
    """Each row of a table of counts would pass for one person."""
    for role, index in positions.items():
        cells = table.sample(index) if role.startswith(("score", "result")) else []
        is_banded = role != "result" and mostly(cells, lambda cell: _BAND.fullmatch(fold(cell)))
        codes = {cell for cell in cells if cell.isdecimal()}
        if is_banded or (role == "result" and len(codes) > _MOST_CODES):
            raise RefusedFileError("study.counts", column=table.header[index].strip())
    for index, header in enumerate(table.header):
        if name_key(header) in _COUNTS and index not in positions.values():
            numbers = [int(c) for c in table.sample(index) if c.isdecimal() and len(c) < 10]
            # A column called N may number the rows.
            is_serial = len(set(numbers)) == len(numbers) and (
                name_key(header) == "n" and max(numbers, default=0) <= 2 * _height(table)
            )
            if len(set(numbers) - {0, 1}) > 1 and not is_serial and _are_distinct(table, index):
                raise RefusedFileError("study.counts", column=header.strip())


def _height(table: RawTable) -> int:
    return int(table.cells.select(pl.len()).collect().item())


def _are_distinct(table: RawTable, count: int) -> bool:
    """Whether the rows are all different, as a tally's are, in a table with no ID."""
    others = table.cells.drop("line", "shape", str(count)).collect()
    has_id = any(re.search(r"id$|^id|name|code", name_key(name)) for name in table.header)
    return not has_id and not others.is_duplicated().any()


def unread_results(cells: Cells) -> None:
    """Reports the rows whose only valid result is in a column that was not asked for."""
    has_none = ~cells["outcome"].is_in(VALID)
    for name in cells.names("unread"):
        is_lost = cells.typed(name, lambda cell: outcome_of(cell) in VALID, pl.Boolean) & has_none
        cells.report(name, is_lost.replace_strict({True: str(Fault.UNREAD_RESULTS)}, default=None))
