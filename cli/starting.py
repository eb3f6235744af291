"""Commands that make a programme's folder."""

from datetime import date
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from itsc.cli.arguments import Folder
from itsc.cli.jobs import run
from itsc.cli.output import tell
from itsc.schemas.settings import FILE_NAME
from itsc.tasks.programme.demo import build_demo
from itsc.tasks.programme.starting import init_programme


def demo(
    folder: Annotated[Path, Parameter(help="A new or empty folder to build it in.")] = Path(
        "itsc-demo"
    ),
    /,
) -> int | None:
    build_demo(folder, date.today())
    return run(folder)


def init(folder: Folder, /) -> None:
    init_programme(folder)
    places = {"settings": FILE_NAME, "inbox": "inbox", "templates": "templates"}
    tell("programme.started", folder=folder, **{k: folder / name for k, name in places.items()})
