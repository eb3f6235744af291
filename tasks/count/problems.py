"""The rows that reading or linking found fault with."""

import polars as pl

from itsc.schemas.faults import CHANGED, FINDINGS, NOT_OURS, NOTHING_TO_FIX
from itsc.sql.store import Store

HARMLESS = [*map(str, NOTHING_TO_FIX), *(f"rows.{finding}" for finding in CHANGED | NOT_OURS)]


def problems(store: Store, query: str, **arguments: object) -> pl.DataFrame:
    """A query on the view of them."""
    store.define(
        "ids.macros",
        "problems.prepare",
        incoming_columns=pl.DataFrame({"finding": FINDINGS.keys(), "column": FINDINGS.values()}),
        incoming_harmless=pl.DataFrame({"code": HARMLESS}),
    )
    return store.frame(query, **arguments)
