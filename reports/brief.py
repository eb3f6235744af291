"""The report as a PDF of two or three pages, for e-mail and print."""

import json
from dataclasses import replace
from datetime import UTC, date, datetime, time

import typst

from ..stats.results import Results
from . import records, sections
from . import wording as say
from .blocks import Block, Chart, Text
from .charts import svg
from .columns import template
from .explorer import everyones_graphs, key
from .headline import headlines, stamp

MOST_GROUPS = 14
HALF_PAGE, FULL_PAGE = 330, 690  # in the pixels of a chart


def brief(results: Results) -> bytes:
    content = {
        "name": say.printable(results.name),
        "stamp": stamp(results),
        "headlines": headlines(results),
        "notes": results.notes,
        "sections": [(title, blocks) for title, blocks in _sections(results) if blocks],
    }
    pdf = typst.compile(
        template("brief.typ").encode(),
        sys_inputs={"content": json.dumps(content, default=vars)},
        # Dating the file by its data, not the clock, makes equal results give equal bytes.
        timestamp=datetime.combine(results.as_of or date(2000, 1, 1), time(), UTC),
    )
    assert isinstance(pdf, bytes)
    return pdf


def _sections(results: Results) -> list[tuple[str, list[Block]]]:
    parts: list[tuple[str, list[Block]]] = []
    if results.versions:
        version, settings = results.versions[0], results.settings
        of = f": {say.version_name(version)}" if len(results.versions) > 1 else ""
        graphs = [_drawn(chart, HALF_PAGE) for chart in everyones_graphs(version, results)]
        curves: list[Block] = [*graphs, Text(key(version, results), "aside")] if graphs else []
        groups = sections.comparison(
            sections.named_standing(version, results), results, MOST_GROUPS
        )
        width = FULL_PAGE if len(groups) == 1 else HALF_PAGE
        if settings:
            parts.append(("From X-ray to diagnosis", sections.cascade(results, settings)))
        parts.append((f"What each threshold does{of}", curves))
        parts.append((f"Groups{of}", [_drawn(chart, width) for chart in groups]))
        if settings:
            charts = [b for b in sections.workload(results, settings) if isinstance(b, Chart)]
            parts.append(("Workload", [_drawn(chart, FULL_PAGE, height=120) for chart in charts]))
    return [*parts, ("Method", records.method(results))]


def _drawn(chart: Chart, width: int, **size: int) -> Chart:
    sized = chart.spec | {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
    return replace(chart, spec={"svg": svg(sized | size), "wide": width == FULL_PAGE})
