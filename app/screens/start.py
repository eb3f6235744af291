"""Before a programme is open: choose one, start one, or try the demo."""

from datetime import date, datetime
from pathlib import Path
from typing import Any

from itsc.app.screens import setup
from itsc.app.visits import Done, Screen, Visit
from itsc.schemas.languages import spoken
from itsc.schemas.messages import Message
from itsc.tasks.programme import home
from itsc.tasks.programme.backups import restore_from


def _show(visit: Visit) -> dict[str, Any]:
    return {"programmes": home.known_programmes(), "home": home.home_folder()}


def _opened(visit: Visit, folder: Path, *notices: Message, run: bool, to: str | None) -> Done:
    home.remember(folder)
    return Done(notices, run, to, visit.desks.open(folder))


def _open(visit: Visit) -> Done:
    return _opened(visit, home.programme_at(visit.form.needed("folder")), run=False, to=None)


def _demo(visit: Visit) -> Done:
    return _opened(visit, home.demo_programme(date.today(), spoken()), run=True, to="decide")


def _create(visit: Visit) -> Done:
    folder = home.new_folder(visit.form.needed("name"))
    return _opened(visit, folder, setup.start_in(folder, visit.form), run=False, to="files")


def _restore(visit: Visit) -> Done:
    backup = visit.form.files()[0]
    folder = home.new_folder(Path(backup.filename or "").stem)
    done = restore_from(folder, backup.file, datetime.now())
    return _opened(visit, folder, *done, run=True, to="decide")


SCREENS = {
    "start": Screen(
        _show, {"open": _open, "demo": _demo, "restore": _restore}, needs_snapshot=False
    ),
    "new": Screen(
        lambda visit: setup.shown(None), {"save": _create}, tab="start", needs_snapshot=False
    ),
}
