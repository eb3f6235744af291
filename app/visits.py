"""What a screen is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.responses import Response

from itsc.app.desks import Desk, Desks
from itsc.app.forms import Form
from itsc.schemas.messages import Message
from itsc.schemas.settings import Settings, load_settings
from itsc.tasks.programme.snapshots import Snapshot


@dataclass(frozen=True)
class Visit:
    """One request: its programme, its query and its form."""

    desks: Desks
    desk: Desk
    query: Form
    form: Form = field(default_factory=Form)
    snapshot: Snapshot | None = None  # for showing. A button acts on the store itself

    @property
    def folder(self) -> Path:
        return self.desk.folder

    @property
    def settings(self) -> Settings:
        return load_settings(self.folder)


@dataclass(frozen=True)
class Done:
    """What a button did."""

    notices: Sequence[Message] = ()
    run: bool = True  # whether the figures and reports need renewing
    to: str | None = None  # another screen to go to
    desk: Desk | None = None  # another programme


# None shows the screen again, with what was typed.
Actions = Mapping[str, Callable[[Visit], Done | Response | None]]


@dataclass(frozen=True)
class Screen:
    """Its template has its name. Its forms post to it, with `do` naming one of the actions."""

    show: Callable[[Visit], Mapping[str, Any] | Response]
    actions: Actions = field(default_factory=dict)
    tab: str | None = None  # if it belongs to another screen
    needs_snapshot: bool = True


def attachment(content: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}"}
    return Response(content, headers=headers, media_type="application/octet-stream")
