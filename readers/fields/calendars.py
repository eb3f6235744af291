"""Calendars other than the Gregorian. Each library is imported only when a file needs it."""

# ruff: noqa: PLC0415

from datetime import date

from itsc.schemas.sources import Calendar

# The years that stand for about 2000 to 2069, and could be in no other calendar.
YEARS: dict[Calendar, range] = {
    "buddhist": range(2543, 2613),
    "nepali": range(2070, 2101),
    "hijri": range(1421, 1493),
    "solar_hijri": range(1379, 1421),
}
# How far each calendar's years run ahead of the Gregorian, in the 2020s and 2030s.
AHEAD: dict[Calendar, int] = {
    "gregorian": 0,
    "ethiopian": -7,
    "buddhist": 543,
    "nepali": 57,
    "hijri": -578,
    "solar_hijri": -621,
}


def full_year(year: int, calendar: Calendar) -> int:
    """Two digits stand for the first such year from the start of the Gregorian century."""
    first = 2000 + AHEAD[calendar] - (calendar != "gregorian")
    return year if year > 99 else first + (year - first) % 100


def to_gregorian(year: int, month: int, day: int, calendar: Calendar) -> date | None:
    # A year of our own century is Gregorian, as columns mix the two. Ethiopia's are too near.
    if calendar != "ethiopian" and 2000 <= year < 2070:
        calendar = "gregorian"
    try:
        return _converted(year, month, day, calendar)
    except ValueError, OverflowError:
        return None


def _converted(year: int, month: int, day: int, calendar: Calendar) -> date | None:
    found: date
    match calendar:
        case "gregorian" | "buddhist":
            found = date(year - AHEAD[calendar], month, day)
        case "nepali":
            import nepali_datetime

            found = nepali_datetime.date(year, month, day).to_datetime_date()
        case "hijri":
            from hijridate import Hijri

            found = date(*Hijri(year, month, day).to_gregorian().datetuple())
        case "solar_hijri":
            from persiantools.jdatetime import JalaliDate

            found = JalaliDate(year, month, day).to_gregorian()  # type: ignore[no-untyped-call]
        case "ethiopian":
            from ethiopian_date_converter import ethiopian_date_convertor as ethiopian

            given = ethiopian.EthDate(day, month, year)
            moment = ethiopian.to_gregorian(given)
            # The library carries a day that does not exist into the next month.
            if ethiopian.to_ethiopian(moment) != given:
                return None
            found = moment.date()
    return found
