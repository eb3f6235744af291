"""Says where a refusal arose, on its way up."""

from collections.abc import Iterator
from contextlib import contextmanager

from itsc.schemas.errors import RefusedFileError
from itsc.schemas.messages import Message


@contextmanager
def naming(place: str | Message | None) -> Iterator[None]:
    try:
        yield
    except RefusedFileError as error:
        if place is None:
            raise
        raise RefusedFileError("files.at", place=place, cause=error.message) from None
