"""The programme's own corrections. They are kept apart from the exports, and outlast them.

No message here repeats an ID, since a terminal's output may be logged.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import polars as pl

from itsc.schemas.errors import UsageError
from itsc.schemas.faults import UNLINKED
from itsc.schemas.messages import Message
from itsc.schemas.vocabulary import level_key
from itsc.tasks.context import Programme
from itsc.tasks.link.episodes import link
from itsc.tasks.programme.lists import follow_up
from itsc.tasks.programme.reopening import reopen_programme
from itsc.tasks.programme.saves import saves_of

RECORD = ["person_id", "dated", "site", "content"]


def match(
    folder: Path,
    written: str,
    screened_as: str | None = None,
    *,
    on: date | None = None,
    site: str | None = None,
) -> Message:
    """The records under one ID are this screened person's, or else their one near match's."""
    return match_each(folder, [(written, screened_as, on, site)])[0]


def match_each(
    folder: Path, pairs: Iterable[tuple[str, str | None, date | None, str | None]]
) -> list[Message]:
    """A correction for each, as `match` takes them. If one is refused, none is made."""
    with _linked(folder) as programme:
        matched = [_matched(programme, *pair) for pair in pairs]
        if pl.concat(matched).select(RECORD).is_duplicated().any():
            raise UsageError("editing.matched_twice")
        return [_add(programme, "match", each) for each in matched]


def _matched(
    programme: Programme, written: str, screened_as: str | None, on: date | None, site: str | None
) -> pl.DataFrame:
    records = _chosen(programme, written, on)
    if screened_as is None:
        proposed = _proposals(programme).join(records, ["person_id", "dated"], nulls_equal=True)
        if proposed["candidate"].n_unique() != 1:
            raise UsageError("corrections.no_single_match")
        screened_as = proposed["candidate"][0]
    matched = _with_xrays(programme, records.with_columns(screened_as=pl.lit(screened_as)))
    if site:
        matched = matched.filter(level_key(pl.col("xray_site")) == level_key(pl.lit(site)))
    if matched.is_empty():
        raise UsageError("corrections.no_such_xray")
    if matched.select(RECORD).is_duplicated().any():
        raise UsageError("corrections.which_site")
    return matched


def accept_respelt(folder: Path) -> Message:
    """Accept each near match that differs only in zeros, case or punctuation, and has no rival."""
    with _linked(folder) as programme:
        proposals = _proposals(programme).filter("respelt")
        proposals = proposals.select("person_id", "dated", screened_as="candidate").unique()
        records = _under_ids(programme, proposals).join(
            proposals, ["person_id", "dated"], nulls_equal=True
        )
        matched = _with_xrays(programme, records)
        matched = matched.filter(matched.select(RECORD).is_unique())
        return _add(programme, "match", matched) if matched.height else Message("corrections.none")


def not_ours(folder: Path, written: str, *, on: date | None = None) -> Message:
    """These results are someone else's. A pattern with * or ? takes only those that do not link."""
    with _linked(folder) as programme:
        if not {"*", "?"} & {*written}:
            return _add(programme, "not_ours", _chosen(programme, written, on))
        rule = pl.DataFrame({"person_id": [written], "content": [""]})
        covered = programme.store.value("rulings.like", pattern=written)
        return _add(programme, "pattern", rule, covered)


def not_ours_each(folder: Path, results: Iterable[tuple[str, date | None]]) -> list[Message]:
    """A correction for each ID and day. None is taken for a pattern."""
    with _linked(folder) as programme:
        chosen = [_chosen(programme, *result) for result in results]
        return [_add(programme, "not_ours", records) for records in chosen]


def wrong(
    folder: Path, file: Path, line: int, *, sheet: str | None = None, person: str | None = None
) -> Message:
    """Leave out what a line says, in every file, for as long as it says that."""
    return wrong_each(folder, [(file, line, sheet, person)])[0]


def wrong_each(
    folder: Path, lines: Iterable[tuple[Path, int, str | None, str | None]]
) -> list[Message]:
    with _linked(folder) as programme:
        programme.store.define("rulings.records")
        chosen = [_on_line(programme, *line) for line in lines]
        return [_add(programme, "wrong", records) for records in chosen]


def _on_line(
    programme: Programme, file: Path, line: int, sheet: str | None, person: str | None
) -> pl.DataFrame:
    name, _ = saves_of(programme, file)
    records = programme.store.frame(
        "rulings.on_line", file=name, line=line, sheet=sheet, person_id=person
    )
    if records.is_empty():
        raise UsageError("corrections.no_such_line", name=name, line=line)
    if records["sheet"].n_unique() > 1:
        raise UsageError("corrections.which_sheet", name=name, line=line)
    if records["has_twin"].all():
        raise UsageError("corrections.has_twin", name=name, line=line)
    return records.filter(~pl.col("has_twin")).select(RECORD)


def undo(folder: Path, number: int | None = None) -> Message:
    """Take back a correction, by default the latest."""
    with reopen_programme(folder) as programme, programme.store.transaction():
        standing = programme.store.frame("rulings.standing")["number"].to_list()
        number = number or max(standing, default=0)
        if number not in standing:
            raise UsageError("corrections.no_such_correction")
        programme.store.run("rulings.undo", number=number)
        programme.store.run("checkpoints.relink_everyone")
        return Message("corrections.undone", number=number)


@contextmanager
def _linked(folder: Path) -> Iterator[Programme]:
    with reopen_programme(folder) as programme:
        link(programme)
        yield programme


def _add(programme: Programme, kind: str, rules: pl.DataFrame, count: int | None = None) -> Message:
    with programme.store.transaction():
        number = programme.store.value("rulings.add", kind=kind, today=date.today(), incoming=rules)
        programme.store.run("checkpoints.relink_everyone")
    count = rules.height if count is None else count
    return Message("corrections.made", number=number, count=count)


def _under_ids(programme: Programme, ids: pl.DataFrame) -> pl.DataFrame:
    programme.store.define("rulings.records")
    return programme.store.frame("rulings.under_id", incoming=ids, unlinked=list(UNLINKED))


def _chosen(programme: Programme, written: str, on: date | None) -> pl.DataFrame:
    """The records that a person means by an ID, where it may also be somebody's real one."""
    records = _under_ids(programme, pl.DataFrame({"person_id": [written.strip()]}))
    if on:
        records = records.filter(dated=on)
    if records.is_empty():
        raise UsageError("corrections.no_such_id")
    if records["screened"].any():
        unlinked = records.filter("unlinked")
        records = unlinked if unlinked.height else records.filter(content="result:")
        if records["dated"].n_unique() != 1:
            raise UsageError("corrections.which_day")
    return records.select(RECORD)


def _proposals(programme: Programme) -> pl.DataFrame:
    if (matches := follow_up(programme)[1]).width:
        return matches
    raise UsageError("corrections.no_such_xray")


def _with_xrays(programme: Programme, records: pl.DataFrame) -> pl.DataFrame:
    """Each record with the site of an X-ray of `screened_as` that it could link to."""
    linkage = programme.settings.linkage
    ids = records.select(person_id="screened_as")
    pairs = records.join(programme.store.frame("rulings.xrays", incoming=ids), "screened_as")
    days = (pl.col("dated") - pl.col("screened_on")).dt.total_days()
    at_home = level_key(pl.col("site")).eq_missing(level_key(pl.col("xray_site")))
    return (
        pairs.filter(days.is_between(-linkage.days_before, linkage.days_after).fill_null(True))
        .filter(at_home | ~at_home.any().over(RECORD))
        .select(*RECORD, "screened_as", "xray_site")
        .unique()
    )
