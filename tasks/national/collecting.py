"""The `collect` step: each region's latest counts. One that cannot be read stops no other."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from polars.exceptions import PanicException

from itsc.readers.shared import parse_shared, read_shared
from itsc.schemas.errors import ItscError
from itsc.schemas.messages import Message
from itsc.schemas.shared import SharedCounts
from itsc.sql.opening import store_path
from itsc.tasks.context import Workplace, digest_of, software
from itsc.tasks.files import keep_privately
from itsc.tasks.national.finding import regions_in
from itsc.tasks.national.identity import Arrival, Region, one_for_each_region
from itsc.tasks.national.share import shared_counts
from itsc.tasks.programme.watching import is_in_use, state_of

# Counting a folder is mostly done in libraries that free the interpreter.
THREADS = 4


@dataclass(frozen=True, repr=False)
class Collected:
    regions: list[Region]
    troubles: dict[str, Message]  # by the name of the file or folder


def collect(country: Workplace) -> Collected:
    """Read every region's folder or files."""
    paths = regions_in(country.folder)
    with ThreadPoolExecutor(THREADS) as pool:
        read = list(pool.map(partial(_read, country.folder), paths))
    wanted = {_kept_path(country.folder, path) for path in paths}
    for outdated in set(_kept_folder(country.folder).glob("*.json")) - wanted:
        outdated.unlink()
    return Collected(
        one_for_each_region([arrival for _, arrival, _ in read if arrival]),
        {name: trouble for name, _, trouble in read if trouble},
    )


def _read(country: Path, path: Path) -> tuple[str, Arrival | None, Message | None]:
    name = path.relative_to(country).as_posix()
    kept = _kept_path(country, path)
    try:
        if path.is_dir():
            return name, Arrival(name, _counted(path, kept, name), float("inf")), None
        return name, Arrival(name, read_shared(path, name), path.stat().st_mtime), None
    except (Exception, PanicException) as error:
        trouble = trouble_with(name, error)
    if not kept.exists():
        return name, None, trouble
    last = parse_shared(kept.read_bytes().partition(b"\n")[2], name)
    return name, Arrival(name, last, 0), Message("national.last_counts_used", trouble=trouble)


def _counted(folder: Path, kept: Path, name: str) -> SharedCounts:
    """By way of the file that it would send, which is kept until the folder changes."""
    signature, _, content = kept.read_bytes().partition(b"\n") if kept.exists() else (b"",) * 3
    if signature.decode() != _signature(folder) and not (content and is_in_use(folder)):
        text = shared_counts(folder).as_json()
        keep_privately(kept, f"{_signature(folder)}\n{text}")
        content = text.encode()
    return parse_shared(content, name)


def _signature(folder: Path) -> str:
    return digest_of(software(), state_of(folder))


def _kept_folder(country: Path) -> Path:
    return store_path(country).with_name("regions")


def _kept_path(country: Path, path: Path) -> Path:
    return _kept_folder(country) / f"{digest_of(path.relative_to(country).parts)}.json"


def trouble_with(name: str, error: BaseException) -> Message:
    """In words that quote no cell, as an error of an unforeseen kind may."""
    if isinstance(error, ItscError) and error.message.figures.get("file") == name:
        return error.message
    cause = Message("national.unexpected", kind=type(error).__name__)
    if isinstance(error, ItscError):
        cause = error.message
    elif isinstance(error, OSError) and error.strerror:
        cause = Message("errors.system", path=name, cause=error.strerror)
    return Message("national.unreadable", source=name, cause=cause)
