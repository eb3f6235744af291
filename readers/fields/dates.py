"""Dates and times, however they are written. An order of day and month is never guessed."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, time, timedelta
from typing import Literal

import polars as pl

from itsc.readers.fields.cells import Cells, parse_each
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.rows import FIRST_DAY, LAST_DAY, UNREADABLE_DAY
from itsc.schemas.vocabulary import fold

Order = Literal["dmy", "mdy", "ymd"]

_SPREADSHEET_EPOCH = date(1899, 12, 30)
_MONTHS = (
    "jan|ene|янв",
    "feb|fev|фев",
    "mar|мар",
    "apr|avr|abr|апр",
    "may|mai|маи|мая",
    "jun|juin|июн",
    "jul|juil|июл",
    "aug|aou|ago|авг",
    "sep|set|сен",
    "oct|out|окт",
    "nov|ноя",
    "dec|dez|dic|дек",
)
_FILLER = re.compile(r"st|nd|rd|th|er|of|del?|г|года|(mon|tue|wed|thu|fri|sat|sun)\w*|mardi|martes")
_CLOCK = (
    r"(?i)[T\s,]\s*([0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?)(?:[.,][0-9]+)?\s*([ap]\.?\s?m\.?)?"
    r"\s*(?:Z|UTC|GMT)?\s*(?:[+-][0-9]{2}(?::?[0-9]{2})?)?\s*$"
)
_SERIAL = r"^\s*[0-9]{5}([.,][0-9]+)\s*$"
_NUMBERS = re.compile(r"(\d\d?) ?[-/. ] ?(\d\d?) ?[-/. ] ?(\d\d|\d{4})\.?")


def days_and_times(cells: Cells, name: str, order: Order) -> tuple[pl.Series, pl.Series]:
    texts, times = cells[name], cells.nothing(pl.Time)
    if texts.unique().str.contains(f":|{_SERIAL}").any():
        texts, times = texts.str.replace(_CLOCK, ""), _times(texts)
    return parse_each(texts, lambda text: day_of(text, order) or UNREADABLE_DAY, pl.Date), times


def _times(cells: pl.Series) -> pl.Series:
    clock = cells.str.extract_groups(_CLOCK).struct.unnest()
    written = parse_each(clock[:, 0] + clock[:, 1].fill_null(""), _time_of, pl.Time)
    fraction = cells.str.extract(_SERIAL).str.replace(",", ".").cast(pl.Float64)
    seconds = (fraction * 86_400).round().clip(0, 86_399).cast(pl.Int64)
    times = written.fill_null((seconds * 10**9).cast(pl.Time))
    # Midnight is how spreadsheets write no time.
    return times.set(times == time.min, None)


def _time_of(clock: str) -> time | None:
    hour, minute, second = [*map(int, re.findall(r"\d+", clock)), 0][:3]
    if clock.lower().endswith(("m", ".")):
        hour = hour % 12 + 12 * ("p" in clock.lower())
    return time(hour, minute, second) if hour < 24 and minute < 60 and second < 60 else None


def day_of(text: str, order: Order) -> date | None:
    text = fold(text)
    if re.fullmatch(r"\d{5}([.,]\d*)?", text):
        day = _SPREADSHEET_EPOCH + timedelta(int(text[:5]))
        return _day(day.year, day.month, day.day)
    if year_first := re.fullmatch(
        r"(\d{4})(?:(\d\d)(\d\d)(?:\d{6}|\.0)?|[-/. ](\d\d?)[-/. ](\d\d?)\.?)", text
    ):
        return _day(*(int(part) for part in year_first.groups() if part))
    if numbers := _NUMBERS.fullmatch(text):
        if order == "ymd" and len(numbers[3]) == 4:
            return None
        parts = dict(zip(order, map(int, numbers.groups()), strict=True))
        return _day(parts["y"], parts["m"], parts["d"])
    return _named_day(text, order)


def _named_day(text: str, order: Order) -> date | None:
    """`14-Mar-26`, `March 14th, 2026`, `14MAR2026` or `14 de marzo de 2026`."""
    numbers = re.findall(r"\d+", text)
    names = [word for word in re.findall(r"[^\W\d_]+", text) if not _FILLER.fullmatch(word)]
    if len(names) != 1 or len(numbers) != 2 or max(map(len, numbers)) > 4:
        return None
    if len(numbers[0]) == 4 or (order == "ymd" and len(numbers[1]) < 4):
        numbers.reverse()
    month = next((n for n, stems in enumerate(_MONTHS, 1) if re.match(stems, names[0])), 0)
    return _day(int(numbers[1]), month, int(numbers[0])) if len(numbers[1]) > 1 else None


def _day(year: int, month: int, day: int) -> date | None:
    try:
        found = date(year + 2000 * (year < 100), month, day)
    except ValueError:
        return None
    return found if FIRST_DAY <= found <= LAST_DAY else None


def order_of(
    column: pl.Series, beside: pl.Series, header: str, stated: Order | None, saved_on: date
) -> Order:
    """The order of a column's dates, as stated, or as shown by it or by the column beside it."""
    texts = _distinct_days(column)
    numeric = [text for text in texts if _NUMBERS.fullmatch(text)]
    if not numeric:
        return stated or "dmy"
    order = (
        _stated(numeric, stated, header) if stated else _shown(numeric, beside, saved_on, header)
    )
    _check_none_swapped(numeric, texts.difference(numeric), order, header)
    return order


