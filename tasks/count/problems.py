"""The rows that reading or linking found fault with."""

import polars as pl

from itsc.schemas.faults import FINDINGS
from itsc.sql.store import Store


def problems(store: Store, query: str, **arguments: object) -> pl.DataFrame:
    """A query on the view of them."""
    columns = pl.DataFrame({"finding": FINDINGS.keys(), "column": FINDINGS.values()})
    store.run("tables.prepare_problems", incoming_columns=columns)
    return store.frame(query, **arguments)
