"""What every estimate starts from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import polars as pl

from itsc.schemas.protocol import POOL_SENSITIVITY, Algorithm, TracePolicy
from itsc.stats.arrays import Floats

if TYPE_CHECKING:
    from itsc.schemas.settings import Settings


@dataclass(frozen=True)
class Counts:
    """One product and version."""

    thresholds: Floats  # ascending from zero, on the product's own scale
    cells: pl.DataFrame  # COUNTS


@dataclass(frozen=True)
class Assumptions:
    """What the counts cannot say for themselves."""

    algorithm: Algorithm = "cad"
    unmarked_tests_are_random: bool = False
    trace: TracePolicy = "confirmed"
    xpert_specificity: float = 1.0
    pool_sensitivity: float = POOL_SENSITIVITY
    prevalence: float | None = None
    # A threshold of zero has been in force, so it is no surprise if nobody is below it.
    zero_threshold: bool = False
    # Xpert's false-positive rate is estimated with the risk curve, and not taken as stated.
    fit_false_positives: bool = False

    @classmethod
    def of(cls, settings: Settings, *, zero_threshold: bool) -> Self:
        return cls(
            algorithm=settings.algorithm,
            unmarked_tests_are_random=settings.calibration.unmarked_tests_are_random,
            trace=settings.xpert.trace,
            xpert_specificity=settings.xpert.specificity,
            pool_sensitivity=settings.xpert.pool_sensitivity,
            zero_threshold=zero_threshold,
        )
