"""Brings the episodes up to date with the rows. The rules are in sql/queries/, from link.sql."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from math import ceil
from typing import Any

import polars as pl

from itsc.schemas.errors import ItscError
from itsc.schemas.messages import Message
from itsc.schemas.scores import to_units
from itsc.schemas.settings import Audit
from itsc.sql.faults import OUT_OF_ROOM
from itsc.sql.opening import MEGABYTES, store_path
from itsc.sql.store import Store
from itsc.stats.monitoring.strays import MOST_STRAYS, last_day
from itsc.tasks.context import Programme, digest_of, software
from itsc.tasks.files import keep_privately
from itsc.tasks.ingest.history import settle
from itsc.tasks.ingest.profiles import blended_profiles, covers, load_profiles
from itsc.tasks.link.readings import describe_profiles

# A batch may scan every row. So that time stays linear, a large load gets larger batches, and
# memory to match, rather than ever more of them.
BATCH_ROWS, MOST_BATCHES, MOST_GROWTH = 750_000, 12, 6
# Work that outgrows memory may take this much disk, and this many bytes more for each row.
DISK_MEGABYTES, DISK_PER_ROW = 2000, 200
# The most X-rays that an ID can have: at one site in a day and in a month, at all sites in a month,
# and in all for an ID such as "0", "9999" or "unknown".
MOST_RECORDS = {
    "most_a_day": 10,
    "most_a_month": 45,
    "most_a_month_anywhere": 1000,
    "most_unnumbered": 5,
}
# A register's result this close in days to the laboratory's, and alike, is a copy of it.
DAYS_TO_COPY = 3
# More members than this, and than the stated size, are two pools with one ID.
MOST_MEMBERS = 6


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
    rules = digest_of(cads, settings.linkage, settings.audit, settings.xpert.pool_size, software())
    settle(programme)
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
    with _naming_the_cause(programme), store.transaction():
        if changed:
            _relink(programme, everyone=everyone, linked_to=last.as_of, rows=all_rows)
        if linked != last:
            store.run("checkpoints.keep_link", **vars(linked))
    return linked


def last_link(store: Store) -> Linked | None:
    return store.record(Linked, "checkpoints.last_link")


@contextmanager
def _naming_the_cause(programme: Programme) -> Iterator[None]:
    """The files are named in private, since the error goes to logs and alerts."""
    try:
        yield
    except OUT_OF_ROOM:
        details = store_path(programme.folder).with_name("last-failure.txt")
        files = programme.store.frame("link.unlinked_files")["file"]
        keep_privately(details, "".join(f"{name}\n" for name in files))
        raise ItscError("store.too_much_to_link", details=details) from None


def _relink(programme: Programme, *, everyone: bool, linked_to: date, rows: int) -> None:
    store, settings = programme.store, programme.settings
    scope = {
        "as_of": programme.as_of,
        "everyone": everyone,
        "pool_size": settings.xpert.pool_size,
        "most_members": max(MOST_MEMBERS, settings.xpert.pool_size),
        "days_to_copy": DAYS_TO_COPY,
        **MOST_RECORDS,
        **settings.linkage.model_dump(),
    }
    disk = f"{DISK_MEGABYTES + rows * DISK_PER_ROW // 10**6}MB"
    store.run("link.allow", memory=f"{MEGABYTES}MB", disk=disk)
    store.define("ids.macros", "link.macros")
    describe_profiles(programme)
    _settle_claims(store, scope)
    if everyone:
        store.run("link.forget_everyone")
        first, last = date.min, date.max
    else:
        [(rows, first, last)] = store.rows("link.changed", linked_to=linked_to, **scope)
        store.run("link.forget_changed")
    growth = min(max(1, rows / (BATCH_ROWS * MOST_BATCHES)), MOST_GROWTH)
    batches = max(1, ceil(rows / (BATCH_ROWS * growth)))
    store.run("link.allow", memory=f"{MEGABYTES * growth:.0f}MB", disk=disk)
    shares = [batch / batches for batch in range(1, batches)]
    edges = store.rows("link.batch_edges", shares=shares, **scope) if shares else []
    store.run("registers.none")
    store.run("results.full_lists")
    for done, (low, high) in enumerate(pairwise(["", *(edge for (edge,) in edges), None])):
        programme.progress(Message("terminal.step.link"), done, batches)
        _link_batch(programme, scope | {"low": low, "high": high})
    if settings.audit:
        profiles = load_profiles(store, settings.subgroups)
        store.run("link.pick_by_id", picks=pl.concat(_picks(settings.audit, profiles)))
    if store.value("link.strays", first=first, last=last, **scope):
        store.run("link.near_misses")
    store.run("link.finish")


def _settle_claims(store: Store, scope: dict[str, Any]) -> None:
    [(may_be_ruled, may_be_claimed)] = store.rows("claims.none")
    if may_be_ruled:
        store.define("rulings.records")
        store.run("claims.corrected")
    if may_be_ruled or may_be_claimed:
        if store.value("claims.cartridges", **scope):
            store.run("pooled.worksheets", **scope)
            store.run("pooled.members", **scope)
        store.run("claims.amended")
    store.define("claims.amended_results")


def _link_batch(programme: Programme, batch: dict[str, Any]) -> None:
    """A step that has no rows to work on is passed over, since planning it is slow."""
    store = programme.store
    [(any_rescreened, any_frequent)] = store.rows("link.frequent", **batch)
    if any_frequent:
        store.run("link.placeholders", **batch)
    if store.value("registers.any"):
        sources = store.frame("registers.attach", **batch)
        blends = sources.with_columns(blended_profiles(store, sources.to_series()))
        if store.value("registers.blend", incoming=blends):
            describe_profiles(programme)
    store.run("link.xrays", **batch)
    if any_rescreened and store.value("link.copies"):
        store.run("link.visits", **batch)
    store.define("link.images")
    if store.value("results.attach", **batch) and store.value("results.copies"):
        store.run("results.surplus", **batch)
    store.run("results.findings")
    store.run("link.episodes")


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
