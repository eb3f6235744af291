"""Columns of yes or no: symptoms, and the steps of care."""

import polars as pl

from itsc.readers.fields.cells import Cells
from itsc.readers.fields.days import is_day
from itsc.readers.fields.values import word_of
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.faults import Fault
from itsc.schemas.results import NO_SPUTUM, outcome_of
from itsc.schemas.rows import CARE, UNREADABLE
from itsc.schemas.vocabulary import ANSWERS_IN, REGIMEN, SHORT_ANSWERS


def answer_of(cell: str, role: str) -> str | None:
    word = word_of(cell)
    if answer := SHORT_ANSWERS.get(word) or ANSWERS_IN[role].get(word):
        return answer
    if role == "sputum" and outcome_of(cell) == NO_SPUTUM:
        return "no"
    # The day on which a step was taken says that it was.
    is_dated = role in CARE and is_day(cell)
    return "yes" if is_dated or (role == "treatment" and REGIMEN.fullmatch(word)) else None


def answers(cells: Cells, role: str) -> pl.Series:
    """Yes if any of a role's columns says so. Otherwise no, if one does and all can be read."""
    read = {name: _answers(cells, name, role) for name in cells.names(role)}
    if not read:
        return cells.nothing(pl.Boolean)

    def any_is(answer: str) -> pl.Expr:
        return pl.any_horizontal(pl.all().eq_missing(answer))

    is_no = pl.when(any_is("no") & ~any_is(UNREADABLE)).then(False)
    return pl.DataFrame(read).select(pl.when(any_is("yes")).then(True).otherwise(is_no))[:, 0]


def _answers(cells: Cells, name: str, role: str) -> pl.Series:
    # Beside 0, a 1 means yes. Beside 2 it could mean either.
    if {"1", "2"} <= (seen := set(map(word_of, cells[name].unique().drop_nulls()))) and (
        "0" not in seen or (cells[name].str.strip_chars() == "2").sum() > 1
    ):
        raise RefusedFileError("files.coded_1_and_2", column=cells.headers[name])
    read = cells.typed(name, lambda cell: answer_of(cell, role) or UNREADABLE)
    cells.report(name, read.replace_strict({UNREADABLE: str(Fault.BAD_SYMPTOMS)}, default=None))
    return read
