"""The four graphs of one version, and the figures that the slider and the picker move through."""

from typing import Any

import polars as pl

from itsc.reports import wording as say
from itsc.reports.charts import programme as graphs
from itsc.reports.columns import column
from itsc.reports.views.blocks import Chart
from itsc.reports.views.panels import interval
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import (
    aims,
    focus,
    governed,
    min_group,
    new_threshold,
    reportable,
    retired,
    standing,
)
from itsc.schemas.recommendation import Interval
from itsc.stats.counts import ALL, EVERYONE

ENDS = ("", "_low", "_high")
NEEDS_NO_CASES = 1  # the place of tests saved among the four graphs
BASES = {
    "measured": "Everyone was tested, so the figures are measured.",
    "estimated": "The untested are estimated from comparable people who were tested.",
    "extrapolated": "What lies below the threshold is extrapolated.",
}


def four_graphs(version: VersionResults, results: Results) -> list[Chart]:
    sensitivity, saved = (governed(m, results.settings) for m in ("sensitivity", "tests_saved"))
    return graphs.framework(sensitivity, saved, version.scale, aims(results.settings))


def everyones_graphs(version: VersionResults, results: Results) -> list[Chart]:
    """The four graphs with their data, to be drawn without a browser."""
    everyone = reportable(version.indicators.filter(subgroup=EVERYONE), results)
    if everyone["too_small"].any():
        return []
    names = [measure + end for measure in _measures(results) for end in ENDS]
    curve = everyone.select("threshold", "extrapolated", *names)
    named = marks(version, EVERYONE, EVERYONE, focus(version))
    return [
        Chart(chart.title, chart.caption, graphs.filled(chart.spec, curve, named))
        for place, chart in enumerate(four_graphs(version, results))
        if everyone["confirmed"][0] or place == NEEDS_NO_CASES
    ]


def key(version: VersionResults, results: Results, *, for_all_groups: bool = False) -> str:
    """How to read the graphs, and why they may differ from the headline."""
    lines = ["The blue band is the likely range (95% interval)."]
    drawn = (pl.col("confirmed") > 0) & (pl.col("subgroup").eq(EVERYONE) | for_all_groups)
    if version.indicators.filter(drawn)["extrapolated"].any():
        lines.append(
            "Any grey hatching is extrapolated: too few people with low scores were tested at "
            "random, so it is only a rough range."
        )
    measure = governed("sensitivity", results.settings)
    if measure != "sensitivity":
        lines.append("Blue is symptoms and CAD together; the thin grey line is CAD alone.")
    now = version.recommendations[0].now if version.recommendations else None
    everyone = standing(version, results).row(0, named=True)
    if now and everyone["confirmed"] and _differ(now.sensitivity, interval(everyone, measure)):
        lines.append(
            "These figures cover everyone screened. Those at the top differ because they rest "
            "only on the people and months used for calibration (see Method)."
        )
    return " ".join(lines)


def explorer(version: VersionResults, results: Results) -> dict[str, Any]:
    """What the page's script needs. Figures are scaled to whole numbers, which are shorter."""
    digits = {measure: 4 if measure == "nnt" else 3 for measure in _measures(results)}
    scaled = [
        (pl.col(measure + end) * 10**places).round().cast(pl.Int64, strict=False)
        for measure, places in digits.items()
        for end in ENDS
    ]
    curves = (
        reportable(version.indicators, results)
        .group_by("subgroup", "level")
        .agg(*scaled, "flagged", pl.col("extrapolated").cast(pl.Int8), "note")
        .rows_by_key(("subgroup", "level"), named=True, unique=True)
    )
    return {
        "name": say.version_name(version),
        "retired": retired(version, results),
        "key": key(version, results, for_all_groups=True),
        "thresholds": version.indicators["threshold"].unique().sort().to_list(),
        "measures": [
            {"name": name, "label": _label(name, results), "digits": places}
            for name, places in digits.items()
        ],
        "groups": [
            _group(row, curves[row["subgroup"], row["level"]], version, results)
            for row in standing(version, results).iter_rows(named=True)
        ],
        "charts": [
            Chart(chart.title, chart.caption, graphs.with_cursor(chart.spec))
            for chart in four_graphs(version, results)
        ],
    }


def _differ(one: Interval, other: Interval) -> bool:
    return say.estimate(one, say.percent)[0] != say.estimate(other, say.percent)[0]


def _group(
    row: dict[str, Any], curve: dict[str, list[Any]], version: VersionResults, results: Results
) -> dict[str, Any]:
    name = say.group_name(row["subgroup"], row["level"])
    if row["too_small"]:
        return {"name": name, "about": f"{say.too_small(min_group(results))}."}
    notes: dict[str, list[int]] = {}
    for step, note in enumerate(curve.pop("note")):
        if note:
            notes.setdefault(note, []).append(step)
    named = marks(version, row["subgroup"], row["level"], row["threshold"])
    return {
        "name": name,
        "about": f"{row['screened']:,} screened, {row['verified']:,} with a valid result, "
        f"{row['confirmed']:,} confirmed. {BASES[row['basis']] if row['confirmed'] else ''}",
        "onlyChart": None if row["confirmed"] else NEEDS_NO_CASES,
        "threshold": row["threshold"],
        "marks": list(named.items()),
        "notes": list(notes.items()),
        "curve": curve,
    }


def marks(
    version: VersionResults, subgroup: str, level: str, in_force: float | None
) -> dict[float, str]:
    """Labels for a group's threshold in force, and for any that is advised."""
    if in_force is None or focus(version) is None:
        return {}
    advised = {(r.subgroup, r.level): r for r in version.recommendations}
    advice = advised.get((subgroup, level)) or advised.get(ALL)
    if not (advice and version.in_use):
        return {in_force: f"At {in_force:g}"}
    named = {in_force: f"Now {in_force:g}"}
    if (new := new_threshold(advice)) is not None:
        named.setdefault(new, f"Advised {new:g}")
    return named


def _label(measure: str, results: Results) -> str:
    alone = governed(measure, results.settings) != measure
    return column(measure).heading + ", CAD alone" * alone


def _measures(results: Results) -> list[str]:
    plain = ["sensitivity", "tests_saved", "nnt", "specificity", "ppv"]
    return list(dict.fromkeys([*(governed(name, results.settings) for name in plain[:2]), *plain]))
