"""The report as a PDF of two or three pages, for e-mail and print."""

import json
from dataclasses import replace
from datetime import UTC, date, datetime, time

import typst

from ..schemas.settings import Settings
from ..stats.results import Results, VersionResults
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
    parts = _activity(results, results.settings) if results.settings and results.versions else []
    # Three pages hold the detail of one version. The page and the workbook have the others.
    for version in results.versions[:1]:
        of = f": {say.version_name(version)}" if len(results.versions) > 1 else ""
        parts += [(title + of, blocks) for title, blocks in _detail(version, results)]
    if results.records:
        parts.append(("Data quality", records.quality(results, results.records)[:1]))
    return [*parts, ("Method", records.method(results))]


def _activity(results: Results, settings: Settings) -> list[tuple[str, list[Block]]]:
    charts = [block for block in sections.workload(results, settings) if isinstance(block, Chart)]
    return [
        ("From X-ray to diagnosis", sections.cascade(results, settings)),
        ("Workload", [_drawn(chart, FULL_PAGE, height=110) for chart in charts]),
    ]


def _detail(version: VersionResults, results: Results) -> list[tuple[str, list[Block]]]:
    graphs = [_drawn(chart, HALF_PAGE, height=150) for chart in everyones_graphs(version, results)]
    reading = [Text(key(version, results), "aside")] if graphs else []
    groups = sections.comparison(sections.named_standing(version, results), results, MOST_GROUPS)
    width = FULL_PAGE if len(groups) == 1 else HALF_PAGE
    return [
        ("What each threshold does", [*graphs, *reading]),
        ("Groups", [_drawn(chart, width) for chart in groups]),
        ("Sites", [_cut(t) for t in sections.sites(version, results) if isinstance(t, Table)]),
    ]


def _cut(table: Table) -> Table:
    if len(table.rows) <= MOST_SITES:
        return table
    title = f"{table.title} ({MOST_SITES} of {len(table.rows):,})"
    return replace(table, title=title, rows=table.rows[:MOST_SITES])


def _drawn(chart: Chart, width: int, **size: int) -> Chart:
    sized = chart.spec | {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
    return replace(chart, spec={"svg": svg(sized | size), "wide": width == FULL_PAGE})
