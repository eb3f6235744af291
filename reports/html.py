"""The report as one HTML page that needs nothing else, and its short form for notebooks."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from tempfile import NamedTemporaryFile

import vl_convert
from jinja2 import Environment, FunctionLoader, StrictUndefined
from platformdirs import user_cache_path

from itsc.reports.charts.drawing import NotDrawnError, drawing_in_background, svg
from itsc.reports.charts.theme import ON_DARK, local_theme
from itsc.reports.template_files import template
from itsc.reports.views import cascade, changes, groups, records, sections
from itsc.reports.views.blocks import Block
from itsc.reports.views.explorer import everyones_graphs, explorer, key
from itsc.reports.views.headline import Headline, headlines, stamp
from itsc.reports.views.publication import publication
from itsc.reports.views.results import Results
from itsc.text.catalogue import say
from itsc.text.language import language

_PAGES = Environment(
    loader=FunctionLoader(template),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.globals["say"] = say
_PAGES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "default": vars}


def page(results: Results) -> str:
    return laid_out(
        results.name,
        stamp(results),
        headlines(results),
        _sections(results),
        notes=list(map(say, results.notes)),
        explorers=[explorer(version, results) for version in results.versions],
        charts=bool(results.versions),
    )


def laid_out(
    name: str,
    stamp: list[str],
    headlines: list[Headline],
    sections: Sequence[tuple[str, list[Block]]] = (),
    *,
    notes: Sequence[str] = (),
    explorers: Sequence[object] = (),
    charts: bool = False,
) -> str:
    """Any page in the report's style. A section's title is a code."""
    return _PAGES.get_template("page.html").render(
        name=name,
        lang=language().tag,
        stamp=stamp,
        notes=notes,
        headlines=headlines,
        explorers=explorers,
        sections=[(say(title), blocks) for title, blocks in sections if blocks],
        theme=local_theme() | {"background": None},
        on_dark=ON_DARK,
        assets={kind: template(f"page.{kind}") for kind in ("css", "js")},
        vega=_vega() if charts else "",
    )


def notebook_html(results: Results) -> str:
    """The headline and the four graphs, drawn already, as notebooks do not keep scripts."""
    drawn, notes = [], list(results.notes)
    try:
        with drawing_in_background():
            for version in results.versions[:1]:
                for chart in everyones_graphs(version, results):
                    drawn.append((chart, svg(chart.spec | {"width": 280})))
    except NotDrawnError as error:
        notes.append(error.message)
    return _PAGES.get_template("notebook.html").render(
        headlines=headlines(results),
        notes=list(map(say, notes)),
        drawn=drawn,
        key=key(results.versions[0], results) if drawn else "",
    )


def _sections(results: Results) -> list[tuple[str, list[Block]]]:
    parts = [
        ("labels.since", changes.since_last_report(results)),
        ("labels.effects", sections.each_version(results, changes.changes_made)),
        ("labels.losses", sections.each_version(results, cascade.losses)),
        ("labels.groups", sections.each_version(results, groups.subgroups)),
    ]
    if (settings := results.settings) and results.versions:
        parts += [
            ("labels.trends", sections.trends(results, settings)),
            ("labels.cascade", cascade.in_full(results, settings)),
            ("labels.workload", sections.workload(results, settings)),
            ("labels.costs", sections.each_version(results, sections.costs)),
            ("labels.sites", sections.each_version(results, groups.sites)),
            ("labels.audit", sections.each_version(results, sections.audit)),
        ]
    if results.records:
        parts.append(("labels.quality", records.quality(results, results.records)))
        parts.append(("labels.history", records.history(results.records)))
    parts.append(("labels.publication", sections.each_version(results, publication)))
    return [*parts, ("labels.method", records.method(results))]


@cache
def _vega() -> str:
    """The chart library as one script. Bundling it takes longer than a run, so it is kept."""
    kept = (
        user_cache_path("itsc", appauthor=False)
        / f"vega-{metadata.version('vl-convert-python')}.js"
    )
    with suppress(OSError):
        return kept.read_text(encoding="utf-8")
    script = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=kept.parent, delete=False) as draft:
            draft.write(script.encode())
        Path(draft.name).replace(kept)
    return script
