"""Add files: what became of each, and of its rows."""

import re
from datetime import datetime
from pathlib import Path
from typing import Any

import polars as pl

from itsc.app.receiving import too_large
from itsc.app.visits import Done, Screen, Visit
from itsc.readers.formats.limits import FILE_BYTES
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.sql.store import from_columns
from itsc.tasks.context import digest_of
from itsc.tasks.ingest.inbox import inbox_files
from itsc.tasks.programme import inboxes, saves
from itsc.tasks.programme.demo import is_demo
from itsc.tasks.programme.snapshots import Snapshot

COUNTS = ("read", "kept", "repeated", "set_aside")
# The refusals that matching may cure, and the notes that ask what a save meant.
MATCHABLE = re.compile(
    r"files\.(not_recognised|same_name|two_score|result_or|mapping|coded|dates|scores|levels"
    r"|too_many_levels|not_text_or|uncalculated)"
)
QUERIES = ("saves.many", "saves.cut_short", "saves.misdated")


def file_named(visit: Visit, key: str) -> str:
    """An address holds a digest, as a file's name may be a patient's."""
    for name in inbox_files(visit.folder):
        if digest_of(name) == key:
            return name
    raise UsageError("app.out_of_date")


def cause_of(note: Message) -> Message:
    """Without the file and the sheet where it arose."""
    while note.code == "files.at":
        cause = note.figures["cause"]
        note = cause if isinstance(cause, Message) else Message(cause["code"], **cause["figures"])
    return note


def listed_files(folder: Path, snapshot: Snapshot | None) -> list[dict[str, Any]]:
    """Those that need someone first, and then the latest."""
    present = inbox_files(folder)
    unread = dict.fromkeys(COUNTS, 0) | {"status": "waiting", "code": None}
    rows: dict[str, dict[str, Any]] = {name: unread | {"file": name} for name in present}
    rows |= {row["file"]: row for row in snapshot.intake.to_dicts()} if snapshot else {}
    reasons = {}
    if snapshot:
        latest_saves = snapshot.problem_counts.filter(~pl.col("earlier"))
        reasons = latest_saves.partition_by("file", as_dict=True)
    listed: list[dict[str, Any]] = []
    for name, row in rows.items():
        note = row["code"] and cause_of(from_columns(row["code"], row["figures"]))
        is_refused, problems = row["status"] == "refused", reasons.get((name,))
        listed.append(
            row
            | {
                "key": digest_of(name),
                "note": note,
                "reasons": [] if problems is None else problems.to_dicts(),
                "is_present": name in present,
                "is_matchable": is_refused and bool(MATCHABLE.match(note.code)),
                "is_queried": row["code"] in QUERIES,
                "added": present[name].stat().st_mtime // 60 if name in present else 0,
            }
        )
    listed.sort(key=lambda row: row["file"], reverse=True)
    return sorted(
        listed,
        key=lambda r: (r["status"] in ("loaded", "withdrawn") and not r["is_queried"], -r["added"]),
    )


def _show(visit: Visit) -> dict[str, Any]:
    _ = visit.settings  # which says so if there is no programme yet
    files = listed_files(visit.folder, visit.snapshot)
    totals = {name: sum(row[name] for row in files) for name in COUNTS}
    return {
        "files": files,
        "totals": totals,
        "is_demo": is_demo(visit.folder),
        "limit": FILE_BYTES,
        "too_large": too_large(FILE_BYTES),
    }


def _add(visit: Visit) -> Done:
    # An earlier file of the same name must be loaded before this one takes its place.
    visit.desk.finish()
    files = [(each.filename or "", each.file) for each in visit.form.files()]
    return Done(inboxes.add_files(visit.folder, files))


def _take_out(visit: Visit) -> Done:
    name = file_named(visit, visit.form.text("key"))
    return Done([inboxes.take_out(visit.folder, name, datetime.now())])


def _answer(visit: Visit) -> Done:
    file, keeps = Path(visit.form.needed("file")), visit.form.text("answer") == "keep"
    return Done([saves.answer(visit.folder, file, "keep" if keeps else "drop")])


def withdraw(visit: Visit) -> Done:
    form = visit.form
    options = {name: bool(form.text(name)) for name in ("every_save", "undo")}
    return Done([saves.withdraw(visit.folder, Path(form.needed("file")), **options)])


ACTIONS = {"add": _add, "take_out": _take_out, "answer": _answer, "withdraw": withdraw}
SCREENS = {"files": Screen(_show, ACTIONS | {"run": lambda _: Done()})}
