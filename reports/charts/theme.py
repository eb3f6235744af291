"""The look that every chart shares."""

from typing import Any

from itsc.text.formats import separators

Spec = dict[str, Any]  # a chart, as Vega-Lite

# After Okabe and Ito, whose hues stay apart under every common kind of colour blindness.
BLUE = "#0072b2"
ORANGE = "#c45500"
SKY = "#9ccbea"
GREY = "#5f6b76"
INK = "#1b2733"
HATCHING = "#a3adb6"
PALE = "#c9d0d6"
AXIS, GRID = "#aab3bb", "#e9edf0"
# What the page shows in place of each on a dark background.
ON_DARK = {
    BLUE: "#56b4e9",
    ORANGE: "#ffa45c",
    SKY: "#25597c",
    GREY: "#aab4be",
    INK: "#e6ebf0",
    HATCHING: "#66727d",
    PALE: "#56616b",
    AXIS: "#5f6b76",
    GRID: "#2a333b",
}
FONT = "Arial, Liberation Sans, Helvetica, sans-serif"

THEME: Spec = {
    "font": FONT,
    "background": "white",
    "aria": False,  # captions and tables say more than a label on each of a thousand marks
    "view": {"stroke": None},
    "mark": {"color": BLUE},
    "title": {"anchor": "start", "color": INK, "fontSize": 13, "subtitleColor": GREY},
    "axis": {
        "domainColor": AXIS,
        "tickColor": AXIS,
        "gridColor": GRID,
        "labelColor": GREY,
        "labelFontSize": 11,
        "labelSeparation": 5,
        "titleColor": GREY,
        "titleFontSize": 11,
        "titleFontWeight": "normal",
    },
    "legend": {
        "orient": "top",
        "labelColor": INK,
        "labelFontSize": 11,
        "labelLimit": 0,
        "titleColor": GREY,
    },
    "range": {"category": [BLUE, ORANGE, "#009e73", INK, "#cc79a7", SKY]},
}


def local_theme() -> Spec:
    """With numbers as the language in use writes them."""
    return THEME | {"locale": {"number": {"grouping": [3], "currency": ["", ""], **separators()}}}
