"""Loads new and changed files from the inbox, each whole or not at all."""

import polars as pl

from itsc.readers.programme import Export, reading_settings
from itsc.reports.charts import drawing as engine
from itsc.schemas.alerts import Alert
from itsc.schemas.errors import RefusedFileError
from itsc.sql.store import Store
from itsc.tasks.context import Run, digest_of, software
from itsc.tasks.ingest.inbox import Look, Sighting, due_files, inbox_files, sightings
from itsc.tasks.ingest.profiles import with_profile_ids

REFUSAL = "None of its rows were loaded. `itsc status` gives the reason and the remedy."


def ingest(run: Run) -> None:
    files = inbox_files(run.folder)
    looks = {name: Look(*look) for name, *look in run.store.rows("ingest.inbox")}
    run.store.run("ingest.forget_absent", present=list(files))
    reading = digest_of(reading_settings(run.settings), software())
    if due := due_files(files, looks, reading):
        engine.start()  # it warms up on the core that reading leaves idle
    for seen in sightings(due, files, looks, reading, run.settings, run.progress):
        try:
            _record(run, seen)
        except RefusedFileError as error:
            _record(run, Sighting(seen.name, seen.look._replace(status="refused"), note=str(error)))


def _record(run: Run, seen: Sighting) -> None:
    name, look, export, note = seen
    with run.store.transaction():
        if export:
            _load(run.store, name, look.digest, export)
        run.store.run("ingest.note_look", file=name, note=note, **look._asdict())
        if look.status == "refused":
            # The reason may list a file's first line, and alerts leave the machine.
            about = (name, digest_of(look.digest))
            run.raise_alert(Alert("data_quality", about, f"{name} was refused", REFUSAL))
    if export:
        run.loaded.append(name)


def _load(store: Store, name: str, digest: str | None, export: Export) -> None:
    latest = store.rows("ingest.latest_save", file=name)
    if latest and latest[0][1] == digest:
        # The same bytes under new settings. Who was in the old rows is lost with them.
        save_id = latest[0][0]
        store.run("ingest.clear_save", save_id=save_id)
        store.remember(linking=None)
    else:
        save_id = store.value("ingest.next_save_id")
    screenings, results = _with_parts(export.screenings, export.results)
    records = screenings.height + results.height
    store.run(
        "ingest.add_save",
        save_id=save_id,
        file=name,
        digest=digest,
        lines=export.read,
        records=records,
    )
    if screenings.height:
        rows = with_profile_ids(store, name, screenings)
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
