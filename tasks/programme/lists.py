"""The data officer's lists, which are the only output that identifies people."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from itsc.schemas.faults import CHANGED, KEEPS_THE_ROW, UNLINKED, Fault
from itsc.schemas.scores import UNIT
from itsc.tasks.context import Programme
from itsc.tasks.count.problems import problems
from itsc.tasks.count.spans import ALL_EPISODES, prepare_counting
from itsc.tasks.link.episodes import link
from itsc.tasks.programme.reopening import reopen_programme
from itsc.text.tables import in_words, with_sentences

ALWAYS_SHOWN = ("lists.rows_to_fix", "lists.awaiting")
_CODE = pl.col("code")
_IS_UNLINKED = _CODE.is_in([f"rows.{each}" for each in (*UNLINKED, "other_patient")])
_IS_CHANGED = _CODE.is_in([f"rows.{each}" for each in CHANGED])
_IS_UNKNOWN_WORDING = _CODE.is_in([str(Fault.UNKNOWN_RESULT), str(Fault.ZERO_AMONG_WORDS)])


@dataclass(frozen=True, repr=False)
class PrivateLists:
    problems: pl.DataFrame  # each with its `code`, and the `candidate` of any near match
    awaiting: pl.DataFrame  # with no X-rays, this and the next have no columns
    near_matches: pl.DataFrame
    replaced: pl.DataFrame
    corrections: pl.DataFrame

    @property
    def faulty_rows(self) -> pl.DataFrame:
        """Those to correct in their file. Any that lose only a cell come last."""
        is_kept = _CODE.is_in(list(map(str, KEEPS_THE_ROW)))
        return self.problems.filter("to_fix", ~_IS_UNLINKED).sort(is_kept, maintain_order=True)

    @property
    def unlinked(self) -> pl.DataFrame:
        """The records that have no X-ray, and no near match either."""
        return self.problems.filter("to_fix", _IS_UNLINKED, pl.col("candidate").is_null())

    @property
    def other_patients(self) -> pl.DataFrame:
        return self.problems.filter(~pl.col("to_fix"), code="rows.other_patient")

    @property
    def unknown_wordings(self) -> pl.DataFrame:
        """Each `value` with its `count`, commonest first."""
        cells = self.problems.filter(_IS_UNKNOWN_WORDING)["value"].drop_nulls().str.strip_chars()
        return cells.value_counts().sort("count", "value", descending=[True, False])

    @property
    def standing_corrections(self) -> pl.DataFrame:
        """The latest first, each as its first record and the number of its `records`."""
        standing = self.corrections.filter(~pl.col("undone")).group_by("number")
        return standing.agg(pl.first("*"), records=pl.len()).sort("number", descending=True)

    def sheets(self) -> dict[str, pl.DataFrame]:
        """In words, by the code of its title, each list that has anything in it."""
        whole_row = pl.exclude("column", "value", "candidate")
        changed = _worded(self.problems.filter(_IS_CHANGED)).select(whole_row)
        sheets = {"lists.rows_to_fix": _worded(self.problems.filter("to_fix"))}
        if self.awaiting.width:
            sheets |= {"lists.awaiting": self.awaiting, "lists.near_matches": self.near_matches}
        sheets |= {
            "lists.not_screened": _worded(self.other_patients).select(whole_row),
            "lists.replaced": pl.concat([self.replaced, changed], how="diagonal_relaxed"),
            "lists.corrections": self.corrections,
        }
        return {name: rows for name, rows in sheets.items() if rows.height or name in ALWAYS_SHOWN}


def private_lists(folder: Path) -> dict[str, pl.DataFrame]:
    with reopen_programme(folder, reading=True) as programme:
        link(programme)
        return lists_of(programme).sheets()


def lists_of(programme: Programme) -> PrivateLists:
    store, (awaiting, matches) = programme.store, follow_up(programme)
    if awaiting.width:
        awaiting = with_sentences(awaiting, "status").rename({"referred": "code"})
        awaiting = with_sentences(awaiting, "referred")
    return PrivateLists(
        _with_candidates(problems(store, "listing.problems"), matches),
        awaiting,
        matches.drop("respelt", strict=False),
        with_sentences(store.frame("listing.replaced", unit=UNIT), "reason"),
        with_sentences(store.frame("listing.corrections"), "correction"),
    )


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
