"""`itsc report`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from itsc.cli.arguments import Day, Folder
from itsc.cli.output import noting_diversion
from itsc.cli.progress import progress_bar
from itsc.tasks.programme.scoped_report import write_scoped_report


def report(
    folder: Folder,
    /,
    *,
    first: Annotated[
        Day | None, Parameter(name="--from", help="The first day of screening to cover.")
    ] = None,
    last: Annotated[
        Day | None, Parameter(name="--to", help="The last day of screening to cover.")
    ] = None,
    site: Annotated[str | None, Parameter(help="Only this site.")] = None,
    output: Annotated[
        Path | None,
        Parameter(help="The folder to write to. Default: the programme's reports folder."),
    ] = None,
) -> None:
    with progress_bar():
        paths = write_scoped_report(folder, first=first, last=last, site=site, output=output)
    print(*map(noting_diversion, paths), sep="\n")
