"""Set up: the settings that most programmes need as a form, and the rest as text."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from itsc.app.forms import Form
from itsc.app.visits import Done, Screen, Visit
from itsc.schemas.errors import UsageError
from itsc.schemas.goals import GOAL_KINDS
from itsc.schemas.messages import Message
from itsc.schemas.settings import FILE_NAME, Linkage, Settings, settings_text
from itsc.schemas.sources import Xpert
from itsc.sql.opening import store_path
from itsc.tasks.context import digest_of
from itsc.tasks.programme.editing import Changes, change_settings, replace_settings
from itsc.tasks.programme.starting import start_programme

USUAL_SUBGROUPS = ("sex", "age_band", "site", "prior_tb", "hiv")
PERIODS = ("study", "exclude")
SAVED = Message("app.saved")


def shown(settings: Settings | None) -> dict[str, Any]:
    own = settings.subgroups if settings else ()
    return {
        "settings": settings,
        "goal_kinds": GOAL_KINDS,
        "subgroups": list(dict.fromkeys([*USUAL_SUBGROUPS, *own])),
        "linkage": settings.linkage if settings else Linkage(),
        "xpert": settings.xpert if settings else Xpert(),
        "periods": [
            (kind, number, span)
            for kind in PERIODS
            for number, span in enumerate(getattr(settings, kind, ()))
        ],
        "always": (date.min, date.max),
    }


def start_in(folder: Path, form: Form) -> Message:
    with _beside_fields():
        start_programme(folder, _changes(form, None))
    return Message("app_setup.started", folder=folder)


def add_period(visit: Visit) -> Done:
    form = visit.form
    if (kind := form.needed("kind")) not in PERIODS:
        raise UsageError("app.out_of_date")
    period: dict[str, Any] = {"from": form.day("from"), "to": form.day("to")}
    if period["to"] < period["from"]:
        raise UsageError("app_setup.ends_first", field="to")
    period |= {"sites": sites} if (sites := form.texts("sites")) else {}
    change_settings(visit.folder, {(kind, len(getattr(visit.settings, kind))): period})
    return _saved(visit)


def _show(visit: Visit) -> dict[str, Any]:
    if not (visit.folder / FILE_NAME).exists():
        return shown(None)
    return shown(visit.settings) | {"seen": _seen(visit)}


def _save(visit: Visit) -> Done:
    if not (visit.folder / FILE_NAME).exists():
        return Done([start_in(visit.folder, visit.form)], run=False, to="files")
    _check_unchanged(visit)
    with _beside_fields():
        change_settings(visit.folder, _changes(visit.form, visit.settings))
    return _saved(visit)


def _changes(form: Form, settings: Settings | None) -> Changes:
    def optional(read: Callable[[str], object], name: str) -> object:
        return read(name) if form.text(name) else None

    kind, before = form.needed("goal"), settings.subgroups if settings else ()
    chosen = [*form.texts("subgroups"), *filter(None, [form.text("subgroup")])]
    changes: Changes = {
        ("name",): form.needed("name"),
        ("language",): form.needed("language"),
        ("algorithm",): form.needed("algorithm"),
        ("subgroups",): [*dict.fromkeys([*(s for s in before if s in chosen), *chosen])],
        ("goal", kind): form.number("target") if kind == "nnt" else form.share("target"),
        **{("goal", other): None for other in GOAL_KINDS if other != kind},
        ("limits", "tests_per_month"): optional(form.whole, "tests_per_month"),
        ("limits", "min_sensitivity"): optional(form.share, "min_sensitivity"),
    }
    if form.text("test"):
        changes["costs", "test"] = form.number("test")
        changes["costs", "currency"] = form.needed("currency")
    else:
        changes["costs",] = None
    for number in range(len(settings.cad) if settings else 1):
        changes |= {("cad", number, key): value for key, value in _cad(form, number).items()}
    if settings:
        changes |= {
            ("linkage", "key"): ["person_id"] + ["site"] * (not form.text("unique_ids")),
            **{("linkage", key): form.whole(key) for key in ("days_before", "days_after")},
            ("xpert", "positives_only"): bool(form.text("positives_only")),
            ("xpert", "pool_size"): form.whole("pool_size"),
            ("xpert", "trace"): form.needed("trace"),
        }
    return changes


def _cad(form: Form, number: int | str) -> dict[str, object]:
    return {
        "product": form.needed(f"product{number}"),
        "version": form.needed(f"version{number}"),
        "scale": form.whole(f"scale{number}"),
        "threshold": form.number(f"threshold{number}"),
    }


def _add_cad(visit: Visit) -> Done:
    form = visit.form
    cad = _cad(form, "") | {"from": form.day("since")}
    cad |= {"sites": sites} if (sites := form.texts("sites")) else {}
    with _beside_fields():
        change_settings(visit.folder, {("cad", len(visit.settings.cad)): cad})
    return _saved(visit)


def _remove(visit: Visit) -> Done:
    _check_unchanged(visit)
    change_settings(visit.folder, {(visit.form.needed("kind"), visit.form.whole("number")): None})
    return _saved(visit)


@contextmanager
def _beside_fields() -> Iterator[None]:
    """The settings' own checks name a place in the file. The form has a field for it."""
    try:
        yield
    except UsageError as error:
        if error.message.code != "settings.wrong":
            raise
        place, cause = error.message.figures["faults"][0]
        name = str(place[-1]) if place else ""
        if cause.code == "settings.no_floor":
            raise UsageError("app_setup.no_floor", field="min_sensitivity") from None
        if name.isdecimal():
            name = f"threshold{name}"
        name = "target" if name in GOAL_KINDS else name
        raise UsageError(cause.code, **cause.figures, field=name) from None


def _saved(visit: Visit, to: str | None = None) -> Done:
    return Done([SAVED], run=store_path(visit.folder).exists(), to=to)


def _seen(visit: Visit) -> str:
    return digest_of(settings_text(visit.folder))


def _check_unchanged(visit: Visit) -> None:
    """A form that was left open must not undo what was saved since."""
    if visit.form.text("seen") != _seen(visit):
        raise UsageError("app.out_of_date")


def _show_text(visit: Visit) -> dict[str, Any]:
    return {"text": settings_text(visit.folder), "seen": _seen(visit)}


def _save_text(visit: Visit) -> Done:
    _check_unchanged(visit)
    replace_settings(visit.folder, visit.form.needed("text").replace("\r\n", "\n") + "\n")
    return _saved(visit, to="setup")


SCREENS = {
    "setup": Screen(
        _show, {"save": _save, "cad": _add_cad, "period": add_period, "remove": _remove}
    ),
    "settings": Screen(_show_text, {"save": _save_text}, tab="setup", needs_snapshot=False),
}
