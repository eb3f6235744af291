"""Finds the rows that a save changed, by pairing those it lost with those it gained."""

from collections.abc import Iterable, Sequence

import polars as pl

HANDFUL = 5
IS_RECORD = pl.col("kind") != "row_problems"
IS_EDITED = pl.col("now_on").is_not_null()

_day, _month = pl.col("dated").dt.day().cast(pl.Int32), pl.col("dated").dt.month().cast(pl.Int32)
# What a date keeps when its year is mistyped, or its day and month are read the wrong way round.
_SLIP = (pl.min_horizontal(_day, _month) * 100 + pl.max_horizontal(_day, _month)).alias("slip")

Key = Sequence[str | pl.Expr]
# Rows that agree on one of these are the same record, whatever else the file holds.
SAME_CARTRIDGE: Key = ("cartridge",)
SAME_RECORD: Key = ("person", "dated", "site", "slot", "cartridge")
# These agree in all but one thing, and seldom by chance.
RESPELT: Key = ("bare_id", "dated", "site", "slot", "value")
MISDATED: Key = ("person", _SLIP, "site", "slot", "value")
# These need a score or an age to tell rows apart, since most results are alike.
MOVED: Key = ("person", "dated", "value")
RETYPED: Key = ("line", "dated", "site", "slot", "value")
REDATED: Key = ("person", "site", "slot", "value")
# Guesses, good only for telling an edit from a deletion. A busy day has many rows with one score.
SAME_PERSON: Key = ("person",)
SAME_DAY: Key = ("dated", "site")
RENAMED: Key = ("dated", "site", "slot", "value")


class Edits:
    """Each gained row stands in for one lost row at most."""

    def __init__(self, gained: pl.DataFrame) -> None:
        self.gained = gained

    def paired(
        self, lost: pl.DataFrame, keys: Iterable[Key], among: pl.Expr | bool = True
    ) -> pl.DataFrame:
        """`lost`, with the line of the gained row that replaces each in `now_on`."""
        for key in keys:
            free = self.gained.filter(among)
            if free.is_empty() or not lost["now_on"].has_nulls():
                break
            old = _numbered(lost.filter(pl.col("now_on").is_null()), key)
            pairs = old.join(_numbered(free, key), on=["kind", "key", "turn"], suffix="_new")
            self.gained = self.gained.join(
                pairs.select("kind", row_id="row_id_new"), on=["kind", "row_id"], how="anti"
            )
            lost = lost.update(
                pairs.select("kind", "row_id", now_on="line_new"), ["kind", "row_id"]
            )
        return lost


def _numbered(rows: pl.DataFrame, key: Key) -> pl.DataFrame:
    keyed = rows.sort("line").select("kind", "row_id", "line", key=pl.struct(key).hash())
    return keyed.with_columns(turn=pl.int_range(pl.len()).over("kind", "key"))
