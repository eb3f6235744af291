"""Notices when screenings or results stop arriving. Each outage is announced once."""

from datetime import date

import polars as pl

from itsc.schemas.alerts import Alert
from itsc.schemas.vocabulary import UNKNOWN
from itsc.tasks.alerts.delivery import first_mentions
from itsc.tasks.context import Run, digest_of
from itsc.tasks.ingest.profiles import key_of, load_profiles

MOST_SITES_LISTED = 50
ADVICE = (
    "If the work has gone on, put the missing exports in the inbox. "
    "`itsc status` shows any file that was refused."
)


def watch_feeds(run: Run) -> None:
    seen = run.store.frame("quality.last_screenings")
    if seen.is_empty():
        return
    first, latest = seen.select(pl.min("first"), pl.max("latest")).row(0)
    last_result = run.store.value("quality.last_result", as_of=run.as_of) or first
    if _is_overdue(run, latest):
        run.raise_alert(_stopped("screenings", latest))
        return
    if _is_overdue(run, last_result):
        run.raise_alert(_stopped("test results", last_result))
    sites = seen.join(load_profiles(run.store, ()), on="profile_id").group_by("by:site")
    silent = {
        f"silent:{key_of(site)}:{last}": (site, last)
        for site, last in sites.agg(pl.max("latest")).sort("by:site").rows()
        # Unless other sites have carried on, it is the whole feed that is about to be overdue.
        if site != UNKNOWN
        and _is_overdue(run, last)
        and (latest - last).days > run.settings.alerts.silent_days / 2
    }
    with run.store.transaction():
        if new := first_mentions(run, silent):
            run.raise_alert(_silent_sites([silent[each] for each in silent if each in new]))


def _is_overdue(run: Run, latest: date) -> bool:
    return (run.as_of - latest).days > run.settings.alerts.silent_days


def _stopped(what: str, latest: date) -> Alert:
    body = f"No file holds {what} dated after {latest}, so the figures are out of date. {ADVICE}"
    return Alert("feed_silent", (what.split()[-1], latest), f"No {what} since {latest}", body)


def _silent_sites(sites: list[tuple[str, date]]) -> Alert:
    from itsc.stats.wording import listed

    lines = [f"- {site}: none since {latest}" for site, latest in sites[:MOST_SITES_LISTED]]
    if len(sites) > MOST_SITES_LISTED:
        lines.append(f"- and {len(sites) - MOST_SITES_LISTED:,} more")
    title = f"No recent screenings from {listed([site for site, _ in sites], most=2)}"
    body = "\n".join(["Other sites have sent screenings since these last did:", *lines, "", ADVICE])
    return Alert("feed_silent", ("sites", digest_of(sites)), title, body)
