"""The Decision Analysis Framework at every threshold, and each group's AUC."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from .auc import area, delong
from .counts import EVERYONE, Assumptions, Counts
from .estimate import Estimate, Group, Yield, each_group
from .evidence import apply_trace, at_or_above
from .intervals import Limited, counted, divide, drawn, weighted_share, weighted_sum

_GROUP = {"subgroup": pl.String, "level": pl.String}
_TOTALS = {"screened": pl.Int64, "verified": pl.Int64, "confirmed": pl.Int64, "basis": pl.String}
_MEASURES = ("sensitivity", "specificity", "ppv", "npv", "nnt", "tests_saved")
_OF_ALGORITHM = ("algorithm_sensitivity", "algorithm_tests_saved")
_ENDINGS = ("", "_low", "_high")

SUMMARY = pl.Schema(
    {**_GROUP, **{f"auc{end}": pl.Float64 for end in _ENDINGS}, **_TOTALS, "note": pl.String}
)

FLAGGED_ONLY = "Nobody below the threshold is in the data, so the cases missed are unknown."
NO_RESULTS = "Nobody in this group has a valid result."
NO_CASES = "Nobody in this group has confirmed TB."
ONLY_CASES = "Everyone with a result in this group has confirmed TB."
NO_AUDIT = "Low scores have no random results, so only a range can be given. An audit would help."
NONE_FLAGGED = "Nobody is flagged at this threshold."
NONE_FOUND = "Nobody flagged at this threshold has confirmed TB."
ALL_FLAGGED = "Everyone is flagged at this threshold."
REVERSED = "AUC is under 0.5: people with TB score lower than others. Check the score and result."


def indicators(counts: Counts, assumptions: Assumptions) -> pl.DataFrame:
    """One row for each group and threshold. A person is flagged when score >= threshold."""
    groups = each_group(counts, assumptions)
    return _table({group: _columns(each, assumptions) for group, each in groups}, assumptions)


def tables(
    counts: Counts, scores: pl.DataFrame, assumptions: Assumptions
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The indicators and the summary, from one estimate of each group. `scores` is SCORES."""
    exact = scores.partition_by("subgroup", "level", as_dict=True, include_key=False)
    columns, rows = {}, {}
    for group, each in each_group(counts, assumptions):
        columns[group] = _columns(each, assumptions)
        auc = _auc(each, exact.get(group), assumptions)
        reversed_ = auc[0] < 0.5 or auc[2] < 0.5
        rows[group] = (*group, *auc, *_totals(each), REVERSED if reversed_ else _group_note(each))
    summary = pl.DataFrame([rows[group] for group in _in_order(rows)], SUMMARY, orient="row")
    return _table(columns, assumptions), summary.fill_nan(None)


def sensitivity(estimate: Estimate, rule: Yield) -> Limited:
    """A rule's sensitivity at each threshold, with a value even if it is extrapolated."""
    if estimate.basis == "measured":
        return counted(rule.found, rule.found[0])
    if not estimate.confirmed:
        return _missing(estimate)
    value, low, high = drawn(rule.sensitivity, rule.sensitivity_draws)
    # Until a case has been seen on one side of a threshold, there may be none there.
    seen = at_or_above(estimate.by_step(estimate.evidence.confirmed))
    low = np.where((seen == 0) & (rule is estimate.cad), 0, low)
    return Limited(value, low, np.where(seen == seen[0], 1, high))


def _missing(estimate: Estimate) -> Limited:
    return Limited(*np.full((3, len(estimate.thresholds)), np.nan))


def _totals(estimate: Estimate) -> tuple[int, int, int, str]:
    return estimate.screened, estimate.verified, estimate.confirmed, estimate.basis


def _specificity_and_predictive_values(estimate: Estimate) -> tuple[Limited, Limited, Limited]:
    flagged, found = at_or_above(estimate.people), at_or_above(estimate.cases)
    spared, missed = flagged[0] - flagged, found[0] - found
    cleared = spared - missed
    shares = (cleared, flagged[0] - found[0]), (found, flagged), (cleared, spared)
    if estimate.basis == "measured":
        return counted(*shares[0]), counted(*shares[1]), counted(*shares[2])
    if not estimate.verified:
        return _missing(estimate), _missing(estimate), _missing(estimate)
    cases, others = estimate.cad.found_draws, at_or_above(estimate.other_draws)
    clear = others[0] - others
    specificity = drawn(divide(*shares[0]), divide(clear, others[0]))
    ppv = drawn(divide(*shares[1]), divide(cases, cases + others))
    npv = drawn(divide(*shares[2]), divide(clear, clear + cases[0] - cases))
    seen = at_or_above(estimate.by_step(estimate.evidence.confirmed))
    exact = (at_or_above(estimate.by_step(estimate.evidence.unverified)) == 0) & (seen == found)
    return specificity, counted(seen * exact, flagged * exact).where(exact, ppv), npv


