"""Restores a backup that arrives as a stream, as from a browser."""

import shutil
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.messages import Message
from itsc.tasks.programme.backups import restore


def restore_from(folder: Path, content: BinaryIO, now: datetime) -> list[Message]:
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
