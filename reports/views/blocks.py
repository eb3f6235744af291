"""The few kinds of content that both the page and the brief can lay out."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from itsc.reports.charts.theme import Spec
from itsc.reports.columns import style_of
from itsc.reports.views.standing import with_verdicts_worded
from itsc.text.catalogue import say
from itsc.text.columns import gloss
from itsc.text.formats import span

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
    rows: list[tuple[str, str, int, str]]  # label, figure, length, detail
    kind: str = "bars"


@dataclass(frozen=True)
class Table:
    title: str
    headings: list[str]
    numeric: list[bool]
    rows: list[list[Cell]]  # a short row's last cell spans the rest
    stressed: list[bool]  # for each row, whether its verdict is to stand out
    wordy: bool  # it has sentences or is mostly words, which a phone cannot set side by side
    kind: str = "table"


@dataclass(frozen=True)
class Fold:
    """Content that the page keeps closed until it is asked for."""

    title: str
    blocks: list[Block]
    kind: str = "fold"


Block = Text | Bullets | Chart | Bars | Table | Fold


def table(title: str, frame: pl.DataFrame, names: list[str], minimum: int = 0) -> Table:
    """The named columns in words. The first one says what each row is."""
    stressed = [False] * len(frame)
    if "verdict" in names:
        stressed = frame["verdict"].eq_missing("falls_short").to_list()
        frame = with_verdicts_worded(frame)
    withheld = (say("groups.too_small", minimum=minimum), "")
    rows = [
        [_cell(row, names[0]), withheld] if row.get("too_small") else [_cell(row, n) for n in names]
        for row in frame.iter_rows(named=True)
    ]
    headings = [gloss(name).heading for name in names]
    numeric = [style_of(name).numeric for name in names]
    wordy = "advice" in names or 2 * sum(numeric[1:]) < len(numeric) - 1
    return Table(title, headings, numeric, rows, stressed, wordy)


def _cell(row: dict[str, Any], name: str) -> Cell:
    write = style_of(name).write
    value, low, high = row[name], row.get(f"{name}_low"), row.get(f"{name}_high")
    limits = "" if low is None or high is None else span(low, high, write)
    if value is None and row.get("rounded") and not limits:
        return say("groups.withheld"), ""
    if value is None:
        return (say("groups.rough_range"), limits) if limits else (gloss(name).blank, "")
    return write(value), "" if limits == write(value) else limits
