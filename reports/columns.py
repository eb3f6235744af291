"""Each column's heading, number format and meaning, for the page, the brief and the workbook."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from itsc.reports import wording as say


@dataclass(frozen=True)
class Style:
    write: Callable[[Any], str]
    excel: str
    numeric: bool = True


@dataclass(frozen=True)
class Column:
    heading: str
    style: Style
    meaning: str
    blank: str = "–"


STYLES = {
    "text": Style(lambda value: say.printable(str(value)), "General", numeric=False),
    "day": Style(say.day, "d mmm yyyy", numeric=False),
    "month": Style(say.month, "mmm yyyy", numeric=False),
    "count": Style(say.count, "#,##0"),
    "expected": Style(say.rough, "#,##0.0"),
    "score": Style("{:g}".format, "General"),
    "share": Style("{:.1%}".format, "0.0%"),
    "fine_share": Style("{:.2%}".format, "0.00%"),
    "ratio": Style(say.decimal, "#,##0.0"),
    "index": Style("{:.3f}".format, "0.000"),
}


def template(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


COLUMNS = {
    name: Column(heading, STYLES[style], *rest)
    for name, (heading, style, *rest) in tomllib.loads(template("columns.toml")).items()
}


def column(name: str) -> Column:
    stem, _, end = name.rpartition("_")
    if end in ("low", "high"):
        side = "lower" if end == "low" else "upper"
        meaning = f"The {side} 95% limit of {stem}, or that end of its range when extrapolated."
        return Column(name, COLUMNS[stem].style, meaning)
    return COLUMNS.get(name) or Column(name, STYLES["text"], "")
