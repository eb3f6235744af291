"""What a column's cells look like, so that one with an unfamiliar header is not passed over."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from itsc.readers import headers
from itsc.readers.fields.days import is_day
from itsc.readers.formats.tables import RawTable
from itsc.schemas.assays import assay_of
from itsc.schemas.results import NOT_TESTED, VALID, names_tb, outcome_of
from itsc.schemas.vocabulary import ANSWERS, fold, words_of

_NUMBER = re.compile(r"-?\d{1,3}(?:[.,]\d+)? ?%?")
_MEASURES = re.compile(
    r"\b(?:age|weight|height|bmi|muac|temp\w*|kg|cm|pulse|bp|spo|days?|weeks?|months?|years?|yrs?"
    r"|duration|no|n|number|serial|sn|id|code|size|ct|poids|taille|peso|edad|idade)\b"
)
_REMARKS = re.compile(r"\b(?:by|comments?|notes?|remarks?|units?|status|time|reason)\b")
# A column of results has no more wordings than this in a sample.
_WORDINGS = 12


def mostly(cells: Sequence[str], test: Callable[[str], object]) -> bool:
    """Whether over half of the cells pass. It stops as soon as half have failed."""
    failed = 0
    for cell, times in Counter(cells).most_common():
        failed += 0 if test(cell) else times
        if 2 * failed >= len(cells):
            return False
    return bool(cells)


def has_result_words(cells: Sequence[str]) -> bool:
    """Not 1, 0, true or false, which any question may be answered with."""
    said = [cell for cell in cells if _is_wording(cell)]
    return mostly(said, outcome_of) and any(outcome_of(cell) in VALID for cell in set(said))


@lru_cache(maxsize=1024)
def _is_wording(cell: str) -> bool:
    is_answer = _NUMBER.fullmatch(cell) or fold(cell) in ANSWERS
    return not is_answer and outcome_of(cell) != NOT_TESTED


def holds_results(table: RawTable, index: int) -> bool:
    header, cells = table.header[index], table.sample(index)
    if not cells or headers.says_earlier(header) or assay_of(header) == "reflex":
        return False
    if headers.is_about_something_else(header):
        return has_result_words(cells) and mostly(cells, names_tb)
    if has_result_words(cells):
        return True
    is_named = headers.says_result(header) or headers.result_header(header) is not None
    is_remark = headers.says_date(header) or _REMARKS.search(" ".join(words_of(header)))
    is_other = mostly(cells, lambda cell: fold(cell) in ANSWERS or is_day(cell) or assay_of(cell))
    return is_named and not is_remark and not is_other and len(set(cells)) <= _WORDINGS


def names_tests(table: RawTable, index: int) -> bool:
    cells = table.sample(index)
    is_assay = mostly(cells, lambda cell: assay_of(cell) and not outcome_of(cell))
    is_headed = headers.may_name_tests(table.header[index])
    if not is_assay and not is_headed:
        return False
    # The TB tests may be few among a general laboratory's.
    return (is_assay and is_headed) or any(
        assay_of(cell) in ("xpert", "culture") and not outcome_of(cell) for cell in set(cells)
    )


def holds_scores(table: RawTable, index: int) -> bool:
    header, cells = table.header[index], table.sample(index)
    is_numbers = mostly(cells, lambda cell: _NUMBER.fullmatch(fold(cell)))
    if headers.says_score(header):
        return (is_numbers or not cells) and not headers.says_symptom(header)
    if not is_numbers or _MEASURES.search(" ".join(words_of(header))):
        return False
    figures = [fold(cell).rstrip("% ").replace(",", ".") for cell in cells]
    numbers = [float(figure) for figure in figures if _NUMBER.fullmatch(figure)]
    is_serial = len(numbers) > 2 and numbers == [numbers[0] + n for n in range(len(numbers))]
    is_spread = max(numbers) > 5 or any(number % 1 for number in numbers)
    return is_spread and not is_serial and sorted(numbers)[len(numbers) * 9 // 10] <= 100
