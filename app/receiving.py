"""Reads a form from a request, refusing what is too large before it has been read."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.datastructures import FormData
from starlette.formparsers import FormParser, MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request

from itsc.app.forms import Form
from itsc.readers.formats.limits import FILE_BYTES, MB
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.tasks.programme.inboxes import check_file_name

FORM_BYTES, MOST_FIELDS = 2 * MB, 20_000


class _Uploads(MultiPartParser):
    """Starlette's own would take a body that stops halfway for a whole one."""

    ended = False

    def on_headers_finished(self) -> None:
        super().on_headers_finished()
        if (file := self._current_part.file) and file.filename:
            check_file_name(file.filename)

    def on_end(self) -> None:
        self.ended = True


def too_large(limit: int) -> Message:
    return Message("app.too_large", limit=limit / MB)


@asynccontextmanager
async def received(request: Request) -> AsyncIterator[Form]:
    has_files = request.headers.get("content-type", "").startswith("multipart/form-data")
    length = request.headers.get("content-length", "")
    # The server holds a body to its stated length, so one must be stated.
    if not length.isdecimal() or "transfer-encoding" in request.headers:
        raise UsageError("app.cut_off")
    if int(length) > FORM_BYTES + FILE_BYTES * has_files:
        raise UsageError(too_large(FILE_BYTES if has_files else FORM_BYTES))
    data = FormData()
    try:
        if has_files:
            data = await (parser := _Uploads(request.headers, request.stream())).parse()
            if not parser.ended:
                raise UsageError("app.cut_off")
        else:
            data = await FormParser(
                request.headers, request.stream(), max_fields=MOST_FIELDS
            ).parse()
        yield Form(data)
    except MultiPartException, ClientDisconnect:
        raise UsageError("app.cut_off") from None
    finally:
        await data.close()
