"""The `ingest` step."""

from dataclasses import dataclass

from itsc.schemas.settings import reading_settings
from itsc.tasks.context import Programme, digest_of, software
from itsc.tasks.ingest.bands import reband
from itsc.tasks.ingest.history import announce_queries, settle
from itsc.tasks.ingest.inbox import FileState, due_files, inbox_files


@dataclass(frozen=True)
class Ingested:
    loaded: tuple[str, ...]  # the files whose rows were stored


def ingest(programme: Programme) -> Ingested:
    """Load the inbox files that are new or changed."""
    files, store = inbox_files(programme.folder), programme.store
    has_reports = (programme.folder / "reports" / "latest.html").exists()
    store.run("plausibility.note_rebuilding", reports=has_reports, as_of=programme.as_of)
    states = {name: FileState(*state) for name, *state in store.rows("ingest.inbox")}
    store.run("ingest.forget_absent", present=list(files))
    reband(programme)
    reading = digest_of(reading_settings(programme.settings), software())
    if not (due := due_files(files, states, reading)):
        return Ingested(())
    # The readers and pandera take longer to import than a run with nothing new takes in all.
    from itsc.tasks.ingest.saves import load_files  # noqa: PLC0415

    loaded = tuple(load_files(programme, due, reading))
    settle(programme)
    announce_queries(programme)
    return Ingested(loaded)
