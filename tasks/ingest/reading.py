"""Reads the files that are due, a little ahead of their being stored."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from itsc.readers.programme import Export, read_export
from itsc.schemas.errors import BusyFileError, RefusedFileError
from itsc.schemas.messages import Message
from itsc.schemas.settings import Settings
from itsc.tasks.context import Programme
from itsc.tasks.ingest.inbox import DueFile, FileState, content_digest, is_unended, signature_of

# Files are read while earlier ones are stored, up to this many files and bytes at a time.
FILES_AHEAD, BYTES_AHEAD = 2, 64_000_000


class ReadFile(NamedTuple):
    name: str
    state: FileState
    export: Export | None = None  # unless it is unchanged, refused or waiting
    note: Message | None = None
    unended: bool = False


def read_in_order(programme: Programme, due: list[DueFile], reading: str) -> Iterator[ReadFile]:
    ahead: deque[tuple[int, Future[ReadFile]]] = deque()
    with ThreadPoolExecutor(FILES_AHEAD) as pool:
        for done, file in enumerate(due):
            while ahead and (
                len(ahead) >= FILES_AHEAD
                or file.size + sum(size for size, _ in ahead) > BYTES_AHEAD
            ):
                yield ahead.popleft()[1].result()
            programme.progress(Message("terminal.reading", name=file.name), done, len(due))
            ahead.append((file.size, pool.submit(_read, file, reading, programme.settings)))
        while ahead:
            yield ahead.popleft()[1].result()


def _read(file: DueFile, reading: str, settings: Settings) -> ReadFile:
    name, path, _, last = file
    try:
        state = FileState(signature_of(path), reading, content_digest(path), "loaded")
        if state == last._replace(signature=state.signature):
            return ReadFile(name, state)  # touched, but the same
        export, unended = read_export(path, settings), is_unended(path)
        if signature_of(path) != state.signature:
            raise BusyFileError("files.changing", name=name)
        return ReadFile(name, state, export, unended=unended)
    except RefusedFileError as error:
        return ReadFile(name, state._replace(status="refused"), note=error.message)
    except BusyFileError as error:
        return ReadFile(name, FileState(), note=error.message)
    except OSError as error:
        note = Message("files.cannot_open", name=name, cause=error.strerror)
        return ReadFile(name, FileState(), note=note)
