"""Writes output so that a reader sees the old file or the new one, and never half of either."""

from collections.abc import Mapping
from pathlib import Path

from itsc.schemas.errors import ItscError


def replace_file(path: Path, content: bytes | str, *, private: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.touch(0o600 if private else 0o666)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def replace_files(files: Mapping[Path, bytes | str]) -> None:
    """One that cannot be written does not stop the rest."""
    failures = []
    for path, content in files.items():
        try:
            replace_file(path, content)
        except OSError as error:
            failures.append(ItscError("programme.unwritable", path=path, cause=error.strerror))
    if failures:
        raise failures[0]


def keep_privately(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    replace_file(path, text, private=True)
