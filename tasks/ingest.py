"""Loads new and changed files from the inbox, each whole or not at all."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ..readers.programme import Export, is_ignored, read_export, reading_settings
from ..schemas.alerts import Alert
from ..schemas.errors import BusyFileError, RefusedFileError, UsageError
from ..sql.store import Store
from .profiles import with_profile_ids
from .run import Run, digest_of, software


class Look(NamedTuple):
    """What was seen of a file, and how it went."""

    signature: str = ""
    reading: str = ""
    digest: str | None = None
    status: str = "waiting"


def ingest(run: Run) -> None:
    inbox = run.folder / "inbox"
    if not inbox.is_dir():
        raise UsageError(f"{inbox} does not exist. Make that folder and put the exports in it.")
    paths = {
        path.relative_to(inbox).as_posix(): path
        for path in sorted(inbox.rglob("*"))
        if path.is_file() and not any(is_ignored(Path(p)) for p in path.relative_to(inbox).parts)
    }
    reading = digest_of(reading_settings(run.settings), software())
    looks = {name: Look(*look) for name, *look in run.store.rows("ingest.inbox")}
    run.store.run("ingest.forget_absent", present=list(paths))
    for done, (name, path) in enumerate(paths.items()):
        run.progress(f"Reading {name}", done, len(paths))
        _look_at(run, name, path, looks.get(name, Look()), reading)


def content_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _look_at(run: Run, name: str, path: Path, last: Look, reading: str) -> None:
    def record(look: Look, note: str | None = None) -> None:
        run.store.run("ingest.note_look", file=name, note=note, **look._asdict())

    try:
        signature = _signature(path)
        if (signature, reading) == (last.signature, last.reading):
            return None
        look = Look(signature, reading, content_digest(path), "loaded")
        if look[1:] == last[1:]:
            return record(look)
        export = read_export(path, run.settings)
        if _signature(path) != signature:
            raise BusyFileError(f"{name} changed while it was being read.")
        with run.store.transaction():
            _load(run.store, name, look.digest, export)
            record(look)
        run.loaded.append(name)
    except RefusedFileError as error:
        with run.store.transaction():
            record(look._replace(status="refused"), str(error))
            about = (name, digest_of(look.digest))
            run.raise_alert(Alert("data_quality", about, f"{name} was refused", str(error)))
    except BusyFileError as error:
        record(Look(), str(error))
    except OSError as error:
        record(Look(), f"{name} cannot be opened: {error.strerror}. The next run will try again.")


def _signature(path: Path) -> str:
    stat = path.stat()
    return f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"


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
