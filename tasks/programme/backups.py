"""Copies a programme's store and settings into one ZIP file, and puts them back."""

import shutil
import zlib
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.messages import Message
from itsc.schemas.settings import FILE_NAME
from itsc.sql.faults import FILE_FAULTS
from itsc.sql.opening import closed_store, is_writable, locked, store_format, store_path
from itsc.sql.privacy import private_file
from itsc.tasks.files import replace_file

STAMP = "%Y-%m-%d-%H%M%S"


def back_up(folder: Path, target: Path | None, now: datetime) -> Path:
    """`target` is a new .zip file, or a folder to put a dated one in."""
    store = store_path(folder)
    if not store.exists():
        raise UsageError("store.nothing_to_back_up", folder=folder)
    if target is None and not is_writable(folder):
        raise UsageError("store.back_up_elsewhere", folder=folder)
    target = target or _usual_place(folder)
    if target.suffix.lower() != ".zip":
        target /= f"{folder.resolve().name}-{now:{STAMP}}.zip"
    if target.exists():
        raise UsageError("store.backup_exists", path=target)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_suffix(".draft")
    try:
        private_file(draft)
        with (
            closed_store(folder) as whole,
            ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
        ):
            archive.write(whole, store.name)
            archive.write(folder / FILE_NAME, FILE_NAME)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    return target


def kept_backups(folder: Path) -> dict[str, Path]:
    """Those in the usual place, by name, the latest first."""
    found = sorted(_usual_place(folder).glob("*.zip"), key=lambda path: -path.stat().st_mtime_ns)
    return {path.name: path for path in found}


def restore(folder: Path, backup: Path, now: datetime) -> list[Message]:
    """Says what was done. Nothing is replaced until the backup has been read whole."""
    if not backup.is_file():
        raise UsageError("store.no_such_backup", path=backup)
    store, settings = store_path(folder), folder / FILE_NAME
    draft = store.with_suffix(".restoring")
    done = [Message("store.restored", folder=folder)]
    (folder / "inbox").mkdir(parents=True, exist_ok=True)
    with locked(folder):
        try:
            saved_settings = _unpack(backup, store.name, draft)
            kept = store.with_suffix(f".replaced-{now:{STAMP}}.duckdb")
            if store.exists():
                done.append(Message("store.moved_aside", path=kept))
            # A log left beside the restored file would be replayed into it.
            for path in store.parent.glob(f"{store.name}*"):
                path.replace(path.with_name(path.name.replace(store.name, kept.name)))
            draft.replace(store)
        finally:
            draft.unlink(missing_ok=True)
    if not settings.exists():
        replace_file(settings, saved_settings, private=True)
    elif settings.read_bytes() != saved_settings:
        done.append(Message("store.settings_kept", path=settings))
    return done


def restore_from(folder: Path, content: BinaryIO, now: datetime) -> list[Message]:
    """From a backup that arrives as a stream, as from a browser."""
    is_new = not folder.exists()
    with TemporaryDirectory() as private:
        with (backup := Path(private, "backup.zip")).open("wb") as copy:
            shutil.copyfileobj(content, copy)
        try:
            return restore(folder, backup, now)
        except ItscError as error:
            if is_new:
                shutil.rmtree(folder, ignore_errors=True)
            if error.message.code == "store.damaged_backup":
                raise UsageError("editing.not_a_backup") from None
            raise


def _usual_place(folder: Path) -> Path:
    return store_path(folder).with_name("backups")


def _unpack(backup: Path, name: str, draft: Path) -> bytes:
    """Writes the store to `draft`, and gives back the settings."""
    try:
        private_file(draft)
        with ZipFile(backup) as archive, archive.open(name) as source, draft.open("wb") as copy:
            shutil.copyfileobj(source, copy)
            settings = archive.read(FILE_NAME)
        store_format(draft)
    except (BadZipFile, KeyError, EOFError, zlib.error, *FILE_FAULTS):
        raise ItscError("store.damaged_backup", path=backup) from None
    return settings
