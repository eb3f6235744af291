"""Results and pools, from cells."""

from collections import Counter
from collections.abc import Mapping

import polars as pl

from itsc.readers.fields.cells import Cells, for_each_cell
from itsc.readers.fields.values import identifiers, word_of
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.results import NOT_TESTED, outcome_of
from itsc.schemas.rows import LONE_ZERO, UNREADABLE
from itsc.schemas.vocabulary import SHORT_ANSWERS, glossary

# A pool's column must say which pool, or that there was none.
_NOT_A_POOL = {word: answer for word, answer in SHORT_ANSWERS.items() if len(word) > 1} | glossary(
    {"yes": "pool, pooled", "no": "0, single, individual, not pooled, unpooled, individuel"}
)


def outcomes(cells: Cells, name: str, own: Mapping[str, str]) -> pl.Series:
    """Each row's outcome, or NOT_TESTED. Otherwise a value that OUTCOME_RULES do not admit."""
    if name not in cells.headers:
        return cells[name].fill_null(NOT_TESTED)
    distinct = cells[name].unique()
    codes: Counter[str] = Counter()
    has_words = False  # for a negative result, so that 0 is something else
    for cell in distinct.drop_nulls():
        if not (word := word_of(cell)).isdecimal():
            has_words |= outcome_of(cell, own) == "not_detected" and word not in SHORT_ANSWERS
        elif word not in own:
            codes[word] += _people_with(cells, name, cell) if len(word) == 1 else 1
    _refuse_codes(codes, cells.headers[name], has_words=has_words)
    has_lone_zeros = has_words and "0" in codes and "1" not in codes

    def outcome(cell: str) -> str:
        if has_lone_zeros and word_of(cell) == "0":
            return LONE_ZERO
        return outcome_of(cell, own) or UNREADABLE

    read = pl.Series([outcome(cell or "") for cell in distinct], dtype=pl.String)
    return for_each_cell(cells[name], distinct, read)


def _people_with(cells: Cells, name: str, cell: str) -> int:
    has = cells[name] == cell
    return int(cells["people"].filter(has).sum() if "people" in cells.frame else has.sum())


def _refuse_codes(codes: Counter[str], header: str, *, has_words: bool) -> None:
    """With a third code in use, 0 may mean not done, and 1 either. 9 and 99 stand for missing."""
    others = sum(times for code, times in codes.items() if code.strip("019") and len(code) == 1)
    # One among many, or among words, is a slip.
    is_slip = others == 1 and (codes["0"] > max(codes["1"], 20) or has_words)
    if others and not is_slip and codes["0"] + codes["1"]:
        code = "files.coded_0_1_2" if codes["0"] else "files.coded_1_and_2"
        raise RefusedFileError(code, column=header)


def pools(cells: Cells) -> pl.Series:
    """Each row's pool. UNREADABLE where a cell says only that there was one."""
    if "pool" not in cells.headers:
        return cells.nothing(pl.String)
    ids = identifiers(cells, "pool")
    answers = ids.str.to_lowercase().replace_strict(_NOT_A_POOL, default=None)
    return ids.set(answers.eq_missing("no"), None).set(answers.eq_missing("yes"), UNREADABLE)
