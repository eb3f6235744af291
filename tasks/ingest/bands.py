"""Moves stored rows to new age bands, as the files that have left the inbox are not read again."""

import polars as pl

from itsc.tasks.context import Programme
from itsc.tasks.ingest.profiles import numbered


def reband(programme: Programme) -> None:
    store, starts = programme.store, list(programme.settings.age_bands)
    if (former := store.value("upkeep.banding")) == starts:
        return
    # The readers take longer to import than a run with nothing new takes in all.
    from itsc.readers.fields.values import bands_of  # noqa: PLC0415

    with store.transaction():
        store.run("upkeep.keep_banding", starts=starts)
        if former is None:
            return
        ages = store.frame("upkeep.ages").join(store.frame("ingest.profiles"), on="profile_id")
        # Any other band is a file's own wording, which the setting has no say in.
        moved = ages.filter(pl.col("age_band") == bands_of(ages["age"], former))
        moved = moved.with_columns(age_band=bands_of(moved["age"], starts))
        new_id = numbered(store, moved.drop("profile_id", "age"))[0]
        store.run("upkeep.reband", incoming=moved.select("profile_id", "age", new_id=new_id))
        store.run("checkpoints.relink_everyone")
