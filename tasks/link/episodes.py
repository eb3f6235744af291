"""Brings the episodes up to date with the rows. The rules are in sql/queries/link.sql."""

from datetime import date
from itertools import pairwise
from math import ceil

import polars as pl

from itsc.schemas.scores import UNIT
from itsc.schemas.vocabulary import UNKNOWN, level_key
from itsc.sql.opening import MEGABYTES
from itsc.tasks.context import Run, digest_of, software
from itsc.tasks.ingest.profiles import load_profiles
from itsc.tasks.link.versions import reading_of, stretches, turning_days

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


def link(run: Run) -> None:
    store, settings = run.store, run.settings
    cads = [cad.model_dump(exclude={"threshold"}) for cad in settings.cad]
    linking = digest_of(cads, settings.linkage, software())
    linked_to = date.fromisoformat(store.recall("linked_to") or str(run.as_of))
    [(new_saves, new_rows, all_rows)] = store.rows("link.workload")
    [(cut_off, later)] = store.rows("link.dates", as_of=run.as_of)
    # Past a third of the rows, picking people out costs more than linking them all.
    everyone = linking != store.recall("linking") or new_rows > all_rows / 3
    with store.transaction():
        if everyone or new_saves or later != int(store.recall("later_rows") or 0):
            _relink(run, everyone=everyone, linked_to=linked_to, rows=all_rows)
            store.remember(times_linked=str(int(store.recall("times_linked") or 0) + 1))
        store.remember(
            linking=linking,
            linked_to=str(run.as_of),
            cut_off=cut_off and str(cut_off),
            later_rows=str(later),
        )


def _relink(run: Run, *, everyone: bool, linked_to: date, rows: int) -> None:
    store = run.store
    profiles = load_profiles(store, run.settings.subgroups)
    places = _places(run)
    scope = {"as_of": run.as_of, "everyone": everyone, **run.settings.linkage.model_dump()}
    store.run(
        "link.prepare",
        incoming_readings=_readings(run, profiles.join(places, on="site", nulls_equal=True)),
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
        run.progress("Linking results to X-rays", done, batches)
        for step in ("link.xrays", "link.results", "link.episodes"):
            store.run(step, low=low, high=high, **scope)
    store.run("link.near_misses", first=first, last=last, **scope)
    store.run("link.finish")


def _places(run: Run) -> pl.DataFrame:
    """A number for each site within which an ID is one person, or 0 for anywhere."""
    sites = run.store.frame("link.sites")
    local = pl.lit("site" in run.settings.linkage.key)
    place = pl.when(local).then(level_key(pl.col("site")).rank("dense"))
    return sites.with_columns(place=place.fill_null(0).cast(pl.Int32))


def _readings(run: Run, profiles: pl.DataFrame) -> pl.DataFrame:
    """For each profile and stretch of days, the version that did the reading."""
    cads, keys = run.settings.cad, READINGS.names()[:3]
    ids = {(product, version): n for product, version, n in run.store.rows("link.versions")}
    rows = []
    for product, version, site in profiles.select(keys).unique().sort(keys).iter_rows():
        for first, last in stretches(turning_days(cads, site)):
            found: tuple[int | None, ...] = (None, None, None)
            if reading := reading_of(cads, product, version, site, first):
                if reading[:2] not in ids:
                    ids[reading[:2]] = len(ids)
                    run.store.run("link.add_version", **reading._asdict())
                found = (ids[reading[:2]], reading.scale * UNIT, reading.precedence)
            rows.append((product, version, site, first, last, *found))
    readings = pl.DataFrame(rows, READINGS, orient="row")
    return profiles.join(readings, on=keys, nulls_equal=True).select(
        "profile_id", "place", "sex", *READINGS.names()[3:]
    )
