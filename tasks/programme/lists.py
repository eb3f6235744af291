"""The data officer's lists, which are the only output that identifies people."""

from pathlib import Path

import polars as pl

from itsc.schemas.faults import CHANGED
from itsc.schemas.scores import UNIT
from itsc.tasks.context import Programme
from itsc.tasks.count.problems import problems
from itsc.tasks.count.spans import ALL_EPISODES, prepare_counting
from itsc.tasks.link.episodes import link
from itsc.tasks.programme.reopening import reopen_programme
from itsc.text.tables import in_words, with_sentences

ALWAYS_SHOWN = ("lists.rows_to_fix", "lists.awaiting")


def private_lists(folder: Path) -> dict[str, pl.DataFrame]:
    """Each list that has anything in it, by the code of its title."""
    with reopen_programme(folder, reading=True) as programme:
        link(programme)
        store = programme.store
        awaiting, matches = follow_up(programme)
        rows = _with_candidates(problems(store, "listing.problems"), matches)
        lists = {"lists.rows_to_fix": _worded(rows.filter("to_fix"))}
        if awaiting.width:
            awaiting = with_sentences(awaiting, "status").rename({"referred": "code"})
            lists["lists.awaiting"] = with_sentences(awaiting, "referred")
            lists["lists.near_matches"] = matches.drop("respelt")
        changed = rows.filter(pl.col("code").is_in([f"rows.{each}" for each in CHANGED]))
        replaced = [
            with_sentences(store.frame("listing.replaced", unit=UNIT), "reason"),
            _worded(changed).drop("column", "value", "candidate"),
        ]
        others = rows.filter(~pl.col("to_fix"), code="rows.other_patient")
        lists["lists.not_screened"] = _worded(others).drop("column", "value", "candidate")
        lists["lists.replaced"] = pl.concat(replaced, how="diagonal_relaxed")
        lists["lists.corrections"] = with_sentences(
            store.frame("listing.corrections"), "correction"
        )
        return {
            title: rows for title, rows in lists.items() if rows.height or title in ALWAYS_SHOWN
        }


def follow_up(programme: Programme) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Who awaits a result, and whose each unlinked record may be. With no X-rays, no columns."""
    if not prepare_counting(programme, ALL_EPISODES)[0]:
        return pl.DataFrame(), pl.DataFrame()
    linkage = programme.settings.linkage
    return programme.store.frame("listing.awaiting", unit=UNIT), problems(
        programme.store,
        "listing.near_matches",
        unit=UNIT,
        by_site="site" in linkage.key,
        **linkage.model_dump(),
    )


def _with_candidates(rows: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    if matches.is_empty():
        return rows.with_columns(candidate=pl.lit(None, pl.String))
    record = ["person_id", "dated"]
    named = matches.group_by(record).agg(pl.col("candidate").unique(maintain_order=True))
    return rows.join(named, record, "left", nulls_equal=True, maintain_order="left").with_columns(
        pl.col("candidate").list.join(", "),
        to_fix=pl.col("to_fix") | pl.col("candidate").is_not_null(),
    )


def _worded(rows: pl.DataFrame) -> pl.DataFrame:
    worded = in_words(rows.drop("to_fix"), "problems")
    return worded.select(pl.exclude("reason"), "reason")
