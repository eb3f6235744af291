"""The remedies for `fix_data` that change the programme, and not its files."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from itsc.schemas.doubts import Cause
from itsc.schemas.messages import Message
from itsc.schemas.settings import load_settings
from itsc.schemas.vocabulary import fold
from itsc.sql.opening import locked
from itsc.tasks.programme.backups import STAMP
from itsc.tasks.programme.editing import Changes, change_settings

# Each is right only if the programme says that it is so.
SETTINGS_FOR: dict[Cause, Changes] = {
    "lab_as_site": {("linkage", "key"): ["person_id"]},
    "positives_only": {("xpert", "positives_only"): True},
    "no_symptoms": {("algorithm",): "cad"},
}


def explain_wordings(folder: Path, readings: Mapping[str, str]) -> None:
    """Gives each wording its reading. An empty one takes the wording out again."""
    said, changes = set(map(fold, readings)), {}
    for reading, texts in load_settings(folder).xpert.wording:
        kept = [text for text in texts if fold(text) not in said]
        added = [text for text, its in readings.items() if its == reading]
        changes[reading] = [*kept, *added] or None
    change_settings(folder, {("xpert", "wording", key): each for key, each in changes.items()})


def start_afresh(folder: Path, now: datetime) -> Message:
    """Moves an earlier store's reports aside, which says that the new one is whole."""
    with locked(folder):
        kept = (folder / "reports").rename(folder / f"reports-before-{now:{STAMP}}")
    return Message("editing.reports_moved", folder=kept)
