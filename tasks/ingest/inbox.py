"""Finds the inbox files that are new or changed."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from itsc.schemas.errors import UsageError

_IGNORED = (
    *(".*", "~*", "*~", "#*#", "desktop.ini", "thumbs.db", "ehthumbs.db", "icon\r", "*.lnk"),
    *("*.tmp", "*.temp", "*.part", "*.partial", "*.filepart", "*.crdownload", "*.download"),
    *("*.swp", "*.bak", "*.xlk", "*.lock"),
)


class FileState(NamedTuple):
    """What a file was when it was last read, and how that went."""

    signature: str = ""  # its size and times, which are quick to check
    reading: str = ""  # a digest of the settings and software that read it
    digest: str | None = None  # of its content
    status: str = "waiting"


class DueFile(NamedTuple):
    name: str
    path: Path
    size: int
    last: FileState


def is_ignored(path: Path) -> bool:
    """Hidden, lock and temporary files, which programs leave beside the real ones."""
    return any(fnmatchcase(path.name.lower(), pattern) for pattern in _IGNORED)


def inbox_files(folder: Path) -> dict[str, Path]:
    inbox = folder / "inbox"
    if not inbox.is_dir():
        raise UsageError("programme.no_inbox", inbox=inbox)
    names = (path.relative_to(inbox) for path in sorted(inbox.rglob("*")) if path.is_file())
    return {
        name.as_posix(): inbox / name
        for name in names
        if not any(is_ignored(Path(part)) for part in name.parts)
    }


def content_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_unended(path: Path) -> bool:
    """Whether it is text that stops short of a line break, as when its copying is cut off."""
    if path.suffix.lower() not in (".csv", ".tsv", ".txt"):
        return False
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 2))
        return not file.read().rstrip(b"\0").endswith(b"\n")


def signature_of(path: Path) -> str:
    stat = path.stat()
    return f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"


def due_files(
    files: Mapping[str, Path], states: Mapping[str, FileState], reading: str
) -> list[DueFile]:
    """The files that have changed since they were last read, or whose settings have."""
    due = []
    for name, path in files.items():
        last = states.get(name, FileState())
        with suppress(FileNotFoundError):
            if (signature_of(path), reading) != (last.signature, last.reading):
                due.append(DueFile(name, path, path.stat().st_size, last))
    return due
