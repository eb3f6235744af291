"""Each chart, defined once as Vega-Lite. The browser and the brief draw the same definitions."""

from math import ceil
from typing import Any

import polars as pl

from itsc.reports import wording as say
from itsc.reports.charts.theme import BLUE, GREY, INK, ORANGE, SKY, Spec
from itsc.reports.views.activity import Change
from itsc.reports.views.blocks import Chart
from itsc.reports.views.standing import Target
from itsc.stats.wording import percent

# Measuring text is most of the time that a chart takes to draw.
MOST_MONTH_LABELS = 7
SHORT_LABEL = "truncate(datum.label, 28)"
USES = {
    "flagged_cartridges": ("Flagged", BLUE),
    "audit_cartridges": ("Audit", "#e69f00"),
    "other_cartridges": ("Other reasons", INK),
    "flagged_untested": ("Flagged, not tested", "#c9d0d6"),
}


def framework(sensitivity: str, saved: str, scale: int, aims: list[Target]) -> list[Chart]:
    """The four graphs of the Decision Analysis Framework, waiting for a group's `curve`."""
    goals = {aim.measure: aim for aim in aims}
    along = _axis("threshold", "Threshold", [0, scale], ",~f")
    across = _axis(saved, "Xpert tests saved", [0, 1], "%")
    return [
        Chart(title, caption, _curve(x, measure, goals.get(measure)))
        for title, caption, x, measure in (
            ("People with TB found", "Sensitivity, against Xpert.", along, sensitivity),
            ("Xpert tests saved", "Compared with testing everyone.", along, saved),
            ("Tests per person found", "Number needed to test.", along, "nnt"),
            ("TB found against tests saved", "The top right corner is best.", across, sensitivity),
        )
    ]


def filled(spec: Spec, curve: pl.DataFrame, marks: dict[float, str]) -> Spec:
    """One of the four graphs with its data, as the page's script would fill it."""
    rows = [row | {"mark": marks.get(row["threshold"])} for row in curve.iter_rows(named=True)]
    return spec | {"data": {"values": rows}}


def side_by_side(groups: pl.DataFrame, aim: Target) -> Spec:
    """Each group's estimate and interval, against the target."""
    measure, share = aim.measure, aim.measure != "nnt"
    x = _axis("low", None, None, "%" if share else ",~f")
    x["scale"] = {"zero": False, "nice": False, "padding": 8}
    labels = {"labelExpr": SHORT_LABEL, "labelColor": INK, "ticks": False, "domain": False}
    y = {"field": "group", "sort": groups["group"].to_list(), "title": None, "axis": labels}
    rough = {"condition": {"test": "datum.value === null", "value": [3, 3]}, "value": [1, 0]}
    reach = {"x": x, "x2": {"field": "high"}, "y": y, "strokeDash": rough}
    rows = groups.select("group", value=measure, low=f"{measure}_low", high=f"{measure}_high")
    return {
        "data": {"values": rows.to_dicts()},
        "height": 20 * len(groups),
        "layer": [
            _layer("rule", reach, size=2, color=BLUE),
            _layer("circle", {"x": x | {"field": "value"}, "y": y}, size=70, opacity=1),
            *_aimed("x", aim, y=-8, align="right", dx=8),
        ],
    }


def trend(months: pl.DataFrame, measure: str, labels: list[str], changes: list[Change]) -> Spec:
    """A monthly share, with one line for each version."""
    versions = months["name"].unique(maintain_order=True).to_list()
    legend = {"title": None, "orient": "bottom"} if len(versions) > 1 else None
    by_version = {"field": "name", "scale": {"domain": versions}, "legend": legend}
    encoding = {
        "x": _month_axis(labels),
        "y": _axis(measure, None, None, "~%"),
        "color": by_version,
        "shape": by_version,
    }
    lines = _layer("line", {key: encoding[key] for key in ("x", "y", "color")})
    return {
        "data": {"values": months.select("label", "name", measure).to_dicts()},
        "height": 150,
        "layer": [
            lines,
            _layer("point", encoding, filled=True, opacity=1, size=24),
            *_change_marks(changes, labels),
        ],
    }


def workload(months: pl.DataFrame, labels: list[str], capacity: int | None) -> Spec:
    """Cartridges by what they were used for, and on top the flagged people who got none."""
    rows = [
        {"label": row["label"], "use": use, "order": order, "tests": row[name]}
        for row in months.iter_rows(named=True)
        for order, (name, (use, _)) in enumerate(USES.items())
        if row[name]
    ]
    present = [look for name, look in USES.items() if months[name].sum()]
    names, colours = [name for name, _ in present], [colour for _, colour in present]
    encoding = {
        "x": _month_axis(labels),
        "y": _axis("tests", None, None, ",~f"),
        "order": {"field": "order"},
        "color": {
            "field": "use",
            "scale": {"domain": names, "range": colours},
            "legend": {"title": None, "orient": "bottom", "offset": 8},
        },
    }
    limit = _target("y", capacity, "Capacity", x="width", dx=4, align="left") if capacity else []
    width = {"band": min(1, len(labels) / 8)}
    return {
        "data": {"values": rows},
        "height": 210,
        "layer": [_layer("bar", encoding, width=width), *limit],
    }


