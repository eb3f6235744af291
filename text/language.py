"""The language in use: its gettext catalogue, and its conventions for numbers and dates."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from gettext import NullTranslations
from typing import NamedTuple


class Language(NamedTuple):
    locale: str
    translations: NullTranslations

    @property
    def tag(self) -> str:
        """The locale as a browser names it."""
        return self.locale.replace("_", "-")


# The sentences are written in British English, so it needs no catalogue.
ENGLISH = Language("en_GB", NullTranslations())
_language = ContextVar("language", default=ENGLISH)


class Plural(NamedTuple):
    """A sentence whose form depends on its figure called `count`."""

    one: str
    other: str


def N_(sentence: str) -> str:  # noqa: N802
    """Marks a sentence for translation when it is said, by gettext's usual name."""
    return sentence


def language() -> Language:
    return _language.get()


@contextmanager
def speaking(chosen: Language) -> Iterator[None]:
    token = _language.set(chosen)
    try:
        yield
    finally:
        _language.reset(token)
