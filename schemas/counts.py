"""The columns of the tables of counts. No row of them describes one person."""

import polars as pl

Group = tuple[str, str]  # a subgroup, and one of its levels
EVERYONE = "all"
ALL: Group = (EVERYONE, EVERYONE)
# The last calendar months of a version's data, which a decision also hears on their own.
RECENT_MONTHS = 12
SITE_MONTH = ["site", "month"]

# What decided whether people were tested, and what came of it.
CELL = {
    # Index of the highest threshold at or below the score: `step >= i` is flagged at threshold i.
    "step": pl.Int32,
    # At or above the threshold in force then and there. Null when that threshold is not known.
    "flagged": pl.Boolean,
    "referral": pl.String,  # "audit", "clinical" or null
    "symptoms": pl.Boolean,  # null when not recorded
    "child": pl.Boolean,
    "by_id": pl.Boolean,  # IDs picked the audit then and there
    "screened": pl.Int64,
    "verified": pl.Int64,  # has a valid result, trace included
    "confirmed": pl.Int64,  # TB detected, trace included
    "trace": pl.Int64,  # confirmed by a trace result alone
    "pending": pl.Int64,  # meant to be tested so lately that a valid result may still come
    "no_sputum": pl.Int64,  # no valid result, and recorded as unable to give sputum
    "rechecked": pl.Int64,  # confirmed, with a valid result from a further sample or a culture
    "upheld": pl.Int64,  # rechecked, and that too detected TB
    "pooled": pl.Int64,  # in a pool that gave a valid result
    "unresolved": pl.Int64,  # not retested, in a positive pool whose case has not been found
    "pool_cases": pl.Float64,  # their shares of those cases
    "cartridges": pl.Float64,  # single tests and shares of pools, failed runs included
}

# One subgroup column at a time. A stratum gathers site-months that chose whom to test alike.
COUNTS = pl.Schema(
    {
        "subgroup": pl.String,
        "level": pl.String,
        "stratum": pl.Int32,
        "recent": pl.Boolean,  # screened in the last RECENT_MONTHS
        **CELL,
    }
)

# Everyone, by place and time.
TIMELINE = pl.Schema(
    {
        "site": pl.String,
        "month": pl.Date,  # its first day
        "threshold": pl.Float64,  # in force for these people
        "excluded": pl.Boolean,  # inside an [[exclude]] span
        "decided": pl.Boolean,  # false where another version's read chose who was tested
        **CELL,
        "tested": pl.Int64,
        "pool_cartridges": pl.Float64,  # those of `cartridges` that held a pool
        "rif_known": pl.Int64,  # confirmed, with rifampicin resistance either found or ruled out
        "rif_resistant": pl.Int64,
    }
)

# Verified people by exact score, in units, for AUC.
SCORES = pl.Schema(
    {
        "subgroup": pl.String,
        "level": pl.String,
        "score": pl.Int32,
        "verified": pl.Int64,
        "confirmed": pl.Int64,
        "trace": pl.Int64,
    }
)


def is_recent(latest: pl.Expr) -> pl.Expr:
    """Whether a row's month is among the RECENT_MONTHS that end with the `latest`."""
    return pl.col("month") > latest.dt.offset_by(f"-{RECENT_MONTHS}mo")


def filled_out(rows: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """In this schema, with zero or false in each column that the rows lack."""
    return rows.select(
        (pl.col(name) if name in rows else pl.lit(0).alias(name)).cast(kind)
        for name, kind in schema.items()
    )
