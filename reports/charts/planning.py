"""Charts for the planning and evaluation methods, as Vega-Lite. Each draws a finished table."""

from typing import Any

import polars as pl

from itsc.reports.charts.theme import GREY, INK, ORANGE, Spec
from itsc.stats.counts import EVERYONE

SHARE, NUMBER = "~%", ",~f"
AXES = {
    "threshold": ("Threshold", NUMBER),
    "sensitivity": ("Sensitivity", SHARE),
    "specificity": ("Specificity", SHARE),
    "tests_saved": ("Tests saved", SHARE),
    "nnt": ("Number needed to test", NUMBER),
    "cases_missed": ("Cases missed", NUMBER),
    "cartridges": ("Cartridges", NUMBER),
    "total_cost": ("Total cost", NUMBER),
    "cost_per_case": ("Cost per case found", NUMBER),
    "percentile": ("Score percentile", SHARE),
    "risk": ("Share with TB", SHARE),
    "predicted": ("Risk by the smooth curve", SHARE),
    "observed": ("Share with TB, observed", SHARE),
    "decided": ("Share ruled out, or in", SHARE),
    "screened": ("People screened", NUMBER),
    "tests": ("Confirmatory tests", NUMBER),
    "enrolled_without_tb": ("Enrolled without TB", NUMBER),
    "months": ("Months to enrol", NUMBER),
    "cost": ("Cost", NUMBER),
    "break_even": ("Break-even cost of a screen, in tests", NUMBER),
    "f": ("F (lower is better)", NUMBER),
    "index": ("Index", NUMBER),
    "xpert_specificity": ("Specificity of Xpert", SHARE),
    "sensitivity_bias": ("Bias in sensitivity", SHARE),
    "share": ("Share", SHARE),
}


def comparison(curves: pl.DataFrame) -> Spec:
    pairs = [
        ("threshold", "sensitivity"),
        ("threshold", "tests_saved"),
        ("threshold", "nnt"),
        ("tests_saved", "sensitivity"),
        ("specificity", "sensitivity"),
    ]
    # Thresholds on different scales share no axis, but the share of the scale is common.
    tops = curves.group_by("score").agg(pl.max("threshold"))["threshold"]
    mixed = tops.n_unique() > 1
    if mixed:
        curves = curves.with_columns(pl.col("threshold") * 100 / pl.max("threshold").over("score"))
    panels = [_lines(curves, x, y, "score") for x, y in pairs]
    return _page("The same X-rays" + ", with each scale stretched to 100" * mixed, panels)


def costs(table: pl.DataFrame) -> Spec:
    figures = ("cases_missed", "cartridges", "total_cost", "cost_per_case")
    # Cost per case soars where hardly anyone is found, and would flatten the rest.
    rows = table.filter(subgroup=EVERYONE)
    soars = pl.col("cost_per_case_high") > 3 * pl.col("cost_per_case_high").median()
    rows = rows.with_columns(pl.when(~soars).then(pl.col("^cost_per_case.*$")).name.keep())
    panels = [_lines(rows, "threshold", y, band=True) for y in figures]
    return _page("What each threshold misses and costs, with 95% limits", panels)


def threshold_choice(curve: pl.DataFrame, goal: float, chosen: float) -> Spec:
    panels = [_lines(curve, "threshold", y, band=True) for y in ("sensitivity", "specificity")]
    panels[0]["layer"].append(_rule("y", goal))
    for panel in panels:
        panel["layer"].append(_rule("x", chosen))
    return _page(f"The study at each threshold, with 95% limits. Chosen: {chosen:g}", panels)


