"""Whether the people with TB whom a threshold finds differ from those it misses."""

import polars as pl
from scipy.special import chdtrc


def found_and_missed(levels: pl.DataFrame) -> pl.DataFrame:
    """From each level's indicators at one threshold: its share of the found and of the missed.

    `p_value` is Pearson's chi-squared test across a subgroup's levels. It needs exact counts.
    """
    found, missed = pl.col("found"), pl.col("missed")
    cases = found + missed

    def total(column: pl.Expr) -> pl.Expr:
        # One unknown level leaves the whole unknown.
        return pl.when(~column.has_nulls()).then(column.sum()).over("subgroup")

    overall = total(found) / total(cases)
    deviation = (found - cases * overall) ** 2 / (cases * overall * (1 - overall))
    measured = (pl.col("basis") == "measured").all().over("subgroup")
    table = levels.with_columns(
        found=pl.when(pl.col("flagged") > 0).then(pl.col("flagged") * pl.col("ppv")).otherwise(0)
    ).with_columns(found.round(6), missed=(pl.col("with_tb") - found).round(6).abs())
    table = table.select(
        "subgroup",
        "level",
        "threshold",
        "basis",
        found,
        missed,
        pl.col("^sensitivity.*$"),
        share_of_cases=cases / total(cases),
        share_of_found=found / total(found),
        share_of_missed=missed / total(missed),
        chi_squared=pl.when(measured).then(total(pl.when(cases > 0).then(deviation).otherwise(0))),
        freedom=total(cases > 0).cast(pl.Float64) - 1,
    )
    p_value = chdtrc(table["freedom"].to_numpy(), table["chi_squared"].to_numpy())
    known = pl.when(pl.col("freedom") > 0).then(pl.Series(p_value))
    return table.with_columns(p_value=known).drop("chi_squared", "freedom").fill_nan(None)
