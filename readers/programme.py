"""One file of a programme's inbox, as screenings, results and problems."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ..schemas.scores import UNIT
from ..schemas.settings import Settings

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
class Export:
    read: int
    screenings: pl.DataFrame
    results: pl.DataFrame
    problems: pl.DataFrame


def is_ignored(path: Path) -> bool:
    return path.name.startswith(("~", "."))


def reading_settings(settings: Settings) -> str:
    return settings.model_dump_json(include={"subgroups", "age_bands", "sources", "xpert"})


def read_export(path: Path, settings: Settings) -> Export:
    cells = pl.read_csv(path, infer_schema=False, row_index_name="line", row_index_offset=2)
    traits = [name for name in settings.subgroups if name not in ("sex", "age_band", "site")]
    names = [
        "screened_on",
        "score",
        "age",
        "product",
        "version",
        "site",
        "sex",
        "age_band",
        "symptoms",
        "referral",
        "tested_on",
        "result",
        "cartridge",
        "sheet",
        *traits,
    ]
    cells = cells.with_columns(pl.lit(None, pl.String).alias(n) for n in names if n not in cells)
    age, result = pl.col("age").cast(pl.Int16), pl.col("result")
    band = (
        pl.when(age < 15)
        .then(pl.lit("0-14"))
        .when(age < 25)
        .then(pl.lit("15-24"))
        .when(age < 60)
        .then(pl.lit("25-59"))
        .when(age >= 60)
        .then(pl.lit("60+"))
        .otherwise("age_band")
    )
    screenings = cells.drop_nulls("score").select(
        "sheet",
        "line",
        "person_id",
        pl.col("screened_on").str.to_date("%F"),
        pl.lit(None, pl.Time).alias("screened_at"),
        (pl.col("score").cast(pl.Float64) * UNIT).round().cast(pl.Int32),
        age,
        "product",
        "version",
        "site",
        "sex",
        band.alias("age_band"),
        (age < 15).fill_null(False).alias("child"),
        pl.col("symptoms") == "yes",
        "referral",
        *(pl.col(n).alias(f"trait:{n}") for n in traits),
    )
    outcome = (
        pl.when(result.str.starts_with("MTB DET"))
        .then(pl.lit("detected"))
        .when(result.str.starts_with("MTB NOT"))
        .then(pl.lit("not_detected"))
        .otherwise(pl.lit("failed"))
    )
    results = cells.drop_nulls("result").select(
        "sheet",
        "line",
        "person_id",
        pl.col("tested_on").str.to_date("%F"),
        "site",
        pl.lit("xpert").alias("test"),
        "cartridge",
        outcome.alias("outcome"),
        pl.lit(None, pl.String).alias("rif"),
    )
    return Export(cells.height, screenings, results, PROBLEMS.to_frame())
