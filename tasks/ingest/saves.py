"""Stores each file that is due as a new save, whole or not at all."""

from collections.abc import Iterator

import polars as pl

from itsc.readers.programme import Export
from itsc.schemas.alerts import Alert
from itsc.schemas.errors import RefusedFileError
from itsc.sql.store import Store, as_columns
from itsc.tasks.alerts.outbox import raise_alert
from itsc.tasks.context import Programme, digest_of
from itsc.tasks.ingest.inbox import DueFile
from itsc.tasks.ingest.profiles import with_profile_ids
from itsc.tasks.ingest.reading import ReadFile, read_in_order
from itsc.tasks.ingest.trouble import trouble_with


def load_files(programme: Programme, due: list[DueFile], reading: str) -> Iterator[str]:
    """The names of those whose rows were stored."""
    for file in read_in_order(programme, due, reading):
        try:
            _record(programme, file)
        except RefusedFileError as error:
            refused = file.state._replace(status="refused")
            _record(programme, ReadFile(file.name, refused, note=error.message))
        else:
            yield from [file.name] if file.export else []


def _record(programme: Programme, file: ReadFile) -> None:
    name, state, export, note, _ = file
    with programme.store.transaction():
        if export:
            _load(programme.store, file, export)
        # Neither a file's name nor the reason is sent, as either may be a patient's name.
        trouble = trouble_with(file)
        if trouble and not programme.store.rows("ingest.as_before", file=name, **state._asdict()):
            raise_alert(
                programme, Alert("data_quality", ("file", digest_of(state.digest)), trouble)
            )
        programme.store.run("ingest.note_state", file=name, **state._asdict(), **as_columns(note))


def _load(store: Store, file: ReadFile, export: Export) -> None:
    screenings, results = _with_parts(export.screenings, export.results)
    save_id = store.value(
        "ingest.add_save",
        file=file.name,
        digest=file.state.digest,
        lines=export.read,
        records=screenings.height + results.height,
        unended=file.unended,
    )
    if screenings.height:
        rows = with_profile_ids(store, file.name, screenings)
        store.run("ingest.add_screenings", save_id=save_id, incoming=rows)
    if results.height:
        store.run("ingest.add_results", save_id=save_id, incoming=results)
    if export.problems.height:
        store.run("ingest.add_problems", save_id=save_id, incoming=export.problems)


def _with_parts(*frames: pl.DataFrame) -> list[pl.DataFrame]:
    """A line can give several records, and is a repeat only if all of them are."""
    lines = pl.concat(frame.select("sheet", "line") for frame in frames)
    if (lines["line"].diff() > 0).all():
        return [frame.with_columns(parts=1) for frame in frames]
    parts = lines.group_by("sheet", "line").len("parts")
    return [frame.join(parts, on=["sheet", "line"], nulls_equal=True) for frame in frames]
