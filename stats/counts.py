"""The counts that every estimate starts from. No row of them describes one person."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float64]

EVERYONE = "all"
ALL = (EVERYONE, EVERYONE)  # everyone, as a subgroup and level

# What decided whether people were tested, and what came of it.
CELL = {
    # Index of the highest threshold at or below the score: `step >= i` is flagged at threshold i.
    "step": pl.Int32,
    # At or above the threshold in force then and there. Null when that threshold is not known.
    "flagged": pl.Boolean,
    "referral": pl.String,  # "audit", "clinical" or null
    "symptoms": pl.Boolean,  # null when not recorded
    "child": pl.Boolean,
    "screened": pl.Int64,
    "verified": pl.Int64,  # has a valid result, trace included
    "confirmed": pl.Int64,  # TB detected, trace included
    "trace": pl.Int64,  # confirmed by a trace result alone
    "pending": pl.Int64,  # no valid result, but screened so lately that one may still come
}

# One subgroup column at a time. A stratum gathers site-months that chose whom to test alike.
COUNTS = pl.Schema({"subgroup": pl.String, "level": pl.String, "stratum": pl.Int32, **CELL})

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
        "cartridges": pl.Int64,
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


@dataclass(frozen=True)
class Counts:
    """One product and version."""

    thresholds: Floats  # ascending from zero, on the product's own scale
    cells: pl.DataFrame  # COUNTS


@dataclass(frozen=True)
class Assumptions:
    """What the counts cannot say for themselves."""

    algorithm: Literal["cad", "symptom_or_cad"] = "cad"
    unmarked_tests_are_random: bool = False
    trace: Literal["confirmed", "negative", "unverified"] = "confirmed"
    xpert_specificity: float = 1.0
    prevalence: float | None = None
    # A threshold of zero has been in force, so it is no surprise if nobody is below it.
    zero_threshold: bool = False
