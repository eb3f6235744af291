"""Columns of dates, however they are written. An order of day and month is never guessed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property

import polars as pl

from itsc.readers.fields import days
from itsc.readers.fields.calendars import AHEAD, YEARS, full_year
from itsc.readers.fields.cells import Cells, parse_each, role_of
from itsc.readers.fields.clocks import without_times
from itsc.readers.fields.days import Order, day_of
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.faults import Fault
from itsc.schemas.rows import UNREADABLE_DAY
from itsc.schemas.sources import Calendar, Source

_FROM_1904 = timedelta(1462)
_YEAR = timedelta(365)


@dataclass
class DateReader:
    """Reads a table's date columns, each in the order and the calendar that its cells show."""

    every: Cells  # rows that give no record can still show the order
    source: Source
    saved_on: date
    from_1904: bool
    # By header, for the columns that were read as written but may not be Gregorian.
    doubts: dict[str, Fault] = field(default_factory=dict)

    def read(self, cells: Cells, name: str) -> tuple[pl.Series, pl.Series]:
        """Days, with UNREADABLE_DAY for a cell that is none, and times."""
        if name not in cells.headers:
            return cells.nothing(pl.Date), cells.nothing(pl.Time)
        header, texts = cells.headers[name], self._texts[name]
        calendar = self.source.calendar or self._calendar(texts, header)
        beside = {text for other, each in self._texts.items() if other != name for text in each}
        order = _Orders(header, calendar, self.saved_on).of(texts, beside, self.source.date_order)

        def day(text: str) -> date:
            found = day_of(text, order, calendar)
            is_shifted = self.from_1904 and days.SERIAL.fullmatch(text.strip())
            return UNREADABLE_DAY if not found else found + _FROM_1904 if is_shifted else found

        stamps, times = self._split[name] if cells is self.every else without_times(cells[name])
        return parse_each(stamps, day, pl.Date), cells.nothing(pl.Time) if times is None else times

    @cached_property
    def _split(self) -> dict[str, tuple[pl.Series, pl.Series | None]]:
        names = (n for n in self.every.headers if role_of(n) in ("screened_on", "tested_on"))
        return {name: without_times(self.every[name]) for name in names}

    @cached_property
    def _texts(self) -> dict[str, set[str]]:
        return {
            name: set(map(days.bare, stamps.unique().drop_nulls()))
            for name, (stamps, _) in self._split.items()
        }

    def _calendar(self, texts: set[str], header: str) -> Calendar:
        written = [parts for text in texts if (parts := days.parts_of(text, "dmy"))]
        years = Counter(year for year, _, _ in written)
        for calendar, span in YEARS.items():
            # 69 for 2569 would otherwise be decades ahead. 05 for 1405 could be 2005.
            now = self.saved_on.year + AHEAD[calendar]
            short = {
                y % 100 for y in range(now - 2, now + 1) if y % 100 > self.saved_on.year % 100 + 5
            }
            if 3 * sum(times for y, times in years.items() if y in span or y in short) > len(
                written
            ):
                return calendar
        behind = self.saved_on.year + AHEAD["ethiopian"]
        if 2 * sum(n for y, n in years.items() if full_year(y, "gregorian") <= behind) > len(
            written
        ):
            self._check_not_ethiopian(texts, header)
        return "gregorian"

    def _check_not_ethiopian(self, texts: set[str], header: str) -> None:
        """Its years are seven or eight behind, and it has thirteen months of at most 30 days."""
        gregorian = {text for text in texts if day_of(text, "dmy") or day_of(text, "mdy")}
        ethiopian = {
            text: day
            for text in texts
            if (day := day_of(text, "dmy", "ethiopian") or day_of(text, "mdy", "ethiopian"))
        }
        past = {text for text, day in ethiopian.items() if day <= self.saved_on + _YEAR}
        if len(past - gregorian) > len(gregorian - {*ethiopian}):
            raise RefusedFileError("files.dates_ethiopian", column=header)
        if (
            past
            and gregorian <= {*ethiopian}
            and max(map(ethiopian.__getitem__, past)) > self.saved_on - _YEAR
        ):
            self.doubts[header] = Fault.MAYBE_ETHIOPIAN


@dataclass(frozen=True)
class _Orders:
    header: str
    calendar: Calendar
    saved_on: date

    def of(self, texts: set[str], beside: set[str], stated: Order | None) -> Order:
        """The order of a column's dates, as stated, or as shown by it or by those beside it."""
        numeric = [text for text in texts if days.NUMBERS.fullmatch(text)]
        if not numeric:
            return stated or "dmy"
        order = self._stated(numeric, stated) if stated else self._shown(numeric, beside)
        self._check_none_swapped(numeric, texts.difference(numeric), order)
        return order

    def _stated(self, texts: Sequence[str], order: Order) -> Order:
        others: set[Order] = {"dmy", "mdy"}
        for other in others - {order}:
            # The dates that fit both orders would be misread without a sign.
            if self._only_as(other, order, texts) > max(1, self._only_as(order, other, texts)):
                raise RefusedFileError("files.dates_not_as_stated", column=self.header, order=order)
        return order

    def _shown(self, texts: Sequence[str], beside: set[str]) -> Order:
        order: Order = "dmy"
        for evidence in (texts, beside):
            day_first = self._only_as("dmy", "mdy", evidence)
            month_first = self._only_as("mdy", "dmy", evidence)
            if day_first and month_first:
                raise RefusedFileError("files.dates_in_two_orders", column=self.header)
            if day_first or month_first:
                order = "dmy" if day_first else "mdy"
                break
        else:
            if self._days(texts, "dmy") != self._days(texts, "mdy"):
                raise RefusedFileError("files.dates_ambiguous", column=self.header)
        # 26/03/14 is a real date either way round, but an export covers a short, recent spell.
        as_read, year_first = self._days(texts, order), self._days(texts, "ymd")
        is_rival = year_first and len(year_first) >= len(as_read)
        if is_rival and (not as_read or self._oddness(year_first) < self._oddness(as_read)):
            raise RefusedFileError("files.dates_year_first", column=self.header)
        return order

    def _check_none_swapped(self, numeric: Sequence[str], others: set[str], order: Order) -> None:
        """A spreadsheet set to another order turns 03/04 into the wrong date, and leaves 25/04."""
        left, converted = self._days(numeric, order), self._days(others, order)
        if left and converted and max(d.day for d in converted) <= 12 < min(d.day for d in left):
            swapped = [date(day.year, day.day, day.month) for day in converted]
            if 2 * _span(left + swapped) < _span(left + converted):
                raise RefusedFileError("files.dates_swapped", column=self.header)

    def _days(self, texts: Iterable[str], order: Order) -> list[date]:
        return [day for text in texts if (day := day_of(text, order, self.calendar))]

    def _only_as(self, order: Order, other: Order, texts: Iterable[str]) -> int:
        return len(self._days((t for t in texts if not day_of(t, other, self.calendar)), order))

    def _oddness(self, found: Sequence[date]) -> tuple[timedelta, bool, timedelta]:
        return _span(found), max(found) > self.saved_on, abs(self.saved_on - max(found))


def _span(found: Sequence[date]) -> timedelta:
    return max(found) - min(found)
