"""Notices when screenings or results stop arriving. Each outage is announced once."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from itsc.schemas.alerts import Alert
from itsc.schemas.messages import Message
from itsc.schemas.vocabulary import UNKNOWN
from itsc.tasks.alerts.outbox import first_mentions, raise_alert
from itsc.tasks.context import Programme, digest_of
from itsc.tasks.ingest.profiles import key_of, load_profiles


@dataclass(frozen=True)
class Watched:
    findings: int  # outages or failed checks, whether or not they were announced before


def watch_feeds(programme: Programme) -> Watched:
    """Raise feed_silent where screenings or results have stopped."""
    seen = programme.store.frame("quality.last_screenings")
    if seen.is_empty():
        return Watched(0)
    first, latest = seen.select(pl.min("first"), pl.max("latest")).row(0)
    if _has_stopped(programme, "screenings", latest):
        return Watched(1)
    last_result = programme.store.value("quality.last_result", as_of=programme.as_of) or first
    no_results = _has_stopped(programme, "results", last_result)
    sites = seen.join(load_profiles(programme.store, ()), on="profile_id").group_by("by:site")
    quiet = {
        f"silent:{key_of(site)}:{last}": (site, last)
        for site, last in sites.agg(pl.max("latest")).sort("by:site").rows()
        # Unless other sites have carried on, it is the whole feed that is about to be overdue.
        if site != UNKNOWN
        and _is_overdue(programme, last)
        and (latest - last).days > programme.settings.alerts.silent_days / 2
    }
    with programme.store.transaction():
        if new := first_mentions(programme, quiet):
            listed = [quiet[each] for each in quiet if each in new]
            message = Message("alerts.silent_sites", sites=listed)
            raise_alert(programme, Alert("feed_silent", ("sites", digest_of(listed)), message))
    return Watched(no_results + len(quiet))


def _has_stopped(programme: Programme, feed: str, latest: date) -> bool:
    if overdue := _is_overdue(programme, latest):
        message = Message(f"alerts.no_{feed}", since=latest)
        raise_alert(programme, Alert("feed_silent", (feed, latest), message))
    return overdue


def _is_overdue(programme: Programme, latest: date) -> bool:
    return (programme.as_of - latest).days > programme.settings.alerts.silent_days
