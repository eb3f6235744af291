"""Finds the inbox files that are new or changed, and reads them."""

import hashlib
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from itsc.readers.programme import Export, is_ignored, read_export
from itsc.schemas.errors import BusyFileError, RefusedFileError, UsageError
from itsc.schemas.progress import Progress
from itsc.schemas.settings import Settings

# Files are read while earlier ones are stored, up to this many files and bytes at a time.
FILES_AHEAD, BYTES_AHEAD = 2, 64_000_000


class Look(NamedTuple):
    """What was seen of a file, and how it went."""

    signature: str = ""
    reading: str = ""
    digest: str | None = None
    status: str = "waiting"


class Sighting(NamedTuple):
    name: str
    look: Look
    export: Export | None = None
    note: str | None = None


def inbox_files(folder: Path) -> dict[str, Path]:
    inbox = folder / "inbox"
    if not inbox.is_dir():
        raise UsageError(f"{inbox} does not exist. Make that folder and put the exports in it.")
    names = (path.relative_to(inbox) for path in sorted(inbox.rglob("*")) if path.is_file())
    return {
        name.as_posix(): inbox / name
        for name in names
        if not any(is_ignored(Path(part)) for part in name.parts)
    }


def due_files(files: Mapping[str, Path], looks: Mapping[str, Look], reading: str) -> dict[str, int]:
    """The size of each file that has changed since its last look, or whose settings have."""
    due = {}
    for name, path in files.items():
        with suppress(FileNotFoundError):
            if (_signature(path), reading) != looks.get(name, Look())[:2]:
                due[name] = path.stat().st_size
    return due


def sightings(
    due: Mapping[str, int],
    files: Mapping[str, Path],
    looks: Mapping[str, Look],
    reading: str,
    settings: Settings,
    progress: Progress,
) -> Iterator[Sighting]:
    """What each due file holds, in order."""
    ahead: deque[tuple[int, Future[Sighting]]] = deque()
    with ThreadPoolExecutor(FILES_AHEAD) as pool:
        for done, (name, size) in enumerate(due.items()):
            while ahead and (
                len(ahead) >= FILES_AHEAD or size + sum(each for each, _ in ahead) > BYTES_AHEAD
            ):
                yield ahead.popleft()[1].result()
            progress(f"Reading {name}", done, len(due))
            last = looks.get(name, Look())
            ahead.append((size, pool.submit(_read, name, files[name], last, reading, settings)))
        while ahead:
            yield ahead.popleft()[1].result()


def content_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read(name: str, path: Path, last: Look, reading: str, settings: Settings) -> Sighting:
    try:
        look = Look(_signature(path), reading, content_digest(path), "loaded")
        if look[1:] == last[1:]:
            return Sighting(name, look)  # touched, but the same
        export = read_export(path, settings)
        if _signature(path) != look.signature:
            raise BusyFileError(f"{name} changed while it was being read.")
        return Sighting(name, look, export)
    except RefusedFileError as error:
        return Sighting(name, look._replace(status="refused"), note=str(error))
    except BusyFileError as error:
        return Sighting(name, Look(), note=str(error))
    except OSError as error:
        note = f"{name} cannot be opened: {error.strerror}. The next run will try again."
        return Sighting(name, Look(), note=note)


def _signature(path: Path) -> str:
    stat = path.stat()
    return f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"