def risk(profile: pl.DataFrame, calibration: pl.DataFrame | None) -> Spec:
    smooth = profile.filter(method="smooth")
    names = {"risk": "Risk", "ppv": "PPV", "one_minus_npv": "1 - NPV"}

    def long(prefix: str) -> pl.DataFrame:
        return pl.concat(
            smooth.select("percentile", risk=prefix + column, line=pl.lit(name))
            for column, name in names.items()
        )

    integrated = _lines(long(""), "percentile", "risk", "line")
    integrated["layer"] += _lines(long("perfect_"), "percentile", "risk", "line", **_DOTS)["layer"]
    estimates = profile.filter(pl.col("method") != "observed")
    panels = [
        integrated | {"title": "Smooth estimate; a perfect score is dotted"},
        _lines(estimates, "percentile", "risk", "method", interpolate="step-after")
        | {"title": "Three estimates of risk"},
    ]
    if calibration is not None:
        at = {"x": _axis("predicted"), "y": _axis("observed")}
        limits = at | {"y": _axis("observed", "observed_low"), "y2": {"field": "observed_high"}}
        layers = [
            _layer(calibration, "line", at | {"y": _axis("observed", "predicted")}, **_DOTS),
            _layer(calibration, "rule", limits),
            _layer(calibration, "circle", at, opacity=1),
        ]
        panels.append(_panel(layers) | {"title": "Calibration, by tenth of the sample"})
    return _page("Integrated risk profile", panels) | {"resolve": _OWN_LEGENDS}


def screening(table: pl.DataFrame) -> Spec:
    everyone = table.filter(policy="test_everyone").row(0, named=True)
    # Screening soars without bound as the last cases are ruled out, and would flatten the rest.
    rows = table.filter(
        pl.col("policy").is_in(["rule_out", "rule_in"]),
        pl.col("screened") <= 3 * everyone["screened"],
    ).with_columns(
        decided=pl.col("ruled_out") + pl.col("ruled_in"), threshold=pl.coalesce("^rule_.*$")
    )
    figures = ("screened", "tests", "enrolled_without_tb", "cost", "months")
    panels = {y: _lines(rows, "decided", y, "policy") for y in figures if everyone[y] is not None}
    for y, panel in panels.items():
        panel["layer"].append(_rule("y", everyone[y]))
    break_even = _lines(rows.filter(policy="rule_out"), "decided", "break_even", "policy")
    return _page("Each policy, against testing everyone (dotted)", [*panels.values(), break_even])


def trial(table: pl.DataFrame) -> Spec:
    panels = []
    for (weight,), part in table.group_by("weight", maintain_order=True):
        rows = part.filter(pl.col("f").is_finite()).with_columns(
            line=pl.format("Prevalence {}", "prevalence")
        )
        panel = _lines(rows, "threshold", "f", "line")
        line = panel["layer"][0]["encoding"]
        line["y"]["scale"] = {"zero": False}
        panel["layer"].append(_layer(rows.filter("best"), "circle", line, size=70, opacity=1))
        panels.append(panel | {"title": f"Weight {weight:g}"})
    return _page("The metric F, with the best cut-offs marked", panels)


def missed(table: pl.DataFrame) -> Spec:
    rows = pl.concat(
        table.select(
            group=pl.format("{}: {}", "subgroup", "level"),
            share=f"share_of_{who}",
            who=pl.lit(f"Of those {who}"),
        )
        for who in ("found", "missed")
    )
    encoding = {
        "x": _axis("share"),
        "y": {"field": "group", "sort": None, "title": None},
        "yOffset": {"field": "who"},
        "color": {"field": "who", "title": None},
    }
    bars = _layer(rows, "bar", encoding) | {"width": 360, "height": {"step": 12}}
    return _page("Who is found and who is missed, among people with TB", [bars])


def bias(curves: pl.DataFrame) -> Spec:
    rows = curves.with_columns(line=pl.format("Prevalence {}", "prevalence"))
    panel = _lines(rows, "xpert_specificity", "sensitivity_bias", "line")
    panel["layer"][0]["encoding"]["x"]["scale"] = {"zero": False}
    return _page("Reported less true sensitivity", [panel])


