"""What a save meant by leaving rows out. docs/reference/corrections.md gives the rules in words.

The rows are those of `history.compare`. A *cohort* is the rows last held by one earlier save.
"""

from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple

import polars as pl

from itsc.tasks.ingest import edits, windows
from itsc.tasks.ingest.edits import HANDFUL, IS_EDITED, IS_RECORD, Edits

Query = Literal["many", "cut_short", "misdated"]

# More lines than this share, within these bounds, are too many to drop unasked. So is most of
# one site, sex, age band, referral or result, from a HANDFUL of rows.
MANY_SHARE, MANY_LEAST, MANY_MOST = 0.1, 20, 200
# With nothing left as it was, this share must be accounted for by one kind of edit or another.
WHOLESALE = 0.9

IS_GONE = ~IS_EDITED & ~pl.col("rolled_off")


class Save(NamedTuple):
    save_id: int
    digest: str
    reach: date
    lines: int
    unended: bool
    answer: str | None
    holds_rows: bool  # some that no later save has held


class Ruling(NamedTuple):
    fates: pl.DataFrame  # `kind`, `row_id` and `fate`, which is null for a row that is kept
    query: Query | None = None


def judge(rows: pl.DataFrame, saves: Sequence[Save]) -> Ruling:
    """`saves` are one file's, oldest first, and the last is the one to judge."""
    *earlier, save = saves
    held = rows.filter("held")
    changes = Edits(held.filter(IS_RECORD, pl.col("cohort").is_null()))
    rulings = []
    for before in reversed([each for each in earlier if each.save_id in rows["cohort"]]):
        # Lazy, since a copy of a large file's rows would double the memory that they take.
        cohort = rows.lazy().filter(cohort=before.save_id)
        lost = cohort.filter(~pl.col("held")).with_columns(now_on=pl.lit(None, pl.UInt32)).collect()
        if lost.is_empty():
            continue
        if before.digest == save.digest:
            rulings.append(_reread(lost, changes))
        else:
            rulings.append(_Comparison(cohort, held, before, saves).ruling(lost, changes))
    fates = pl.concat(each.fates for each in rulings)
    query = next((each.query for each in rulings if each.query), None)
    if save.answer == "keep":
        fate = pl.col("fate").replace({"queried": None, "deleted": None})
    elif save.answer == "drop":
        fate = pl.col("fate").replace({"queried": "deleted", "cut_short": None})
    else:
        fate = pl.col("fate")
    return Ruling(fates.with_columns(fate), query)


def _fates(rows: pl.DataFrame, fate: pl.Expr) -> pl.DataFrame:
    return rows.select("kind", "row_id", fate=fate.cast(pl.String))


def _reread(lost: pl.DataFrame, changes: Edits) -> Ruling:
    """The same bytes under new settings replace their old reading whole."""
    redated = changes.paired(
        changes.paired(lost, [edits.SAME_RECORD]).filter(~IS_EDITED), [edits.MISDATED]
    )
    misdated = redated.filter(IS_EDITED).height >= HANDFUL
    return Ruling(_fates(lost, pl.lit("reread")), "misdated" if misdated else None)


