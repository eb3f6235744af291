"""Charts for the planning and evaluation methods. Each draws a finished table."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import polars as pl

from itsc.reports.charts.marks import Drawable, quantity, rule_at, source, with_data
from itsc.reports.charts.theme import GREY, INK, ORANGE, Spec
from itsc.schemas.counts import EVERYONE
from itsc.text.catalogue import say

SHARES = {
    *("sensitivity", "specificity", "tests_saved", "percentile", "risk", "predicted", "observed"),
    *("decided", "xpert_specificity", "sensitivity_bias", "share"),
}
_FAINT: dict[str, Any] = {"strokeDash": [2, 3], "size": 1}


def comparison(curves: pl.DataFrame) -> Spec:
    pairs = [
        ("threshold", "sensitivity"),
        ("threshold", "tests_saved"),
        ("threshold", "nnt"),
        ("tests_saved", "sensitivity"),
        ("specificity", "sensitivity"),
    ]
    # Thresholds on different scales share no axis, but the share of the scale is common.
    mixed = curves.group_by("score").agg(pl.max("threshold"))["threshold"].n_unique() > 1
    if mixed:
        curves = curves.with_columns(pl.col("threshold") * 100 / pl.max("threshold").over("score"))
    panels = [_panel(_line("curves", x, y, "score", ordered=True)) for x, y in pairs]
    title = say("charts.comparison_stretched" if mixed else "charts.comparison")
    return with_data(_page(title, panels), curves=curves)


def costs(table: pl.DataFrame) -> Spec:
    figures = ("cases_missed", "cartridges", "total_cost", "cost_per_case")
    # Cost per case soars where hardly anyone is found, and would flatten the rest.
    rows = table.filter(subgroup=EVERYONE)
    soars = pl.col("cost_per_case_high") > 3 * pl.col("cost_per_case_high").median()
    rows = rows.with_columns(pl.when(~soars).then(pl.col("^cost_per_case.*$")).name.keep())
    panels = [_panel(*_banded("rows", y)) for y in figures]
    return with_data(_page(say("charts.costs"), panels), rows=rows)


def pooling(curve: pl.DataFrame, chosen: float | None) -> Spec:
    marks = [] if chosen is None else [rule_at("x", chosen)]
    panels = [
        _panel(_line("curve", "single_from", y), *marks) for y in ("cartridges", "cases_lost")
    ]
    return with_data(_page(say("charts.pooling"), panels), curve=curve)


def threshold_choice(curve: pl.DataFrame, goal: float, chosen: float) -> Spec:
    panels = [
        _panel(*_banded("curve", "sensitivity"), rule_at("y", goal), rule_at("x", chosen)),
        _panel(*_banded("curve", "specificity"), rule_at("x", chosen)),
    ]
    return with_data(_page(say("charts.threshold_choice", chosen=chosen), panels), curve=curve)


def risk(profile: pl.DataFrame, calibration: pl.DataFrame | None) -> Spec:
    def integrated(prefix: str) -> pl.DataFrame:
        return pl.concat(
            profile.filter(method="smooth").select(
                "percentile", risk=prefix + column, line=pl.lit(say(f"charts.line.{column}"))
            )
            for column in ("risk", "ppv", "one_minus_npv")
        )

    perfect = _line("perfect", "percentile", "risk", "line", **_FAINT)
    estimates = _line("estimates", "percentile", "risk", "method", interpolate="step-after")
    panels = [
        _panel(_line("smooth", "percentile", "risk", "line"), perfect, title=say("charts.smooth")),
        _panel(estimates, title=say("charts.estimates")),
    ]
    if calibration is not None:
        tenths = source("tenths").encode(x=_axis(alt.X, "predicted"))
        layers = (
            tenths.mark_line(**_FAINT).encode(y=_axis(alt.Y, "observed", "predicted")),
            tenths.mark_rule().encode(
                y=_axis(alt.Y, "observed", "observed_low"), y2="observed_high"
            ),
            tenths.mark_circle(opacity=1).encode(y=_axis(alt.Y, "observed")),
        )
        panels.append(_panel(*layers, title=say("charts.calibration")))
    return with_data(
        _page(say("charts.risk"), panels).resolve_scale(color="independent"),
        smooth=integrated(""),
        perfect=integrated("perfect_"),
        estimates=profile.filter(pl.col("method") != "observed"),
        tenths=[] if calibration is None else calibration,
    )


def screening(table: pl.DataFrame) -> Spec:
    everyone = table.filter(policy="test_everyone").row(0, named=True)
    # Screening soars without bound as the last cases are ruled out, and would flatten the rest.
    rows = table.filter(
        pl.col("policy").is_in(["rule_out", "rule_in"]),
        pl.col("screened") <= 3 * everyone["screened"],
    ).with_columns(
        decided=pl.col("ruled_out") + pl.col("ruled_in"), threshold=pl.coalesce("^rule_.*$")
    )
    panels = [
        _panel(_line("rows", "decided", y, "policy", ordered=True), rule_at("y", everyone[y]))
        for y in ("screened", "tests", "enrolled_without_tb", "cost", "months")
        if everyone[y] is not None
    ]
    panels.append(_panel(_line("rule_out", "decided", "break_even", "policy", ordered=True)))
    page = _page(say("charts.screening"), panels)
    return with_data(page, rows=rows, rule_out=rows.filter(policy="rule_out"))


def trial(table: pl.DataFrame) -> Spec:
    line = _line("rows", "threshold", "f", "line").encode(y=_axis(alt.Y, "f", zero=False))
    best = line.transform_filter("datum.best").mark_circle(size=70, opacity=1)
    panels = [
        _panel(line, best, title=say("charts.weight", weight=weight)).transform_filter(
            alt.datum.weight == weight
        )
        for weight in table["weight"].unique(maintain_order=True)
    ]
    rows = _by_prevalence(table.filter(pl.col("f").is_finite()))
    return with_data(_page(say("charts.trial"), panels), rows=rows)


def missed(table: pl.DataFrame) -> Spec:
    rows = pl.concat(
        table.select(
            group=pl.format("{}: {}", "subgroup", "level"),
            share=f"share_of_{who}",
            who=pl.lit(say(f"charts.line.{who}")),
        )
        for who in ("found", "missed")
    )
    bars = source("rows").mark_bar().properties(width=360, height=alt.Step(12))
    bars = bars.encode(
        x=_axis(alt.X, "share"),
        y=alt.Y("group:N", sort=None, title=None),
        yOffset="who:N",
        color=alt.Color("who:N", title=None),
    )
    return with_data(_page(say("charts.missed"), [bars]), rows=rows)


def bias(curves: pl.DataFrame) -> Spec:
    line = _line("curves", "xpert_specificity", "sensitivity_bias", "line")
    line = line.encode(x=_axis(alt.X, "xpert_specificity", zero=False))
    return with_data(_page(say("charts.bias"), [_panel(line)]), curves=_by_prevalence(curves))


def adjustment(table: pl.DataFrame) -> Spec:
    rows = source("rows").encode(y=alt.Y("quantity:N", sort=None, title=None))
    panel = _panel(
        rows.mark_rule(size=2).encode(x=_axis(alt.X, "share", "adjusted_low"), x2="adjusted_high"),
        rows.mark_circle(size=60, opacity=1).encode(x=_axis(alt.X, "share", "adjusted")),
        rows.mark_point(color=ORANGE).encode(x=_axis(alt.X, "share", "observed")),
    )
    return with_data(_page(say("charts.adjustment"), [panel]), rows=table)


def psi(contours: pl.DataFrame, tests: pl.DataFrame | None, prevalence: float) -> Spec:
    def plane(name: str) -> alt.Chart:
        return source(name).encode(x=_axis(alt.X, "specificity"), y=_axis(alt.Y, "sensitivity"))

    # Contours bunch together, so each is named at a height of its own.
    height = (pl.col("sensitivity") - 0.15 - 0.85 * pl.col("psi")).abs().arg_min()
    labels = contours.group_by("psi", maintain_order=True).agg(pl.all().get(height))
    layers = (
        plane("contours")
        .mark_line(color=GREY, size=1)
        .encode(detail="psi:N", order="sensitivity:Q"),
        plane("labels").mark_text(color=INK, align="right", dx=-3).encode(text="psi:N"),
        plane("tests").mark_circle(opacity=1, size=16),
    )
    panels = [_panel(*layers, width=360, height=360)]
    data = {
        "contours": contours,
        "labels": labels,
        "tests": pl.DataFrame() if tests is None else tests,
    }
    if tests is not None and "threshold" in tests:
        indices = ["psi", "youden", "geometric_mean"]
        data["indices"] = tests.unpivot(indices, index="threshold", value_name="index")
        panels.append(_panel(_line("indices", "threshold", "index", "variable"), height=360))
    return with_data(
        _page(say("charts.psi", prevalence=float(f"{prevalence:.3g}")), panels), **data
    )


def _page(title: str, panels: Sequence[Drawable]) -> alt.ConcatChart:
    return alt.ConcatChart(concat=list(panels), title=title, columns=2 if len(panels) == 4 else 3)


def _panel(*layers: alt.Chart, **properties: Any) -> alt.LayerChart:
    return alt.LayerChart(layer=list(layers), width=280, height=220).properties(**properties)


def _line(
    data: str, x: str, y: str, by: str | None = None, *, ordered: bool = False, **look: Any
) -> alt.Chart:
    line: alt.Chart = source(data).mark_line(**look).encode(x=_axis(alt.X, x), y=_axis(alt.Y, y))
    if by:
        line = line.encode(color=alt.Color(f"{by}:N", title=None, sort=None))
    # Where x stands still while y moves, only the threshold gives the order of the points.
    return line.encode(order="threshold:Q") if ordered else line


def _banded(data: str, y: str) -> tuple[alt.Chart, alt.Chart]:
    line = _line(data, "threshold", y)
    band = line.mark_area(opacity=0.25).encode(y=_axis(alt.Y, y, f"{y}_low"), y2=f"{y}_high")
    return band, line


def _by_prevalence(rows: pl.DataFrame) -> pl.DataFrame:
    names = [say("charts.line.prevalence", prevalence=each) for each in rows["prevalence"]]
    return rows.with_columns(line=pl.Series(names, dtype=pl.String))


def _axis[Axis: (alt.X, alt.Y)](
    channel: type[Axis], name: str, field: str | None = None, **scale: bool
) -> Axis:
    return quantity(
        channel,
        field or name,
        "~%" if name in SHARES else ",~f",
        say(f"charts.axis.{name}"),
        **scale,
    )