def _measures(estimate: Estimate, assumptions: Assumptions) -> dict[str, Limited]:
    prevalence = assumptions.prevalence
    flagged = at_or_above(estimate.people)
    if estimate.basis == "measured":
        caught = counted(at_or_above(estimate.cases), estimate.confirmed)
    else:
        caught = sensitivity(estimate, estimate.cad)
    specificity, ppv, npv = _specificity_and_predictive_values(estimate)
    saved = counted(flagged[0] - flagged, flagged[0])
    if prevalence is not None:
        ppv = weighted_share(caught, specificity.complement(), prevalence)
        npv = weighted_share(specificity, caught.complement(), 1 - prevalence)
        saved = weighted_sum(caught.complement(), specificity, prevalence)
    measures = dict(
        zip(_MEASURES, (caught, specificity, ppv, npv, ppv.reciprocal(), saved), strict=True)
    )
    if assumptions.algorithm == "symptom_or_cad":
        rule = estimate.algorithm
        measures["algorithm_sensitivity"] = sensitivity(estimate, rule)
        measures["algorithm_tests_saved"] = counted(flagged[0] - rule.referred, flagged[0])
    return (
        _withheld(measures, estimate, assumptions) if estimate.basis == "extrapolated" else measures
    )


def _withheld(
    measures: dict[str, Limited], estimate: Estimate, assumptions: Assumptions
) -> dict[str, Limited]:
    """Leaves only a range for each value that rests on extrapolation."""
    guessed: dict[str, Any] = {"sensitivity": True, "algorithm_sensitivity": True, "npv": True}
    guessed |= dict.fromkeys(("ppv", "nnt"), estimate.extrapolated)
    unknown: dict[str, Any] = {}
    if assumptions.prevalence is not None:
        guessed |= dict.fromkeys(("ppv", "nnt", "tests_saved"), True)
    if estimate.flagged_only:
        unknown = guessed | dict.fromkeys(("specificity", "tests_saved", _OF_ALGORITHM[1]), True)
        unknown |= dict.fromkeys(("sensitivity", "algorithm_sensitivity"), False)
    return {
        name: _missing(estimate).where(
            unknown.get(name, False),
            measure._replace(value=np.where(guessed.get(name, False), np.nan, measure.value)),
        )
        for name, measure in measures.items()
    }


def _columns(estimate: Estimate, assumptions: Assumptions) -> dict[str, Any]:
    """One group's part of the table. A single value stands for the whole column."""
    measures = _measures(estimate, assumptions)
    caught, specificity, ppv, npv, nnt, _ = (measures[name].value for name in _MEASURES)
    flagged = at_or_above(estimate.people)
    note = _group_note(estimate) or np.select(
        [flagged == 0, np.isinf(nnt), flagged == flagged[0]],
        [NONE_FLAGGED, NONE_FOUND, ALL_FLAGGED],
        "",
    )
    with_tb = estimate.cases.sum() if estimate.confirmed or estimate.basis == "measured" else np.nan
    return {
        "threshold": estimate.thresholds,
        "flagged": flagged.astype(int),
        **dict(zip(_TOTALS, _totals(estimate), strict=True)),
        **{
            name + end: column
            for name, measure in measures.items()
            for end, column in zip(_ENDINGS, measure, strict=True)
        },
        "psi": ppv + npv - 1,
        "youden": caught + specificity - 1,
        "geometric_mean": np.sqrt(caught * specificity),
        "with_tb": np.nan if estimate.basis == "extrapolated" else with_tb,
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
    measures = _MEASURES + _OF_ALGORITHM * (assumptions.algorithm == "symptom_or_cad")
    numbers = [name + end for name in measures for end in _ENDINGS]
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
        whole = np.concatenate([np.broadcast_to(part[name], steps) for part in parts])
        if whole.dtype.kind == "U":
            return whole.tolist()
        return np.where(np.isinf(whole), np.nan, whole) if whole.dtype.kind == "f" else whole

    table = pl.DataFrame({name: column(name) for name in schema}, schema, nan_to_null=True)
    return table.with_columns(pl.col("note").replace("", None))


def _in_order(groups: Mapping[Group, object]) -> list[Group]:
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
        order = scores["score"].arg_sort()
        score, *counts = (
            scores[name].gather(order).to_numpy()
            for name in ("score", "verified", "confirmed", "trace")
        )
        starts = np.flatnonzero(np.diff(score, prepend=-1))
        verified, confirmed, trace = (np.add.reduceat(each, starts) for each in counts)
        verified, confirmed = apply_trace(verified, confirmed, trace, assumptions)
        return delong(confirmed.astype(float), (verified - confirmed).astype(float))
    best = area(estimate.cases, estimate.people - estimate.cases)
    value, low, high = drawn(best, area(estimate.case_draws, estimate.other_draws))
    return np.nan if estimate.basis == "extrapolated" else float(value), float(low), float(high)
