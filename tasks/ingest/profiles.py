"""Profiles: the combinations of site, sex and the like, which rows hold as one number."""

import json
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import polars as pl

from itsc.schemas.errors import RefusedFileError
from itsc.schemas.rows import TRAIT
from itsc.schemas.vocabulary import MAX_LEVELS, UNKNOWN, level_key, settled_sexes, unify
from itsc.sql.store import Store

LEVELS = ["site", "sex", "age_band"]
SHARED_COLUMNS = ["product", "version", *LEVELS, "child"]
PROFILES = pl.Schema(
    {
        "profile_id": pl.Int32,
        **dict.fromkeys(SHARED_COLUMNS, pl.String),
        "child": pl.Boolean,
        "traits": pl.String,
    }
)


def with_profile_ids(store: Store, file: str, screenings: pl.DataFrame) -> pl.DataFrame:
    """The screenings with a profile number in place of the columns that it stands for."""
    traits = sorted(name for name in screenings.columns if name.startswith(TRAIT))
    shared = [*SHARED_COLUMNS, *traits]
    # Each row points to the first that is like it, so that the text is compared only once.
    filled = [name for name in shared if screenings[name].count()]
    likes = screenings.with_row_index().select(pl.first("index").over(filled)).to_series()
    firsts = likes.unique()
    distinct = screenings.select(shared)[firsts]
    described = distinct.select(
        pl.col(SHARED_COLUMNS[:-1]).cast(pl.String),
        "child",
        traits=pl.struct(traits).struct.json_encode() if traits else pl.lit("{}"),
    )
    ids, known = numbered(store, described)
    if known.height:
        _refuse_too_many_levels(
            file, _with_subgroups(known, [name[len(TRAIT) :] for name in traits])
        )
    return screenings.drop(shared).with_columns(profile_id=likes.replace_strict(firsts, ids))


def blended_profiles(store: Store, sources: pl.Series) -> pl.Series:
    """For each list of profiles, the one that has the first known value of each column."""
    known = store.frame("ingest.profiles")
    by_id = {profile.pop("profile_id"): profile for profile in known.to_dicts()}
    blends = [_blend([by_id[each] for each in ids]) for ids in sources.to_list()]
    return numbered(store, pl.DataFrame(blends, known.drop("profile_id").schema))[0]


def _blend(profiles: list[dict[str, Any]]) -> dict[str, Any]:
    def first_known(each: list[dict[str, Any]]) -> dict[str, Any]:
        known = {k: v for one in reversed(each) for k, v in one.items() if v is not None}
        return {name: known.get(name) for name in sorted({k for one in each for k in one})}

    traits = first_known([json.loads(each["traits"]) for each in profiles])
    return first_known(profiles) | {
        "child": next((each["child"] for each in profiles if each["age_band"]), False),
        "traits": json.dumps(traits, ensure_ascii=False, separators=(",", ":")),
    }


def numbered(store: Store, described: pl.DataFrame) -> tuple[pl.Series, pl.DataFrame]:
    """The number of each, stored if it is new; and every profile, if any was new."""
    known = store.frame("ingest.profiles")
    new = described.unique(maintain_order=True).join(
        known, on=described.columns, how="anti", nulls_equal=True
    )
    if new.height:
        new = new.with_columns(profile_id=pl.int_range(new.height, dtype=pl.Int32) + known.height)
        store.run("ingest.add_profiles", incoming=new)
        known = pl.concat([known, new.select(known.columns)])
    ids = described.join(known, on=described.columns, nulls_equal=True, maintain_order="left")
    return ids["profile_id"], known if new.height else known.clear()


def load_profiles(store: Store, subgroups: Iterable[str]) -> pl.DataFrame:
    """Every profile, with one spelling for each level. A subgroup's column is `by:<name>`."""
    return _spelt_alike(tuple(store.rows("ingest.profiles")), tuple(subgroups)).clone()


@lru_cache(maxsize=4)  # most steps ask for the same ones
def _spelt_alike(rows: tuple[tuple[Any, ...], ...], subgroups: tuple[str, ...]) -> pl.DataFrame:
    stored = pl.DataFrame(rows, PROFILES, orient="row")
    profiles = _with_subgroups(stored.with_columns(settled_sexes(stored["sex"])), subgroups)
    levels = profiles.select(pl.col("^by:.*$"))
    return profiles.with_columns(unify(column).fill_null(UNKNOWN) for column in levels)


@cache
def key_of(level: str) -> str:
    """What a level typed in a setting or a command shares with its spelling in the data."""
    key: str = pl.select(level_key(pl.lit(level))).item()
    return key


def covers(sites: Iterable[str], site: str) -> bool:
    """Whether a setting's list of sites takes in this one. An empty list takes in all."""
    return not sites or key_of(site) in map(key_of, sites)


def _with_subgroups(profiles: pl.DataFrame, subgroups: Iterable[str]) -> pl.DataFrame:
    parsed = {text: json.loads(text) for text in profiles["traits"].unique()}
    return profiles.with_columns(
        *(pl.col(name).alias(f"by:{name}") for name in LEVELS),
        *(
            pl.Series(
                f"by:{name}", [parsed[t].get(TRAIT + name) for t in profiles["traits"]], pl.String
            )
            for name in subgroups
            if name not in LEVELS
        ),
    )


def _refuse_too_many_levels(file: str, profiles: pl.DataFrame) -> None:
    for column in profiles.select(level_key(pl.col("^by:.*$"))):
        if column.n_unique() > MAX_LEVELS:
            raise RefusedFileError(
                "files.too_many_levels_in_all",
                name=file,
                column=column.name.removeprefix("by:"),
                limit=MAX_LEVELS,
            )
