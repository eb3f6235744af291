"""`itsc lists`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from itsc.cli.arguments import Folder
from itsc.cli.output import noting_diversion, tell
from itsc.cli.progress import progress_bar
from itsc.reports.lists import private_workbook
from itsc.schemas.messages import Message
from itsc.tasks.files import write_output
from itsc.tasks.programme.lists import private_lists

PrivateOutput = Annotated[
    Path | None,
    Parameter(help="Where to write it. It identifies people, so the default is in store/."),
]


def lists(folder: Folder, /, *, output: PrivateOutput = None) -> None:
    path = output or folder / "store" / "lists.xlsx"
    with progress_bar():
        sheets = private_lists(folder)
        written = write_output(path, private_workbook(sheets), private=True)
    for title, rows in sheets.items():
        tell("lists.size", title=Message(title), rows=rows.height)
    tell("lists.written", path=noting_diversion(written))
