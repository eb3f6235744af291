"""Notices when screenings or results stop arriving. Each outage is announced once."""

from dataclasses import dataclass, replace
from datetime import date

import polars as pl

from itsc.schemas.alerts import Alert
from itsc.schemas.messages import Message
from itsc.schemas.vocabulary import SMALL_GROUPS, UNKNOWN
from itsc.stats.monitoring.strays import MOST_STRAYS, last_day
from itsc.tasks.alerts.outbox import first_mentions, raise_alert
from itsc.tasks.context import Programme, digest_of
from itsc.tasks.count.levels import shown_levels
from itsc.tasks.ingest.profiles import key_of


@dataclass(frozen=True)
class Watched:
    findings: int  # outages or failed checks, whether or not they were announced before


def watch_feeds(programme: Programme) -> Watched:
    """Raise feed_silent where screenings or results have stopped."""
    seen = programme.store.frame("quality.last_screenings", strays=MOST_STRAYS)
    if seen.is_empty():
        return Watched(0)
    spread = (
        pl.min("first"),
        pl.col("last").explode().top_k(MOST_STRAYS + 1).implode(),
        pl.sum("rows"),
    )
    first, *rest = seen.select(spread).row(0)
    latest = last_day(first, *rest) or first
    if _has_stopped(programme, "screenings", latest):
        return Watched(1)
    no_results = _has_stopped(programme, "results", last_result(programme) or first)
    sites = seen.join(shown_levels(programme), on="profile_id").group_by(site="by:site").agg(spread)
    quiet = {
        f"silent:{key_of(site)}:{last}": (site, last)
        for site, *dates in sites.sort("site").rows()
        if site not in (UNKNOWN, SMALL_GROUPS)
        and (last := last_day(*dates))
        and _is_overdue(programme, last)
        # Unless other sites have carried on, it is the whole feed that is about to be overdue.
        and (latest - last).days > programme.settings.alerts.silent_days / 2
    }
    with programme.store.transaction():
        if new := first_mentions(programme, quiet):
            listed = [quiet[each] for each in quiet if each in new]
            message = Message("alerts.silent_sites", sites=listed)
            raise_alert(programme, Alert("feed_silent", ("sites", digest_of(listed)), message))
    return Watched(no_results + len(quiet))


def last_result(programme: Programme) -> date | None:
    [dates] = programme.store.rows("quality.last_result", as_of=programme.as_of, strays=MOST_STRAYS)
    return last_day(*dates)


def _has_stopped(programme: Programme, feed: str, latest: date) -> bool:
    if overdue := _is_overdue(programme, latest):
        alert = Alert("feed_silent", (feed, latest), Message(f"alerts.no_{feed}", since=latest))
        # A run as of some future day must not use up the alert that a real outage needs.
        while (
            programme.store.value("outbox.raised_on", key=alert.key) or date.min
        ) > programme.as_of:
            alert = replace(alert, about=(*alert.about, "again"))
        raise_alert(programme, alert)
    return overdue


def _is_overdue(programme: Programme, latest: date) -> bool:
    return (programme.as_of - latest).days > programme.settings.alerts.silent_days
