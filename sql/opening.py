"""Locks, creates, checks and migrates the store file."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from filelock import FileLock, Timeout

from itsc.schemas.errors import ItscError, UsageError
from itsc.sql.faults import FILE_FAULTS
from itsc.sql.privacy import private_folder
from itsc.sql.store import Store

WAIT_VARIABLE = "ITSC_WAIT_SECONDS"
WAIT_SECONDS = 120
MEGABYTES = 350
# Blocks of 256 kB that may lie free in any store, since each run needs about as many to write in.
SPARE_BLOCKS = 10
CONFIG: dict[str, str | bool | int | float | list[str]] = {
    # Extensions would otherwise fetch themselves from the internet.
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    # A query must not pick up a Python variable that happens to share a table's name.
    "python_enable_replacements": False,
    # Work past this spills into the store folder. Each thread needs its own share of it.
    "memory_limit": f"{MEGABYTES}MB",
    "threads": min(os.cpu_count() or 1, 4),
    "preserve_insertion_order": False,
    "checkpoint_threshold": "128MB",
    # A newer DuckDB would otherwise write stores and backups that another laptop's cannot open.
    "storage_compatibility_version": "v2.0.0",
    # The planner misjudges a batch as one row. Our joins put the smaller table on the right.
    "disabled_optimizers": "join_order,build_side_probe_side",
}
# DuckDB takes these only once it is connected. Bit-packing is the one compression left on, since
# trying the others on every column takes as long as the insert itself.
SESSION = """
SET enable_progress_bar = false;
SET disabled_compression_methods = 'rle,dictionary,fsst,dict_fsst,zstd,roaring';
"""


def store_path(folder: Path) -> Path:
    return folder / "store" / "itsc.duckdb"


@contextmanager
def locked(folder: Path, *, patient: bool = True) -> Iterator[None]:
    """Sole use of the store. Readers wait too, since in DuckDB a reader blocks the writer."""
    private = store_path(folder).parent
    private_folder(private)
    try:
        wait = float(os.environ.get(WAIT_VARIABLE, WAIT_SECONDS)) if patient else 0
    except ValueError:
        raise UsageError("store.wait_not_a_number", variable=WAIT_VARIABLE) from None
    try:
        lock = FileLock(private / "lock").acquire(timeout=wait)
    except Timeout:
        raise ItscError("store.in_use", folder=folder, seconds=wait) from None
    with lock:
        yield


@contextmanager
def open_store(folder: Path, *, reading: bool = False) -> Iterator[Store]:
    """The programme's store at the current format, made if need be.

    `reading` means that nothing written need last, so that a read-only disk will do.
    """
    with _working_file(folder, reading=reading) as path:
        with _connect(path) as connection:
            yield Store(connection)
            wasteful = _is_wasteful(connection)
        if wasteful:
            _compact(path)


@contextmanager
def closed_store(folder: Path) -> Iterator[Path]:
    """One file that holds the whole store, and that nothing changes meanwhile."""
    with _working_file(folder, reading=True) as path:
        _connect(path).close()  # folds in the log of a run that was cut short
        yield path


def is_writable(folder: Path) -> bool:
    """Found by trying, since Windows does not say what its permissions allow."""
    probe = store_path(folder).with_name("probe")
    try:
        probe.touch()
    except OSError:
        return False
    with suppress(OSError):
        probe.unlink()
    return os.access(store_path(folder), os.W_OK)


@contextmanager
def _working_file(folder: Path, *, reading: bool) -> Iterator[Path]:
    """The store's file or, where DuckDB cannot write to that, a copy."""
    path = working = store_path(folder)
    try:
        with ExitStack() as stack:
            if reading and not is_writable(folder):
                working = stack.enter_context(_copied(folder))
            else:
                stack.enter_context(locked(folder))
                # DuckDB takes a "?" for the start of a URL's query, and misplaces its log.
                if "?" in str(path.resolve()):
                    working = stack.enter_context(_copied(folder))
                    stack.callback(_put_back, working, path)
            _bring_up_to_date(working)
            yield working
    except FILE_FAULTS as error:
        raise ItscError("store.unusable", path=path, cause=str(error).splitlines()[0]) from None


