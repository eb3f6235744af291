"""Thins out the dated files that runs leave, which would otherwise fill a laptop's disk."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import polars as pl

from itsc.tasks.context import Programme
from itsc.tasks.ingest.inbox import content_digest


def supersede(programme: Programme, written: Sequence[Path]) -> None:
    """Notes today's files, which share a folder, and deletes the earlier ones that they outdate.

    Only a file that was noted here, and is byte for byte as it was written, is ever deleted.
    """
    store, as_of = programme.store, programme.as_of
    names = [path.relative_to(programme.folder).as_posix() for path in written]
    noted = pl.DataFrame({"path": names, "digest": list(map(content_digest, written))})
    store.run("upkeep.note_files", incoming=noted, as_of=as_of)
    folder, dealt_with = names[0].removesuffix(written[0].name), []
    for name, digest in store.rows("upkeep.outdated_files", folder=folder, as_of=as_of):
        path = programme.folder / name
        # One that is open is left for a later run.
        with suppress(OSError):
            if path.exists() and content_digest(path) == digest:
                path.unlink()
            dealt_with.append(name)
    store.run("upkeep.forget_files", paths=dealt_with)
