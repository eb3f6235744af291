"""Which rows and tests count: not one that was voided, is unapproved, or is for something else."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial

import polars as pl

from itsc.readers.fields.cells import Cells, numbered, parse_each
from itsc.readers.fields.values import each_cell, word_of
from itsc.schemas.assays import TB, assay_of, is_culture_of_other_germs
from itsc.schemas.faults import Fault
from itsc.schemas.results import NO_SPUTUM, NOT_TESTED, VALID, names_tb
from itsc.schemas.statuses import standing_of
from itsc.schemas.vocabulary import words_of

_DOUBTS = {"void": str(Fault.VOIDED), "waiting": str(Fault.UNAPPROVED)}
_UNKNOWN = "unknown"
_OF_REVIEW = "(?i)appro[uv]|apro[bv]|valid|verif|authori|review|releas|draft|prelim"
_NOT_COUNTED = {"other": str(Fault.OTHER_TEST), "reflex": str(Fault.REFLEX_TEST)}


def rows_that_count(cells: Cells, leave_out: Mapping[str, Sequence[str]]) -> Cells:
    for number, marks in enumerate(leave_out.values()):
        if (name := numbered("leave_out", number)) in cells.headers:
            cells = cells.without(name, each_cell(cells[name], partial(_left_out, marks=marks)))
    for name in cells.names("approval"):
        doubts = _standings(cells, name).replace_strict(_DOUBTS, default=None)
        # A register's Pending or Declined is about the person's care, and not about the row.
        if not re.search(_OF_REVIEW, cells.headers[name]):
            is_of_care = doubts.eq_missing(_DOUBTS["waiting"]) & ~cells[name].str.contains(
                _OF_REVIEW
            )
            is_of_care |= cells[name].str.contains("(?i)declin|refus")
            doubts = doubts.set(is_of_care.fill_null(False), None)
        cells = cells.without(name, doubts)
    return cells


def _left_out(cell: str, marks: Sequence[str]) -> str | None:
    patterns = (word_of(mark).replace("[", "[[]").replace("?", "[?]") for mark in marks)
    # "*" is any text, but an empty cell has none.
    word = word_of(cell)
    is_marked = any(fnmatchcase(word, each) and bool(word) == bool(each) for each in patterns)
    return str(Fault.LEFT_OUT) if is_marked else None


def _standings(cells: Cells, name: str) -> pl.Series:
    return cells.typed(name, lambda cell: standing_of(cell, cells.headers[name]) or _UNKNOWN)


def tests_that_count(cells: Cells, result: str, *, is_first: bool) -> Cells:
    """Of cells with an `outcome` read from `result`, those of TB tests that stand, with `assay`.

    A row's run status is that of its first test.
    """
    cells = _tb_tests(cells, result)
    for name in cells.names("approval") if is_first else ():
        # In a register, Failed and Stopped could be said of treatment.
        is_invalid = cells[name].str.contains(r"(?i)^\W*(?:invalid|error)\W*$").fill_null(False)
        outcome = cells["outcome"].set(is_invalid & cells["outcome"].is_in(VALID), "failed")
        cells = cells.with_columns(outcome=outcome)
    for name in (*cells.names("status"), *cells.names("error_status")):
        standing, outcome = _standings(cells, name), cells["outcome"]
        if is_first:
            outcome = outcome.set(standing.eq_missing("failed"), "failed")
        doubts = dict(_DOUBTS)
        # Where most cells say that a test stands, another word may say that it does not.
        if 2 * (standing == "stands").sum() > standing.count():
            doubts[_UNKNOWN] = str(Fault.UNKNOWN_STATUS)
        codes = standing.replace_strict(doubts, default=None)
        # A run that failed used its cartridge, approved or not.
        is_moot = outcome.is_in([NOT_TESTED, NO_SPUTUM])
        is_moot |= (outcome == "failed") & standing.ne_missing("void")
        cells = cells.with_columns(outcome=outcome)
        cells = cells.without(name, codes.set(is_moot, None))
    return cells


def _tb_tests(cells: Cells, result: str) -> Cells:
    """Without other assays. Their people and results are not this programme's to keep."""
    if "test" not in cells.frame:
        return cells.with_columns(assay=cells["test"])
    assay = cells.typed("test", _assay)
    if "specimen" in cells.headers and (assay == "culture").any():
        # A plain Culture of urine or blood is for other germs.
        of_what = cells["test"] + " " + cells["specimen"].fill_null("")
        is_other = parse_each(of_what, is_culture_of_other_germs, pl.Boolean).fill_null(False)
        assay = assay.set(is_other, "other")
    cells = cells.with_columns(assay=assay)
    is_counted = assay.is_in(["xpert", "culture"])
    if is_counted.all():
        return cells
    # Among other tests, one with no name is taken for TB's only if its result says so.
    is_about_tb = cells.typed(result, names_tb, pl.Boolean).fill_null(False)
    is_mixed = (assay == "other").any()
    unknown, kind = pl.lit(str(Fault.UNKNOWN_TEST)), pl.col("assay")
    codes = cells.frame.select(
        pl.when(pl.col("outcome").is_in([NOT_TESTED, NO_SPUTUM]))
        .then(None)
        .when(kind.is_null())
        .then(pl.when(~is_about_tb & is_mixed).then(unknown))
        .when((kind == "unclear") | ((kind == _UNKNOWN) & is_about_tb))
        .then(unknown)
        .otherwise(kind.replace(_UNKNOWN, "other").replace_strict(_NOT_COUNTED, default=None))
    )[:, 0]
    is_idle = cells["outcome"].is_in([NOT_TESTED, NO_SPUTUM]) & ~is_counted.fill_null(True)
    return cells.where(~is_idle).without("test", codes.filter(~is_idle))


def _assay(name: str) -> str:
    if name == "other":
        return name
    is_about_tb = not (TB | {"xpert", "genexpert", "truenat"}).isdisjoint(words_of(name))
    return assay_of(name) or ("unclear" if is_about_tb else _UNKNOWN)
