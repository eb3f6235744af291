"""The report as a PDF of two or three pages, for e-mail and print."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time

import typst

from itsc.reports.charts.drawing import svg
from itsc.reports.template_files import template
from itsc.reports.views import cascade, changes, groups, records, sections
from itsc.reports.views.blocks import Block, Chart, Table, Text
from itsc.reports.views.explorer import everyones_graphs, key
from itsc.reports.views.headline import headlines, stamp
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import most_pressing_first
from itsc.schemas.languages import spoken
from itsc.schemas.settings import Settings
from itsc.text.catalogue import say
from itsc.text.formats import printable

MOST_GROUPS, MOST_SITES, MOST_CHANGES = 14, 10, 2
LABELS = ("brief", "brief_kind", "in_brief", "why", "next_steps", "take_note")
HALF_PAGE, FULL_PAGE = 330, 690  # in the pixels of a chart


@dataclass(frozen=True)
class Chapter:
    title: str
    blocks: list[Block]
    only_if_room: bool = False  # left out if it would push the brief past three pages


def brief(results: Results) -> bytes:
    content = {
        "name": printable(results.name),
        "lang": spoken(),
        "stamp": stamp(results),
        "headlines": headlines(results),
        "notes": list(map(say, results.notes)),
        "labels": {name: say(f"labels.{name}", name=printable(results.name)) for name in LABELS},
        "sections": [part for part in _sections(results) if part.blocks],
    }
    pdf = typst.compile(
        template("brief.typ").encode(),
        sys_inputs={"content": json.dumps(content, default=vars)},
        # Dating the file by its data, not the clock, makes equal results give equal bytes.
        timestamp=datetime.combine(results.as_of or date(2000, 1, 1), time(), UTC),
    )
    assert isinstance(pdf, bytes)
    return pdf


def _sections(results: Results) -> list[Chapter]:
    parts = _details(results) if results.versions else []
    if results.records:
        parts.append(Chapter(say("labels.quality"), records.quality(results, results.records)[:1]))
    return [*parts, Chapter(say("labels.method"), records.method(results))]


def _details(results: Results) -> list[Chapter]:
    """Three pages hold the detail of one version."""
    (version, *others), settings = most_pressing_first(results), results.settings

    latest = replace(version, effects=version.effects[-MOST_CHANGES:])

    def of_version(code: str) -> str:
        named = say("labels.of_version", title=say(code), version=version.name)
        return named if len(results.versions) > 1 else say(code)

    return [
        Chapter(say("labels.since"), changes.since_last_report(results)),
        Chapter(of_version("labels.effects"), changes.changes_made(latest, results)[:1]),
        Chapter(of_version("labels.losses"), cascade.losses(version, results)),
        Chapter(say("labels.cascade"), _cascade(results, settings) if settings else []),
        Chapter(
            say("labels.workload"), _workload(results, settings) if settings and not others else []
        ),
        Chapter(of_version("labels.graphs"), _graphs(version, results)),
        Chapter(of_version("labels.groups"), _groups(version, results), only_if_room=True),
        Chapter(
            of_version("labels.sites"),
            [*map(_cut, groups.sites(version, results))],
            only_if_room=True,
        ),
    ]


def _cascade(results: Results, settings: Settings) -> list[Block]:
    return [*cascade.overall(results, settings), cascade.breakdown(results, "age_and_sex")]


def _workload(results: Results, settings: Settings) -> list[Block]:
    charts = [block for block in sections.workload(results, settings) if isinstance(block, Chart)]
    return [_drawn(chart, FULL_PAGE, height=90) for chart in charts]


def _graphs(version: VersionResults, results: Results) -> list[Block]:
    graphs = [_drawn(chart, HALF_PAGE, height=150) for chart in everyones_graphs(version, results)]
    return [*graphs, Text(key(version, results), "aside")] if graphs else []


def _groups(version: VersionResults, results: Results) -> list[Block]:
    charts = groups.comparison(groups.named_standing(version, results), results, MOST_GROUPS)
    return [_drawn(chart, FULL_PAGE if len(charts) == 1 else HALF_PAGE) for chart in charts]


def _cut(table: Table) -> Table:
    if len(table.rows) <= MOST_SITES:
        return table
    title = say("labels.first_rows", title=table.title, shown=MOST_SITES, of=len(table.rows))
    return replace(table, title=title, rows=table.rows[:MOST_SITES])


def _drawn(chart: Chart, width: int, **size: int) -> Chart:
    sized = chart.spec | {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
    described = say("labels.chart", title=chart.title)
    return replace(
        chart, spec={"svg": svg(sized | size), "alt": described, "wide": width == FULL_PAGE}
    )
