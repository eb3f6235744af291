"""Stores each file that is due as a new save, whole or not at all."""

from collections.abc import Iterable, Iterator

import polars as pl

from itsc.readers.programme import Export
from itsc.schemas.alerts import Alert
from itsc.schemas.errors import RefusedFileError
from itsc.sql.store import Store, as_columns
from itsc.tasks.alerts.outbox import raise_alert
from itsc.tasks.context import Programme, digest_of
from itsc.tasks.ingest.inbox import DueFile, FileState
from itsc.tasks.ingest.profiles import with_profile_ids
from itsc.tasks.ingest.reading import ReadFile, read_in_order
from itsc.tasks.ingest.trouble import trouble_with

# Small files are stored several to a transaction, which costs more than reading one does.
MOST_FILES, ENOUGH_LINES = 100, 100_000
STATES = dict.fromkeys(("file", *FileState._fields, "code", "figures"), pl.String)


def load_files(programme: Programme, due: list[DueFile], reading: str) -> Iterator[str]:
    """The names of those whose rows were stored."""
    for files in _in_batches(read_in_order(programme, due, reading)):
        yield from _store(programme, files)


def _in_batches(files: Iterable[ReadFile]) -> Iterator[list[ReadFile]]:
    batch, lines = [], 0
    for file in files:
        batch.append(file)
        lines += file.export.read if file.export else 0
        if len(batch) >= MOST_FILES or lines >= ENOUGH_LINES:
            yield batch
            batch, lines = [], 0
    yield from [batch] if batch else []


def _store(programme: Programme, files: list[ReadFile]) -> list[str]:
    """A refusal undoes the whole batch, so its halves are tried until the file is found."""
    try:
        _record(programme, files)
    except RefusedFileError as error:
        if half := len(files) // 2:
            return _store(programme, files[:half]) + _store(programme, files[half:])
        refused = files[0].state._replace(status="refused")
        return _store(programme, [ReadFile(files[0].name, refused, note=error.message)])
    return [file.name for file in files if file.export]


def _record(programme: Programme, files: list[ReadFile]) -> None:
    store = programme.store
    with store.transaction():
        if exports := [(file, file.export) for file in files if file.export]:
            _load(store, exports)
        for file in files:
            # Neither a file's name nor the reason is sent, as either may be a patient's name.
            trouble, state = trouble_with(file), file.state
            if trouble and not store.rows("ingest.as_before", file=file.name, **state._asdict()):
                alert = Alert("data_quality", ("file", digest_of(state.digest)), trouble)
                raise_alert(programme, alert)
        states = [(file.name, *file.state, *as_columns(file.note).values()) for file in files]
        store.run("ingest.note_states", incoming=pl.DataFrame(states, STATES, orient="row"))


def _load(store: Store, exports: list[tuple[ReadFile, Export]]) -> None:
    numbered = list(enumerate(exports, store.value("ingest.next_save")))
    saves = [
        {
            "save_id": save_id,
            "file": file.name,
            "digest": file.state.digest,
            "lines": export.read,
            "records": export.screenings.height + export.results.height,
            "unended": file.unended,
        }
        for save_id, (file, export) in numbered
    ]
    store.run("ingest.add_saves", incoming=pl.DataFrame(saves))
    screenings, results, problems = (
        _stacked({save_id: getattr(export, kind) for save_id, (_, export) in numbered})
        for kind in ("screenings", "results", "problems")
    )
    screenings, results = _with_parts(screenings, results)
    if screenings.height:
        rows = with_profile_ids(store, exports[0][0].name, screenings)
        store.run("ingest.add_screenings", incoming=rows)
    if results.height:
        store.run("ingest.add_results", incoming=results)
    if problems.height:
        store.run("ingest.add_problems", incoming=problems)


def _stacked(by_save: dict[int, pl.DataFrame]) -> pl.DataFrame:
    filled = [(save_id, rows) for save_id, rows in by_save.items() if rows.height]
    return pl.concat(
        rows.with_columns(save_id=save_id) for save_id, rows in filled or by_save.items()
    )


def _with_parts(*frames: pl.DataFrame) -> list[pl.DataFrame]:
    """A line can give several records, and is a repeat only if all of them are."""
    keys = ["save_id", "sheet", "line"]
    lines = pl.concat(frame[keys] for frame in frames)
    numbers = lines["save_id"].cast(pl.Int64) * 2**32 + lines["line"]
    if numbers.n_unique() == len(numbers):
        return [frame.with_columns(parts=1) for frame in frames]
    parts = lines.group_by(keys).len("parts")
    return [frame.join(parts, on=keys, nulls_equal=True) for frame in frames]
