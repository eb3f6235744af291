"""Charts of a programme's months."""

from math import ceil
from typing import Any

import altair as alt
import polars as pl

from itsc.reports.charts.marks import DOTTED, labelled_rule, quantity, source, with_data
from itsc.reports.charts.theme import BLUE, INK, PALE, Spec
from itsc.reports.views.activity import Milestone
from itsc.text import formats
from itsc.text.catalogue import say

# Measuring text is most of the time that a chart takes to draw.
MOST_MONTH_LABELS = 7
USES = {
    "flagged_cartridges": BLUE,
    "audit_cartridges": "#e69f00",
    "other_cartridges": INK,
    "flagged_untested": PALE,
}


def trend(months: pl.DataFrame, measure: str, labels: list[str], events: list[Milestone]) -> Spec:
    """A monthly share, with one line for each version."""
    versions = months["name"].unique(maintain_order=True).to_list()
    by_version: dict[str, Any] = {
        "scale": alt.Scale(domain=versions),
        "legend": alt.Legend(title=None, orient="bottom") if len(versions) > 1 else None,
    }
    x = _month_axis(labels)
    shares = source("months").encode(
        x=x, y=quantity(alt.Y, measure, "~%"), color=alt.Color("name:N", **by_version)
    )
    points = shares.mark_point(filled=True, opacity=1, size=24)
    layers = [shares.mark_line(), points.encode(shape=alt.Shape("name:N", **by_version))]
    if events:
        marked = source("events").encode(x=x)
        layers += [
            marked.mark_rule(color=INK, strokeDash=DOTTED),
            marked.mark_text(color=INK, y=alt.ExprRef("datum.y")).encode(text="text:N"),
        ]
    shown = months.select("label", "name", measure)
    return with_data(alt.layer(*layers, height=150), months=shown, events=_event_rows(events))


def workload(months: pl.DataFrame, labels: list[str], capacity: int | None) -> Spec:
    """Cartridges by what they were used for, and on top the flagged people who got none."""
    uses = {name: say(f"activity.use.{name}") for name in USES if months[name].sum()}
    rows = [
        {"label": row["label"], "use": use, "order": order, "tests": row[name]}
        for row in months.iter_rows(named=True)
        for order, (name, use) in enumerate(uses.items())
        if row[name]
    ]
    colour = alt.Color(
        "use:N",
        scale=alt.Scale(domain=list(uses.values()), range=[USES[name] for name in uses]),
        legend=alt.Legend(title=None, orient="bottom", offset=8),
    )
    bars = source("uses").mark_bar(width=alt.RelativeBandSize(min(1, len(labels) / 8)))
    y = quantity(alt.Y, "tests", ",~f")
    layers = [bars.encode(x=_month_axis(labels), y=y, order="order:O", color=colour)]
    if capacity:
        label = say("activity.capacity")
        layers += labelled_rule("y", capacity, label, x="width", dx=4, align="left")
    return with_data(alt.layer(*layers, height=210), uses=rows)


def _event_rows(events: list[Milestone]) -> list[dict[str, Any]]:
    """A label for each month that had any, at alternate heights. The text below lists them all."""
    words: dict[str, list[str]] = {}
    for event in events:
        new = f"v{event.version.version}"
        if event.threshold is not None:
            new = f"→{formats.exact(event.threshold)}"
        words.setdefault(formats.month(event.month), []).append(formats.printable(new))
    return [
        {"label": month, "text": new[0] + "…" * (len(set(new)) > 1), "y": -7 - 12 * (index % 2)}
        for index, (month, new) in enumerate(words.items())
    ]


def _month_axis(labels: list[str]) -> alt.X:
    # Months are labels, not instants, so that no time zone can move them.
    shown = labels[:: -ceil(len(labels) / MOST_MONTH_LABELS) or -1][::-1]
    axis = alt.Axis(values=shown, labelAngle=0, labelOverlap="parity", labelSeparation=10)
    return alt.X("label:N", title=None, scale=alt.Scale(domain=labels), axis=axis)
