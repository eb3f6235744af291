"""Writes output so that a reader sees the old file or the new one, and never half of either.

Windows cannot replace a file that is open in Excel or a PDF reader. Output for people then goes to
a stand-in beside it, as latest.itsc-1.xlsx does for latest.xlsx.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from itsc.schemas.errors import ItscError
from itsc.schemas.messages import Message
from itsc.sql.privacy import private_file, private_folder

MOST_STAND_INS = 9
_STAND_IN = re.compile(r"\.itsc-\d(?=(\.[^.]*)?$)")


def replace_file(path: Path, content: bytes | str, *, private: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    try:
        if private:
            private_file(draft)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def keep_privately(path: Path, text: str) -> None:
    private_folder(path.parent)
    replace_file(path, text, private=True)


def write_output(path: Path, content: bytes | str, *, private: bool = False) -> Path:
    """For a file that someone may have open. Gives where it was written."""
    return write_or_divert(path, partial(replace_file, content=content, private=private))


def write_outputs(files: Mapping[Path, bytes | str]) -> list[Path]:
    """One that cannot be written does not stop the rest."""
    written, failures = [], []
    for path, content in files.items():
        try:
            written.append(write_output(path, content))
        except OSError as error:
            failures.append(ItscError("programme.unwritable", path=path, cause=error.strerror))
    if failures:
        raise failures[0]
    return written


def write_or_divert(path: Path, write: Callable[[Path], object]) -> Path:
    """Writes to the path, or to its first stand-in that is not open, and clears away the others."""
    places = [path, *_stand_ins(path)]
    for place in places:
        try:
            write(place)
            break
        except PermissionError:
            if place == places[-1] or not place.is_file():
                raise
    for outdated in set(places) - {path, place}:
        with suppress(OSError):
            outdated.unlink()
    return place


def newest(path: Path) -> Path:
    """The file or its stand-in, whichever was written last."""
    found = filter(Path.exists, [path, *_stand_ins(path)])
    return max(found, key=lambda each: each.stat().st_mtime_ns, default=path)


def diversions(written: Iterable[Path]) -> list[Message]:
    """What to tell the user of those that are stand-ins."""
    return [
        Message("programme.diverted", name=name, path=path)
        for path in written
        if (name := _STAND_IN.sub("", path.name)) != path.name
    ]


def _stand_ins(path: Path) -> list[Path]:
    return [
        path.parent / f"{path.stem}.itsc-{n}{path.suffix}" for n in range(1, MOST_STAND_INS + 1)
    ]


def file_word(text: str) -> str:
    """Users' text as part of a file's name."""
    return "".join(letter if letter.isalnum() else "-" for letter in text)[:60]