def _distinct_days(column: pl.Series) -> set[str]:
    return set(map(fold, column.unique().str.replace(_CLOCK, "").unique().drop_nulls()))


def _stated(texts: Sequence[str], order: Order, header: str) -> Order:
    others: set[Order] = {"dmy", "mdy"}
    for other in others - {order}:
        # The dates that fit both orders would be misread without a sign.
        if _only_as(other, order, texts) > max(1, _only_as(order, other, texts)):
            raise RefusedFileError("files.dates_not_as_stated", column=header, order=order)
    return order


def _shown(texts: Sequence[str], beside: pl.Series, saved_on: date, header: str) -> Order:
    order: Order = "dmy"
    for evidence in (texts, _distinct_days(beside)):
        day_first, month_first = _only_as("dmy", "mdy", evidence), _only_as("mdy", "dmy", evidence)
        if day_first and month_first:
            raise RefusedFileError("files.dates_in_two_orders", column=header)
        if day_first or month_first:
            order = "dmy" if day_first else "mdy"
            break
    else:
        if any(day_of(text, "dmy") != day_of(text, "mdy") for text in texts):
            raise RefusedFileError("files.dates_ambiguous", column=header)
    # 26/03/14 is a real date either way round, but an export covers a short, recent spell.
    as_read, year_first = _days(texts, order), _days(texts, "ymd")
    if year_first and len(year_first) >= len(as_read):
        rival = _oddness(year_first, saved_on)
        if not as_read or rival < _oddness(as_read, saved_on):
            raise RefusedFileError("files.dates_year_first", column=header)
    return order


def _check_none_swapped(
    numeric: Sequence[str], others: Iterable[str], order: Order, header: str
) -> None:
    """A spreadsheet set to another order turns 03/04 into the wrong date, and leaves 25/04 be."""
    left, converted = _days(numeric, order), _days(others, order)
    if left and converted and max(d.day for d in converted) <= 12 < min(d.day for d in left):
        swapped = [date(day.year, day.day, day.month) for day in converted]
        if 2 * _span(left + swapped) < _span(left + converted):
            raise RefusedFileError("files.dates_swapped", column=header)


def _days(texts: Iterable[str], order: Order) -> list[date]:
    return [day for text in texts if (day := day_of(text, order))]


def _only_as(order: Order, other: Order, texts: Iterable[str]) -> int:
    return sum(1 for text in texts if day_of(text, order) and not day_of(text, other))


def _span(found: Sequence[date]) -> timedelta:
    return max(found) - min(found)


def _oddness(found: Sequence[date], saved_on: date) -> tuple[timedelta, bool, timedelta]:
    return _span(found), max(found) > saved_on, abs(saved_on - max(found))
