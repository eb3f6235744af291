"""The values in a coded column, and what each would be read as."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from itsc.readers.fields.answers import answer_of
from itsc.readers.fields.cells import as_typed
from itsc.readers.fields.values import word_of
from itsc.readers.formats.tables import RawTable
from itsc.schemas import vocabulary as words
from itsc.schemas.assays import assay_of
from itsc.schemas.results import outcome_of, rifampicin_of
from itsc.schemas.rows import CARE
from itsc.schemas.statuses import standing_of

_YES_OR_NO = {"yes": "yes", "no": "no", "unknown": "unknown"}
# For each column that may be coded: each meaning, and the words for it in a source's values.
MEANINGS = {
    "result": {
        "detected": "MTB detected",
        "sensitive": "MTB detected, rifampicin sensitive",
        "resistant": "MTB detected, rifampicin resistant",
        "trace": "MTB trace detected",
        "not_detected": "MTB not detected",
        "failed": "Error",
        "no_sputum": "No sputum",
        "not_tested": "Not done",
    },
    "sex": {"male": "M", "female": "F", "unknown": "unknown"},
    "referral": {"audit": "audit", "clinical": "clinical", "no_reason": "none"},
    "hiv": {"positive": "positive", "negative": "negative", "unknown": "unknown"},
    "test": {"xpert": "xpert", "culture": "culture", "other": "other"},
    "status": {"stands": "final", "void": "rejected", "failed": "error"},
    **dict.fromkeys(("symptoms", "prior_tb", *CARE), _YES_OR_NO),
}
MOST_CODES, FEW_CODES = 30, 8
# In a column of codes, a value is one of them if it is this short, or on this share of the rows.
LONGEST_CODE, COMMON = 3, 0.05


@dataclass(frozen=True)
class Code:
    role: str
    cell: str
    rows: int
    usual: str | None  # what it is read as with no help, if that is safe
    meaning: str | None  # with the source's values
    needs_meaning: bool = False


def codes_in(
    tables: Sequence[RawTable],
    role: str,
    positions: Sequence[int],
    given: Mapping[str, str],
    wording: Mapping[str, str],
) -> list[Code]:
    """The commonest first. Where there are many, as of dates, only those that are not plain."""
    rows: Counter[str] = Counter()
    spelt: dict[str, str] = {}
    for table in tables:
        for column in table.cells.select(map(str, positions)).collect():
            cells = as_typed(column, table.header[int(column.name)]).drop_nulls().to_frame("cell")
            for cell, count in cells.group_by("cell").agg(pl.len()).sort("cell").rows():
                if words.fold(cell) not in words.MISSING and (word := word_of(cell)):
                    rows[spelt.setdefault(word, " ".join(cell.split()))] += count
    # Beside a 2, nothing says what 0 and 1 are. Beside H, M may be for mujer.
    is_numbered = any(_is_digit(word) and word not in "01" for word in spelt)
    values = {word_of(cell): meaning for cell, meaning in given.items()}
    header = tables[0].header[positions[0]]
    codes = []
    for cell, count in rows.most_common():
        word = word_of(cell)
        is_unsafe = (is_numbered and _is_digit(word)) or (word == "m" and "h" in spelt)
        usual = None if is_unsafe else _meaning(role, cell, header, wording)
        meaning = _meaning(role, values[word], header, wording) if word in values else usual
        codes.append(Code(role, cell, count, usual, meaning))
    # A stray wording is reported on its row. A digit could be misread, and a column of codes lost.
    is_coded = 2 * sum(code.rows for code in codes if not code.usual) > rows.total()
    for place, code in enumerate(codes):
        is_code = len(code.cell) <= LONGEST_CODE or code.rows >= COMMON * rows.total()
        if not code.meaning and ((is_coded and is_code) or _is_digit(code.cell)):
            codes[place] = replace(code, needs_meaning=True)
    if len(codes) > FEW_CODES:
        codes = [code for code in codes if code.usual is None or code.meaning != code.usual]
    return codes[:MOST_CODES]


def _is_digit(cell: str) -> bool:
    return len(word := word_of(cell)) == 1 and word.isdecimal()


def _meaning(role: str, cell: str, header: str, wording: Mapping[str, str]) -> str | None:
    word = word_of(cell)
    written = {word_of(text): meaning for meaning, text in MEANINGS[role].items()}
    match role:
        case "result":
            found = outcome_of(cell, wording)
            found = (rifampicin_of(cell) or found) if found == "detected" else found
        case "sex":
            found = written.get(word_of(words.SEXES.get(word, "")))
        case "referral":
            found = (words.REFERRALS[word] or "no_reason") if word in words.REFERRALS else None
        case "hiv":
            found = words.STATUSES.get(word)
        case "prior_tb":
            found = words.SHORT_ANSWERS.get(word)
        case "test":
            found = assay_of(cell)
        case "status":
            found = standing_of(cell, header)
        case _:
            found = answer_of(cell, role)
    return found if found in MEANINGS[role] else written.get(word)
