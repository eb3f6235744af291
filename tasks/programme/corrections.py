"""What a person tells the store: a threshold was changed, or a file should not count."""

from datetime import date, timedelta
from pathlib import Path

from itsc.schemas.errors import UsageError
from itsc.schemas.scores import check_threshold
from itsc.stats.counts import ALL
from itsc.tasks.context import Run, resume_run, start_run
from itsc.tasks.count.thresholds import Change
from itsc.tasks.ingest.inbox import content_digest
from itsc.tasks.link.versions import scale_of
from itsc.tasks.programme.choosing import choose_level, choose_version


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
        raise UsageError(f"{start} is in the future. Record the change once the devices have it.")
    with start_run(folder) as run, run.store.transaction():
        product, version = choose_version(run, product, version)
        check_threshold(threshold, scale_of(run.settings.cad, product, version))
        scopes = [(subgroup, choose_level(run, subgroup, level)) for subgroup, level in groups]
        changes = [
            Change(product, version, subgroup, level, threshold, start)
            for subgroup, level in scopes or [ALL]
        ]
        for change in changes:
            run.store.run("decisions.apply", **vars(change))
        return changes


def withdraw(folder: Path, file: Path, *, every_save: bool = False, undo: bool = False) -> str:
    """Take a file's content out of the analysis, or put it back. Says what was done."""
    with resume_run(folder) as run, run.store.transaction():
        name, saves = _saves_of(run, file)
        # Latest first when withdrawing, so that undoing retraces the same steps.
        due = [digest for digest, out in (saves[::-1] if undo else saves) if out == undo]
        if not due:
            return f"{name} is {'not' if undo else 'already'} withdrawn."
        chosen = due if every_save else due[:1]
        for digest in chosen:
            run.store.run("ingest.reinstate" if undo else "ingest.withdraw", digest=digest)
        if undo:
            return f"{name} counts again."
        if left := len(set(due) - set(chosen)):
            return (
                f"The latest save of {name} is withdrawn. {left} earlier save(s) of it still "
                "count; add --every-save to withdraw those too."
            )
        return f"{name} is withdrawn. It stays out under any name, even if left in the inbox."


def _saves_of(run: Run, file: Path) -> tuple[str, list[tuple[str, bool]]]:
    """By its name in the inbox, with or without the folders before it, or else by its content."""
    for start in range(len(file.parts)):
        name = "/".join(file.parts[start:])
        if saves := run.store.rows("ingest.saves_named", file=name):
            return name, saves
    if file.is_file() and (
        saves := run.store.rows("ingest.saves_holding", digest=content_digest(file))
    ):
        return file.name, saves
    raise UsageError(f"{file} was never loaded. To list the files: itsc export {run.folder} intake")
