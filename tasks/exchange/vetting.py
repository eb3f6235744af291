"""Whether a download is a whole table, fit to take the place of the last."""

from pathlib import Path

from itsc.readers.formats.files import read_tables
from itsc.readers.headers import header_test
from itsc.readers.programme import read_export
from itsc.readers.sources import source_for
from itsc.schemas.errors import ItscError, RefusedFileError
from itsc.schemas.faults import Fault
from itsc.schemas.settings import Settings
from itsc.sql.opening import store_path
from itsc.tasks.context import Programme
from itsc.tasks.exchange.transport import Reply
from itsc.tasks.files import replace_file

# Fewer than a person, a date and a finding: such an answer is a message, not a table.
FEWEST_COLUMNS = 3
# How workbooks and Parquet files start. One that is cut off does not open at all.
_PACKED = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1")


def vet(programme: Programme, file: str, reply: Reply, last: bytes | None) -> None:
    """Raises ItscError if it is not. No error quotes the answer, which may echo the token."""
    if not reply.body.strip():
        raise ItscError("exchange.no_rows")
    states = programme.store.rows("ingest.inbox")
    is_refused = any(name == file and status == "refused" for name, *_, status in states)
    # Under the same name, so that the same [sources] tables apply to it.
    draft = store_path(programme.folder).with_name("downloading") / file
    try:
        replace_file(draft, reply.body, private=True)
        _refuse_unless_a_table(draft, programme.settings)
        if _seems_cut_off(reply, last):
            raise ItscError("exchange.cut_off")
        if last and not reply.is_framed and _lacks_the_end_of(last, reply.body):
            raise ItscError("exchange.may_be_cut_off", file=file)
        # With no good copy to protect, the inbox is where the user is told which columns to map.
        if last is not None and not is_refused:
            _refuse_unless_usable(draft, programme.settings)
    finally:
        draft.unlink(missing_ok=True)


def _refuse_unless_a_table(path: Path, settings: Settings) -> None:
    encoding = source_for(path, None, settings).encoding
    try:
        tables, _ = read_tables(path, header_test(settings), encoding)
    except RefusedFileError as error:
        kinds = {"HTML": "exchange.web_page", "JSON": "exchange.json"}
        code = kinds.get(error.message.figures.get("format", ""), "exchange.not_a_table")
        raise ItscError(code) from None
    wide = [table for table in tables if len(table.header) >= FEWEST_COLUMNS]
    if not wide:
        raise ItscError("exchange.not_a_table")
    if all(table.cells.head(1).collect().is_empty() for table in wide):
        raise ItscError("exchange.no_rows")


def _seems_cut_off(reply: Reply, last: bytes | None) -> bool:
    """Each sign alone is innocent."""
    if reply.body.startswith(_PACKED):
        return False
    stops_mid_line = not reply.body.rstrip(b"\0").endswith((b"\n", b"\r"))
    is_start_of_last = (
        last is not None and last.strip() != reply.body.strip() and last.startswith(reply.body)
    )
    return stops_mid_line + is_start_of_last + (not reply.is_framed) >= 2


def _lacks_the_end_of(last: bytes, body: bytes) -> bool:
    """Whether rows have gone from where a broken connection would have lost them.

    A row that was edited leaves another in its place, so lines are counted after the last that
    the two share. Where the order has changed, any row may have been at the end.
    """
    if body.startswith(_PACKED):
        return False
    old, new = (list(dict.fromkeys(filter(None, each.splitlines()))) for each in (last, body))
    places = {line: place for place, line in enumerate(old)}
    shared = [(places[line], place) for place, line in enumerate(new) if line in places]
    was, now = shared[-1] if shared and shared == sorted(shared) else (0, 0)
    return len(new) - now < len(old) - was


def _refuse_unless_usable(path: Path, settings: Settings) -> None:
    try:
        export = read_export(path, settings)
    except RefusedFileError:
        raise ItscError("exchange.unreadable", file=path.name) from None
    if str(Fault.CUT_SHORT) in export.problems["code"]:
        raise ItscError("exchange.cut_off")
    if export.screenings.is_empty() and export.results.is_empty():
        raise ItscError("exchange.unreadable", file=path.name)
