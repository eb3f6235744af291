"""The tables that a programme can export. Until they are worded, a `note` holds a code."""

from typing import Literal

import polars as pl

from itsc.schemas.protocol import Algorithm

TableName = Literal[
    "indicators",
    "summary",
    "recommendations",
    "alerts",
    "intake",
    "problems",
    "thresholds",
    "cascade",
    "dhis2",
]

LIMIT_ENDINGS = ("", "_low", "_high")
OF_CAD = ("sensitivity", "specificity", "ppv", "npv", "nnt", "tests_saved")
OF_ALGORITHM = tuple(
    f"algorithm_{name}"
    for name in ("sensitivity", "tests_saved", "specificity", "ppv", "npv", "nnt")
)
GROUP_COLUMNS = {"subgroup": pl.String, "level": pl.String}
VERSION_COLUMNS = {"product": pl.String, "version": pl.String}
TOTALS = {"screened": pl.Int64, "verified": pl.Int64, "confirmed": pl.Int64, "basis": pl.String}
CARTRIDGES = {"cartridges": pl.Int64}

SUMMARY = pl.Schema(
    {
        **GROUP_COLUMNS,
        **{f"auc{end}": pl.Float64 for end in LIMIT_ENDINGS},
        **TOTALS,
        "note": pl.String,
        **CARTRIDGES,
    }
)
RECOMMENDATIONS = pl.Schema(
    {
        "as_of": pl.Date,
        **VERSION_COLUMNS,
        **GROUP_COLUMNS,
        "decision": pl.String,
        "current_threshold": pl.Float64,
        "recommended_threshold": pl.Float64,
        "reason": pl.String,
        "status": pl.String,
        "data_cut_off": pl.Date,
        **dict.fromkeys(("data_digest", "settings", "software", "strength"), pl.String),
    }
)
ALERTS = pl.Schema(
    {
        "key": pl.String,
        "kind": pl.String,
        "raised_on": pl.Date,
        "title": pl.String,
        "delivered": pl.Boolean,
    }
)
INTAKE = pl.Schema(
    {
        "file": pl.String,
        **dict.fromkeys(("read", "kept", "repeated", "set_aside"), pl.Int64),
        "status": pl.String,
        "note": pl.String,
    }
)
PROBLEMS = pl.Schema(
    {
        "file": pl.String,
        "line": pl.UInt32,
        **dict.fromkeys(("column", "reason", "sheet"), pl.String),
    }
)
THRESHOLDS = pl.Schema(
    {
        **VERSION_COLUMNS,
        **GROUP_COLUMNS,
        "threshold": pl.Float64,
        "from": pl.Date,
        "to": pl.Date,
        "source": pl.String,
    }
)
CASCADE_KEYS = {"month": pl.Date, **dict.fromkeys(("site", "sex", "age_band"), pl.String)}
CASCADE_STEPS = (
    *("screened", "presumptive", "sample_given", "tested", "verified", "confirmed"),
    *("clinically_diagnosed", "treated"),
)
# These are blank where no file records them.
LATER_STEPS = ("sample_given", "clinically_diagnosed", "treated", "confirmed_treated")
# The steps of testing count everyone, audits included. These count the presumptive alone.
OF_PRESUMPTIVE = tuple(f"presumptive_{step}" for step in CASCADE_STEPS[2:6])
CASCADE_COUNTS = (*CASCADE_STEPS, "confirmed_treated", *OF_PRESUMPTIVE)
CASCADE = pl.Schema({**CASCADE_KEYS, **dict.fromkeys(CASCADE_COUNTS, pl.Int64)})
# DHIS2's own names, in the order of its CSV form.
VALUE_KEYS = ("dataElement", "period", "orgUnit", "categoryOptionCombo")
DATA_VALUES = pl.Schema(
    {**dict.fromkeys((*VALUE_KEYS, "attributeOptionCombo"), pl.String), "value": pl.Int64}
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
            **CARTRIDGES,
        }
    )
