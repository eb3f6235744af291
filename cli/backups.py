"""`itsc backup` and `itsc restore`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from itsc.cli.arguments import Folder
from itsc.cli.output import tell
from itsc.tasks.programme import backups

Destination = Annotated[
    Path | None,
    Parameter(help="A new .zip file, or a folder for a dated one. Default: store/backups."),
]


def backup(folder: Folder, target: Destination = None, /) -> None:
    tell("store.backed_up", path=backups.back_up(folder, target, datetime.now()))


def restore(
    folder: Folder, backup: Annotated[Path, Parameter(help="A file that `itsc backup` made.")], /
) -> None:
    for done in backups.restore(folder, backup, datetime.now()):
        tell(done)
    tell("store.run_after_restoring", folder=folder)
