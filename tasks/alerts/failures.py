"""Tells people that a run failed, in words that quote no cell."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path
from polars.exceptions import PanicException

from itsc.schemas.alerts import Alert
from itsc.schemas.errors import ItscError, UnexpectedError
from itsc.schemas.messages import Message
from itsc.sql.faults import FILE_FAULTS
from itsc.sql.opening import store_path
from itsc.tasks.alerts.delivery import Delivered, deliver
from itsc.tasks.alerts.outbox import raise_alert
from itsc.tasks.context import Workplace, digest_of
from itsc.tasks.files import keep_privately


@contextmanager
def safe_to_log(folder: Path) -> Iterator[None]:
    """Lets out only errors that quote no cell."""
    try:
        yield
    except FILE_FAULTS:
        raise  # open_store puts these in its own terms
    except (Exception, PanicException) as error:
        safe = _without_cells(folder, error)
        try:
            raise safe from None
        finally:
            safe.__context__ = None  # which a logger could still follow to the original


def announce_failure(programme: Workplace, step: str, kind: str, cause: Message) -> Delivered:
    """Raise run_failed for this kind of error, and send it with whatever else is waiting."""
    since = programme.store.value("checkpoints.failing_since", as_of=programme.as_of)
    # Not keyed on the cause, which may name today's report.
    message = Message("alerts.step_failed", step=step, error=cause)
    raise_alert(programme, Alert("run_failed", (since, step, kind), message))
    return deliver(programme)


def note_recovery(programme: Workplace) -> None:
    programme.store.run("checkpoints.recovered")


@contextmanager
def announced_without_store(folder: Path) -> Iterator[None]:
    """For when the settings or the store are what failed, and there is no outbox to use."""
    told = [
        store_path(folder).with_name("failure-told"),
        # For when the programme's own disk takes nothing at all.
        user_cache_path("itsc", appauthor=False) / f"told-{digest_of(str(folder.resolve()))}",
    ]
    try:
        yield
    except (Exception, PanicException) as error:
        safe = _without_cells(folder, error)
        from itsc.tasks.alerts.direct import tell_directly  # noqa: PLC0415 (Apprise is slow)

        with suppress(OSError, ValueError):
            tell_directly(folder, safe, told)
        raise safe from None
    for place in told:
        with suppress(OSError):
            for mark in place.parent.glob(f"{place.name}*"):
                mark.unlink()


def _without_cells(folder: Path, error: BaseException) -> ItscError:
    if isinstance(error, ItscError):
        return type(error)(error.message)
    if isinstance(error, OSError) and error.strerror:
        return ItscError("errors.system", path=str(error.filename or folder), cause=error.strerror)
    details = store_path(folder).with_name("last-failure.txt")
    with suppress(OSError):
        keep_privately(details, "".join(traceback.format_exception(error)))
    return UnexpectedError("errors.unexpected", kind=type(error).__name__, details=details)
