"""Rows of counts as arrays, which the estimator works on."""

from typing import NamedTuple, Self

import numpy as np
import polars as pl

from itsc.schemas.protocol import MARKED_AUDIT, MARKED_CLINICAL, Algorithm, referred_on_symptoms
from itsc.stats.arrays import Flags, Floats, Ints

NO, YES, UNKNOWN = 0, 1, 2
UNMARKED, AUDIT, CLINICAL = 0, 1, 2


class Tallies(NamedTuple):
    """Rows of COUNTS as arrays. Keys may repeat."""

    stratum: Ints
    recent: Ints
    step: Ints
    flagged: Ints  # NO, YES or UNKNOWN
    referral: Ints  # UNMARKED, AUDIT or CLINICAL
    symptoms: Ints  # NO, YES or UNKNOWN
    on_symptoms: Ints  # 1 if referred whatever their score
    flagged_today: Ints  # 1 if their own site's or group's threshold would flag them now
    by_id: Ints
    screened: Ints
    verified: Ints
    confirmed: Ints
    trace: Ints
    rechecked: Ints
    upheld: Ints
    pooled: Ints
    unresolved: Ints
    pool_cases: Floats
    cartridges: Floats

    @classmethod
    def of(cls, counts: pl.DataFrame, algorithm: Algorithm, today: pl.Expr | None = None) -> Self:
        """`today` is the step in force for each row, where that is not the same for everyone."""
        on_symptoms = referred_on_symptoms(algorithm)
        coded = counts.with_columns(
            recent=pl.col("recent").fill_null(True),
            flagged=pl.col("flagged").cast(pl.Int8).fill_null(UNKNOWN),
            symptoms=(pl.col("symptoms").cast(pl.Boolean) | on_symptoms)
            .cast(pl.Int8)
            .fill_null(UNKNOWN),
            on_symptoms=on_symptoms,
            flagged_today=False if today is None else pl.col("step") >= today,
            referral=MARKED_AUDIT * AUDIT + MARKED_CLINICAL * CLINICAL,
        )
        *whole, pool_cases, cartridges = (coded[name].to_numpy() for name in cls._fields)
        return cls._make([*(each.astype(np.int64) for each in whole), pool_cases, cartridges])

    @property
    def presumed(self) -> Floats:
        """Results that positive pools imply before their retests: `pool_cases`, and negatives.

        Retesting in turn would clear half of the other members before it came to the case.
        """
        return (self.unresolved + self.pool_cases) / 2

    def take(self, rows: slice | Flags) -> Tallies:
        return Tallies._make(column[rows] for column in self)
