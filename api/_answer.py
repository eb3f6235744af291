"""What every planning and evaluation function gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from html import escape
from importlib import import_module
from pathlib import Path
from types import ModuleType

import polars as pl

from itsc.reports.charts.theme import Spec
from itsc.schemas.errors import UsageError
from itsc.schemas.languages import LanguageCode, speaking, spoken
from itsc.schemas.messages import Message
from itsc.tasks.files import replace_file
from itsc.text.catalogue import say


@dataclass(frozen=True, repr=False)
class Answer:
    """A table with its chart. In a notebook it shows as the chart, the findings and the notes."""

    table: pl.DataFrame
    conclusions: Sequence[Message] = ()
    caveats: Sequence[Message] = ()
    details: dict[str, pl.DataFrame] = field(default_factory=dict)  # further tables, by name
    chart: Callable[[ModuleType], Spec] | None = None  # given the module of planning charts
    language: LanguageCode = field(default_factory=spoken)

    @property
    def findings(self) -> list[str]:
        """The answer, in words."""
        with speaking(self.language):
            return list(map(say, self.conclusions))

    @property
    def notes(self) -> list[str]:
        """Rows set aside, and what the figures assume."""
        with speaking(self.language):
            return list(map(say, self.caveats))

    def save_chart(self, path: str | Path) -> None:
        """Write the chart as SVG, PNG or PDF, by the ending of the path."""
        formats = _charts("drawing").PICTURE_FORMATS
        convert = formats.get(Path(path).suffix.lower())
        if self.chart is None:
            raise UsageError("arguments.no_chart")
        if convert is None:
            raise UsageError("arguments.chart_format", endings=list(formats))
        replace_file(Path(path), convert(self._drawn()))

    def __repr__(self) -> str:
        return "\n".join([repr(self.table), *self.findings, *self.notes])

    def _repr_html_(self) -> str:
        words = "".join(f"<p>{escape(line)}</p>" for line in (*self.findings, *self.notes))
        try:
            picture = self._drawn()
        except _charts("drawing").NotDrawnError as error:
            picture = f"<p>{escape(str(error))}</p>"
        return words + picture + self.table._repr_html_()

    def _drawn(self) -> str:
        if self.chart is None:
            return ""
        drawing = _charts("drawing")
        with speaking(self.language), drawing.drawing_in_background():
            return str(drawing.svg(self.chart(_charts("planning"))))


def _charts(name: str) -> ModuleType:
    """Imported only to draw, as the chart libraries take longer to load than most answers take."""
    return import_module(f"itsc.reports.charts.{name}")
