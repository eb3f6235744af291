"""The report as a PDF of three pages where it can be, for e-mail and print."""

import json
import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from typing import Any

import typst

from itsc.reports.charts.drawing import NotDrawnError, svg
from itsc.reports.template_files import template
from itsc.reports.views import cascade, changes, groups, records, sections
from itsc.reports.views.blocks import Block, Chart, Table, Text
from itsc.reports.views.explorer import everyones_graphs, key
from itsc.reports.views.headline import Headline, headlines, stamp
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import most_pressing_first
from itsc.schemas.languages import spoken
from itsc.schemas.settings import Settings
from itsc.text.audience import without_settings
from itsc.text.catalogue import say
from itsc.text.formats import printable

MOST_PAGES = 3
MOST_GROUPS, MOST_ROWS, MOST_CHANGES = 14, 12, 2
LABELS = ("brief", "brief_kind", "in_brief", "why", "next_steps", "take_note")
HALF_PAGE, FULL_PAGE = 340, 700  # in the pixels of a chart
_PAGE = re.compile(rb"/Type ?/Page\b")


@dataclass(frozen=True)
class Chapter:
    title: str
    blocks: list[Block]
    turn: int = 0  # chapters with a turn take it for the room that the others leave
    continues: bool = False  # the chapter before it, and so has no heading


def brief(results: Results) -> bytes:
    compiler, opening = typst.Compiler(), _opening(results)
    chapters = [part for part in _chapters(results) if part.blocks]

    def typeset(left_out: list[Chapter]) -> bytes:
        parts = " · ".join(part.title for part in left_out)
        content = opening | {
            "sections": [part for part in chapters if part not in left_out],
            "closing": [say("labels.left_out", parts=parts)] if parts else [],
        }
        pdf = compiler.compile(
            template("brief.typ").encode(),
            sys_inputs={"content": json.dumps(content, default=vars)},
            # Dating the file by its data, not the clock, makes equal results give equal bytes.
            timestamp=datetime.combine(results.as_of or date(2000, 1, 1), time(), UTC),
        )
        assert isinstance(pdf, bytes)
        return pdf

    if _pages(whole := typeset([])) <= MOST_PAGES:
        return whole
    left_out = sorted((part for part in chapters if part.turn), key=lambda part: part.turn)
    best = typeset(left_out)
    room = max(MOST_PAGES, _pages(best))
    for part in list(left_out):
        rest = [other for other in left_out if other is not part]
        if _pages(fuller := typeset(rest)) <= room:
            best, left_out = fuller, rest
    return best


def _pages(pdf: bytes) -> int:
    return len(_PAGE.findall(pdf))


def _opening(results: Results) -> dict[str, Any]:
    return {
        "name": printable(results.name),
        "lang": spoken(),
        "stamp": stamp(results),
        "headlines": list(map(_for_managers, headlines(results))),
        "notes": _plainly(list(map(say, results.notes))),
        "labels": {name: say(f"labels.{name}", name=printable(results.name)) for name in LABELS},
    }


def _for_managers(headline: Headline) -> Headline:
    return replace(
        headline,
        reason=" ".join(_plainly([headline.reason])),
        steps=_plainly(headline.steps),
        notes=_plainly(headline.notes),
    )


def _plainly(lines: list[str]) -> list[str]:
    """With one pointer in place of all that is said of settings."""
    plain = list(map(without_settings, lines))
    return [*filter(None, plain), *[say("records.see_settings")] * (plain != lines)]


def _chapters(results: Results) -> list[Chapter]:
    parts = _details(results) if results.versions else []
    if results.records:
        quality = records.quality_in_brief(results, results.records)
        parts.append(Chapter(say("labels.quality"), quality))
    return [*parts, Chapter(say("labels.method"), records.method(results))]


def _details(results: Results) -> list[Chapter]:
    """Changes and losses for each version, and the detail of the most pressing."""
    in_use, settings = most_pressing_first(results), results.settings
    version = in_use[0]

    def of_version(code: str, which: VersionResults = version) -> str:
        named = say("labels.of_version", title=say(code), version=which.name)
        return named if len(results.versions) > 1 else say(code)

    def latest_changes(which: VersionResults) -> list[Block]:
        latest = replace(which, effects=which.effects[-MOST_CHANGES:])
        return changes.changes_made(latest, results)[:1]

    return [
        Chapter(say("labels.since"), changes.since_last_report(results)),
        *(Chapter(of_version("labels.effects", v), latest_changes(v)) for v in in_use),
        *(Chapter(of_version("labels.losses", v), cascade.losses(v, results)) for v in in_use),
        *(_cascade(results, settings) if settings else []),
        Chapter(of_version("labels.graphs"), _graphs(version, results), turn=1),
        Chapter(of_version("labels.groups"), _groups(version, results), turn=2),
        Chapter(of_version("labels.sites"), [*map(_cut, groups.sites(version, results))], turn=3),
        Chapter(say("labels.workload"), _workload(results, settings) if settings else [], turn=6),
    ]


def _cascade(results: Results, settings: Settings) -> list[Chapter]:
    by_age, by_site, by_month = (cascade.breakdown(results, name) for name in cascade.BREAKDOWNS)
    latest_first = replace(by_month, rows=by_month.rows[::-1])
    return [
        Chapter(say("labels.cascade"), [*cascade.overall(results, settings), by_age]),
        *(
            Chapter(part.title, [_cut(part)], turn, continues=True)
            for turn, part in ((4, by_site), (5, latest_first))
            if len(part.rows) > 1
        ),
    ]


def _workload(results: Results, settings: Settings) -> list[Block]:
    charts = [block for block in sections.workload(results, settings) if isinstance(block, Chart)]
    return [_drawn(chart, FULL_PAGE, height=80) for chart in charts]


def _graphs(version: VersionResults, results: Results) -> list[Block]:
    graphs = [_drawn(chart, HALF_PAGE, height=95) for chart in everyones_graphs(version, results)]
    return [*graphs, Text(key(version, results), "aside")] if graphs else []


def _groups(version: VersionResults, results: Results) -> list[Block]:
    charts = groups.comparison(groups.named_standing(version, results), results, MOST_GROUPS)
    return [_drawn(chart, FULL_PAGE if len(charts) == 1 else HALF_PAGE) for chart in charts]


def _cut(table: Table) -> Table:
    if len(table.rows) <= MOST_ROWS:
        return table
    title = say("labels.first_rows", title=table.title, shown=MOST_ROWS, of=len(table.rows))
    return replace(table, title=title, rows=table.rows[:MOST_ROWS])


def _drawn(chart: Chart, width: int, **size: int) -> Block:
    sized = chart.spec | {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
    try:
        picture = svg(sized | size)
    except NotDrawnError:
        return Text(say("charts.left_out", title=chart.title), "aside")
    described = say("labels.chart", title=chart.title)
    return replace(chart, spec={"svg": picture, "alt": described, "wide": width == FULL_PAGE})
