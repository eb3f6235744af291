"""Regions side by side."""

import altair as alt
import polars as pl

from itsc.reports.charts.marks import quantity, source, with_data
from itsc.reports.charts.theme import INK, Spec

ROW_HEIGHT = 20


def against_goals(regions: pl.DataFrame) -> Spec:
    """Each one's sensitivity with its limits, and a tick at its own goal."""
    rows = regions.select("programme", "aim", pl.selectors.starts_with("sensitivity"))
    names = rows.sort("sensitivity", "sensitivity_low", nulls_last=True)["programme"].to_list()
    y = alt.Y("programme:N", sort=names, title=None, axis={"labelLimit": 130, "ticks": False})
    each = source("regions").encode(y=y)

    def along(name: str) -> alt.X:
        return quantity(alt.X, name, "%", zero=False, domainMax=1)

    layers = [
        each.mark_rule(strokeWidth=2).encode(x=along("sensitivity_low"), x2=alt.X2("sensitivity_high")),
        each.mark_tick(color=INK, thickness=2, size=ROW_HEIGHT).encode(x=along("aim")),
        each.mark_point(filled=True, opacity=1, size=60).encode(x=along("sensitivity")),
    ]
    return with_data(alt.layer(*layers, height=ROW_HEIGHT * len(names)), regions=rows)
