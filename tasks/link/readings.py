"""Tells the store where each profile was screened, and which CAD version read it on which days."""

import polars as pl

from itsc.schemas.scores import UNIT
from itsc.schemas.vocabulary import UNKNOWN, level_key
from itsc.tasks.context import Programme
from itsc.tasks.ingest.profiles import load_profiles
from itsc.tasks.link.versions import read_by, stretches, turning_days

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


def describe_profiles(programme: Programme) -> None:
    """Makes the tables `places`, `readings` and `facts`."""
    profiles = load_profiles(programme.store, programme.settings.subgroups)
    places = _places(programme)
    programme.store.run(
        "link.describe_profiles",
        incoming_places=places,
        incoming_readings=_readings(programme, profiles.join(places, on="site", nulls_equal=True)),
        incoming_facts=profiles.select(
            "profile_id",
            settled_sex="sex",
            levels=pl.concat_list(pl.col("^by:.*$").replace(UNKNOWN, None)),
        ),
    )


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
