"""What a person says of a file's saves: that one should not count, or what it meant."""

from pathlib import Path
from typing import Literal

import polars as pl

from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.sql.opening import store_path
from itsc.tasks.context import Programme, open_programme
from itsc.tasks.ingest.history import left_out, settle, unsettle
from itsc.tasks.ingest.inbox import content_digest
from itsc.tasks.programme.reopening import reopen_programme


def withdraw(folder: Path, file: Path, *, every_save: bool = False, undo: bool = False) -> Message:
    """Take a file's content out of the analysis, or put it back. Says what was done."""
    # It must work even if no run has ever got past this file.
    opened = open_programme if store_path(folder).exists() else reopen_programme
    with opened(folder) as programme, programme.store.transaction():
        name, saves = saves_of(programme, file)
        # Latest first when withdrawing, so that undoing retraces the same steps.
        due = [digest for digest, out in (saves[::-1] if undo else saves) if out == undo]
        if not due:
            return Message(
                "programme.not_withdrawn" if undo else "programme.already_withdrawn", name=name
            )
        chosen = due if every_save else due[:1]
        for digest in chosen:
            programme.store.run("ingest.reinstate" if undo else "ingest.withdraw", digest=digest)
            unsettle(programme.store, digest)
        if undo:
            return Message("programme.reinstated", name=name)
        if left := len(set(due) - set(chosen)):
            return Message("programme.latest_withdrawn", name=name, count=left)
        return Message("programme.withdrawn", name=name)


def answer(folder: Path, file: Path, choice: Literal["keep", "drop"]) -> Message:
    """Say what becomes of the rows that a file's saves left out.

    That is every row in question or, to bring rows back, those of the last save that deleted any.
    """
    with reopen_programme(folder) as programme:
        settle(programme)
        name, _ = saves_of(programme, file)
        saves = left_out(programme.store).filter(file=name)
        chosen = saves.filter(pl.col("queried") > 0).with_columns(rows="queried")
        if chosen.is_empty() and choice == "keep":
            chosen = saves.filter(pl.col("deleted") > 0).with_columns(rows="deleted").tail(1)
        if chosen.is_empty():
            return Message("saves.nothing_left_out", name=name)
        with programme.store.transaction():
            for save_id in chosen["save_id"]:
                programme.store.run("history.keep_answer", save_id=save_id, answer=choice)
            unsettle(programme.store, chosen["digest"][0])
        code = "saves.kept" if choice == "keep" else "saves.dropped"
        return Message(code, name=name, count=chosen["rows"].sum())


def saves_of(programme: Programme, file: Path) -> tuple[str, list[tuple[str, bool]]]:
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
