"""Records that a threshold was changed on the devices."""

from datetime import date, timedelta
from pathlib import Path

from itsc.schemas.counts import ALL
from itsc.schemas.errors import UsageError
from itsc.schemas.scores import check_threshold
from itsc.tasks.context import open_programme
from itsc.tasks.count.thresholds import Change
from itsc.tasks.link.versions import scale_of
from itsc.tasks.programme.choosing import choose_level, choose_version


def apply_threshold(
    folder: Path,
    threshold: float,
    start: date,
    *,
    groups: list[tuple[str, str]],
    product: str | None = None,
    version: str | None = None,
) -> list[Change]:
    """Record a change for these (subgroup, level) groups, or with none for everyone."""
    # One day's grace, for a server in another time zone.
    if start > date.today() + timedelta(1):
        raise UsageError("programme.change_in_future", start=start)
    with open_programme(folder) as programme, programme.store.transaction():
        product, version = choose_version(programme, product, version)
        check_threshold(threshold, scale_of(programme.settings.cad, product, version))
        scopes = [
            (subgroup, choose_level(programme, subgroup, level)) for subgroup, level in groups
        ]
        changes = [
            Change(product, version, subgroup, level, threshold, start)
            for subgroup, level in scopes or [ALL]
        ]
        for change in changes:
            programme.store.run("decisions.apply", **vars(change))
        return changes
