"""The four graphs of the Decision Analysis Framework, and the groups side by side."""

from textwrap import wrap
from typing import Any

import altair as alt
import polars as pl

from itsc.reports.charts.marks import Drawable, labelled_rule, quantity, source, with_data
from itsc.reports.charts.theme import BLUE, GREY, HATCHING, INK, ORANGE, SKY, Spec
from itsc.reports.views.blocks import Chart
from itsc.reports.views.standing import Target
from itsc.text import formats
from itsc.text.catalogue import say

LABEL_WIDTH = 24  # in characters, which leaves half of a phone for the chart
LINE, GAP = 12, 7  # in pixels
_AWAY_FROM_THE_OTHER = (
    "datum.threshold < datum.middle ? 'right' : datum.threshold > datum.middle ? 'left' : 'center'"
)


def framework(
    measures: list[str], scale: int, aims: list[Target], with_cursor: bool
) -> list[Chart]:
    """Each waits for a group's data set, called `curve`. The cursor follows the page's slider."""
    sensitivity, saved, nnt = measures
    goals = {aim.measure: aim for aim in aims}
    along = quantity(alt.X, "threshold", ",~f", say("labels.threshold"), domain=[0, scale])
    across = quantity(alt.X, saved, "%", say("explorer.saved.title"), domain=[0, 1])
    graphs = {
        "found": (along, sensitivity),
        "saved": (along, saved),
        "nnt": (along, nnt),
        "trade_off": (across, sensitivity),
    }
    return [
        Chart(
            say(f"explorer.{name}.title"),
            say(f"explorer.{name}.caption"),
            with_data(_curve(x, measure, goals.get(measure), x is along, with_cursor)),
        )
        for name, (x, measure) in graphs.items()
    ]


def side_by_side(groups: pl.DataFrame, aim: Target) -> Spec:
    """Each group's estimate and interval, against the target."""
    measure = aim.measure
    scale: dict[str, Any] = {"zero": False, "nice": False, "padding": 8}
    low, value = (
        quantity(alt.X, name, ",~f" if aim.is_nnt else "%", **scale) for name in ("low", "value")
    )
    # Names may differ only in their last letter, so they wrap, and each row is as tall as it needs.
    lines = pl.Series([wrap(name, LABEL_WIDTH) for name in groups["group"]])
    tall = LINE * lines.list.len().cast(pl.Int64) + GAP
    height = int(tall.sum())
    down = alt.Y("middle:Q", scale={"domain": [height, 0], "nice": False}, axis=None)
    rows = source("groups").encode(y=down)
    names = rows.mark_text(
        x=-4, align="right", color=INK, lineHeight=LINE, dy=alt.ExprRef("datum.up")
    )
    rough = _dashed_if("datum.value === null", [3, 3])
    chart = alt.layer(
        names.encode(text=alt.Text("lines:N")),
        rows.mark_rule(size=2, color=BLUE).encode(x=low, x2=alt.X2("high"), strokeDash=rough),
        rows.mark_circle(size=70, opacity=1).encode(x=value),
        *_target("x", aim, y=-8, align="right", dx=8),
        height=height,
    )
    shown = groups.select(
        value=measure,
        low=f"{measure}_low",
        high=f"{measure}_high",
        lines=lines,
        middle=tall.cum_sum() - tall / 2,
        up=(LINE + GAP - tall) / 2,
    )
    return with_data(chart, groups=shown)


def _curve(
    x: alt.X, measure: str, aim: Target | None, by_threshold: bool, with_cursor: bool
) -> Drawable:
    def y(name: str) -> alt.Y:
        if measure.endswith("nnt"):
            return quantity(alt.Y, name, ",~f", nice=False)
        return quantity(alt.Y, name, "%", domain=[0, 1])

    is_rough = f"(datum.{measure} === null)"
    if not measure.endswith("tests_saved"):  # which needs no results
        is_rough = f"({is_rough} || datum.extrapolated)"
    every = alt.Chart().encode(x=x)
    rough, sure = every.transform_filter(is_rough), every.transform_filter(f"!{is_rough}")
    band: dict[str, Any] = {"y": y("low"), "y2": alt.Y2("high")}
    line: dict[str, Any] = {"y": y(measure), "order": alt.Order("threshold:Q")}
    layers = [
        sure.mark_area(color=SKY, opacity=0.7).encode(**band),
        rough.mark_rule(color=HATCHING).encode(**band),
        rough.mark_line(strokeDash=[4, 3]).encode(**line),
        sure.mark_line().encode(**line),
        *_marks(every),
        *(_target("y", aim, x=4, dy=9, align="left") if aim else ()),
    ]
    if (cad_alone := measure.removeprefix("algorithm_")) != measure and by_threshold:
        layers.insert(2, every.mark_line(color=GREY, size=1).encode(y=y(cad_alone)))
    if with_cursor:
        cursor = every.transform_filter("datum.threshold === chosen").encode(y=y(measure))
        dot = cursor.mark_circle(size=90, opacity=1, stroke="white")
        # A rough range has no figure to put a dot on.
        bar = cursor.transform_filter(f"datum.{measure} === null").mark_rule(size=5, color=BLUE)
        layers += [bar.encode(**band), dot.add_params(alt.param(name="chosen", value=None))]
    steps: list[dict[str, Any]] = [
        {"calculate": f"datum.{measure}_{end}", "as": end} for end in ("low", "high")
    ]
    if measure.endswith("nnt"):
        # Where few people are flagged the upper limit soars, and would flatten all the rest.
        steps += [
            {"calculate": f"1.25 * datum.{measure} || 2.5 * datum.low", "as": "room"},
            {"joinaggregate": [{"op": "max", "field": "room", "as": "top"}]},
            {"calculate": "min(datum.high || datum.top, datum.top)", "as": "high"},
        ]
    # Given whole, as each chained transform would copy every layer.
    return alt.layer(*layers, data=alt.NamedData("curve"), height=190, transform=steps)


def _marks(every: alt.Chart) -> list[alt.Chart]:
    """The threshold in force, and any that is advised."""
    colour = alt.ColorValue(INK, condition={"test": "datum.advised", "value": ORANGE})
    marked = every.transform_filter("datum.mark").encode(color=colour)
    return [
        marked.mark_rule().encode(strokeDash=_dashed_if("datum.advised", [5, 3])),
        marked.transform_joinaggregate(middle="mean(threshold)")
        .mark_text(y=-8, fontWeight="bold", align=alt.ExprRef(_AWAY_FROM_THE_OTHER))
        .encode(text=alt.Text("mark:N")),
    ]


def _dashed_if(test: str, dashes: list[float]) -> alt.StrokeDashValue:
    return alt.StrokeDashValue([1, 0], condition={"test": test, "value": dashes})


def _target(channel: str, aim: Target, **place: Any) -> list[alt.Chart]:
    figure = (formats.exact if aim.is_nnt else formats.target)(aim.target)
    label = say(f"explorer.target.{aim.kind}", figure=figure)
    return labelled_rule(channel, aim.target, label, **place)
