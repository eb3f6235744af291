"""What every planning and evaluation function gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

import polars as pl
import vl_convert

from itsc.reports.charts.theme import Spec, svg
from itsc.schemas.errors import UsageError
from itsc.tasks.files import replace_file

CHART_FORMATS: dict[str, Callable[[str], bytes]] = {
    ".svg": str.encode,
    ".png": lambda drawing: vl_convert.svg_to_png(drawing, scale=2),
    ".pdf": vl_convert.svg_to_pdf,
}


@dataclass(frozen=True, repr=False)
class Answer:
    """A table with its chart. In a notebook it shows as the chart, the findings and the notes."""

    table: pl.DataFrame
    findings: Sequence[str] = ()  # the answer, in words
    notes: Sequence[str] = ()  # rows set aside, and what the figures assume
    details: dict[str, pl.DataFrame] = field(default_factory=dict)  # further tables, by name
    draw: Callable[[], Spec] | None = None

    def save_chart(self, path: str | Path) -> None:
        """Write the chart as SVG, PNG or PDF, by the ending of the path."""
        convert = CHART_FORMATS.get(Path(path).suffix.lower())
        if self.draw is None:
            raise UsageError("This answer has no chart.")
        if convert is None:
            raise UsageError("End the chart's file name in .svg, .png or .pdf.")
        replace_file(Path(path), convert(svg(self.draw())))

    def __repr__(self) -> str:
        return "\n".join([repr(self.table), *self.findings, *self.notes])

    def _repr_html_(self) -> str:
        words = "".join(f"<p>{escape(line)}</p>" for line in (*self.findings, *self.notes))
        return words + (svg(self.draw()) if self.draw else "") + self.table._repr_html_()
