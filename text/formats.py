"""Numbers, dates, lists and names, as the language in use writes them.

A sentence names one of these for each of its figures, as in `{rows:count}`.
"""

import os
import re
import shlex
import sys
from collections.abc import Callable, Sequence
from datetime import date
from functools import cache, partial
from math import ceil, floor
from string import Formatter
from typing import Any

from babel import Locale, dates, lists, numbers

from itsc.text.language import N_, Plural, language

# Controls would break XML or steer a terminal, and direction marks would reorder other text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
MOST_LISTED = 5
WINDOWS = sys.platform == "win32"
# Babel would parse both again for every figure in a table.
_locale, _pattern = cache(Locale.parse), cache(numbers.parse_pattern)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def typed(word: str) -> str:
    """One argument of a suggested command, quoted for the user's shell."""
    if not WINDOWS:
        return shlex.quote(word)
    if re.fullmatch(r"[\w.:\\/=+-]+", word):
        return word
    # Double quotes suit both shells, but for what PowerShell expands in them. Only cmd sets PROMPT.
    if re.search("[$`]", word) and "PROMPT" not in os.environ:
        return "'{}'".format(re.sub("['‘’]", r"\g<0>\g<0>", word))
    return '"{}"'.format(word.replace('"', '""'))


def fixed(value: float, places: int) -> str:
    return _number(value, "#,##0." + "0" * places)


def count(value: float) -> str:
    return _number(value, "#,##0")


def decimal(value: float) -> str:
    return fixed(value, 1)


def exact(value: float) -> str:
    """A threshold or a setting, with the decimals that it was given."""
    return _number(value, "#,##0.#######")


def about(value: float) -> str:
    """An expected count, with no more digits than an estimate deserves."""
    return decimal(value) if value < 3 else count(float(f"{value:.3g}"))


def rounded(value: float) -> int:
    """The whole number that `about` shows. Sums and costs start from it, so that they add up."""
    return round(float(f"{value:.3g}"))


def rough(value: float) -> str:
    """The same, standing alone: 2, not 2.0."""
    return _number(value, "0.#") if value < 3 else about(value)


def percent(share: float, places: int = 0, *, padded: bool = True) -> str:
    locale = _locale(language().locale)
    # The locale's own pattern knows whether a space comes before the sign.
    pattern = locale.percent_formats[None].pattern
    decimals = "." + ("0" if padded else "#") * places if places else ""
    return numbers.format_percent(share, _pattern(pattern.replace("0", f"0{decimals}")), locale)


def share(value: float) -> str:
    """Whole points, unless they would round to all or none."""
    return percent(value, 1 if 0 < value < 0.01 or 0.99 < value < 1 else 0)


def target(value: float) -> str:
    """A share that was set, with the decimals that it was given."""
    return percent(value, 2, padded=False)


def separators() -> dict[str, str]:
    """For numbers that something else writes. The names are d3's."""
    return _separators(language().locale)


def day(when: date | str) -> str:
    return _date(when, "yMMMd")


def month(when: date | str) -> str:
    return _date(when, "yMMM")


def long_month(when: date | str) -> str:
    return _date(when, "yMMMM")


def listed(names: Sequence[str], most: int = MOST_LISTED) -> str:
    """Names joined by commas and a last "and", cut short when there are many."""
    if len(names) > most + 1:
        names = [*names[:most], fill(N_("{count:count} more"), count=len(names) - most)]
    return lists.format_list(names, locale=language().locale)


def alternatives(names: Sequence[str]) -> str:
    return lists.format_list(names, "or", language().locale)


def duration(months: float) -> str:
    if months > 36:
        return fill(Plural("a year", "{count:count} years"), count=round(months / 12))
    return fill(Plural("a month", "{count:exact} months"), count=months)


def span(low: float, high: float, write: Callable[[float], str]) -> str:
    if write(low) == write(high):
        return write(low)
    return fill(N_("{low} to {high}"), low=write(low), high=write(high))


def ordinal_form(number: int) -> str:
    """Which of Unicode's categories, such as "two" for 22nd, the number's ordinal falls in."""
    return Locale.parse(language().locale).ordinal_form(number)


def fill(sentence: str | Plural, /, **figures: Any) -> str:
    """A sentence in the language in use, with its figures written in."""
    locale, translations = language()
    if isinstance(sentence, Plural):
        # gettext counts in whole numbers, and 1.5 is singular in French alone.
        singular = _locale(locale).plural_form(figures["count"]) == "one"
        whole = (floor if singular else ceil)(figures["count"])
        return _Figures().format(translations.ngettext(*sentence, whole), **figures)
    return _Figures().format(translations.gettext(sentence), **figures)


class _Figures(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return FORMATS[format_spec](value)


def _number(value: float, pattern: str) -> str:
    return numbers.format_decimal(value, _pattern(pattern.rstrip(".")), _locale(language().locale))


@cache
def _separators(locale: str) -> dict[str, str]:
    return {
        "decimal": numbers.get_decimal_symbol(locale),
        "thousands": numbers.get_group_symbol(locale),
        "percent": numbers.format_percent(0, locale=locale).removeprefix("0"),
    }


def _date(when: date | str, skeleton: str) -> str:
    # A stored date comes back as text.
    return dates.format_skeleton(skeleton, date.fromisoformat(str(when)), locale=language().locale)


FORMATS: dict[str, Callable[[Any], str]] = {
    "": str,
    "name": printable,
    "typed": typed,
    "count": count,
    "decimal": decimal,
    "3f": partial(fixed, places=3),
    "6f": partial(fixed, places=6),
    "exact": exact,
    "setting": "{:g}".format,  # as programme.toml or a command must have it, in any language
    "about": about,
    "rough": rough,
    "0%": percent,
    "1%": partial(percent, places=1),
    "2%": partial(percent, places=2),
    "share": share,
    "target": target,
    "points": lambda value: _number(abs(value) * 100, "0.#"),
    "day": day,
    "month": month,
    "long_month": long_month,
    "duration": duration,
    "and": listed,
    "or": alternatives,
    "commas": ", ".join,
    "lines": "\n".join,
}
