"""Whether the stored figures and the written reports still hold."""

from datetime import date
from typing import NamedTuple

from itsc.tasks.context import Programme, digest_of, software
from itsc.tasks.count.thresholds import all_changes
from itsc.tasks.link.episodes import Linked

REPORTS = ("latest.html", "latest.pdf", "latest.xlsx")


class KeptFigures(NamedTuple):
    inputs: str
    headline: str


class WrittenReports(NamedTuple):
    inputs: str
    as_of: date


def figure_inputs(programme: Programme, linked: Linked) -> str:
    """Changes whenever the figures could. A new day with no new data does not change it."""
    return digest_of(
        linked.revision,
        programme.store.rows("plausibility.rebuilt"),
        [(change, change.start <= programme.as_of) for change in all_changes(programme)],
        programme.settings.model_dump_json(exclude={"alerts", "schedule", "quality"}),
        software(),
    )


def report_inputs(programme: Programme, linked: Linked) -> str:
    shown = programme.store.rows("checkpoints.shown_in_reports")
    return digest_of(figure_inputs(programme, linked), shown)


def kept_figures(programme: Programme) -> KeptFigures:
    return programme.store.record(KeptFigures, "checkpoints.last_figures") or KeptFigures("", "")


def reports_are_due(programme: Programme, linked: Linked) -> bool:
    last = programme.store.record(WrittenReports, "checkpoints.last_reports")
    return (
        last is None
        or last.as_of > programme.as_of
        or last.inputs != report_inputs(programme, linked)
        or not all((programme.folder / "reports" / name).exists() for name in REPORTS)
    )
