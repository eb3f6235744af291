"""What the words in a programme's files mean."""

import polars as pl

UNKNOWN = "unknown"
MAX_LEVELS = 2_000


def level_key(level: pl.Expr) -> pl.Expr:
    """What two spellings of one level have in common, whatever their case and spacing."""
    return level.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[\s\p{Cf}]+", "")


def unify(levels: pl.Series) -> pl.Series:
    """The same levels, with one spelling for all that differ only by case or spacing."""
    level = pl.col("level")
    spellings = levels.cast(pl.String).unique().drop_nulls().to_frame("level")
    chosen = spellings.select(level.min().over(level_key(level)))
    return levels.cast(pl.String).replace(spellings["level"], chosen["level"])
