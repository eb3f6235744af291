"""The `download` step. A table goes into the inbox only once it is known to be whole."""

from dataclasses import dataclass
from pathlib import Path

from itsc.schemas.errors import ItscError
from itsc.schemas.messages import Message
from itsc.schemas.sources import Source
from itsc.tasks.alerts.failures import safe_to_log
from itsc.tasks.context import Programme
from itsc.tasks.exchange.transport import Reply, connect, token_of
from itsc.tasks.exchange.troubles import downloads_of, note_trouble
from itsc.tasks.files import replace_file
from itsc.tasks.ingest.inbox import inbox_files

MOST_BYTES = 500_000_000
SCHEMES = {"kobo": "Token", "dhis2": "ApiToken", "odk": "Bearer", "redcap": None, None: "Bearer"}
REDCAP_FORM = {"content": "record", "format": "csv", "type": "flat", "returnFormat": "json"}


@dataclass(frozen=True)
class Downloaded:
    failures: int


def download(programme: Programme) -> Downloaded:
    """Fetch each source that has an address. One that fails leaves its last copy as it was."""
    inbox_files(programme.folder)  # a missing inbox must stop the run, and not be made afresh
    failures = 0
    for name, source in downloads_of(programme.settings).items():
        try:
            with safe_to_log(programme.folder):
                _save(programme, programme.folder / "inbox" / source.saved_as(name), _fetch(source))
        except ItscError as error:
            failures += 1
            trouble = Message("exchange.not_downloaded", name=name, cause=error.message)
            note_trouble(programme, "download", trouble, name=name, gist=error.message.code)
        else:
            note_trouble(programme, "download", None, name=name)
    return Downloaded(failures)


def _fetch(source: Source) -> Reply:
    url = (source.url or "").partition("#")[0]
    if source.system == "dhis2" and "paging=" not in url.lower():
        # Otherwise the answer is the first 50 rows, with nothing to show that there are more.
        url += f"{'&' if '?' in url else '?'}paging=false"
    with connect(source, SCHEMES[source.system], MOST_BYTES) as server:
        if source.system == "redcap":
            form = REDCAP_FORM | source.form | {"token": token_of(source)}
            reply = server.ask("POST", url, data=form)
        else:
            reply = server.ask("GET", url)
    if reply.status != 200:
        raise ItscError("exchange.bad_status", status=reply.status)
    return reply


def _save(programme: Programme, path: Path, reply: Reply) -> None:
    last = path.read_bytes() if path.exists() else None
    if reply.body != last:
        # The readers take longer to import than a run with nothing new takes in all.
        from itsc.tasks.exchange.vetting import vet  # noqa: PLC0415

        vet(programme, path.name, reply, last)
        replace_file(path, reply.body, private=True)
