"""The four graphs of one version, and the figures that the slider and the picker move through."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import compress
from typing import Any

import polars as pl

from itsc.reports.charts.framework import framework
from itsc.reports.charts.marks import with_rows
from itsc.reports.views.blocks import Chart
from itsc.reports.views.panels import interval
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import (
    aims,
    focus,
    governed,
    min_group,
    reportable,
    retired,
    standing,
)
from itsc.schemas.counts import ALL, EVERYONE
from itsc.schemas.recommendation import Interval
from itsc.schemas.tables import LIMIT_ENDINGS
from itsc.text.catalogue import say
from itsc.text.columns import gloss
from itsc.text.formats import share
from itsc.text.language import language
from itsc.text.names import figure_and_range, group_name

GAPS = {"low": "{low}", "high": "{high}"}  # which the page's script fills
GRAPHED = ("sensitivity", "tests_saved", "nnt")


def four_graphs(version: VersionResults, results: Results, *, with_cursor: bool) -> list[Chart]:
    measures = [governed(measure, results) for measure in GRAPHED]
    return framework(measures, version.scale, aims(results), with_cursor)


def everyones_graphs(version: VersionResults, results: Results) -> list[Chart]:
    """The four graphs with their data, to be drawn without a browser."""
    everyone = reportable(version.indicators.filter(subgroup=EVERYONE), results)
    if everyone["too_small"].any():
        return []
    names = [measure + end for measure in _measures(results) for end in LIMIT_ENDINGS]
    curve = everyone.select("threshold", "extrapolated", *names)
    named = marks(version, EVERYONE, EVERYONE, focus(version))
    rows = [row | named.get(row["threshold"], {}) for row in curve.iter_rows(named=True)]
    graphs = four_graphs(version, results, with_cursor=False)
    drawn = compress(graphs, _worth_drawing(curve.to_dict(), everyone["confirmed"][0], results))
    return [replace(chart, spec=with_rows(chart.spec, curve=rows)) for chart in drawn]


def key(version: VersionResults, results: Results, *, for_all_groups: bool = False) -> str:
    """How to read the graphs, and why they may differ from the headline."""
    lines = ["explorer.key_to_band"]
    drawn = (pl.col("confirmed") > 0) & (pl.col("subgroup").eq(EVERYONE) | for_all_groups)
    if version.indicators.filter(drawn)["extrapolated"].any() and not version.doubts:
        lines.append("explorer.key_to_hatching")
    measure = governed("sensitivity", results)
    if measure != "sensitivity":
        lines.append("explorer.key_to_lines")
    now = version.recommendations[0].now if version.recommendations else None
    everyone = standing(version, results).row(0, named=True)
    if now and everyone["confirmed"] and _differ(now.sensitivity, interval(everyone, measure)):
        corrected = version.recommendations[0].false_positives
        lines.append("explorer.against_xpert" if corrected else "explorer.differs_from_headline")
    return " ".join(map(say, lines))


def explorer(version: VersionResults, results: Results) -> dict[str, Any]:
    """What the page's script needs. Figures are scaled to whole numbers, which are shorter."""
    digits = {measure: 4 if measure.endswith("nnt") else 3 for measure in _measures(results)}
    scaled = [
        (pl.col(measure + end) * 10**places).round().cast(pl.Int64, strict=False)
        for measure, places in digits.items()
        for end in LIMIT_ENDINGS
    ]
    curves = (
        reportable(version.indicators, results)
        .group_by("subgroup", "level")
        .agg(*scaled, "flagged", pl.col("extrapolated").cast(pl.Int8), "note")
        .rows_by_key(("subgroup", "level"), named=True, unique=True)
    )
    return {
        "name": version.name,
        "locale": language().tag,
        "words": {
            name: say(f"explorer.{name}", **GAPS) for name in ("unknown", "likely", "roughly")
        },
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
        "charts": four_graphs(version, results, with_cursor=True),
    }


def _worth_drawing(
    curve: Mapping[str, Iterable[Any]], confirmed: int | None, results: Results
) -> list[bool]:
    """For each of the four graphs. All but tests saved need a case, and data to be believed."""
    found, saved, nnt = (
        any(low is not None for low in curve[f"{governed(name, results)}_low"]) for name in GRAPHED
    )
    cases = confirmed != 0
    return [found and cases, saved, nnt and cases, found and saved and cases]


def _differ(one: Interval, other: Interval) -> bool:
    return figure_and_range(one, share)[0] != figure_and_range(other, share)[0]


def _group(
    row: dict[str, Any], curve: dict[str, list[Any]], version: VersionResults, results: Results
) -> dict[str, Any]:
    name = group_name(row["subgroup"], row["level"])
    if row["too_small"]:
        return {"name": name, "about": say("groups.too_small_alone", minimum=min_group(results))}
    notes: dict[str, list[int]] = {}
    for step, note in enumerate(curve.pop("note")):
        if note:
            notes.setdefault(note, []).append(step)
    totals = {total: row[total] for total in ("screened", "verified", "confirmed")}
    basis = say(f"explorer.basis.{row['basis']}") if row["confirmed"] and not version.doubts else ""
    named = marks(version, row["subgroup"], row["level"], row["threshold"])
    return {
        "name": name,
        "about": say(
            "groups.rounded" if row["rounded"] else "explorer.about", basis=basis, **totals
        ),
        "drawn": _worth_drawing(curve, row["confirmed"], results),
        "threshold": row["threshold"],
        "marks": list(named.items()),
        "notes": [(say(note), steps) for note, steps in notes.items()],
        "curve": curve,
    }


def marks(
    version: VersionResults, subgroup: str, level: str, in_force: float | None
) -> dict[float, dict[str, Any]]:
    """A `mark` for a group's threshold in force, and for any that is `advised`."""
    if in_force is None or focus(version) is None:
        return {}
    advised = {(r.subgroup, r.level): r for r in version.recommendations}
    advice = advised.get((subgroup, level)) or advised.get(ALL)
    if not (advice and version.in_use):
        return {in_force: {"mark": say("explorer.at", threshold=in_force)}}
    named: dict[float, dict[str, Any]] = {
        in_force: {"mark": say("explorer.now", threshold=in_force)}
    }
    if (new := advice.new_threshold) is not None:
        named.setdefault(new, {"mark": say("explorer.advised", threshold=new), "advised": True})
    return named


def _label(measure: str, results: Results) -> str:
    heading = gloss(measure).heading
    alone = measure in GRAPHED and governed(measure, results) != measure
    return say("explorer.cad_alone", measure=heading) if alone else heading


def _measures(results: Results) -> list[str]:
    """The programme's own figures and then, if they differ, those of CAD alone."""
    own = [governed(name, results) for name in (*GRAPHED, "specificity", "ppv")]
    return list(dict.fromkeys([*own, *GRAPHED]))
