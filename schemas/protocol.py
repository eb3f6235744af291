"""A programme's protocol: who is referred for a test, and what a trace result counts as."""

from typing import Any, Literal

import polars as pl

Algorithm = Literal["cad", "symptom_or_cad"]
TracePolicy = Literal["confirmed", "negative", "unverified"]

# The share of the TB that single tests would detect which a pool of four does (Cuevas 2021).
POOL_SENSITIVITY = 0.95
USUAL_POOL, LARGEST_POOL = 4, 10

FLAGGED = pl.col("flagged").fill_null(False)
MARKED_AUDIT = pl.col("referral").eq_missing("audit")
MARKED_CLINICAL = pl.col("referral").eq_missing("clinical")


def referred_on_symptoms(algorithm: Algorithm) -> pl.Expr:
    """Whether people are sent for a test whatever their score."""
    # Where symptoms were not recorded, a clinical referral is the only sign of them.
    return pl.col("symptoms").fill_null(MARKED_CLINICAL) & (algorithm == "symptom_or_cad")


def referred(algorithm: Algorithm) -> pl.Expr:
    """Whether the programme's algorithm sends these people for a test."""
    return FLAGGED | referred_on_symptoms(algorithm)


def was_due(algorithm: Algorithm) -> pl.Expr:
    """Whether a test was asked for, for any reason. Needs the column `study`."""
    return referred(algorithm) | pl.col("referral").is_not_null() | pl.col("study")


def audited(algorithm: Algorithm) -> pl.Expr:
    """Whether people were picked at random from those whom the algorithm does not refer."""
    return MARKED_AUDIT & ~referred(algorithm)


def apply_trace[Number: Any](
    policy: TracePolicy, verified: Number, confirmed: Number, trace: Number
) -> tuple[Number, Number]:
    """The verified and the confirmed, from counts in which a trace result is both.

    The counts may be whole numbers, arrays of them, or Polars expressions.
    """
    return (
        verified - trace * int(policy == "unverified"),
        confirmed - trace * int(policy != "confirmed"),
    )


def with_trace_applied(policy: TracePolicy) -> tuple[pl.Expr, pl.Expr]:
    """The same, for a table with the columns `verified`, `confirmed` and `trace`."""
    return apply_trace(policy, pl.col("verified"), pl.col("confirmed"), pl.col("trace"))


def tally_outcome(column: str) -> dict[str, pl.Expr]:
    """What an outcome adds to `verified`, `confirmed` and `trace` before any policy: 1 or 0."""
    # The view `cells` in sql/queries/count.sql does the same inside the store.
    counted = {
        "verified": ["not_detected", "trace", "detected"],
        "confirmed": ["trace", "detected"],
        "trace": ["trace"],
    }
    outcome = pl.col(column).cast(pl.String)
    return {
        name: outcome.is_in(among).fill_null(False).cast(pl.Int8) for name, among in counted.items()
    }


def id_endings(every: int) -> list[str]:
    """Last digits that pick one ID in `every`. None do, unless that divides 100.

    A fuller audit holds all the endings of a thinner one. Odd and even alternate, since some
    identity numbers give one to each sex.
    """
    digits = "0527491638"
    whole, part = divmod(100 // every, 10) if 100 % every == 0 else (0, 0)
    return sorted(digits[:whole]) + sorted(tens + digits[whole] for tens in digits[:part])
