"""Keep: alerts, the daily run, backups, and the file for the national team."""

import re
from datetime import datetime
from pathlib import Path
from typing import Any

from starlette.responses import FileResponse, Response

from itsc.app.screens.setup import SAVED
from itsc.app.visits import Actions, Done, Screen, Visit
from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.messages import Message
from itsc.sql.opening import store_path
from itsc.tasks.programme import addresses, backups, daily

MOST_BACKUPS, MOST_ALERTS = 8, 5
_MAILBOX = re.compile(r"[^@\s,;<>]+@[^@\s,;<>]+\.[^@\s,;<>]+")


def _show(visit: Visit) -> dict[str, Any]:
    alerts = visit.snapshot.alerts.reverse().head(MOST_ALERTS).to_dicts() if visit.snapshot else []
    return {
        "addresses": addresses.described(visit.settings),
        "alerts": alerts,
        "is_on": daily.is_on(visit.folder),
        "has_store": store_path(visit.folder).exists(),
        "backups": [
            (name, datetime.fromtimestamp(path.stat().st_mtime))
            for name, path in list(backups.kept_backups(visit.folder).items())[:MOST_BACKUPS]
        ],
    }


def _add_mail(visit: Visit) -> Done:
    form = visit.form
    to, sender = re.split(r"[\s,;]+", form.needed("to").strip(",; ")), form.needed("sender")
    for name, mailboxes in (("to", to), ("sender", [sender])):
        if not all(map(_MAILBOX.fullmatch, mailboxes)):
            raise UsageError("app_keep.not_a_mailbox", field=name)
    password = "".join(form.texts("password"))
    address = addresses.mail_address(
        form.needed("server"), form.whole("port"), sender, password, to, user=form.text("user")
    )
    addresses.add_address(visit.folder, address)
    return Done([SAVED, Message("app_keep.now_test")], run=False)


def _add_address(visit: Visit) -> Done:
    addresses.add_address(visit.folder, visit.form.needed("address"))
    return Done([SAVED, Message("app_keep.now_test")], run=False)


def _remove_address(visit: Visit) -> Done:
    addresses.remove_address(visit.folder, visit.form.text("digest"))
    return Done([SAVED], run=False)


def _test(visit: Visit) -> Done:
    outcomes = list(addresses.send_test(visit.settings))
    said = [message for _, message in outcomes]
    if not all(taken for taken, _ in outcomes):
        raise ItscError("app_keep.test_failed", outcomes=said)
    return Done(said, run=False)


def _daily(visit: Visit) -> Done:
    (daily.turn_on if (wanted := visit.form.text("on")) else daily.turn_off)(visit.folder)
    return Done([Message("app_keep.is_on" if wanted else "app_keep.is_off")], run=False)


def _back_up(visit: Visit) -> Done:
    path = backups.back_up(visit.folder, None, datetime.now())
    return Done([Message("store.backed_up", path=path)], run=False)


def _chosen_backup(visit: Visit, name: str) -> Path:
    if (path := backups.kept_backups(visit.folder).get(name)) is None:
        raise UsageError("app.out_of_date")
    return path


def _restore(visit: Visit) -> Done:
    backup = _chosen_backup(visit, visit.form.text("name"))
    return Done(backups.restore(visit.folder, backup, datetime.now()))


def _restore_upload(visit: Visit) -> Done:
    return Done(backups.restore_from(visit.folder, visit.form.files()[0].file, datetime.now()))


def _download(visit: Visit) -> Response:
    path = _chosen_backup(visit, visit.query.text("name"))
    return FileResponse(path, filename=path.name)


def _share(visit: Visit) -> Response:
    from itsc.tasks.national.share import write_share  # noqa: PLC0415 (the statistics)

    path = write_share(visit.folder)
    return FileResponse(path, filename=path.name)


ACTIONS: Actions = {
    "share": _share,
    "mail": _add_mail,
    "address": _add_address,
    "remove": _remove_address,
    "test": _test,
    "daily": _daily,
    "back_up": _back_up,
    "restore": _restore,
    "restore_upload": _restore_upload,
}
SCREENS = {
    "keep": Screen(_show, ACTIONS),
    "backup": Screen(_download, tab="keep", needs_snapshot=False),
}
