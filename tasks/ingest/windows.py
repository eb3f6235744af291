"""Which of the rows that a save lacks fell off the old end of a rolling window."""

from datetime import date, timedelta

import polars as pl

from itsc.tasks.ingest.edits import HANDFUL, IS_EDITED, IS_RECORD

# A window may go by another date than ours, such as a result's release, so its edge is ragged.
RAGGED = timedelta(7)
# A handful of rows so long before the rest is mistyped, and not the start of a window.
STRAY_GAP = timedelta(180)

_dated, _line = pl.col("dated"), pl.col("line")
# The same for missing lines that were next to each other.
RUN = (_line - _line.rank("dense").over("sheet")).alias("run")


def by_date(missing: pl.DataFrame, held: pl.DataFrame, *, goes_on: bool) -> pl.Expr:
    """For a window of so many days. `goes_on` says that the file is known to be one."""
    records = held.select("kind", "dated").filter(IS_RECORD)
    start = _first_day(missing.filter(IS_RECORD), records)
    # What a filter leaves lies all along the way, and is most of the save.
    if start is None or (records["dated"] < start).sum() > records.height / 2:
        return pl.lit(False)
    is_far = (_dated < start - STRAY_GAP).fill_null(False) & ~IS_EDITED
    is_stray = is_far & (_line.filter(is_far).n_unique() < HANDFUL)
    is_before = (_dated < start).fill_null(False) & ~IS_EDITED & ~is_stray
    middle = held.select(_dated.median().cast(pl.Date)).item()
    edge = start + min(RAGGED, (middle - start) / 2)
    on_the_edge = (is_before.any() & (_dated <= edge)) | (pl.lit(goes_on) & (_dated <= start))
    is_undated_beside = _dated.is_null() & is_before.any().over("sheet", "run")
    return is_before | is_undated_beside | (on_the_edge.fill_null(False) & ~is_stray)


def by_line(held: pl.DataFrame, gained: pl.DataFrame, growth: int) -> pl.Expr:
    """For a file in order of entry, which loses lines at one end as it gains them at the other."""
    first, last = held.select(_line.min(), _line.max().alias("last")).row(0)
    at_top, at_foot = (each in gained["line"] for each in (first, last))
    if at_top == at_foot:
        return pl.lit(False)
    at_far_end: pl.Expr = _line.max() >= last - growth if at_top else _line.min() <= first
    return at_far_end.over("sheet", "run")


def redated(held: pl.DataFrame, gained: pl.DataFrame) -> pl.Expr:
    """A row near the first day has been mended, not left behind, if its person has a new one."""
    first = pl.lit(held.select(_dated.min()).item(), pl.Date)
    people = gained.filter(_dated <= first + RAGGED)["person"]
    return (pl.col("person").is_in(people.implode()) & (_dated >= first - RAGGED)).fill_null(False)


def _first_day(missing: pl.DataFrame, held: pl.DataFrame) -> date | None:
    """The day that best parts the rows that went from those that the save holds."""
    stayed, went = held.group_by("dated").len("stayed"), missing.group_by("dated").len("went")
    days = stayed.join(went, on="dated", how="full", coalesce=True).drop_nulls("dated")
    lead = pl.coalesce(-pl.col("stayed").cast(pl.Int64), "went").cum_sum().shift(fill_value=0)
    days = days.sort("dated").with_columns(lead=lead).drop_nulls("stayed")
    return days["dated"][days["lead"].arg_max() or 0] if days.height else None
