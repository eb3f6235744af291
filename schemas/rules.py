"""What a good row holds. Readers set rows aside by these rules, and the contracts check them."""

from datetime import date

import polars as pl

from itsc.schemas.scores import UNIT

FIRST_DAY = date(2000, 1, 1)
LAST_DAY = date(2069, 12, 31)
OLDEST = 120
# WHO recommends CAD from this age.
ADULT = 15
AGE_BANDS = (15, 25, 60)


def fits_scale(units: pl.Expr, scale: pl.Expr | int) -> pl.Expr:
    """False for NaN too, which Polars orders above every number."""
    return units.is_between(0, scale * UNIT)


def is_damaged(identifier: pl.Expr) -> pl.Expr:
    """Rewritten by a spreadsheet, as `2.60301E+14` or a date and time. `12E3` is an honest ID."""
    return identifier.str.contains(
        r"^(?:[0-9](?:[.,][0-9]+[eE]\+?|[eE]\+)[0-9]+|[0-9-]{10} 00:00:00[.0]*|#+|#[A-Z/0]+[!?])$"
    )
