"""What the charts are built from.

Channels are given as Altair's classes, as it is slow to turn a string or a dictionary into one.
Their chained setters, such as `.scale()`, are not used: two threads can get each other's channel.
"""

from typing import Any

import altair as alt
import polars as pl

from itsc.reports.charts.theme import INK, Spec

Drawable = alt.Chart | alt.LayerChart | alt.FacetChart | alt.ConcatChart
Rows = pl.DataFrame | list[dict[str, Any]]
DOTTED = [2, 2]
_AT = {"x": alt.XDatum, "y": alt.YDatum}


def source(name: str) -> alt.Chart:
    """A chart of the data set with this name, which `with_data` or the page's script supplies."""
    return alt.Chart(alt.NamedData(name))


def with_data(chart: Drawable, **datasets: Rows) -> Spec:
    """The chart as Vega-Lite. Altair never sees the rows, as it would check each one."""
    # A notebook's own Altair theme must not restyle a report.
    spec = {
        k: v for k, v in chart.to_dict(validate=False).items() if k not in ("config", "$schema")
    }
    return with_rows(spec, once=[{}], **datasets)  # `once` is for a mark that needs no data


def with_rows(spec: Spec, **datasets: Rows) -> Spec:
    rows = {k: v.to_dicts() if isinstance(v, pl.DataFrame) else v for k, v in datasets.items()}
    return spec | {"datasets": spec.get("datasets", {}) | rows}


def quantity[Axis: (alt.X, alt.Y)](
    channel: type[Axis],
    name: str,
    style: str,
    title: str | None = None,
    **scale: Any,
) -> Axis:
    """A numeric axis, labelled in one of d3's number formats."""
    # Dictionaries here, since every layer copies the eighty fields of an alt.Axis.
    return channel(
        field=name,
        type="quantitative",
        title=title,
        scale=scale or {"nice": 5},
        axis={"format": style, "tickCount": 5},
    )


def rule_at(channel: str, value: float) -> alt.Chart:
    """A dotted line across the chart, at a value on the axis "x" or "y"."""
    at: dict[str, Any] = {channel: _AT[channel](value, type="quantitative")}
    rule: alt.Chart = source("once").mark_rule(color=INK, strokeDash=DOTTED).encode(**at)
    return rule


def labelled_rule(channel: str, value: float, label: str, **place: Any) -> list[alt.Chart]:
    rule = rule_at(channel, value)
    return [rule, rule.mark_text(text=label, color=INK, **place)]
