"""Measures each site's month, from counts alone."""

from datetime import date, timedelta

import polars as pl

from itsc.schemas.counts import SITE_MONTH
from itsc.schemas.expectations import Check
from itsc.schemas.faults import NOT_OURS, UNLINKED
from itsc.schemas.protocol import with_trace_applied
from itsc.schemas.vocabulary import UNKNOWN, level_key, unify
from itsc.tasks.alerts.feeds import last_result
from itsc.tasks.context import Programme
from itsc.tasks.count.problems import problems
from itsc.tasks.count.spans import ALL_EPISODES, prepare_counting
from itsc.tasks.ingest.profiles import load_profiles

# The time that someone is given to get tested.
GRACE = timedelta(14)
USUAL_MONTHS, FEWEST_USUAL_MONTHS = 6, 3


def site_months(programme: Programme) -> pl.DataFrame:
    """A column for each check, empty where there are too few people or it is too soon to judge."""

    def where_enough(value: pl.Expr, among: pl.Expr) -> pl.Expr:
        return pl.when(among >= programme.settings.quality.min_count).then(value)

    def share(part: str, whole: pl.Expr) -> pl.Expr:
        return where_enough(pl.col(part) / whole, whole)

    screened = pl.col("screened")
    verified, confirmed = with_trace_applied(programme.settings.xpert.trace)
    finished = pl.when(pl.col("month") < programme.as_of.replace(day=1)).then(screened)
    usual = screened.shift().rolling_median(USUAL_MONTHS, min_samples=FEWEST_USUAL_MONTHS)
    measures: dict[Check, pl.Expr] = {
        "volume": where_enough(finished / usual, usual).over("site"),
        "invalid_images": share("invalid", screened.fill_null(0) + pl.col("invalid")),
        "failed_runs": share("failed", pl.col("runs")),
        "flagged_tested": share("flagged_done", pl.col("flagged_due")),
        "audit_tested": share("audit_done", pl.col("audit_due")),
        "results_linked": share("linked", pl.col("results")),
        "turnaround": where_enough(pl.col("days"), pl.col("answered")),
        "screened": finished.cast(pl.Float64),
        "flagged": share("flagged_people", screened),
        "positivity": where_enough(confirmed / verified, verified),
        "unflagged_tested": share("unflagged_done", pl.col("unflagged_due")),
    }
    tallies = _with_empty_months(_tallies(programme)).with_columns(pl.col("invalid").fill_null(0))
    return tallies.select(*SITE_MONTH, *(value.alias(name) for name, value in measures.items()))


def _tallies(programme: Programme) -> pl.DataFrame:
    store = programme.store
    prepare_counting(programme, ALL_EPISODES)
    profiles = load_profiles(store, ()).select("profile_id", level="by:site")
    # One export may simply come later than the other, so each is judged only as far as the
    # other has reached, until a result would be too late to link.
    overdue = programme.as_of - timedelta(programme.settings.linkage.days_after)
    results_to = last_result(programme) or date.min
    screenings_to = store.frame("count.versions").select(pl.max("last_day")).item()
    tallies = problems(
        store,
        "quality.tallies",
        profile_sites=profiles,
        spellings=_spellings(store.frame("quality.named_sites"), profiles["level"]),
        as_of=programme.as_of,
        due=max(results_to, overdue) - GRACE,
        screenings_to=max(screenings_to, overdue),
        unlinked=[f"rows.{finding}" for finding in UNLINKED | NOT_OURS if finding != "wrong"],
    )
    # A site with so few people may be a person's name in the wrong column.
    people = pl.max_horizontal(pl.sum("screened", "results").over("site"))
    return tallies.filter(people >= programme.settings.report.min_group)


def _spellings(named: pl.DataFrame, levels: pl.Series) -> pl.DataFrame:
    """Each site that a result or a rejected row names, as the screenings spell it."""
    known = levels.unique().to_frame("level").with_columns(key=level_key(pl.col("level")))
    named = named.with_columns(own=unify(named["site"]), key=level_key(pl.col("site")))
    return named.join(known.unique("key"), on="key", how="left").select(
        "site", level=pl.coalesce("level", "own", pl.lit(UNKNOWN))
    )


def _with_empty_months(tallies: pl.DataFrame) -> pl.DataFrame:
    """A month with no screenings, between two that have some, counts as zero."""
    open_months = (
        tallies.drop_nulls("screened")
        .group_by("site")
        .agg(month=pl.date_range(pl.min("month"), pl.max("month"), "1mo"), nobody=pl.lit(0))
        .explode("month")
    )
    joined = tallies.join(open_months, on=SITE_MONTH, how="full", coalesce=True)
    return joined.with_columns(screened=pl.coalesce("screened", "nobody")).sort(SITE_MONTH)
