"""The few kinds of content that both the page and the brief can lay out."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from itsc.reports import wording as say
from itsc.reports.charts.theme import Spec
from itsc.reports.columns import column

# A figure, and the smaller line under it.
Cell = tuple[str, str]


@dataclass(frozen=True)
class Text:
    text: str
    kind: str = "text"  # or "heading", "aside"


@dataclass(frozen=True)
class Bullets:
    lines: list[str]
    kind: str = "bullets"


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    spec: Spec
    kind: str = "chart"


@dataclass(frozen=True)
class Bars:
    rows: list[tuple[str, str, int, str]]  # label, figure, length, detail; the first is longest
    kind: str = "bars"


@dataclass(frozen=True)
class Table:
    title: str
    headings: list[str]
    numeric: list[bool]
    rows: list[list[Cell]]  # a short row's last cell spans the rest
    kind: str = "table"


@dataclass(frozen=True)
class Fold:
    """Content that the page keeps closed until it is asked for."""

    title: str
    blocks: list["Block"]
    kind: str = "fold"


Block = Text | Bullets | Chart | Bars | Table | Fold


def table(title: str, frame: pl.DataFrame, names: list[str], minimum: int = 0) -> Table:
    """The named columns in words. The first one says what each row is."""
    rows = [
        [_cell(row, names[0]), (say.too_small(minimum), "")]
        if row.get("too_small")
        else [_cell(row, name) for name in names]
        for row in frame.iter_rows(named=True)
    ]
    columns = [column(name) for name in names]
    return Table(title, [c.heading for c in columns], [c.style.numeric for c in columns], rows)


def _cell(row: dict[str, Any], name: str) -> Cell:
    write = column(name).style.write
    value, low, high = row[name], row.get(f"{name}_low"), row.get(f"{name}_high")
    limits = "" if low is None or high is None else say.span(low, high, write)
    if value is None:
        return ("rough range", limits) if limits else (column(name).blank, "")
    return write(value), "" if limits == write(value) else limits