def adjustment(table: pl.DataFrame) -> Spec:
    y = {"y": {"field": "quantity", "sort": None, "title": None}}
    limits = {"x": _axis("share", "adjusted_low"), "x2": {"field": "adjusted_high"}}
    layers = [
        _layer(table, "rule", y | limits, size=2),
        _layer(table, "circle", y | {"x": _axis("share", "adjusted")}, size=60, opacity=1),
        _layer(table, "point", y | {"x": _axis("share", "observed")}, color=ORANGE),
    ]
    return _page("Observed (orange) and adjusted, with 95% limits", [_panel(layers)])


def psi(contours: pl.DataFrame, tests: pl.DataFrame | None, prevalence: float) -> Spec:
    at = {"x": _axis("specificity"), "y": _axis("sensitivity")}
    along = {"detail": {"field": "psi"}, "order": {"field": "sensitivity"}}
    # Contours bunch together, so each is named at a height of its own.
    height = (pl.col("sensitivity") - 0.15 - 0.85 * pl.col("psi")).abs().arg_min()
    labels = contours.group_by("psi", maintain_order=True).agg(pl.all().get(height))
    layers = [
        _layer(contours, "line", at | along, color=GREY, size=1),
        _layer(labels, "text", at | {"text": {"field": "psi"}}, color=INK, align="right", dx=-3),
    ]
    panels = [{"width": 360, "height": 360, "layer": layers}]
    if tests is not None:
        layers.append(_layer(tests, "circle", at, opacity=1, size=16))
    if tests is not None and "threshold" in tests.columns:
        indices = tests.unpivot(
            ["psi", "youden", "geometric_mean"], index="threshold", value_name="index"
        )
        panels.append(_lines(indices, "threshold", "index", "variable") | {"height": 360})
    return _page(f"Predictive summary index at a prevalence of {prevalence:.3g}", panels)


_DOTS: dict[str, Any] = {"strokeDash": [2, 3], "size": 1}
_OWN_LEGENDS = {"scale": {"color": "independent"}}


def _page(title: str, panels: list[Spec]) -> Spec:
    return {"title": title, "concat": panels, "columns": 2 if len(panels) == 4 else 3}


def _panel(layers: list[Spec]) -> Spec:
    return {"width": 280, "height": 220, "layer": layers}


def _lines(
    rows: pl.DataFrame, x: str, y: str, by: str | None = None, *, band: bool = False, **look: Any
) -> Spec:
    encoding: Spec = {"x": _axis(x), "y": _axis(y)}
    if by:
        encoding["color"] = {"field": by, "title": None, "sort": None}
    # Where x stands still while y moves, only the threshold gives the order of the points.
    order = {"order": _axis("threshold")} if "threshold" in rows.columns else {}
    layers = [_layer(rows, "line", encoding | order, **look)]
    if band:
        limits = {"y": _axis(y, f"{y}_low"), "y2": {"field": f"{y}_high"}}
        layers.insert(0, _layer(rows, "area", encoding | limits, opacity=0.25))
    return _panel(layers)


def _layer(rows: pl.DataFrame, mark: str, encoding: Spec, **look: Any) -> Spec:
    """A mark with just the columns that it draws."""
    drawn = rows.select(sorted({channel["field"] for channel in encoding.values()}))
    data = {"values": drawn.to_dicts()}
    return {"data": data, "mark": {"type": mark, **look}, "encoding": encoding}


def _rule(channel: str, value: float) -> Spec:
    return {
        "data": {"values": [{}]},
        "mark": {"type": "rule", "color": INK, **_DOTS},
        "encoding": {channel: {"datum": value, "type": "quantitative"}},
    }


def _axis(name: str, field: str | None = None) -> Spec:
    title, style = AXES[name]
    axis = {"format": style, "tickCount": 5}
    return {"field": field or name, "type": "quantitative", "title": title, "axis": axis}
