"""Counts to the two tables of figures that users export."""

import polars as pl

from itsc.stats.accuracy.indicators import tables
from itsc.stats.counts import Assumptions, Counts


def named_tables(
    counts: Counts, scores: pl.DataFrame, assumptions: Assumptions, product: str, version: str
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The indicators and the summary, with their product and version in front."""
    indicators, summary = (
        table.with_columns(product=pl.lit(product), version=pl.lit(version)).select(
            "product", "version", *table.columns
        )
        for table in tables(counts, scores, assumptions)
    )
    return indicators, summary
