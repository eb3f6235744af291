"""Announces a failure of the settings or the store, when there is no outbox to use."""

import os
import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from itsc.schemas.alerts import Alert
from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.languages import settings_file
from itsc.schemas.messages import Message
from itsc.schemas.operation import Alerts
from itsc.tasks.alerts.recipients import recipients_of
from itsc.text.notices import Notice


def tell_directly(folder: Path, error: ItscError, places: Sequence[Path]) -> None:
    """Who knows already is marked by empty files, which a full disk can still take.

    Each is the name of one of `places`, with more added. The first that can be written is used.
    """
    cause = "settings" if isinstance(error, UsageError) else "store"
    message = Message(f"alerts.{cause}_failed", error=error.message)
    notice = Notice(Alert("run_failed", (date.today(), cause), message).key, message)
    for recipient in recipients_of(_addresses(folder)):
        marks = [Path(f"{place}-{cause}-{recipient.digest}") for place in places]
        if not any(map(os.path.exists, marks)) and not recipient.send(
            folder.resolve().name, notice
        ):
            _leave_one(marks)


def _leave_one(marks: list[Path]) -> None:
    for mark in marks:
        with suppress(OSError):
            mark.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            return mark.touch()
    return None


def _addresses(folder: Path) -> tuple[str, ...]:
    text = settings_file(folder).read_text(encoding="utf-8-sig", errors="replace")
    try:
        settings = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        # The fault may be anywhere else in the file.
        table = re.search(r"^\s*\[alerts\].*?(?=^\s*\[|\Z)", text, re.MULTILINE | re.DOTALL)
        settings = tomllib.loads(table[0] if table else "")
    alerts = settings.get("alerts")
    return Alerts(to=alerts.get("to", ())).to if isinstance(alerts, dict) else ()
