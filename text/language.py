"""The language in use: its gettext catalogue, and its conventions for numbers and dates."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO
from typing import NamedTuple

from itsc.schemas.languages import LanguageCode, spoken

# Mozambique's 12 345 cannot be misread in Brazil, as Brazil's 12.345 could be elsewhere.
LOCALES: dict[LanguageCode, str] = {"en": "en_GB", "fr": "fr", "pt": "pt_MZ"}


class Language(NamedTuple):
    locale: str
    translations: NullTranslations

    @property
    def tag(self) -> str:
        """The locale as a browser names it."""
        return self.locale.replace("_", "-")


class Plural(NamedTuple):
    """A sentence whose form depends on its figure called `count`."""

    one: str
    other: str


def N_(sentence: str) -> str:  # noqa: N802
    """Marks a sentence for translation when it is said, by gettext's usual name."""
    return sentence


def language() -> Language:
    return _loaded(spoken())


@cache
def _loaded(code: LanguageCode) -> Language:
    if code == "en":
        return Language(LOCALES[code], NullTranslations())
    from babel.messages import mofile, pofile  # noqa: PLC0415 (English needs no catalogue)

    compiled = BytesIO()
    with (files(__package__) / "locales" / f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source), use_fuzzy=False)
    return Language(LOCALES[code], GNUTranslations(BytesIO(compiled.getvalue())))
