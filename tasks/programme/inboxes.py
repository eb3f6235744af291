"""Puts files into a programme's inbox, and takes out those that were never loaded."""

import re
import shutil
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from itsc.readers.formats import limits
from itsc.readers.places import naming
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.sql.opening import store_path
from itsc.sql.privacy import private_file, private_folder
from itsc.tasks.ingest.inbox import inbox_files, is_ignored
from itsc.tasks.programme.backups import STAMP

LONGEST_NAME = 200  # bytes
# What Windows forbids, drops or takes for a path, and marks that would disguise a name.
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|[. ]$|^ ')
_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|con(?:in|out)\$|(?:com|lpt)[\d¹²³]) *(?:\.|$)")


def is_plain_name(name: str) -> bool:
    """Whether it names one ordinary file in a folder, on every system."""
    if _UNSAFE.search(name) or _DEVICE.match(name):
        return False
    return 0 < len(name.encode()) <= LONGEST_NAME


def check_file_name(name: str) -> None:
    if not is_plain_name(name):
        raise UsageError("editing.unsafe_name", name=name[:LONGEST_NAME])
    if is_ignored(Path(name)):
        raise UsageError("editing.temporary_file", name=name)


def add_files(folder: Path, files: Sequence[tuple[str, BinaryIO]]) -> list[Message]:
    """None reaches the inbox until all are whole. A name that is there already is a later save."""
    present = {name.casefold(): name for name in inbox_files(folder)}
    names = [present.get(name.casefold(), name) for name, _ in files]
    if len(set(map(str.casefold, names))) < len(names):
        raise UsageError("editing.same_name")
    for name, (_, content) in zip(names, files, strict=True):
        check_file_name(name)
        with naming(name):
            limits.refuse_over(limits.FILE_BYTES, content.seek(0, 2), "files.too_many_bytes")
    # A run passes over a folder whose name starts with a dot.
    with TemporaryDirectory(prefix=".", dir=folder / "inbox") as drafts:
        for name, (_, content) in zip(names, files, strict=True):
            content.seek(0)
            private_file(path := Path(drafts, name))
            with path.open("wb") as draft:
                shutil.copyfileobj(content, draft)
        for name in names:
            Path(drafts, name).replace(folder / "inbox" / name)
    again = [name for name in names if name.casefold() in present]
    done = [Message("editing.added", count=len(names))]
    return done + [Message("editing.saved_again", names=again)] * bool(again)


def take_out(folder: Path, name: str, now: datetime) -> Message:
    """It may be the only copy, so it is moved and not deleted."""
    path = inbox_files(folder)[name]
    private_folder(store_path(folder).parent)
    kept = store_path(folder).with_name("taken-out") / f"{now:{STAMP}}" / name
    kept.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(path, kept)
    return Message("editing.taken_out", name=name, folder=kept.parent)
