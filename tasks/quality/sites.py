"""Sites that have limits of their own, and no data."""

from itsc.schemas.messages import Message
from itsc.schemas.vocabulary import UNKNOWN
from itsc.tasks.context import Programme
from itsc.tasks.ingest.profiles import key_of


def sites_without_data(programme: Programme) -> list[Message]:
    """Each may be misspelt, or may not have opened yet."""
    named = {site for each in programme.settings.quality.expect for site in each.sites}
    if not named:
        return []
    known = {key_of(site) for (site,) in programme.store.rows("link.sites") if site}
    return [
        Message("programme.no_such_site_to_check", site=site)
        for site in sorted(named)
        if key_of(site) not in known | {UNKNOWN}
    ]
