"""Tells people that a run failed, in words that quote no cell."""

import re
import tomllib
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from functools import wraps
from pathlib import Path

from polars.exceptions import PanicException

from itsc.schemas.alerts import Alert
from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.operation import Alerts
from itsc.schemas.settings import FILE_NAME
from itsc.sql.faults import FILE_FAULTS
from itsc.sql.opening import store_path
from itsc.tasks.alerts.delivery import deliver
from itsc.tasks.alerts.recipients import Message, recipients_of
from itsc.tasks.context import Run
from itsc.tasks.files import replace_file

Step = Callable[[Run], None]
AFTERWORD = "This alert is not repeated while runs keep failing in the same way."


class UnexpectedError(ItscError):
    """A fault in itsc or a library, which trying again will not cure."""


def guarded(step: Step) -> Step:
    """The same step, raising only errors that are safe to log."""

    @wraps(step)
    def attempt(run: Run) -> None:
        try:
            return step(run)
        except FILE_FAULTS:
            raise  # open_store words these
        except (Exception, PanicException) as error:
            safe = _without_cells(run.folder, error)
        # Raised out here, so that it carries no link to the original.
        raise safe

    return attempt


def announcing(step: Step, error: ItscError) -> Step:
    """A step that raises run_failed, and sends it with whatever else is waiting."""

    def announce_failure(run: Run) -> None:
        since = run.store.recall("failing_since") or str(run.as_of)
        run.store.remember(failing_since=since)
        # Not keyed on the message, which may name today's report.
        about = (since, step.__name__, type(error).__name__)
        title = f"The run failed at its {step.__name__} step"
        run.raise_alert(Alert("run_failed", about, title, f"{error}\n\n{AFTERWORD}"))
        deliver(run)

    return announce_failure


def note_recovery(run: Run) -> None:
    if run.store.recall("failing_since"):
        run.store.remember(failing_since=None)


@contextmanager
def announced_without_store(folder: Path) -> Iterator[None]:
    """For when the settings or the store are what failed, and there is no outbox to use."""
    told = store_path(folder).with_name("failure-told.txt")
    try:
        yield
    except (Exception, PanicException) as error:
        safe = _without_cells(folder, error)
        with suppress(OSError, ValueError):
            _tell_directly(folder, safe, told)
        raise safe from None
    told.unlink(missing_ok=True)


def _tell_directly(folder: Path, error: ItscError, told: Path) -> None:
    cause = "settings" if isinstance(error, UsageError) else "store"
    title = f"The run failed because of its {cause}"
    alert = Alert("run_failed", (date.today(), cause), title, f"{error}\n\n{AFTERWORD}")
    message = Message(alert.key, alert.title, alert.body)
    marks = told.read_text(encoding="utf-8").split() if told.exists() else []
    for recipient in recipients_of(_addresses(folder)):
        mark = f"{cause}:{recipient.digest}"
        if mark not in marks and recipient.send(folder.resolve().name, message) is None:
            marks.append(mark)
            _keep_privately(told, "\n".join(marks))


def _addresses(folder: Path) -> tuple[str, ...]:
    """Reads the [alerts] table alone, as the fault may be anywhere else in the file."""
    text = (folder / FILE_NAME).read_text(encoding="utf-8-sig", errors="replace")
    table = re.search(r"^\s*\[alerts\](.*?)(?=^\s*\[|\Z)", text, re.MULTILINE | re.DOTALL)
    return Alerts(to=tomllib.loads(table[1]).get("to", ())).to if table else ()


def _without_cells(folder: Path, error: BaseException) -> ItscError:
    if isinstance(error, ItscError):
        return type(error)(str(error))
    if isinstance(error, OSError) and error.strerror:
        return ItscError(f"{error.filename or folder}: {error.strerror}.")
    details = store_path(folder).with_name("last-failure.txt")
    with suppress(OSError):
        _keep_privately(details, "".join(traceback.format_exception(error)))
    return UnexpectedError(
        f"itsc met an unexpected {type(error).__name__}. What was already stored is safe. "
        f"The details are in {details}; they may quote a person's record, so read them before "
        "you report the fault."
    )


def _keep_privately(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    replace_file(path, text, private=True)
