"""The names of months and weekdays, in the languages of countries that screen for TB."""

import re
from collections.abc import Sequence
from functools import cache

from itsc.schemas.vocabulary import fold

_LANGUAGES = (
    "en fr pt es ru id ms vi fil sw am so ha bn hi ne mr ta ur ar ar_IQ ar_MA fa ps th km lo my mn"
    " uk ro tr az kk ky uz tg ka hy de it nl"
)
_ENGLISH = "january february march april may june july august september october november december"
_IN_ENGLISH = {name[:n]: m for m, name in enumerate(_ENGLISH.split(), 1) for n in (3, 4, 9)}
# As people shorten or spell them, beside the standard names.
_OTHERS = {"fev": 2, "peb": 2, "pebruari": 2, "agt": 8, "agst": 8, "setiembre": 9, "nop": 11}


def words_in(text: str) -> list[str]:
    # Not \w, which leaves out the vowel signs of Indic scripts.
    return re.findall(r"[^\d\s,،./:'’()_-]+", text)


def month_of(words: Sequence[str]) -> int | None:
    """The month that some folded words name, after any weekday."""
    if len(words) == 1 and words[0] in _IN_ENGLISH:
        return _IN_ENGLISH[words[0]]
    months, _ = _names()
    ways = (n for n in range(len(words)) if n == 0 or is_weekday(words[:n]))
    return next(filter(None, (months.get("".join(words[n:])) for n in ways)), None)


def is_weekday(words: Sequence[str]) -> bool:
    return "".join(words) in _names()[1]


@cache
def _names() -> tuple[dict[str, int], set[str]]:
    # Most files have no names in their dates, or only English ones.
    from babel import Locale  # noqa: PLC0415

    meanings: dict[str, set[int]] = {name: {month} for name, month in _OTHERS.items()}
    weekdays = set()
    for locale in map(Locale.parse, _LANGUAGES.split()):
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                weekdays |= set(map(_key, locale.days[context][width].values()))
                for month, name in locale.months[context][width].items():
                    for key in (_key(name), _key(name)[:3] if name.isascii() else ""):
                        meanings.setdefault(key, set()).add(month)
    # A name that means two months is read as neither.
    months = {name: min(found) for name, found in meanings.items() if len(found) == 1}
    return months | _IN_ENGLISH, weekdays


def _key(name: str) -> str:
    return "".join(words_in(fold(name)))