@contextmanager
def _copied(folder: Path) -> Iterator[Path]:
    path = store_path(folder)

    def stamps() -> dict[Path, int]:
        return {each: each.stat().st_mtime_ns for each in (path, _log(path)) if each.exists()}

    with TemporaryDirectory(prefix="itsc-") as scratch:
        copy, before = store_path(Path(scratch)), stamps()
        private_folder(copy.parent)
        for file in before:
            shutil.copyfile(file, copy.with_name(file.name))
        # Someone else may be able to write here, and the lock cannot be taken against them.
        if stamps() != before:
            raise ItscError("store.in_use", folder=folder, seconds=0)
        yield copy


def _put_back(copy: Path, path: Path) -> None:
    """The store, and the copy that a migration keeps."""
    for file in copy.parent.glob("*.duckdb"):
        with _drafting(path.with_name(file.name)) as draft:
            shutil.copyfile(file, draft)
    if _log(copy).exists():
        shutil.copyfile(_log(copy), _log(path))
    else:
        _log(path).unlink(missing_ok=True)


def _log(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


def migrations() -> list[str]:
    """The scripts in order. A store's format is the number of them that it has had."""
    scripts = sorted((files(__package__) / "migrations").iterdir(), key=lambda file: file.name)
    return [script.read_text(encoding="utf-8") for script in scripts]


def store_format(path: Path) -> int:
    """The format of a store that this release can open, read without changing the file."""
    with _connect(path, read_only=True) as connection:
        try:
            [(found,)] = connection.sql("SELECT max(format) FROM formats").fetchall()
        except duckdb.CatalogException:
            raise ItscError("store.foreign", path=path) from None
    if found > len(migrations()):
        raise ItscError("store.too_new", path=path, format=found)
    return int(found)


def _bring_up_to_date(path: Path) -> None:
    if not path.exists():
        with _drafting(path) as draft:
            _migrate(draft, 0)
    elif (found := store_format(path)) < len(migrations()):
        _connect(path).close()  # folds the write-ahead log into the file
        shutil.copy(path, path.with_suffix(f".format-{found}.duckdb"))
        _migrate(path, found)


@contextmanager
def _drafting(path: Path) -> Iterator[Path]:
    """A store is built under another name, so that a crash cannot leave half of one."""
    draft = path.with_suffix(".new")

    def tidy() -> None:
        for leftover in path.parent.glob(f"{draft.name}*"):
            leftover.unlink()

    tidy()
    try:
        yield draft
        draft.chmod(0o600)
        draft.replace(path)
    finally:
        tidy()


def _is_wasteful(connection: duckdb.DuckDBPyConnection) -> bool:
    connection.execute("CHECKPOINT")
    [(used, free)] = connection.sql(
        "SELECT used_blocks, free_blocks FROM pragma_database_size() "
        "WHERE database_name = current_database()"
    ).fetchall()
    return bool(free > max(used / 2, SPARE_BLOCKS))


def _compact(path: Path) -> None:
    """DuckDB reuses the space of deleted rows, but never gives it back."""
    # With no room for the copy, the store is still whole.
    with suppress(OSError, *FILE_FAULTS), _drafting(path) as draft, _connect(draft) as connection:
        quoted = str(path.resolve()).replace("'", "''")
        [(name,)] = connection.sql("SELECT current_database()").fetchall()
        connection.execute("SET preserve_insertion_order = true")
        connection.execute(
            f"ATTACH '{quoted}' AS old (READ_ONLY); COPY FROM DATABASE old TO {name}"
        )


def _migrate(path: Path, start: int) -> None:
    with _connect(path) as connection:
        connection.begin()
        connection.execute("CREATE TABLE IF NOT EXISTS formats (format INTEGER NOT NULL)")
        for number, script in enumerate(migrations()[start:], start + 1):
            connection.execute(script)
            connection.execute("INSERT INTO formats VALUES (?)", [number])
        connection.commit()


def _connect(path: Path, *, read_only: bool = False) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(path.resolve(), read_only=read_only, config=CONFIG)
    connection.execute(SESSION)
    return connection
