"""Announces a failure of the settings or the store, when there is no outbox to use."""

import re
import tomllib
from datetime import date
from pathlib import Path

from itsc.schemas.alerts import Alert
from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.languages import settings_file
from itsc.schemas.messages import Message
from itsc.schemas.operation import Alerts
from itsc.tasks.alerts.recipients import recipients_of
from itsc.tasks.files import keep_privately
from itsc.text.notices import Notice


def tell_directly(folder: Path, error: ItscError, told: Path) -> None:
    """`told` lists the recipients who already know."""
    cause = "settings" if isinstance(error, UsageError) else "store"
    message = Message(f"alerts.{cause}_failed", error=error.message)
    notice = Notice(Alert("run_failed", (date.today(), cause), message).key, message)
    marks = told.read_text(encoding="utf-8").split() if told.exists() else []
    for recipient in recipients_of(_addresses(folder)):
        mark = f"{cause}:{recipient.digest}"
        if mark not in marks and recipient.send(folder.resolve().name, notice) is None:
            marks.append(mark)
            keep_privately(told, "\n".join(marks))


def _addresses(folder: Path) -> tuple[str, ...]:
    """Reads the [alerts] table alone, as the fault may be anywhere else in the file."""
    text = settings_file(folder).read_text(encoding="utf-8-sig", errors="replace")
    table = re.search(r"^\s*\[alerts\](.*?)(?=^\s*\[|\Z)", text, re.MULTILINE | re.DOTALL)
    return Alerts(to=tomllib.loads(table[1]).get("to", ())).to if table else ()
