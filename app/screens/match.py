"""Matching a file's columns and codes against a preview."""

from typing import Any, get_args

from itsc.app.screens.files import cause_of, file_named
from itsc.app.visits import Done, Screen, Visit
from itsc.readers.codes import MEANINGS
from itsc.schemas.errors import ItscError
from itsc.schemas.sources import COLUMNS, Calendar
from itsc.tasks.programme import matching
from itsc.tasks.programme.matching import Matching
from itsc.tasks.programme.previews import Preview, preview_of

FIRST_ROLES = ("person_id", "screened_on", "score", "tested_on", "result", "site")


def _preview(visit: Visit) -> Preview:
    name = file_named(visit, visit.query.text("file"))
    kind = visit.query.whole("kind") if visit.query.text("kind") else None
    return preview_of(visit.folder / "inbox" / name, visit.settings, kind)


def _matching(visit: Visit, preview: Preview) -> Matching:
    form = visit.form
    roles = {each.index: form.text(f"role{each.index}") for each in preview.columns}
    codes = form.rows("code", 3) if form.texts("code") else []
    options: dict[str, Any] = {
        key: form.text(key) or None for key in ("date_order", "calendar", "site")
    }
    options["sheet_is_site"] = bool(form.text("sheet_is_site")) or None
    if form.texts("cad"):
        options["product"], options["version"] = (each or None for each in form.parts("cad", 2))
    return Matching(
        {index: role for index, role in roles.items() if role},
        {(role, cell): meaning for role, cell, meaning in codes},
        options,
        alone=bool(form.text("alone")),
    )


def _show(visit: Visit) -> dict[str, Any]:
    preview = _preview(visit)
    shown: dict[str, Any] = {
        "preview": preview,
        "file_key": visit.query.text("file"),
        "roles": [*dict.fromkeys([*FIRST_ROLES, *COLUMNS])],
        "own_roles": [name for name in preview.settings.subgroups if name not in COLUMNS],
        "calendars": get_args(Calendar),
        "meanings": MEANINGS,
        **dict.fromkeys(["codes", "trial", "obstacle"]),
    }
    if visit.form.text("do") in ("check", "save"):
        chosen = _matching(visit, preview)
        try:
            shown["codes"] = matching.codes_of(preview, chosen)
            shown["trial"] = matching.try_matching(visit.folder, preview, chosen)
        except ItscError as error:
            shown["obstacle"] = cause_of(error.message)
    return shown


def _save(visit: Visit) -> Done:
    preview = _preview(visit)
    saved = matching.save_matching(visit.folder, preview, _matching(visit, preview))
    return Done([saved], to="files")


def _skip(visit: Visit) -> Done:
    return Done([matching.skip_sheets(visit.folder, _preview(visit))], to="files")


ACTIONS = {"check": lambda _: None, "save": _save, "skip": _skip}
SCREENS = {"match": Screen(_show, ACTIONS, tab="files", needs_snapshot=False)}
