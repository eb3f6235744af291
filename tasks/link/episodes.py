"""Brings the episodes up to date with the rows. The rules are in sql/queries/link.sql."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from math import ceil

import polars as pl

from itsc.schemas.messages import Message
from itsc.schemas.scores import UNIT, to_units
from itsc.schemas.settings import Audit
from itsc.schemas.vocabulary import UNKNOWN, level_key
from itsc.sql.opening import MEGABYTES
from itsc.sql.store import Store
from itsc.stats.monitoring.strays import MOST_STRAYS, last_day
from itsc.tasks.context import Programme, digest_of, software
from itsc.tasks.ingest.profiles import covers, load_profiles
from itsc.tasks.link.versions import read_by, stretches, turning_days

# A batch may scan every row. So that time stays linear, a large load gets larger batches, and
# memory to match, rather than ever more of them.
BATCH_ROWS, MOST_BATCHES, MOST_GROWTH = 750_000, 12, 6
READINGS = pl.Schema(
    {
        "product": pl.String,
        "version": pl.String,
        "by:site": pl.String,
        "first_day": pl.Date,
        "last_day": pl.Date,
        "version_id": pl.Int16,
        "top_score": pl.Int32,
        "precedence": pl.Int16,
    }
)


@dataclass(frozen=True)
class Linked:
    """What the episodes cover."""

    as_of: date
    cut_off: date | None = None  # the last day of the data, strays aside, up to `as_of`
    later_rows: int = 0  # dated after `as_of`
    revision: int = 0  # goes up whenever the episodes may have changed
    rules: str | None = None  # a digest of the settings and software that linked them


def link(programme: Programme) -> Linked:
    """Join results to X-rays, for the people whose rows have changed."""
    store, settings = programme.store, programme.settings
    cads = [cad.model_dump(exclude={"threshold"}) for cad in settings.cad]
    rules = digest_of(cads, settings.linkage, settings.audit, software())
    last = last_link(store) or Linked(programme.as_of)
    [(new_saves, new_rows, all_rows)] = store.rows("link.workload")
    [(first, latest, records, later)] = store.rows(
        "link.dates", as_of=programme.as_of, strays=MOST_STRAYS
    )
    cut_off = last_day(first, latest, records - later)
    # Past a third of the rows, picking people out costs more than linking them all.
    everyone = rules != last.rules or new_rows > all_rows / 3
    changed = bool(everyone or new_saves or later != last.later_rows)
    linked = Linked(programme.as_of, cut_off, later, last.revision + changed, rules)
    with store.transaction():
        if changed:
            _relink(programme, everyone=everyone, linked_to=last.as_of, rows=all_rows)
        if linked != last:
            store.run("checkpoints.keep_link", **vars(linked))
    return linked


def last_link(store: Store) -> Linked | None:
    return store.record(Linked, "checkpoints.last_link")


def _relink(programme: Programme, *, everyone: bool, linked_to: date, rows: int) -> None:
    store = programme.store
    profiles = load_profiles(store, programme.settings.subgroups)
    places = _places(programme)
    scope = {
        "as_of": programme.as_of,
        "everyone": everyone,
        **programme.settings.linkage.model_dump(),
    }
    store.run(
        "link.prepare",
        incoming_readings=_readings(programme, profiles.join(places, on="site", nulls_equal=True)),
        incoming_places=places,
        incoming_facts=profiles.select(
            "profile_id", levels=pl.concat_list(pl.col("^by:.*$").replace(UNKNOWN, None))
        ),
        linked_to=linked_to,
        **scope,
    )
    if everyone:
        store.run("link.forget_everyone")
        first, last = date.min, date.max
    else:
        store.run("link.forget_changed")
        [(rows, first, last)] = store.rows("link.changed", **scope)
    growth = min(max(1, rows / (BATCH_ROWS * MOST_BATCHES)), MOST_GROWTH)
    batches = max(1, ceil(rows / (BATCH_ROWS * growth)))
    store.run("link.allow_memory", limit=f"{MEGABYTES * growth:.0f}MB")
    shares = [batch / batches for batch in range(1, batches)]
    edges = store.rows("link.batch_edges", shares=shares, **scope) if shares else []
    for done, (low, high) in enumerate(pairwise(["", *(edge for (edge,) in edges), None])):
        programme.progress(Message("terminal.step.link"), done, batches)
        for step in ("link.xrays", "link.results", "link.episodes"):
            store.run(step, low=low, high=high, **scope)
    if picks := _picks(programme.settings.audit, profiles):
        store.run("link.pick_by_id", picks=pl.concat(picks))
    store.run("link.near_misses", first=first, last=last, **scope)
    store.run("link.finish")


def _picks(audits: Sequence[Audit], profiles: pl.DataFrame) -> list[pl.DataFrame]:
    """Each rule for picking by ID, with the profiles at the sites that it covers."""
    sites = profiles["by:site"].unique()
    return [
        profiles.filter(
            pl.col("by:site").is_in([s for s in sites if covers(rule.sites, s)])
        ).select(
            "profile_id",
            first_day=rule.start,
            last_day=rule.end,
            lowest_score=to_units(rule.lowest_score),
            endings=pl.lit(rule.last_two_digits),
        )
        for rule in audits
    ]


def _places(programme: Programme) -> pl.DataFrame:
    """A number for each site within which an ID is one person, or 0 for anywhere."""
    sites = programme.store.frame("link.sites")
    local = pl.lit("site" in programme.settings.linkage.key)
    place = pl.when(local).then(level_key(pl.col("site")).rank("dense"))
    return sites.with_columns(place=place.fill_null(0).cast(pl.Int32))


def _readings(programme: Programme, profiles: pl.DataFrame) -> pl.DataFrame:
    """For each profile and stretch of days, the version that did the reading."""
    cads, keys = programme.settings.cad, READINGS.names()[:3]
    ids = {(product, version): n for product, version, n in programme.store.rows("link.versions")}
    rows = []
    for product, version, site in profiles.select(keys).unique().sort(keys).iter_rows():
        for first, last in stretches(turning_days(cads, site)):
            found: tuple[int | None, ...] = (None, None, None)
            if reading := read_by(cads, product, version, site, first):
                if reading[:2] not in ids:
                    ids[reading[:2]] = len(ids)
                    programme.store.run("link.add_version", **reading._asdict())
                found = (ids[reading[:2]], reading.scale * UNIT, reading.precedence)
            rows.append((product, version, site, first, last, *found))
    readings = pl.DataFrame(rows, READINGS, orient="row")
    return profiles.join(readings, on=keys, nulls_equal=True).select(
        "profile_id", "place", "sex", *READINGS.names()[3:]
    )
