"""Keeps out of a report whatever might describe a person."""

from collections.abc import Sequence

import polars as pl
import polars.selectors as cs

from itsc.schemas.vocabulary import UNKNOWN

# Sums that are not whole numbers, but would give a count away all the same.
_TOTALS = ("with_tb", "cost")


def withhold_small(
    table: pl.DataFrame, minimum: int | pl.Expr, keep: Sequence[str], parts: Sequence[str] = ()
) -> pl.DataFrame:
    """Blanks the rows that count so few people that one of them might be recognised.

    `parts` names a column whose levels add up to a total, after any that says which total. The
    blanked level could be had by subtraction, so the next smallest is `rounded`: it keeps no
    counts, and two digits of the rest.
    """
    small = pl.col("screened") < minimum
    marked = table.with_columns(too_small=small, rounded=False)
    if not marked["too_small"].any():
        return marked
    if parts:
        cover = _next_smallest(marked.unique(parts), minimum, *parts).select(parts).to_struct()
        marked = marked.with_columns(rounded=pl.struct(parts).is_in(cover.implode()))
    figures = ~cs.by_name(*keep, "too_small", "rounded", require_all=False)
    counts = figures & (cs.integer() | cs.by_name(*_TOTALS, require_all=False))
    rates = (figures & cs.float() & ~counts).as_expr()
    return marked.with_columns(
        pl.when(~pl.col("rounded")).then(counts).name.keep(),
        pl.when("rounded").then(rates.round_sig_figs(2)).otherwise(rates).name.keep(),
    ).with_columns(pl.when(~pl.col("too_small")).then(figures).name.keep())


def _next_smallest(groups: pl.DataFrame, minimum: int | pl.Expr, *parts: str) -> pl.DataFrame:
    people, small, level = pl.col("screened"), pl.col("too_small"), pl.col(parts[-1])
    # Nobody can be recognised by a blank cell.
    hidden = (people * (small & (level.cast(pl.String) != UNKNOWN))).sum()
    needed = (hidden > 0) & (hidden < minimum)
    chosen = needed & ~small & (level == level.sort_by(small, people, level).first())
    return groups.filter(chosen.over(parts[:-1]) if parts[:-1] else chosen)
