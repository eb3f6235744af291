"""What a programme did: people, tests and money, by month and by site."""

from dataclasses import astuple, dataclass
from datetime import date

import numpy as np
import polars as pl

from itsc.reports.views.disclosure import withhold_small
from itsc.reports.views.results import Records, Results, VersionResults
from itsc.schemas.counts import EVERYONE
from itsc.schemas.protocol import FLAGGED, MARKED_AUDIT, with_trace_applied
from itsc.schemas.settings import Costs, Settings
from itsc.schemas.tables import LIMIT_ENDINGS
from itsc.stats.arrays import Floats
from itsc.stats.counts import Assumptions
from itsc.stats.decision.demand import TypicalMonth
from itsc.stats.monitoring.strays import without_strays
from itsc.stats.planning.costs import Workload, cost_table

WORKING_DAYS_A_MONTH = 21

_AUDITED = ~FLAGGED & MARKED_AUDIT
_OTHERS = ~FLAGGED & ~_AUDITED


@dataclass(frozen=True)
class Milestone:
    """A threshold or a software version came into use."""

    month: date
    version: VersionResults
    threshold: float | None  # None when it is the version that is new


def activity(version: VersionResults, settings: Settings, *by: str) -> pl.DataFrame:
    """Totals for each `site` or `month`, or one row for everyone."""
    return programme_activity((version,), settings, *by)


def programme_activity(
    versions: tuple[VersionResults, ...], settings: Settings, *by: str
) -> pl.DataFrame:
    cells = pl.concat(map(_deciding, versions)).with_columns(
        *with_trace_applied(settings.xpert.trace)
    )
    totals = _totals()
    counted = cells.group_by(by).agg(**totals).sort(by) if by else cells.select(**totals)
    table = counted.with_columns(**_rates(settings.costs)).collect()
    return withhold_small(table, settings.report.min_group, by, parts=by)


def calendar(months: pl.Series) -> list[date]:
    """Every month from the first to the last, so that a pause shows as a gap."""
    if months.is_empty():
        return []
    return pl.date_range(min(months), max(months), "1mo", eager=True).to_list()


def monthly_costs(version: VersionResults, results: Results) -> pl.DataFrame:
    """A typical recent month at every threshold. Empty without prices, or with too few people."""
    settings, everyone = results.settings, version.as_decided
    if everyone is None:
        everyone = version.indicators.filter(subgroup=EVERYONE)
    if not (settings and settings.costs and version.in_use) or version.timeline is None:
        return pl.DataFrame()
    if everyone["screened"][0] < settings.report.min_group:
        return pl.DataFrame()
    month = version.month or TypicalMonth.of(
        without_strays(version.timeline), Assumptions(algorithm=settings.algorithm)
    )
    audited: Floats | float = month.audited
    if forecasts := version.forecasts:
        spared = np.array([at.tests_saved for at in forecasts]) * month.people
        audited = np.array([at.audit_tests for at in forecasts]) / spared.clip(min=1)
        audited /= month.savings.unreferred
    work = Workload(
        month.people,
        settings.costs.test,
        settings.costs.screen,
        audited + month.otherwise_tested,
        days=WORKING_DAYS_A_MONTH,
        savings=month.savings,
    )
    # The table works out its own ranges, and a report must have but one for the same people.
    return cost_table(everyone, work).with_columns(
        pl.Series(
            f"cases_{name}{end}", [astuple(getattr(at, name))[n] for at in forecasts], pl.Float64
        )
        for name in ("found", "missed") * bool(forecasts)
        for n, end in enumerate(LIMIT_ENDINGS)
    )


def milestones(versions: tuple[VersionResults, ...]) -> list[Milestone]:
    """Every one after the programme's first month, oldest first."""
    found = []
    thresholds = pl.col("threshold").drop_nulls().unique().sort()
    monthly = [
        _deciding(v).group_by("month").agg(thresholds).sort("month").collect() for v in versions
    ]
    first = min((month for months in monthly for month in months["month"]), default=None)
    for version, months in zip(versions, monthly, strict=True):
        before = None
        for month, in_force in months.rows():
            if before is not None:
                found += [Milestone(month, version, new) for new in in_force if new not in before]
            elif month != first:
                found.append(Milestone(month, version, None))
            before = in_force
    return sorted(found, key=lambda change: change.month)


def intake_totals(intake: pl.DataFrame) -> dict[str, int]:
    counts = pl.col("read", "kept", "repeated", "set_aside").sum()
    return intake.filter(status="loaded").select(counts, files=pl.len()).row(0, named=True)


def failed_checks(results: Results, records: Records) -> tuple[pl.DataFrame, int]:
    """The failures that a report covers, latest first, and how many checks were made."""
    made = records.quality
    if results.period:
        first, last = results.period
        made = made.filter(pl.col("month").is_between(first.replace(day=1), last))
    if results.site:
        made = made.filter(site=results.site)
    failed = made.filter(~pl.col("passed")).drop("passed")
    if results.settings and results.versions and len(failed):
        sizes = programme_activity(results.versions, results.settings, "site", "month")
        small = sizes.select("site", "month", "too_small")
        failed = failed.join(small, on=("site", "month"), how="left")
        shown = pl.when(pl.col("too_small").ne_missing(True)).then("value")
        failed = failed.with_columns(shown).drop("too_small")
    return failed.sort("month", "site", "check", descending=[True, False, False]), len(made)


def _deciding(version: VersionResults) -> pl.LazyFrame:
    """Where two versions read one X-ray, the person counts under the one that decided."""
    assert version.timeline is not None
    return version.timeline.lazy().filter("decided")


def _totals() -> dict[str, pl.Expr]:
    def total(name: str, among: pl.Expr | bool = True) -> pl.Expr:
        # A pool's cartridge is shared among its members, who may fall in different rows.
        return (pl.col(name) * among).sum().round().cast(pl.Int64)

    counts = ("tested", "verified", "confirmed", "cartridges")
    routes = {"flagged": FLAGGED, "audit": _AUDITED, "other": _OTHERS}
    return {
        "screened": total("screened"),
        "flagged": total("screened", FLAGGED),
        **{name: total(name) for name in (*counts, "rif_known", "rif_resistant")},
        **{f"{route}_{name}": total(name, who) for route, who in routes.items() for name in counts},
        **{name: total(name) for name in ("pending", "pooled", "pool_cartridges", "unresolved")},
    }


def _rates(costs: Costs | None) -> dict[str, pl.Expr]:
    def ratio(above: pl.Expr | str, below: str) -> pl.Expr:
        return pl.when(pl.col(below) > 0).then(above) / pl.col(below)

    rates = {
        "flagged_untested": pl.col("flagged") - pl.col("flagged_tested"),
        "flagged_share": ratio("flagged", "screened"),
        "follow_through": ratio("flagged_tested", "flagged"),
        "positivity": ratio("flagged_confirmed", "flagged_verified"),
        "nns": ratio("screened", "confirmed"),
        "rif_share": ratio("rif_resistant", "rif_known"),
    }
    if costs:
        cost = pl.col("cartridges") * costs.test + pl.col("screened") * costs.screen
        rates |= {"cost": cost, "cost_per_case": ratio(cost, "confirmed")}
    return rates
