"""One date, from text with no time in it."""

import re
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal

from itsc.readers.fields.calendars import YEARS, full_year, to_gregorian
from itsc.readers.fields.months import is_weekday, month_of, words_in
from itsc.schemas.rows import FIRST_DAY, LAST_DAY
from itsc.schemas.sources import Calendar
from itsc.schemas.vocabulary import fold, phrases

Order = Literal["dmy", "mdy", "ymd"]

SERIAL = re.compile(r"\d{5}(?:[.,]\d*)?")
# Three numbers whose order must be known.
NUMBERS = re.compile(
    r"(\d\d?) ?[-/.\\ ] ?(\d\d?) ?[-/.\\ ] ?(\d\d|\d{4})\.?"
    r"|([0-3]\d)([0-3]\d)(20[1-6]\d)"  # 02112026: no month is the 20th
)
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:(\d\d)(\d\d)(?:\.0)?|[-/. 年] ?(\d\d?)[-/. 月] ?(\d\d?)[.日]?)"
)
_VIETNAMESE = re.compile(r"(?:ngay )?(\d\d?) (?:thang|thg) (\d\d?),? (?:nam )?(\d{4})")
_FILLERS = phrases("st, nd, rd, th, er, of, de, del, le, at, à, las, г, года, в, º, o, pukul")
_ERAS = re.compile(r" ?\(?(?:\b[eg]\.?c|\bb\.?[se]|\ba\.?[dh]|ዓ[./]ም|พ\.ศ|هـ)\b\.?\)?")
# What is left of a time that has no minutes, or of a zone with no time.
_STRAYS = re.compile(r" \d\d? ?[ap]m$|(?<=\d)(?:z|[+-]\d\d:\d\d)$| ?[上下]午")
_SPREADSHEET_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)


def bare(text: str) -> str:
    """Folded, and without an era or a weekday beside a date in numbers."""
    text = fold(text).strip(" ,-'")
    if text.isascii() and not re.search("[a-z:]", text):
        return text
    text = _ERAS.sub(" ", _STRAYS.sub("", text)).strip()
    found = re.fullmatch(r"(\D*)(\d+[-/.]\d+[-/.]\d+)(\D*)", text)
    words = [w for w in words_in(f"{found[1]} {found[3]}") if w not in _FILLERS] if found else []
    return found[2] if found and (not words or is_weekday(words)) else text


@lru_cache(maxsize=8192)
def day_of(text: str, order: Order, calendar: Calendar = "gregorian") -> date | None:
    text = bare(text)
    day: date | None
    if SERIAL.fullmatch(text):
        day = _SPREADSHEET_EPOCH + timedelta(int(text[:5]))
        day = to_gregorian(day.year, day.month, day.day, calendar)
    elif re.fullmatch(r"1[4-9]\d{8}(?:\d{3})?", text):
        day = _UNIX_EPOCH + timedelta(seconds=int(text[:10]))
    elif parts := parts_of(text, order):
        day = to_gregorian(full_year(parts[0], calendar), *parts[1:], calendar)
    else:
        return None
    return day if day and FIRST_DAY <= day <= LAST_DAY else None


def parts_of(text: str, order: Order) -> tuple[int, int, int] | None:
    """The year, month and day of bare text, as written."""
    if numbers := NUMBERS.fullmatch(text):
        given = [part for part in numbers.groups() if part]
        if order == "ymd" and len(given[2]) == 4:
            return None
        parts = dict(zip(order, map(int, given), strict=True))
        return parts["y"], parts["m"], parts["d"]
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day = (int(part) for part in found.groups() if part)
        return year, month, day
    if found := _VIETNAMESE.search(text):
        return int(found[3]), int(found[2]), int(found[1])
    return _named(text, order)


def _named(text: str, order: Order) -> tuple[int, int, int] | None:
    """`14-Mar-26`, `March 14th, 2026`, `14MAR2026` or `14 de marzo de 2026`."""
    numbers = re.findall(r"\d+", text)
    if len(numbers) != 2 or max(map(len, numbers)) > 4:
        return None
    if len(numbers[0]) == 4 or (order == "ymd" and len(numbers[1]) < 4):
        numbers.reverse()
    words = [word for word in words_in(text) if word not in _FILLERS]
    month = month_of(words) if words and len(numbers[1]) > 1 else None
    return (int(numbers[1]), month, int(numbers[0])) if month else None


def is_day(cell: str) -> bool:
    """Whether a cell starts with a date, in some order and calendar."""
    text = bare(re.sub(r"[T\s:]\d\d?:\d\d.*", "", cell))
    if not re.search(r"\d", text):
        return False
    if (parts := parts_of(text, "dmy")) and any(parts[0] in span for span in YEARS.values()):
        return min(parts[1:]) <= 12 and max(parts[1:]) <= 32
    return bool(day_of(text, "dmy") or day_of(text, "mdy"))
