"""One study file or frame, as counts of people who are alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from ..schemas.scores import UNIT

PROBLEMS = pl.Schema(
    {
        "sheet": pl.String,
        "line": pl.UInt32,
        "column": pl.String,
        "reason": pl.String,
        "person_id": pl.String,
        "value": pl.String,
        "set_aside": pl.Boolean,
    }
)


@dataclass(frozen=True)
class Study:
    read: int
    rows: pl.DataFrame
    problems: pl.DataFrame


def read_study(
    data: Any,
    *,
    scores: Sequence[str],
    result: str | None,
    by: Sequence[str] = (),
    referral: str | None = None,
    scale: int | Sequence[int] = 100,
) -> Study:
    cells = data if isinstance(data, pl.DataFrame) else pl.read_csv(data, infer_schema=False)
    none = pl.lit(None, pl.String)
    if "age_band" not in cells and "age" in cells:
        age = pl.col("age").cast(pl.Int16)
        cells = cells.with_columns(
            age_band=pl.when(age < 15)
            .then(pl.lit("0-14"))
            .when(age < 25)
            .then(pl.lit("15-24"))
            .when(age < 60)
            .then(pl.lit("25-59"))
            .when(age >= 60)
            .then(pl.lit("60+"))
        )
    rows = cells.group_by(
        *(
            (pl.col(n).cast(pl.Float64) * UNIT).round().cast(pl.Int32).alias(f"score_{i}")
            for i, n in enumerate(scores)
        ),
        (
            pl.col(result).cast(pl.String).replace({"1": "detected", "0": "not_detected"})
            if result
            else none
        ).alias("outcome"),
        (pl.col(referral) if referral else none).alias("referral"),
        *(pl.col(n).cast(pl.String).fill_null("unknown").alias(f"by:{n}") for n in by),
    ).agg(people=pl.len().cast(pl.Int64))
    return Study(cells.height, rows, PROBLEMS.to_frame())
