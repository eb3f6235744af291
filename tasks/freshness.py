"""Whether the stored figures and the written reports still hold."""

from datetime import date
from typing import NamedTuple

import polars as pl

from itsc.schemas.messages import Message
from itsc.tasks.context import Programme, digest_of, software
from itsc.tasks.count.thresholds import all_changes
from itsc.tasks.ingest.history import left_out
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
        file_troubles(programme),
    )


def file_troubles(programme: Programme) -> list[Message]:
    """How many files were refused or queried. Their names may be patients'."""
    store = programme.store
    refused = sum(status == "refused" for *_, status in store.rows("ingest.inbox"))
    queried = left_out(store).filter(pl.col("queried") > 0)["file"].n_unique()
    counts = {"caveats.files_refused": refused, "caveats.saves_queried": queried}
    return [Message(code, count=count) for code, count in counts.items() if count]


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
