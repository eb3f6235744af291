"""Starts and ends an audit whose people are picked by how their ID ends."""

from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

from itsc.schemas.errors import UsageError
from itsc.schemas.settings import Audit, load_settings
from itsc.tasks.context import open_programme
from itsc.tasks.programme.editing import Changes, change_settings

# Each last digit should have a tenth of the latest people's IDs.
LATEST, FEWEST, MOST_WITH_ONE_DIGIT = 1000, 100, 0.25


def start_audit_by_id(folder: Path, rules: Sequence[tuple[float, list[str]]], start: date) -> None:
    """Each rule is a lowest score and its endings. Earlier rules end the day before."""
    _check_ids_are_serial(folder)
    earlier = load_settings(folder).audit
    changes = _ending(earlier, start - timedelta(1))
    kept = sum(rule.start < start for rule in earlier)
    added: Changes = {
        ("audit", number): {"from": start, "lowest_score": lowest, "id_endings": endings}
        for number, (lowest, endings) in enumerate(rules, kept)
    }
    change_settings(folder, changes, added)


def end_audit_by_id(folder: Path, today: date) -> None:
    change_settings(folder, _ending(load_settings(folder).audit, today - timedelta(1)))


def _check_ids_are_serial(folder: Path) -> None:
    """IDs that end in a year or a site's code would pick nobody, or everyone."""
    with open_programme(folder) as programme:
        programme.store.define("ids.macros")
        [(people, share)] = programme.store.rows("ids.usual_ending", people=LATEST)
    if (people or 0) >= FEWEST and share > MOST_WITH_ONE_DIGIT:
        raise UsageError("programme.ids_not_serial")


def _ending(rules: Sequence[Audit], last: date) -> Changes:
    """Past rules say who was picked then, so only those that never began are taken out."""
    changes: Changes = {}
    for number, rule in reversed(list(enumerate(rules))):
        if rule.start > last:
            changes["audit", number] = None
        elif rule.end > last:
            changes["audit", number, "to"] = last
    return changes
