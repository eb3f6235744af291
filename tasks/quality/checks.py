"""The `check_quality` step."""

import json
from collections.abc import Sequence

import polars as pl

from itsc.schemas.alerts import Alert
from itsc.schemas.counts import SITE_MONTH
from itsc.schemas.expectations import DEFAULTS, UNITS, Check, Expectation, FailedCheck
from itsc.schemas.messages import Message
from itsc.sql.opening import store_path
from itsc.sql.store import as_columns, from_columns
from itsc.tasks.alerts.feeds import Watched
from itsc.tasks.alerts.outbox import first_mentions, raise_alert
from itsc.tasks.context import Programme, digest_of
from itsc.tasks.files import keep_privately
from itsc.tasks.ingest.profiles import covers
from itsc.tasks.quality.site_months import site_months
from itsc.tasks.quality.suite import failures_in, validate
from itsc.tasks.retention import supersede

CHECK_RESULTS = pl.Schema(
    {
        "site": pl.String,
        "month": pl.Date,
        "check": pl.String,
        "value": pl.Float64,
        "code": pl.String,  # what was expected
        "figures": pl.String,
        "passed": pl.Boolean,
    }
)


def check_quality(programme: Programme) -> Watched:
    """Check each site's month, keep the results, and announce what newly fails."""
    results = CHECK_RESULTS.to_frame()
    if programme.store.rows("count.people"):
        results = _judge(programme, site_months(programme))
    failed = results.filter(~pl.col("passed")).sort("month", "site", descending=[True, False])
    subjects = failed.select(pl.concat_str("check", "month", "site", separator=":")).to_series()
    with programme.store.transaction():
        programme.store.run("quality.keep", incoming=results)
        new = failed.filter(subjects.is_in(list(first_mentions(programme, subjects))))
        for check in UNITS:
            if (own := new.filter(check=check)).height:
                raise_alert(programme, _alert(check, own))
    return Watched(failed.height)


def _judge(programme: Programme, months: pl.DataFrame) -> pl.DataFrame:
    """A row for each value that some expectation limits."""
    rows, validations = [], []
    expectations = (*DEFAULTS, *programme.settings.quality.expect)
    for sites, suite in _suites(months["site"].unique().sort().to_list(), expectations).items():
        batch = months.filter(pl.col("site").is_in(sites))
        validation = validate(batch, suite)
        validations.append({"sites": sites, "validation": json.loads(str(validation))})
        failures = failures_in(validation)
        for each in suite:
            limits = Message("checks.limits", check=each.check, least=each.min, most=each.max)
            expected = as_columns(limits).values()
            rows += [
                (
                    site,
                    month,
                    each.check,
                    value,
                    *expected,
                    (each.check, site, month) not in failures,
                )
                for site, month, value in batch.select(*SITE_MONTH, each.check).drop_nulls().rows()
            ]
    # Beside the store, since a figure may rest on fewer people than a report would show.
    kept = store_path(programme.folder).with_name("checks") / f"{programme.as_of}.json"
    keep_privately(kept, json.dumps(validations, indent=1, ensure_ascii=False))
    supersede(programme, [kept])
    return pl.DataFrame(rows, CHECK_RESULTS, orient="row").sort(*SITE_MONTH, "check")


def _suites(
    sites: list[str], expectations: Sequence[Expectation]
) -> dict[tuple[str, ...], list[Expectation]]:
    """The expectations that set limits, by the sites at which they hold."""
    # The last expectation to cover a site is the one that holds there.
    ruling = {(e.check, site): e for e in expectations for site in sites if covers(e.sites, site)}
    suites: dict[tuple[str, ...], list[Expectation]] = {}
    for each in dict.fromkeys(ruling.values()):
        if (each.min, each.max) != (None, None):
            own = tuple(site for site in sites if ruling.get((each.check, site)) == each)
            suites.setdefault(own, []).append(each)
    return suites


def _alert(check: Check, failed: pl.DataFrame) -> Alert:
    failures = [
        FailedCheck(site, month, value, from_columns(code, figures))
        for site, month, _, value, code, figures, _ in failed.rows()
    ]
    message = Message("alerts.check_failed", check=check, failures=failures)
    return Alert("data_quality", (check, digest_of(failed[SITE_MONTH].rows())), message)
