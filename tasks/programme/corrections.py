"""What a person tells the store: a threshold was changed, or a file should not count."""

from datetime import date, timedelta
from pathlib import Path

from itsc.schemas.counts import ALL
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.schemas.scores import check_threshold
from itsc.tasks.context import Programme, open_programme
from itsc.tasks.count.thresholds import Change
from itsc.tasks.ingest.inbox import content_digest
from itsc.tasks.link.versions import scale_of
from itsc.tasks.programme.choosing import choose_level, choose_version
from itsc.tasks.programme.reopening import reopen_programme


def apply_threshold(
    folder: Path,
    threshold: float,
    start: date,
    *,
    groups: list[tuple[str, str]],
    product: str | None = None,
    version: str | None = None,
) -> list[Change]:
    """Record a change for these (subgroup, level) groups, or with none for everyone."""
    # One day's grace, for a server in another time zone.
    if start > date.today() + timedelta(1):
        raise UsageError("programme.change_in_future", start=start)
    with open_programme(folder) as programme, programme.store.transaction():
        product, version = choose_version(programme, product, version)
        check_threshold(threshold, scale_of(programme.settings.cad, product, version))
        scopes = [
            (subgroup, choose_level(programme, subgroup, level)) for subgroup, level in groups
        ]
        changes = [
            Change(product, version, subgroup, level, threshold, start)
            for subgroup, level in scopes or [ALL]
        ]
        for change in changes:
            programme.store.run("decisions.apply", **vars(change))
        return changes


def withdraw(folder: Path, file: Path, *, every_save: bool = False, undo: bool = False) -> Message:
    """Take a file's content out of the analysis, or put it back. Says what was done."""
    with reopen_programme(folder) as programme, programme.store.transaction():
        name, saves = _saves_of(programme, file)
        # Latest first when withdrawing, so that undoing retraces the same steps.
        due = [digest for digest, out in (saves[::-1] if undo else saves) if out == undo]
        if not due:
            return Message(
                "programme.not_withdrawn" if undo else "programme.already_withdrawn", name=name
            )
        chosen = due if every_save else due[:1]
        for digest in chosen:
            programme.store.run("ingest.reinstate" if undo else "ingest.withdraw", digest=digest)
        if undo:
            return Message("programme.reinstated", name=name)
        if left := len(set(due) - set(chosen)):
            return Message("programme.latest_withdrawn", name=name, count=left)
        return Message("programme.withdrawn", name=name)


def _saves_of(programme: Programme, file: Path) -> tuple[str, list[tuple[str, bool]]]:
    """By its name in the inbox, with or without the folders before it, or else by its content."""
    for start in range(len(file.parts)):
        name = "/".join(file.parts[start:])
        if saves := programme.store.rows("ingest.saves_named", file=name):
            return name, saves
    if file.is_file() and (
        saves := programme.store.rows("ingest.saves_holding", digest=content_digest(file))
    ):
        return file.name, saves
    raise UsageError("programme.never_loaded", file=file, folder=programme.folder)
