"""The `recompute` step."""

from itsc.schemas.contracts import GROUP_COUNTS, SITE_MONTH_COUNTS, conforming, export_contracts
from itsc.tasks.context import Programme
from itsc.tasks.figures import Figures, compute_figures
from itsc.tasks.link.episodes import Linked


def recompute(programme: Programme, linked: Linked) -> Figures:
    """Count the episodes and work out the indicators, holding both to their contracts."""
    figures = compute_figures(programme, linked)
    exported = export_contracts(programme.settings.algorithm)
    for counted, version in zip(figures.counted, figures.results.versions, strict=True):
        conforming(GROUP_COUNTS, counted.counts.cells)
        conforming(SITE_MONTH_COUNTS, counted.timeline)
        conforming(exported["indicators"], version.indicators)
        conforming(exported["summary"], version.summary)
    return figures
