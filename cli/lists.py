"""`itsc lists`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from itsc.cli.arguments import Folder
from itsc.cli.output import noting_diversion, tell
from itsc.cli.progress import progress_bar
from itsc.reports.sheets import plain_workbook
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.sql.opening import is_writable, store_path
from itsc.tasks.files import write_output
from itsc.tasks.programme.lists import private_lists

PrivateOutput = Annotated[
    Path | None,
    Parameter(help="Where to write it. It identifies people, so the default is in store/."),
]


def lists(folder: Folder, /, *, output: PrivateOutput = None) -> None:
    path = output or folder / "store" / "lists.xlsx"
    if output is None and store_path(folder).exists() and not is_writable(folder):
        raise UsageError("store.write_elsewhere", folder=folder)
    with progress_bar():
        sheets = private_lists(folder)
        written = write_output(path, plain_workbook(sheets), private=True)
    for title, rows in sheets.items():
        tell("lists.size", title=Message(title), rows=rows.height)
    tell("lists.written", path=noting_diversion(written))
