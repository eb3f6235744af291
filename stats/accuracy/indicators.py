"""The `indicators` and `summary` tables: everyone first, and then each subgroup."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from itsc.stats.accuracy.auc import area, delong
from itsc.stats.accuracy.intervals import drawn
from itsc.stats.accuracy.measures import OF_ALGORITHM, OF_CAD, measures
from itsc.stats.counts import EVERYONE, Assumptions, Counts
from itsc.stats.estimation.estimate import Estimate, Group, each_group
from itsc.stats.estimation.evidence import apply_trace

_GROUP = {"subgroup": pl.String, "level": pl.String}
_TOTALS = {"screened": pl.Int64, "verified": pl.Int64, "confirmed": pl.Int64, "basis": pl.String}
_ENDINGS = ("", "_low", "_high")

SUMMARY = pl.Schema(
    {**_GROUP, **{f"auc{end}": pl.Float64 for end in _ENDINGS}, **_TOTALS, "note": pl.String}
)

FLAGGED_ONLY = (
    "People with low scores are missing from the data, so the cases missed are unknown. "
    "Add everyone who was screened or, if nobody was left out, state a threshold of 0."
)
NO_RESULTS = "Nobody in this group has a valid result."
NO_CASES = "Nobody in this group has confirmed TB."
ONLY_CASES = "Everyone in this group has confirmed TB."
NO_AUDIT = "Low scores have no random results, so only a range can be given. An audit would help."
NONE_FLAGGED = "Nobody is flagged at this threshold."
NONE_FOUND = "Nobody flagged at this threshold has confirmed TB."
ALL_FLAGGED = "Everyone is flagged at this threshold."
REVERSED = "AUC is under 0.5: people with TB score lower than others. Check the score and result."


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
    exact = scores.partition_by(*_GROUP, as_dict=True, include_key=False)
    columns, rows = {}, {}
    for group, each in each_group(counts, assumptions):
        columns[group] = _columns(each, assumptions)
        auc = _auc(each, exact.get(group), assumptions)
        note = REVERSED if auc[0] < 0.5 or auc[2] < 0.5 else _group_note(each)
        rows[group] = (*group, *auc, *_totals(each), note)
    summary = pl.DataFrame([rows[group] for group in _in_order(rows)], SUMMARY, orient="row")
    return _table(columns, assumptions), summary.fill_nan(None)


def _totals(estimate: Estimate) -> tuple[int, int, int, str]:
    return estimate.screened, estimate.verified, estimate.confirmed, estimate.basis


def _columns(estimate: Estimate, assumptions: Assumptions) -> dict[str, Any]:
    """One group's part of the table. A single value stands for the whole column."""
    found = measures(estimate, assumptions)
    sensitivity, specificity, ppv, npv, nnt, _ = (found[name].value for name in OF_CAD)
    flagged = estimate.cad.referred
    note = _group_note(estimate) or np.select(
        [flagged == 0, np.isinf(nnt), flagged == flagged[0]],
        [NONE_FLAGGED, NONE_FOUND, ALL_FLAGGED],
        "",
    )
    known = estimate.basis == "measured" or (estimate.basis == "estimated" and estimate.confirmed)
    return {
        "threshold": estimate.thresholds,
        "flagged": flagged.astype(int),
        **dict(zip(_TOTALS, _totals(estimate), strict=True)),
        **{
            name + end: column
            for name, measure in found.items()
            for end, column in zip(_ENDINGS, measure, strict=True)
        },
        "psi": ppv + npv - 1,
        "youden": sensitivity + specificity - 1,
        "geometric_mean": np.sqrt(sensitivity * np.maximum(specificity, 0)),
        "with_tb": estimate.cad.found[0] if known else np.nan,
        "extrapolated": estimate.extrapolated,
        "note": note,
    }


def _group_note(estimate: Estimate) -> str | None:
    reasons = {
        NO_RESULTS: not estimate.verified,
        NO_CASES: not estimate.confirmed,
        FLAGGED_ONLY: estimate.flagged_only,
        NO_AUDIT: estimate.basis == "extrapolated",
        ONLY_CASES: estimate.confirmed == estimate.screened,
    }
    return next((note for note, applies in reasons.items() if applies), None)


def _schema(assumptions: Assumptions) -> pl.Schema:
    names = OF_CAD + OF_ALGORITHM * (assumptions.algorithm == "symptom_or_cad")
    numbers = [name + end for name in names for end in _ENDINGS]
    numbers += ["psi", "youden", "geometric_mean", "with_tb"]
    return pl.Schema(
        {
            **_GROUP,
            "threshold": pl.Float64,
            "screened": pl.Int64,
            "flagged": pl.Int64,
            **_TOTALS,
            **dict.fromkeys(numbers, pl.Float64),
            "extrapolated": pl.Boolean,
            "note": pl.String,
        }
    )


def _table(groups: dict[Group, dict[str, Any]], assumptions: Assumptions) -> pl.DataFrame:
    schema = _schema(assumptions)
    parts = [groups[group] | dict(zip(_GROUP, group, strict=True)) for group in _in_order(groups)]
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
    """Everyone first, then Site 2 before Site 10, with the unknown last in each subgroup."""

    def place(group: Group) -> tuple[object, ...]:
        subgroup, level = group
        pieces = re.split(r"(\d{1,18})", level.casefold())
        natural = [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
        return subgroup != EVERYONE, subgroup, level == "unknown", natural, level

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
        verified, confirmed = apply_trace(verified, confirmed, trace, assumptions)
        return delong(confirmed.astype(float), (verified - confirmed).astype(float))
    # The verified alone are mostly the flagged, so their AUC says little of the product's.
    best = area(estimate.cases, estimate.people - estimate.cases)
    value, low, high = drawn(best, area(estimate.completed.cases, estimate.completed.others))
    return np.nan if estimate.basis == "extrapolated" else float(value), float(low), float(high)
