"""Whether a programme is in use, or has changed, found without opening its store."""

from contextlib import suppress
from pathlib import Path

from itsc.schemas.errors import ItscError
from itsc.schemas.settings import FILE_NAME
from itsc.sql.opening import locked, store_path
from itsc.tasks.freshness import REPORTS
from itsc.tasks.ingest.inbox import signature_of


def store_files(folder: Path) -> list[Path]:
    """With the log that a run leaves if it is cut short."""
    store = store_path(folder)
    return [path for path in (store, store.with_name(f"{store.name}.wal")) if path.exists()]


def state_of(folder: Path) -> dict[str, str]:
    """Changes whenever the store, the settings or the report does."""
    signatures = {}
    for path in (*store_files(folder), folder / FILE_NAME, folder / "reports" / REPORTS[0]):
        with suppress(OSError):
            signatures[path.name] = signature_of(path)
    return signatures


def is_in_use(folder: Path) -> bool:
    """False where the folder can only be read, since no lock can be taken there to find out."""
    if not store_files(folder):
        return False
    try:
        with locked(folder, patient=False):
            return False
    except ItscError:
        return True
    except OSError:
        return False
