"""A table as CSV."""

import polars as pl


def as_csv(table: pl.DataFrame) -> str:
    # A spreadsheet would run text that starts like a formula.
    return table.with_columns(pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1")).write_csv()
