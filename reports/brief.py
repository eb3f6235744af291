"""The report as a PDF of two or three pages, for e-mail and print."""

import json
from dataclasses import replace
from datetime import UTC, date, datetime, time

import typst

from ..schemas.settings import Settings
from ..stats.results import Results, VersionResults
from ..stats.standing import retired
from . import records, sections
from . import wording as say
from .blocks import Block, Chart, Table, Text
from .charts import svg
from .columns import template
from .explorer import everyones_graphs, key
from .headline import headlines, stamp

MOST_GROUPS, MOST_SITES = 14, 8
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
    parts = _details(results) if results.versions else []
    if results.records:
        parts.append(("Data quality", records.quality(results, results.records)[:1]))
    return [*parts, ("Method", records.method(results))]


def _details(results: Results) -> list[tuple[str, list[Block]]]:
    """Three pages hold the detail of one version, and less of it for each further headline."""
    version, settings = results.versions[0], results.settings
    others = sum(not retired(each, results) for each in results.versions[1:])
    of = f": {say.version_name(version)}" if len(results.versions) > 1 else ""
    return [
        ("From X-ray to diagnosis", sections.cascade(results, settings) if settings else []),
        ("Workload", _workload(results, settings) if settings and not others else []),
        (f"What each threshold does{of}", _graphs(version, results)),
        (f"Groups{of}", _groups(version, results) if others < 2 else []),
        (f"Sites{of}", [] if others else [*map(_cut, sections.sites(version, results))]),
    ]


def _workload(results: Results, settings: Settings) -> list[Block]:
    charts = [block for block in sections.workload(results, settings) if isinstance(block, Chart)]
    return [_drawn(chart, FULL_PAGE, height=110) for chart in charts]


def _graphs(version: VersionResults, results: Results) -> list[Block]:
    graphs = [_drawn(chart, HALF_PAGE, height=150) for chart in everyones_graphs(version, results)]
    return [*graphs, Text(key(version, results), "aside")] if graphs else []


def _groups(version: VersionResults, results: Results) -> list[Block]:
    charts = sections.comparison(sections.named_standing(version, results), results, MOST_GROUPS)
    return [_drawn(chart, FULL_PAGE if len(charts) == 1 else HALF_PAGE) for chart in charts]


def _cut(table: Table) -> Table:
    if len(table.rows) <= MOST_SITES:
        return table
    title = f"{table.title} ({MOST_SITES} of {len(table.rows):,})"
    return replace(table, title=title, rows=table.rows[:MOST_SITES])


def _drawn(chart: Chart, width: int, **size: int) -> Chart:
    sized = chart.spec | {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
    return replace(chart, spec={"svg": svg(sized | size), "wide": width == FULL_PAGE})
