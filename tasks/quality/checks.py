"""Runs the Great Expectations suite on each site's month, and announces what newly fails."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from itsc.schemas.alerts import Alert
from itsc.schemas.errors import UsageError
from itsc.schemas.expectations import DEFAULTS, MEASURES, Check, Expectation
from itsc.stats.wording import listed
from itsc.tasks.alerts.delivery import first_mentions
from itsc.tasks.context import Run, digest_of, resume_run
from itsc.tasks.ingest.profiles import covers
from itsc.tasks.quality.site_months import KEYS, site_months

RESULTS = pl.Schema(
    {
        "site": pl.String,
        "month": pl.Date,
        "check": pl.String,
        "value": pl.Float64,
        "expected": pl.String,
        "passed": pl.Boolean,
    }
)
MOST_FAILURES_LISTED = 20


def check_sites(run: Run) -> None:
    results = RESULTS.to_frame()
    if run.store.rows("quality.last_screenings"):
        results = judge(site_months(run), (*DEFAULTS, *run.settings.quality.expect))
    failed = results.filter(~pl.col("passed")).sort("month", "site", descending=[True, False])
    subjects = failed.select(pl.concat_str("check", "month", "site", separator=":")).to_series()
    with run.store.transaction():
        run.store.run("quality.keep", incoming=results)
        run.store.remember(checked=digest_of(results.rows()))
        new = failed.filter(subjects.is_in(list(first_mentions(run, subjects))))
        for check in MEASURES:
            if (own := new.filter(check=check)).height:
                run.raise_alert(_alert(check, own))


def latest_results(folder: Path) -> pl.DataFrame:
    with resume_run(folder) as run:
        return run.store.frame("quality.results")


def judge(months: pl.DataFrame, expectations: Sequence[Expectation]) -> pl.DataFrame:
    """A row for each value that some expectation limits."""
    sites = months["site"].unique().to_list()
    for name in {name for each in expectations for name in each.sites}:
        if not any(covers([name], site) for site in sites):
            raise UsageError(f'[[quality.expect]] names the site "{name}", which no file has.')
    # The last expectation to cover a site is the one that holds there.
    ruling = {(e.check, site): e for e in expectations for site in sites if covers(e.sites, site)}
    suite = [each for each in dict.fromkeys(ruling.values()) if each.wording]
    columns = [
        pl.when(pl.col("site").is_in([s for (_, s), e in ruling.items() if e == each]))
        .then(each.check)
        .alias(str(number))
        for number, each in enumerate(suite)
    ]
    values = months.select(columns)
    failures = _unexpected_rows(values, suite)
    judged = (
        months.select(
            *KEYS,
            check=pl.lit(each.check),
            value=column,
            expected=pl.lit(each.wording),
            passed=~pl.int_range(pl.len()).is_in(failures[column.name]),
        )
        for each, column in zip(suite, values.iter_columns(), strict=True)
    )
    return pl.concat([RESULTS.to_frame(), *judged]).drop_nulls("value").sort(*KEYS, "check")


def _unexpected_rows(values: pl.DataFrame, suite: Sequence[Expectation]) -> dict[str, list[int]]:
    """For each column, the rows outside the limits of the expectation in the same place."""
    import great_expectations as gx
    import pandas as pd
    from great_expectations.data_context.types import base
    from great_expectations.expectations.core.expect_column_values_to_be_between import (
        ExpectColumnValuesToBeBetween,
    )

    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        analytics_enabled=False,
        progress_bars=base.ProgressBarsConfig(globally=False),
    )
    context = gx.get_context(config, mode="ephemeral")
    frame = pd.DataFrame({column.name: column.to_numpy() for column in values.iter_columns()})
    expectations = [
        ExpectColumnValuesToBeBetween(column=name, min_value=each.min, max_value=each.max)
        for name, each in zip(values.columns, suite, strict=True)
    ]
    outcome = context.data_sources.pandas_default.read_dataframe(frame).validate(
        gx.ExpectationSuite("site_months", expectations), result_format="COMPLETE"
    )
    return {
        each.expectation_config.kwargs["column"]: each.result["unexpected_index_list"]
        for each in outcome.results
        if each.expectation_config
    }


def _alert(check: Check, failures: pl.DataFrame) -> Alert:
    measure = MEASURES[check]
    lines = [
        f"- {site}, {month:%B %Y}: {measure.written(value)} (expected {expected})"
        for site, month, _, value, expected, _ in failures.head(MOST_FAILURES_LISTED).rows()
    ]
    if failures.height > MOST_FAILURES_LISTED:
        lines.append(f"- and {failures.height - MOST_FAILURES_LISTED:,} more, in the workbook")
    sites = listed(failures["site"].unique(maintain_order=True).to_list(), most=2)
    body = "\n".join([f"{measure.label}:", *lines, "", measure.advice])
    about = (check, digest_of(failures[KEYS].rows()))
    return Alert("data_quality", about, f"The {check} check failed at {sites}", body)
