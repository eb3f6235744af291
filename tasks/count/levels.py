"""The names of sites and other levels that may leave the data officer's machine."""

import polars as pl

from itsc.schemas.vocabulary import ANSWERS, SEXES, SMALL_GROUPS, STATUSES, UNKNOWN
from itsc.tasks.context import Programme
from itsc.tasks.ingest.profiles import load_profiles

_OWN_WORDS = sorted({UNKNOWN, *SEXES.values(), *ANSWERS.values(), *STATUSES.values()})
_AGE_BAND = r"^\d{1,3}(-\d{1,3}|\+)$"


def shown_levels(programme: Programme) -> pl.DataFrame:
    """Each profile's level in each subgroup, for every count that is shown or sent.

    A level that few people have may be a person's name in the wrong column, so it becomes
    SMALL_GROUPS. Words of itsc's own, such as F, name nobody and stay.
    """
    profiles = load_profiles(programme.store, programme.settings.subgroups)
    people = profiles.join(programme.store.recalled("count.people"), on="profile_id", how="left")

    def shown(level: pl.Expr) -> pl.Expr:
        large = pl.sum("people").over(level) >= programme.settings.report.min_group
        safe = large | level.is_in(_OWN_WORDS) | level.str.contains(_AGE_BAND)
        return pl.when(safe).then(level).otherwise(pl.lit(SMALL_GROUPS))

    names = [name for name in profiles.columns if name.startswith("by:")]
    return people.select("profile_id", *(shown(pl.col(name)).alias(name) for name in names))
