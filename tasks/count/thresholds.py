"""The thresholds in force: where each version started, and the changes recorded since."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from itsc.schemas.counts import ALL, EVERYONE
from itsc.tasks.context import Programme
from itsc.tasks.ingest.profiles import key_of
from itsc.tasks.link.versions import matching


@dataclass(frozen=True)
class Change:
    product: str
    version: str
    subgroup: str
    level: str
    threshold: float
    start: date
    source: str = "itsc apply"

    def reaches(self, levels: Mapping[str, str]) -> bool:
        return self.subgroup == EVERYONE or key_of(self.level) == key_of(
            levels.get(self.subgroup, "")
        )


def all_changes(programme: Programme) -> list[Change]:
    """Oldest first. On one day a narrower change beats a wider, and a correction its original."""
    starting = [
        Change(cad.product, cad.version, *scope, cad.threshold, cad.start, "programme.toml")
        for cad in programme.settings.cad
        for scope in [("site", site) for site in cad.sites] or [ALL]
    ]
    applied = [Change(*row) for row in programme.store.rows("decisions.applied")]
    return sorted(
        [*starting, *applied],
        key=lambda c: (c.start, c.source != "programme.toml", c.subgroup != EVERYONE),
    )


def history_of(
    programme: Programme, product: str, version: str, *, first_day: date
) -> list[Change]:
    """One version's changes. One that the settings lack inherits its forerunner's thresholds."""
    family = [c for c in all_changes(programme) if key_of(c.product) == key_of(product)]
    own = [c for c in family if key_of(c.version) == key_of(version)]
    if matching(programme.settings.cad, product, version):
        return own
    forerunner = key_of(matching(programme.settings.cad, product, None)[-1].version)
    inherited = [c for c in family if key_of(c.version) == forerunner]
    return ([c for c in inherited if c.start <= first_day] or inherited[:1]) + own


def in_force(history: list[Change], levels: Mapping[str, str], day: date) -> Change:
    """The change that governs people with these levels on a day."""
    reaching = [change for change in history if change.reaches(levels)] or history
    return next((change for change in reversed(reaching) if change.start <= day), reaching[0])


def thresholds_table(programme: Programme) -> pl.DataFrame:
    changes = all_changes(programme)
    rows = []
    for position, change in enumerate(changes):
        ends = [
            later.start
            for later in changes[position + 1 :]
            if (later.product, later.version) == (change.product, change.version)
            and later.reaches({change.subgroup: change.level})
        ]
        if ends and ends[0] == change.start:
            continue  # corrected, so never in force
        start = change.start if change.start > date.min else None
        end = ends[0] - timedelta(1) if ends else None
        rows.append({**vars(change), "from": start, "to": end})
    names = dict.fromkeys(["product", "version", "subgroup", "level"], pl.String)
    schema = {**names, "threshold": pl.Float64, "from": pl.Date, "to": pl.Date, "source": pl.String}
    return pl.DataFrame(rows, pl.Schema(schema))
