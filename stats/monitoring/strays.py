"""A few mistyped dates must not move a programme's last day, or its usual month."""

from collections.abc import Sequence
from datetime import date

import polars as pl

# So many of the last records may be strays, if there are this many in all to judge by.
MOST_STRAYS, FEWEST_RECORDS = 5, 100
# A stray lies this many days, and this many usual gaps between records, after the rest.
LEAST_GAP, USUAL_GAPS = 14, 20
# A stray month has under this part of a usual one, and is either this small or has no neighbour.
STRAY_SHARE, HANDFUL = 0.05, 20


def last_day(first: date | None, last: Sequence[date] | None, records: int) -> date | None:
    """The last day of real work, from the first date and at least MOST_STRAYS + 1 of the last."""
    days = sorted(last or ())[-MOST_STRAYS - 1 :]
    if first is None or records < FEWEST_RECORDS or not days:
        return max(days, default=None)
    allowed = max(LEAST_GAP, USUAL_GAPS * (days[0] - first).days / records)
    return max(day for day in days if (day - days[0]).days <= allowed)


def stray_months(timeline: pl.DataFrame) -> list[date]:
    people, month = pl.col("screened"), pl.col("month")
    months = timeline.group_by(month).agg(people.sum()).sort(people)
    # The month of the median person, which strays cannot move however many months they touch.
    usual = people.filter(people.cum_sum() >= people.sum() / 2).min()
    every = month.implode()
    has_neighbour = month.dt.offset_by("1mo").is_in(every) | month.dt.offset_by("-1mo").is_in(every)
    stray = (people < STRAY_SHARE * usual) & ((people < HANDFUL) | ~has_neighbour)
    return months.filter(stray)["month"].to_list()


def without_strays(timeline: pl.DataFrame) -> pl.DataFrame:
    strays = stray_months(timeline)
    return timeline.filter(~pl.col("month").is_in(strays)) if strays else timeline
