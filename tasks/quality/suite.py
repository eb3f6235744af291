"""The Great Expectations suite. It sees each site's monthly figures, and nobody's row."""

from collections.abc import Sequence
from datetime import date

import great_expectations as gx
import pandas as pd
import polars as pl
from great_expectations.core import ExpectationSuiteValidationResult
from great_expectations.data_context.types import base
from great_expectations.expectations.core.expect_column_values_to_be_between import (
    ExpectColumnValuesToBeBetween,
)

from itsc.schemas.counts import SITE_MONTH
from itsc.schemas.expectations import Expectation

_PRIVATE = base.DataContextConfig(
    store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
    analytics_enabled=False,
    progress_bars=base.ProgressBarsConfig(globally=False),
)


def validate(
    months: pl.DataFrame, expectations: Sequence[Expectation]
) -> ExpectationSuiteValidationResult:
    """Holds each check's column to its limits. A failure is named by its site and month."""
    suite = [
        ExpectColumnValuesToBeBetween(column=each.check, min_value=each.min, max_value=each.max)
        for each in expectations
    ]
    named = months.with_columns(pl.col("month").cast(pl.String))
    frame = pd.DataFrame({column.name: column.to_numpy() for column in named.iter_columns()})
    context = gx.get_context(_PRIVATE, mode="ephemeral")
    return context.data_sources.pandas_default.read_dataframe(frame).validate(
        gx.ExpectationSuite("site_months", suite),
        result_format={"result_format": "COMPLETE", "unexpected_index_column_names": SITE_MONTH},
    )


def failures_in(result: ExpectationSuiteValidationResult) -> set[tuple[str, str, date]]:
    """The check, site and month of each unexpected value."""
    return {
        (each.expectation_config.kwargs["column"], row["site"], date.fromisoformat(row["month"]))
        for each in result.results
        if each.expectation_config
        for row in each.result["unexpected_index_list"]
    }
