"""Which language is in use. Errors and answers note it, as they are put into words later."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Literal, cast, get_args

LanguageCode = Literal["en", "fr", "pt"]
NATIONAL_FILE = "national.toml"
LANGUAGE_LINE = re.compile(r"""^[ \t]*["']?language["']?[ \t]*=[ \t]*["'](\w*)["']""", re.MULTILINE)
_spoken: ContextVar[LanguageCode] = ContextVar("language", default="en")


def spoken() -> LanguageCode:
    return _spoken.get()


@contextmanager
def speaking(code: LanguageCode) -> Iterator[None]:
    token = _spoken.set(code)
    try:
        yield
    finally:
        _spoken.reset(token)


def settings_file(folder: Path) -> Path:
    """A national team's, if the folder has one, or else a programme's."""
    return national if (national := folder / NATIONAL_FILE).exists() else folder / "programme.toml"


def speaking_for(folder: object) -> AbstractContextManager[None]:
    """A programme's language, if this is a programme's folder.

    The one line is read by itself, so that a fault elsewhere in the file is told in that language.
    """
    if isinstance(folder, str | Path):
        with suppress(OSError, ValueError):
            settings = settings_file(Path(folder)).read_text("utf-8-sig", errors="replace")
            line = LANGUAGE_LINE.search(settings)
            code = line[1] if line and line[1] in get_args(LanguageCode) else "en"
            return speaking(cast(LanguageCode, code))
    return nullcontext()
