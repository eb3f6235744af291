"""The `indicators` and `summary` tables: everyone first, and then each subgroup."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from itsc.schemas.counts import EVERYONE, Group
from itsc.schemas.protocol import apply_trace
from itsc.schemas.tables import (
    GROUP_COLUMNS,
    LIMIT_ENDINGS,
    OF_CAD,
    SUMMARY,
    TOTALS,
    indicator_columns,
)
from itsc.schemas.vocabulary import UNKNOWN, natural_key
from itsc.stats.accuracy.auc import area, delong
from itsc.stats.accuracy.benchmarking import benchmarked
from itsc.stats.accuracy.intervals import percentile_interval
from itsc.stats.accuracy.measures import measures
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.estimation.estimate import Estimate, each_group


def indicators(counts: Counts, assumptions: Assumptions) -> pl.DataFrame:
    """One row for each group and threshold."""
    groups = each_group(counts, assumptions)
    return _table({group: _columns(each, assumptions) for group, each in groups}, assumptions)


def tables(
    counts: Counts, scores: pl.DataFrame, assumptions: Assumptions
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The indicators and the summary, from one estimate of each group.

    `scores` is SCORES. Only groups in which everyone is verified need any rows in it.
    """
    exact = scores.partition_by(*GROUP_COLUMNS, as_dict=True, include_key=False)
    columns, rows = {}, {}
    for group, each in each_group(counts, assumptions):
        columns[group] = _columns(each, assumptions)
        auc = _auc(each, exact.get(group), assumptions)
        note = "notes.reversed_auc" if auc[0] < 0.5 or auc[2] < 0.5 else _group_note(each)
        rows[group] = (*group, *auc, *_totals(each), note, each.cartridges)
    summary = pl.DataFrame([rows[group] for group in _in_order(rows)], SUMMARY, orient="row")
    return benchmarked(_table(columns, assumptions)), summary.fill_nan(None)


def _totals(estimate: Estimate) -> tuple[int, int, int, str]:
    return estimate.screened, estimate.verified, estimate.confirmed, estimate.basis


def _columns(estimate: Estimate, assumptions: Assumptions) -> dict[str, Any]:
    """One group's part of the table. A single value stands for the whole column."""
    found = measures(estimate, assumptions)
    sensitivity, specificity, ppv, npv, nnt, _ = (found[name].estimate for name in OF_CAD)
    flagged = estimate.cad.referred
    note = _group_note(estimate) or np.select(
        [flagged == 0, np.isinf(nnt), flagged == flagged[0]],
        ["notes.none_flagged", "notes.none_found", "notes.all_flagged"],
        "",
    )
    known = estimate.basis == "measured" or (estimate.basis == "estimated" and estimate.confirmed)
    return {
        "threshold": estimate.thresholds,
        "flagged": flagged.astype(int),
        **dict(zip(TOTALS, _totals(estimate), strict=True)),
        **{
            name + end: column
            for name, measure in found.items()
            for end, column in zip(LIMIT_ENDINGS, measure, strict=True)
        },
        "psi": ppv + npv - 1,
        "youden": sensitivity + specificity - 1,
        "geometric_mean": np.sqrt(sensitivity * np.maximum(specificity, 0)),
        "with_tb": estimate.cad.found[0] if known else np.nan,
        "extrapolated": estimate.extrapolated,
        "note": note,
        "cartridges": estimate.cartridges,
    }


def _group_note(estimate: Estimate) -> str | None:
    reasons = {
        "notes.no_results": not estimate.verified,
        "notes.no_cases": not estimate.confirmed,
        "notes.flagged_only": estimate.flagged_only,
        "notes.no_audit": estimate.basis == "extrapolated",
        "notes.only_cases": estimate.confirmed == estimate.screened,
    }
    return next((note for note, applies in reasons.items() if applies), None)


def _table(groups: dict[Group, dict[str, Any]], assumptions: Assumptions) -> pl.DataFrame:
    schema = indicator_columns(assumptions.algorithm)
    parts = [
        groups[group] | dict(zip(GROUP_COLUMNS, group, strict=True)) for group in _in_order(groups)
    ]
    if not parts:
        return pl.DataFrame(schema=schema)
    steps = len(parts[0]["threshold"])

    def column(name: str) -> Any:
        kind = schema[name].to_python()
        whole = np.empty((len(parts), steps), object if kind is str else kind)
        for row, part in zip(whole, parts, strict=True):
            row[:] = part[name]
        return whole.ravel().tolist() if kind is str else whole.ravel()

    table = pl.DataFrame({name: column(name) for name in schema}, schema, nan_to_null=True)
    return table.with_columns(
        pl.col("note").replace("", None), pl.col("^nnt.*$").replace(np.inf, None)
    )


def _in_order(groups: Iterable[Group]) -> list[Group]:
    """Everyone first, and the unknown last in each subgroup."""

    def place(group: Group) -> tuple[object, ...]:
        subgroup, level = group
        return subgroup != EVERYONE, subgroup, level == UNKNOWN, natural_key(level), level

    return sorted(groups, key=place)


def _auc(
    estimate: Estimate, scores: pl.DataFrame | None, assumptions: Assumptions
) -> tuple[float, float, float]:
    if estimate.flagged_only or not estimate.confirmed:
        return np.nan, np.nan, np.nan
    if estimate.basis == "measured" and scores is not None:
        ordered = scores.select("score", "verified", "confirmed", "trace").sort("score")
        score, *counts = (column.to_numpy() for column in ordered.get_columns())
        starts = np.flatnonzero(np.diff(score, prepend=-1))
        verified, confirmed, trace = (np.add.reduceat(each, starts) for each in counts)
        verified, confirmed = apply_trace(assumptions.trace, verified, confirmed, trace)
        return delong(confirmed.astype(float), (verified - confirmed).astype(float))
    # The verified alone are mostly the flagged, so their AUC says little of the product's.
    best = area(estimate.cases, estimate.people - estimate.cases)
    value, low, high = percentile_interval(
        best, area(estimate.completed.cases, estimate.completed.others)
    )
    return np.nan if estimate.basis == "extrapolated" else float(value), float(low), float(high)
