"""Where the app keeps programmes, and which of them were opened last."""

import os
import re
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from itsc.schemas.errors import UsageError
from itsc.schemas.languages import LanguageCode
from itsc.schemas.settings import FILE_NAME, load_settings
from itsc.tasks.files import replace_file
from itsc.tasks.programme.demo import build_demo
from itsc.tasks.programme.inboxes import is_plain_name
from itsc.tasks.programme.starting import set_language

HOME_VARIABLE, OPENED, DEMO = "ITSC_HOME", "opened.txt", "itsc-demo"


def home_folder() -> Path:
    """Beside Documents and the desktop, and not in them, as OneDrive and iCloud copy those."""
    return Path(os.environ.get(HOME_VARIABLE) or Path.home() / "itsc-programmes").resolve()


def last_opened() -> Path | None:
    return next(iter(_opened()), None)


def remember(folder: Path) -> None:
    folders = dict.fromkeys([folder.resolve(), *_opened()])
    with suppress(OSError):
        replace_file(home_folder() / OPENED, "\n".join(map(str, folders)))


def known_programmes() -> dict[Path, str]:
    """Each one's name, the latest opened first."""
    found = sorted(path.parent for path in home_folder().glob(f"*/{FILE_NAME}"))
    return {folder: name_of(folder) for folder in [*_opened(), *found]}


def name_of(folder: Path) -> str:
    with suppress(UsageError):
        return load_settings(folder).name
    return folder.name


def programme_at(typed: str) -> Path:
    """From a path as Windows copies it, in quotes, of the folder or of its settings."""
    folder = home_folder() / os.path.expanduser(typed.strip('"'))  # noqa: PTH111 (which never fails)
    folder = folder.parent if folder.name == FILE_NAME else folder
    if not (folder / FILE_NAME).is_file():
        raise UsageError("editing.not_a_programme", folder=folder)
    return folder


def new_folder(name: str) -> Path:
    """One in the home folder that does not exist yet, named like the programme."""
    stem = "-".join(re.findall(r"\w+", name))[:40].strip("-")
    stem = stem if is_plain_name(stem) and stem.lower() != DEMO else "programme"
    folders = (home_folder() / (f"{stem}-{n}" if n > 1 else stem) for n in count(1))
    return next(folder for folder in folders if not folder.exists())


def demo_programme(today: date, language: LanguageCode) -> Path:
    if not (folder := home_folder() / DEMO).exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Half a demo would stand in the way of the next try.
        with TemporaryDirectory(prefix=".", dir=folder.parent) as drafts:
            build_demo(draft := Path(drafts, DEMO), today)
            draft.rename(folder)
    set_language(folder, language)
    return folder


def _opened() -> list[Path]:
    with suppress(OSError, ValueError):
        lines = (home_folder() / OPENED).read_text(encoding="utf-8").splitlines()
        return [Path(line) for line in lines if Path(line, FILE_NAME).is_file()]
    return []
