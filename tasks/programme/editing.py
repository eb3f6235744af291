"""Changes programme.toml and keeps its comments. Wrong settings never replace the old ones."""

from collections import Counter
from copy import deepcopy
from pathlib import Path
from typing import Any

import tomlkit
from pydantic_core import to_jsonable_python

from itsc.schemas.errors import UsageError
from itsc.schemas.settings import FILE_NAME, Settings, parse_settings, settings_text
from itsc.tasks.files import replace_file

# For each place, such as ("cad", 0, "scale"), its new value, or None to take it out.
# The place just past a list's end adds to it.
Changes = dict[tuple[str | int, ...], Any]


def change_settings(folder: Path, *rounds: Changes) -> Settings:
    """Each round sees the lists as the one before left them."""
    text = settings_text(folder)
    for changes in rounds:
        text = edited(text, changes, folder)
    return replace_settings(folder, text)


def tried(folder: Path, changes: Changes) -> Settings:
    """The settings as they would be."""
    return parse_settings(edited(settings_text(folder), changes, folder), folder / FILE_NAME)


def replace_settings(folder: Path, text: str) -> Settings:
    settings = parse_settings(text, folder / FILE_NAME)
    # An alert's address may hold a password.
    replace_file(folder / FILE_NAME, text, private=bool(settings.alerts.to))
    return settings


def edited(text: str, changes: Changes, folder: Path) -> str:
    try:
        document = tomlkit.parse(text)
    except tomlkit.exceptions.TOMLKitError as error:
        raise UsageError("settings.not_toml", path=folder / FILE_NAME, cause=str(error)) from None
    meant = document.unwrap()
    for place, value in changes.items():
        try:
            for each in (meant, document):
                _put(each, place, deepcopy(value), is_default=value == _default(place))
        except TypeError, IndexError, AttributeError:
            raise UsageError("editing.no_such_place", place=".".join(map(str, place))) from None
    # Among dotted keys, tomlkit may start a table in the midst of another's keys.
    if tomlkit.parse(written := tomlkit.dumps(document)).unwrap() != meant:
        written = tomlkit.dumps(meant)
    # A table that is taken out would take with it the comments above the next.
    lost = _comments(text) - _comments(written)
    return "\n".join([written.rstrip("\n"), *lost.elements()]) + "\n"


def _put(within: Any, place: tuple[str | int, ...], value: Any, *, is_default: bool) -> None:
    key, *rest = place
    if not (key < len(within) if isinstance(key, int) else key in within):
        if value is None or is_default:
            return
        for inner in reversed(rest):
            value = [value] if isinstance(inner, int) else {inner: value}
        if isinstance(key, str):
            within[key] = value
        elif key == len(within):
            within.append(value)
        else:
            raise IndexError(key)
    elif rest:
        _put(within[key], tuple(rest), value, is_default=is_default)
        if value is None and not within[key]:
            del within[key]
    elif value is None:
        del within[key]
    elif within[key] != value:
        within[key] = value


def _default(place: tuple[str | int, ...]) -> Any:
    """What holds if the file says nothing, and so need not be written."""
    first, *rest = map(str, place)
    if (field := Settings.model_fields.get(first)) is None or field.is_required():
        return None
    default = to_jsonable_python(field.get_default(call_default_factory=True))
    for key in rest:
        default = default.get(key) if isinstance(default, dict) else None
    return default


def _comments(text: str) -> Counter[str]:
    return Counter(line.strip() for line in text.splitlines() if line.lstrip().startswith("#"))