class _Comparison:
    """One cohort beside all that the new save holds."""

    def __init__(
        self, cohort: pl.LazyFrame, held: pl.DataFrame, before: Save, saves: Sequence[Save]
    ) -> None:
        self.held, self.before = held, before
        *self.older, self.previous, self.save = saves
        self.records = cohort.filter(IS_RECORD)
        tallies = cohort.select(
            IS_RECORD.sum(), (pl.col("held") & IS_RECORD).sum(), pl.col("queried").any()
        )
        self.size, self.unchanged, self.was_queried = tallies.collect().row(0)

    def ruling(self, lost: pl.DataFrame, changes: Edits) -> Ruling:
        lost = self._mended_problems(lost)
        lost = changes.paired(lost, [edits.SAME_CARTRIDGE], pl.col("cartridge").is_not_null())
        lost = changes.paired(lost, [edits.SAME_RECORD])
        surely = _fates(lost.filter(IS_EDITED), pl.lit("edited"))
        # A guess is not charged to the gained rows unless it is taken up.
        guesses = Edits(changes.gained)
        likely = self._likely_edits(lost, guesses)
        if not self._is_revised(lost, likely):
            return Ruling(surely)
        if self.unchanged >= guesses.gained.filter(self._is_within_reach()).height:
            # With so much left as it was, a like row under another ID is no accident.
            likely = guesses.paired(likely, [edits.RENAMED], pl.col("distinctive"))
        lost = likely.with_columns(rolled_off=self._rolled_off(likely, guesses.gained))
        vaguely = guesses.paired(
            lost.filter(IS_GONE),
            [edits.MOVED, edits.SAME_PERSON, edits.RENAMED],
            self._is_within_reach(),
        )
        changes.gained = guesses.gained
        if self._is_cut_short(lost):
            return self._cut_short(lost)
        if self._are_many(vaguely.filter(IS_GONE, IS_RECORD), lost):
            return Ruling(_fates(lost, _fate(gone="queried")), "many")
        lost = lost.update(vaguely.select("kind", "row_id", "now_on"), ["kind", "row_id"])
        return Ruling(_fates(lost, _fate(gone="deleted")))

    def _mended_problems(self, lost: pl.DataFrame) -> pl.DataFrame:
        """A row's problem goes when the save has that person's day, or a copy of the row."""
        theirs = self.held.filter(pl.col("person").is_in(lost["person"].implode()))
        same_day = pl.struct("person", "dated").hash()
        mended = ~IS_RECORD & (
            same_day.is_in(theirs.select(same_day).to_series().implode()) | pl.lit(not self.size)
        )
        whole = pl.struct("kind", *edits.SAME_RECORD, "value").hash()
        copied = IS_RECORD & whole.is_in(theirs.select(whole).to_series().implode())
        return lost.with_columns(now_on=pl.when(mended | copied).then(pl.lit(0, pl.UInt32)))

    def _is_within_reach(self) -> pl.Expr:
        return (pl.col("dated") <= self.before.reach).fill_null(True)

    def _likely_edits(self, lost: pl.DataFrame, changes: Edits) -> pl.DataFrame:
        lost = changes.paired(lost, [edits.RESPELT, edits.MISDATED])
        lost = changes.paired(lost, [edits.MOVED, edits.RETYPED], pl.col("distinctive"))
        return changes.paired(
            lost, [edits.REDATED], pl.col("distinctive") & self._is_within_reach()
        )

    def _is_revised(self, surely: pl.DataFrame, likely: pl.DataFrame) -> bool:
        """Whether the save is a new edition of this cohort, and not another export altogether."""
        edited, guessed = (each.filter(IS_RECORD, IS_EDITED).height for each in (surely, likely))
        most = self.unchanged + edited > self.size / 2
        if self.before != self.previous and not self.was_queried:
            return bool(most)
        # A few corrections may come along with the next month.
        some = self.unchanged or (edited and self.save.reach <= self.before.reach)
        return bool(some or most or guessed >= WHOLESALE * self.size)

    def _rolled_off(self, lost: pl.DataFrame, gained: pl.DataFrame) -> pl.Series:
        is_later = self.save.reach > self.before.reach
        has_rolled = any(each.holds_rows for each in self.older)
        has_news = ((self.before.reach - gained["dated"]) <= windows.RAGGED).any()
        if not (is_later or has_rolled or has_news):
            return lost.select(pl.repeat(False, pl.len())).to_series()
        missing = lost.filter(~IS_EDITED)
        goes_on = (is_later and has_rolled) or self.before != self.previous
        rolled = windows.by_date(missing, self.held, goes_on=goes_on)
        rolled |= windows.by_line(self.held, gained, self.save.lines - self.before.lines)
        rolled &= ~windows.redated(self.held, gained.filter(pl.col("dated") < self.before.reach))
        # A row that is new on a day long past stands for one that went, however much it differs.
        long_past = self.before.reach - pl.col("dated") > windows.RAGGED
        is_replaced = (
            Edits(gained).paired(lost, [edits.SAME_DAY], long_past)["now_on"].is_not_null()
        )
        return lost.with_columns(windows.RUN).select(rolled & ~is_replaced).to_series()

    def _is_cut_short(self, lost: pl.DataFrame) -> bool:
        """The text stops in mid-line, where the file never used to, and its end has gone."""
        last = self.held.filter(pl.col("line") == pl.col("line").max())
        is_odd = not self.before.unended or not last.filter(~IS_RECORD).is_empty()
        beyond = lost.filter(IS_RECORD, IS_GONE, pl.col("line") > last["line"].max())
        return self.save.unended and is_odd and not beyond.is_empty()

    def _cut_short(self, lost: pl.DataFrame) -> Ruling:
        last_line = self.held["line"].max()
        half_read = self.held.filter(IS_RECORD, pl.col("cohort").is_null(), line=last_line)
        lost = lost.with_columns(pl.col("now_on").replace(last_line, None))
        fates = [_fates(lost, _fate(gone="queried")), _fates(half_read, pl.lit("cut_short"))]
        return Ruling(pl.concat(fates), "cut_short")

    def _are_many(self, gone: pl.DataFrame, lost: pl.DataFrame) -> bool:
        if gone.height < HANDFUL:
            return False
        # The rest of the file counts too, where the cohort is only what a filter once hid.
        others = self.held.lazy().filter(IS_RECORD, pl.col("cohort") != self.before.save_id)
        rolled_off = lost.lazy().filter("rolled_off")
        stayed = pl.concat([self.records.join(rolled_off, ["kind", "row_id"], "anti"), others])
        lines = stayed.select("sheet", "line").collect().n_unique()
        if gone.n_unique(["sheet", "line"]) > max(MANY_LEAST, min(MANY_SHARE * lines, MANY_MOST)):
            return True
        return any(
            gone.group_by(group)
            .len("gone")
            .join(stayed.group_by(group).len().collect(), on=group, nulls_equal=True)
            .select(((pl.col("gone") >= HANDFUL) & (pl.col("gone") > pl.col("len") / 2)).any())
            .item()
            for group in (["kind", each] for each in ("site", "sex", "age_band", "class"))
        )


def _fate(gone: str) -> pl.Expr:
    return pl.when(IS_EDITED).then(pl.lit("edited")).when(IS_GONE).then(pl.lit(gone))
