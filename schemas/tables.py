"""The tables that a programme can export. Until they are worded, a `note` holds a code."""

from typing import Literal

import polars as pl

from itsc.schemas.protocol import Algorithm

TableName = Literal[
    "indicators", "summary", "recommendations", "alerts", "intake", "problems", "thresholds"
]

LIMIT_ENDINGS = ("", "_low", "_high")
OF_CAD = ("sensitivity", "specificity", "ppv", "npv", "nnt", "tests_saved")
OF_ALGORITHM = ("algorithm_sensitivity", "algorithm_tests_saved")
GROUP_COLUMNS = {"subgroup": pl.String, "level": pl.String}
TOTALS = {"screened": pl.Int64, "verified": pl.Int64, "confirmed": pl.Int64, "basis": pl.String}

SUMMARY = pl.Schema(
    {
        **GROUP_COLUMNS,
        **{f"auc{end}": pl.Float64 for end in LIMIT_ENDINGS},
        **TOTALS,
        "note": pl.String,
    }
)


def indicator_columns(algorithm: Algorithm) -> pl.Schema:
    names = OF_CAD + OF_ALGORITHM * (algorithm == "symptom_or_cad")
    numbers = [name + end for name in names for end in LIMIT_ENDINGS]
    numbers += ["psi", "youden", "geometric_mean", "with_tb"]
    return pl.Schema(
        {
            **GROUP_COLUMNS,
            "threshold": pl.Float64,
            "screened": pl.Int64,
            "flagged": pl.Int64,
            **TOTALS,
            **dict.fromkeys(numbers, pl.Float64),
            "extrapolated": pl.Boolean,
            "note": pl.String,
        }
    )
