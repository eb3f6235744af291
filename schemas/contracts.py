"""The pandera contracts for rows, counts and exported tables.

Pandera's own errors quote cells, so none leaves this module.
"""

import re
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from typing import Any, Literal, get_args

import pandera.polars as pa
import polars as pl
from pandera.config import ValidationDepth, config_context
from pandera.errors import SchemaError, SchemaErrors

from itsc.schemas.alerts import AlertKind
from itsc.schemas.counts import COUNTS, TIMELINE
from itsc.schemas.errors import UnexpectedError
from itsc.schemas.protocol import Algorithm
from itsc.schemas.recommendation import Decision, Strength
from itsc.schemas.rows import MAY_BE_EMPTY, RESULT_RULES, SCREENING_RULES, first_faults
from itsc.schemas.tables import (
    ALERTS,
    CASCADE,
    DATA_VALUES,
    INTAKE,
    LATER_STEPS,
    OF_ALGORITHM,
    OF_CAD,
    PROBLEMS,
    RECOMMENDATIONS,
    SUMMARY,
    THRESHOLDS,
    VALUE_KEYS,
    VERSION_COLUMNS,
    TableName,
    indicator_columns,
)

RowKind = Literal["screenings", "results"]
_RULES = {"screenings": SCREENING_RULES, "results": RESULT_RULES}


def _check(name: str, holds: pl.Expr) -> pa.Check:
    """A rule that is met wherever it is true or has no value."""
    met = holds.all()
    return pa.Check(lambda data: data.lazyframe.collect().select(met).item(), name=name)


@cache
def _for_rows(kind: RowKind, columns: frozenset[str]) -> pa.DataFrameSchema:
    """The rules make one check, as pandera spends longer on each check than a small file takes."""
    rules = (
        holds for name, own in _RULES[kind].items() if name in columns for holds in own.values()
    )
    all_hold = pl.all_horizontal(holds.all() for holds in rules)
    return pa.DataFrameSchema(checks=_check(kind, all_hold))


def _for_table(
    columns: Mapping[str, Any], optional: str = "", **rules: pl.Expr
) -> pa.DataFrameSchema:
    """Exactly these columns. Only those whose names match `optional` may have gaps."""
    # In one check, since pandera would take a millisecond over each column's.
    filled = pl.col([name for name in columns if not re.fullmatch(optional, name)])
    rules = {"no_gaps": pl.all_horizontal(filled.is_not_null()), **rules}
    return pa.DataFrameSchema(
        {name: pa.Column(kind, nullable=True) for name, kind in columns.items()},
        checks=[_check(*rule) for rule in rules.items()],
        strict=True,
    )


def _ascending(*terms: str | float) -> pl.Expr:
    values = [pl.col(term) if isinstance(term, str) else pl.lit(term) for term in terms]
    return pl.all_horizontal(low <= high for low, high in pairwise(values))


def _within_limits(*shares: str) -> pl.Expr:
    low, high = -1e-6, 1 + 1e-6  # draws are in single precision
    return pl.all_horizontal(_ascending(low, f"{s}_low", s, f"{s}_high", high) for s in shares)


def _one_of(name: str, codes: Any) -> pl.Expr:
    return pl.col(name).is_in(get_args(codes))


_CASCADE = {
    "each_is_within_the_last": _ascending(0, "trace", "confirmed", "verified", "screened"),
    "pending_have_no_result": pl.col("pending") <= pl.col("screened") - pl.col("verified"),
}
GROUP_COUNTS = _for_table(COUNTS, "flagged|referral|symptoms", **_CASCADE)
SITE_MONTH_COUNTS = _for_table(
    TIMELINE,
    "referral|symptoms",
    **_CASCADE,
    a_test_takes_a_cartridge=(pl.col("tested") <= pl.col("cartridges"))
    | (pl.col("pool_cartridges") > 0),
)

_TOTALS = _ascending(0, "confirmed", "verified", "screened")


@cache
def export_contracts(algorithm: Algorithm) -> dict[TableName, pa.DataFrameSchema]:
    return {
        "indicators": _for_table(
            {**VERSION_COLUMNS, **indicator_columns(algorithm)},
            rf"({'|'.join(OF_CAD + OF_ALGORITHM)}).*|psi|youden|geometric_mean|with_tb|note",
            totals=_TOTALS,
            flagged=_ascending(0, "flagged", "screened"),
            limits=_within_limits("sensitivity", "tests_saved"),
            no_guess_is_shown=(pl.col("basis") != "extrapolated") | pl.col("sensitivity").is_null(),
        ),
        "summary": _for_table(
            {**VERSION_COLUMNS, **SUMMARY}, "auc.*|note", totals=_TOTALS, auc=_within_limits("auc")
        ),
        "recommendations": _for_table(
            RECOMMENDATIONS,
            "recommended_threshold|data_cut_off|strength",
            decision=_one_of("decision", Decision),
            strength=_one_of("strength", Strength),
        ),
        "alerts": _for_table(
            ALERTS, kind=_one_of("kind", AlertKind), key=pl.col("key").is_unique()
        ),
        "intake": _for_table(
            INTAKE,
            "note",
            every_row_is_accounted_for=pl.col("read")
            == pl.sum_horizontal("kept", "repeated", "set_aside"),
        ),
        "cascade": _for_table(
            CASCADE,
            "|".join([*LATER_STEPS, "presumptive_sample_given"]),
            narrows=_ascending("confirmed", "verified", "tested", "screened"),
        ),
        "dhis2": _for_table(
            DATA_VALUES, ".*OptionCombo", once_each=pl.struct(VALUE_KEYS).is_unique()
        ),
        "problems": _for_table(PROBLEMS, "column|sheet"),
        "thresholds": _for_table(THRESHOLDS, "from|to", runs_forward=_ascending("from", "to")),
    }


def broken_rules(kind: RowKind, rows: pl.DataFrame) -> dict[str, pl.Series]:
    """For each column that breaks a rule, each row's first fault in it."""
    columns = (each.name for each in rows if each.count() or each.name not in MAY_BE_EMPTY)
    if not _failures(_for_rows(kind, frozenset(columns)), rows):
        return {}
    return first_faults(_RULES[kind], rows)


def conforming(contract: pa.DataFrameSchema, table: pl.DataFrame) -> pl.DataFrame:
    """The same table. That it should break its contract is a fault in itsc."""
    for failure in _failures(contract, table):
        raise _breach(failure)
    return table


def _failures(contract: pa.DataFrameSchema, table: pl.DataFrame) -> list[SchemaError]:
    # Environment variables could otherwise switch the rules off.
    with config_context(validation_enabled=True, validation_depth=ValidationDepth.SCHEMA_AND_DATA):
        try:
            contract.validate(table, lazy=True)
        except SchemaErrors as errors:
            return list(errors.schema_errors)
    return []


def _breach(failure: SchemaError) -> UnexpectedError:
    rule = getattr(failure.check, "name", failure.check)
    return UnexpectedError("errors.broken_contract", rule=str(rule), column=failure.schema.name)