def _curve(x: Spec, measure: str, aim: Target | None) -> Spec:
    share = measure != "nnt"
    y = _axis(measure, None, [0, 1] if share else None, "%" if share else ",~f")
    band = {"x": x, "y": y | {"field": "low"}, "y2": {"field": "high"}}
    rough = f"(datum.{measure} === null)"
    if not measure.endswith("tests_saved"):  # which needs no results
        rough = f"({rough} || datum.extrapolated)"
    steps: list[Spec] = [
        {"calculate": f"datum.{measure}_{end}", "as": end} for end in ("low", "high")
    ]
    if not share:
        # Where few people are flagged the upper limit soars, and would flatten all the rest.
        y["scale"]["nice"] = False
        steps += [
            {"calculate": "1.25 * datum.nnt || 2.5 * datum.low", "as": "room"},
            {"joinaggregate": [{"op": "max", "field": "room", "as": "top"}]},
            {"calculate": "min(datum.high || datum.top, datum.top)", "as": "high"},
        ]
    in_order = {"order": {"field": "threshold", "type": "quantitative"}}
    marked = _layer("rule", {"x": x, "color": _by_mark(), "strokeDash": _by_mark([5, 3], [1, 0])})
    label = _layer("text", {"x": x, "text": {"field": "mark"}, "color": _by_mark()}, y=-8)
    label["mark"] |= {"fontWeight": "bold", "align": {"expr": _AWAY_FROM_THE_OTHER}}
    layers = [
        _where(f"!{rough}", _layer("area", band, color=SKY, opacity=0.7)),
        _where(rough, _layer("rule", band, color="#a3adb6")),
        _where(rough, _layer("line", {"x": x, "y": y} | in_order, strokeDash=[4, 3])),
        _where(f"!{rough}", _layer("line", {"x": x, "y": y} | in_order)),
        _where("datum.mark", marked),
        _where("datum.mark", label, _SIDES),
    ]
    if (alone := measure.removeprefix("algorithm_")) != measure and x["field"] == "threshold":
        layers.insert(2, _layer("line", {"x": x, "y": y | {"field": alone}}, color=GREY, size=1))
    if aim:
        layers += _aimed("y", aim, x=4, dy=9, align="left")
    return {"data": {"name": "curve"}, "height": 190, "transform": steps, "layer": layers}


def with_cursor(spec: Spec) -> Spec:
    """Adds the dot that follows the page's slider."""
    line = spec["layer"][3]["encoding"]
    dot = _layer("circle", {"x": line["x"], "y": line["y"]}, size=90, opacity=1, stroke="white")
    layers = [*spec["layer"], _where("datum.threshold === chosen", dot)]
    return spec | {"params": [{"name": "chosen", "value": None}], "layer": layers}


_SIDES = {"joinaggregate": [{"op": "mean", "field": "threshold", "as": "middle"}]}
_AWAY_FROM_THE_OTHER = (
    "datum.threshold < datum.middle ? 'right' : datum.threshold > datum.middle ? 'left' : 'center'"
)


def _by_mark(advised: Any = ORANGE, otherwise: Any = INK) -> Spec:
    test = "indexof(datum.mark, 'Advised') === 0"
    return {"condition": {"test": test, "value": advised}, "value": otherwise}


def _change_marks(changes: list[Change], labels: list[str]) -> list[Spec]:
    words: dict[str, list[str]] = {}
    for change in changes:
        new = f"v{change.version.version}" if change.threshold is None else f"→{change.threshold:g}"
        words.setdefault(say.month(change.month), []).append(say.printable(new))
    rows = [
        {"label": month, "text": ", ".join(new), "y": -7 - 12 * (index % 2)}
        for index, (month, new) in enumerate(words.items())
    ]
    x, height = _month_axis(labels), {"expr": "datum.y"}
    layers = [
        _layer("rule", {"x": x}, color=INK, strokeDash=[2, 2]),
        _layer("text", {"x": x, "text": {"field": "text"}}, color=INK, y=height, limit=70),
    ]
    return [layer | {"data": {"values": rows}} for layer in layers if rows]


def _aimed(channel: str, aim: Target, **place: Any) -> list[Spec]:
    figure = f"{aim.target:g}" if aim.measure == "nnt" else percent(aim.target)
    return _target(channel, aim.target, f"{aim.name} {figure}", **place)


def _target(channel: str, value: float, label: str, **place: Any) -> list[Spec]:
    at = {channel: {"datum": value, "type": "quantitative"}}
    layers = [
        _layer("rule", at, color=INK, strokeDash=[2, 2]),
        _layer("text", at, text=label, color=INK, **place),
    ]
    return [layer | {"data": {"values": [{}]}} for layer in layers]


def _layer(mark: str, encoding: Spec, **look: Any) -> Spec:
    return {"mark": {"type": mark, **look}, "encoding": encoding}


def _where(test: str, layer: Spec, *steps: Spec) -> Spec:
    return layer | {"transform": [{"filter": test}, *steps]}


def _axis(name: str, title: str | None, domain: list[int] | None, style: str) -> Spec:
    return {
        "field": name,
        "type": "quantitative",
        "title": title,
        "scale": {"domain": domain} if domain else {"nice": 5},
        "axis": {"format": style, "tickCount": 5},
    }


def _month_axis(labels: list[str]) -> Spec:
    # Months are labels, not instants, so that no time zone can move them.
    shown = labels[:: -ceil(len(labels) / MOST_MONTH_LABELS) or -1][::-1]
    axis = {"values": shown, "labelAngle": 0, "labelOverlap": "parity", "labelSeparation": 10}
    return {"field": "label", "title": None, "scale": {"domain": labels}, "axis": axis}
