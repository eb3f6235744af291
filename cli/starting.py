"""Commands that make a programme's folder."""

from datetime import date
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from itsc.cli.arguments import Folder
from itsc.cli.jobs import run
from itsc.cli.output import tell, warn
from itsc.schemas.languages import LanguageCode, speaking, speaking_for
from itsc.schemas.settings import FILE_NAME
from itsc.tasks.programme.demo import build_demo
from itsc.tasks.programme.starting import init_programme, set_language
from itsc.tasks.programme.syncing import sync_warnings

InLanguage = Parameter(help="Of reports, alerts and messages: English, French or Portuguese.")


def demo(
    folder: Annotated[Path, Parameter(help="A new or empty folder to build it in.")] = Path(
        "itsc-demo"
    ),
    /,
    *,
    language: Annotated[LanguageCode | None, InLanguage] = None,
) -> int | None:
    build_demo(folder, date.today())
    if language:
        set_language(folder, language)
    with speaking_for(folder):
        return run(folder)


def init(folder: Folder, /, *, language: Annotated[LanguageCode, InLanguage] = "en") -> None:
    init_programme(folder)
    set_language(folder, language)
    places = {"settings": FILE_NAME, "inbox": "inbox", "templates": "templates"}
    with speaking(language):
        tell("programme.started", folder=folder, **{k: folder / name for k, name in places.items()})
        for warning in sync_warnings(folder):
            warn(warning)
