"""What a stored row holds, and the rules that a file's rows must meet to become one.

Readers only type cells. One that they cannot type becomes a value that no rule admits.
"""

from collections.abc import Mapping
from datetime import date

import polars as pl

from itsc.schemas.faults import FAILURE_CODES, Fault
from itsc.schemas.results import OUTCOMES, TWO_RESULTS
from itsc.schemas.scores import UNIT

FIRST_DAY, LAST_DAY = date(2000, 1, 1), date(2069, 12, 31)
OLDEST = 120
# WHO recommends CAD from this age.
ADULT = 15
AGE_BANDS = (15, 25, 60)
TRAIT = "trait:"  # starts the name of a subgroup column that the programme chose

# A spreadsheet too shows a cell that it cannot fit as #. A score that cannot be typed is NaN.
UNREADABLE, UNREADABLE_DAY, UNREADABLE_AGE = "#", date.min, -1

# A 0 that may be a negative result, or what a spreadsheet's lookup gives for an empty cell.
LONE_ZERO = "0"
CARE = ("sputum", "clinical_diagnosis", "treatment")

_RECORD = {"line": pl.UInt32, "person_id": pl.String, "site": pl.String}
# A register's line has no score, product or version, and may have no date.
SCREENING_COLUMNS = pl.Schema(
    {
        "sheet": pl.String,
        **_RECORD,
        "screened_on": pl.Date,
        "screened_at": pl.Time,
        "score": pl.Int32,  # in units
        "age": pl.Int16,
        **dict.fromkeys(("product", "version", "sex", "age_band"), pl.String),
        "child": pl.Boolean,
        "symptoms": pl.Boolean,
        "referral": pl.String,
        **dict.fromkeys(CARE, pl.Boolean),
    }
)
# A line that only names a pool's member has no outcome, and may have no date.
RESULT_COLUMNS = pl.Schema(
    {
        "sheet": pl.String,
        **_RECORD,
        "tested_on": pl.Date,
        **dict.fromkeys(("test", "cartridge", "outcome", "rif", "pool"), pl.String),
    }
)

# For each column, what must hold and the fault if it does not. The first one broken is reported.
RowRules = Mapping[str, Mapping[Fault, pl.Expr]]
# From a score in points. Down, so that 69.99999999 stays below 70; the nudge undoes binary noise.
SCORE_IN_UNITS = (pl.col("score") * UNIT + 1e-5).floor()


def _is_whole(name: str) -> pl.Expr:
    """Not rewritten by a spreadsheet, as `2.60301E+14` or a date. `12E3` is an honest ID."""
    return ~pl.col(name).str.contains(
        r"^(?:[0-9](?:[.,][0-9]+[eE]\+?|[eE]\+)[0-9]+|[0-9-]{10} 00:00:00[.0]*|#+|#[A-Z/0]+[!?])$"
    )


def _day(name: str) -> dict[Fault, pl.Expr]:
    day = pl.col(name)
    return {Fault.NO_DATE: day.is_not_null(), Fault.BAD_DATE: day.is_between(FIRST_DAY, LAST_DAY)}


_PERSON = {Fault.NO_ID: pl.col("person_id").is_not_null(), Fault.DAMAGED_ID: _is_whole("person_id")}
SCORE_RULES: RowRules = {
    "score": {
        **{fault: pl.col("score") != code for code, fault in FAILURE_CODES.items()},
        Fault.NO_SCORE: pl.col("score").is_not_null(),
        Fault.BAD_SCORE: pl.col("score").is_finite(),
        Fault.OFF_SCALE: SCORE_IN_UNITS.is_between(0, pl.col("scale") * UNIT),
    }
}
REFERRAL_RULES: RowRules = {
    "referral": {Fault.BAD_REFERRAL: pl.col("referral").is_in(["audit", "clinical"])}
}
AGE_RULES: RowRules = {"age": {Fault.BAD_AGE: pl.col("age").is_between(0, OLDEST)}}
OUTCOME_RULES: RowRules = {
    "outcome": {
        Fault.TWO_RESULTS: pl.col("outcome") != TWO_RESULTS,
        Fault.ZERO_AMONG_WORDS: pl.col("outcome") != LONE_ZERO,
        Fault.UNKNOWN_RESULT: pl.col("outcome").is_in(OUTCOMES),
    }
}
POOL_RULES: RowRules = {"pool": {Fault.BAD_POOL: _is_whole("pool")}}
SCREENING_RULES: RowRules = {
    "person_id": _PERSON,
    "screened_on": _day("screened_on"),
    **AGE_RULES,
    **REFERRAL_RULES,
    "product": {Fault.UNDECLARED_PRODUCT: pl.col("product") != UNREADABLE},
    "version": {Fault.BAD_VERSION: pl.col("version") != UNREADABLE},
    **SCORE_RULES,
}
RESULT_RULES: RowRules = {
    **OUTCOME_RULES,
    "person_id": _PERSON,
    "tested_on": _day("tested_on"),
    "cartridge": {Fault.DAMAGED_CARTRIDGE: _is_whole("cartridge")},
    **POOL_RULES,
}
# No rule is broken by an empty cell in these, so one that a file lacks need not be looked at.
MAY_BE_EMPTY = ("age", "referral", "product", "version", "cartridge", "pool")


def first_faults(rules: RowRules, rows: pl.DataFrame) -> dict[str, pl.Series]:
    """For each of these rows' columns that breaks a rule, each row's first fault in it."""
    faults = rows.select(
        pl.coalesce(pl.when(~holds).then(pl.lit(str(f))) for f, holds in own.items()).alias(name)
        for name, own in rules.items()
        if name in rows
    )
    return {codes.name: codes for codes in faults if codes.count()}
