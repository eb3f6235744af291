"""Thins out the files that runs leave, which would otherwise fill a laptop's disk.

Only a file that was noted here, and is byte for byte as it was written, is ever deleted.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import polars as pl

from itsc.tasks.context import Workplace
from itsc.tasks.ingest.inbox import content_digest


def supersede(programme: Workplace, written: Sequence[Path]) -> None:
    """Notes today's dated files, and deletes the earlier ones in their folder that they outdate."""
    _note(programme, written)
    for folder in {path.parent for path in written}:
        _delete(programme, folder, "upkeep.outdated_files", as_of=programme.as_of)


def keep_only(programme: Workplace, folder: Path, written: Sequence[Path]) -> None:
    """Notes these files, and deletes the others that earlier runs wrote in the folder."""
    _delete(programme, folder, "upkeep.other_files", kept=_note(programme, written))


def _note(programme: Workplace, written: Sequence[Path]) -> list[str]:
    names = [path.relative_to(programme.folder).as_posix() for path in written]
    columns = {"path": names, "digest": list(map(content_digest, written))}
    noted = pl.DataFrame(columns, dict.fromkeys(columns, pl.String))
    programme.store.run("upkeep.note_files", incoming=noted, as_of=programme.as_of)
    return names


def _delete(programme: Workplace, folder: Path, query: str, **arguments: object) -> None:
    prefix, dealt_with = f"{folder.relative_to(programme.folder).as_posix()}/", []
    for name, digest in programme.store.rows(query, folder=prefix, **arguments):
        path = programme.folder / name
        # One that is open is left for a later run.
        with suppress(OSError):
            if path.exists() and content_digest(path) == digest:
                path.unlink()
            dealt_with.append(name)
    programme.store.run("upkeep.forget_files", paths=dealt_with)
