"""The pandera contracts that rows meet before they reach the store."""

from collections.abc import Callable, Iterable

import pandera.polars as pa
import polars as pl
from pandera.errors import SchemaError

from itsc.schemas.errors import RefusedFileError
from itsc.schemas.results import OUTCOMES
from itsc.schemas.rules import FIRST_DAY, LAST_DAY, OLDEST, fits_scale, is_damaged


def _holds(rule: Callable[[pl.Expr], pl.Expr]) -> pa.Check:
    return pa.Check(lambda data: data.lazyframe.select(rule(pl.col(data.key))))


_TEXT = pa.Column(pl.String, nullable=True)
_DAY = pa.Column(pl.Date, pa.Check.between(FIRST_DAY, LAST_DAY))
_RECORD = {
    "sheet": _TEXT,
    "line": pa.Column(pl.UInt32),
    "person_id": pa.Column(pl.String, _holds(lambda identifier: ~is_damaged(identifier))),
    "site": _TEXT,
}

# Strict, so that a column which the analysis does not use cannot slip through.
SCREENINGS = pa.DataFrameSchema(
    {
        **_RECORD,
        "screened_on": _DAY,
        "screened_at": pa.Column(pl.Time, nullable=True),
        "score": pa.Column(pl.Int32, _holds(lambda score: fits_scale(score, 100))),
        "age": pa.Column(pl.Int16, pa.Check.between(0, OLDEST), nullable=True),
        "product": _TEXT,
        "version": _TEXT,
        "sex": _TEXT,
        "age_band": _TEXT,
        "child": pa.Column(pl.Boolean),
        "symptoms": pa.Column(pl.Boolean, nullable=True),
        "referral": pa.Column(pl.String, pa.Check.isin(["audit", "clinical"]), nullable=True),
        "^trait:.*$": pa.Column(pl.String, nullable=True, regex=True, required=False),
    },
    strict=True,
)

RESULTS = pa.DataFrameSchema(
    {
        **_RECORD,
        "tested_on": _DAY,
        "test": pa.Column(pl.String, pa.Check.isin(["xpert", "culture"])),
        "cartridge": _TEXT,
        "outcome": pa.Column(pl.String, pa.Check.isin(OUTCOMES)),
        "rif": pa.Column(pl.String, pa.Check.isin(["resistant", "sensitive"]), nullable=True),
    },
    strict=True,
)


def conforming(
    contract: pa.DataFrameSchema, parts: Iterable[pl.DataFrame | None], traits: Iterable[str] = ()
) -> pl.DataFrame:
    """The parts as one frame that meets the contract, and has its columns even when empty."""
    types = {
        name: column.dtype.type for name, column in contract.columns.items() if column.required
    }
    types |= dict.fromkeys(traits, pl.String)
    filled = [part for part in parts if part is not None and part.height]
    if not filled:
        return pl.DataFrame(schema=types)
    try:
        return contract.validate(pl.concat(filled)).select(list(types))
    except SchemaError as error:
        # Pandera's own text quotes cells, and this one reaches logs and alerts.
        raise RefusedFileError(
            f"its rows broke their contract ({error.reason_code.name}, {error.schema.name}). "
            "This is a fault in itsc: please report it."
        ) from None
