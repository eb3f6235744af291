"""The number formats that change what a cell says: 0042, 57%, or a word for a code.

One that only rounds or groups digits does not, as a device compares the whole score.
"""

import re
from decimal import Decimal

_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|.')
_EQUALS = re.compile(r"\[=(-?\d+)\]")


def changes_meaning(code: str) -> bool:
    return any(shown_as(number, code) != number for number in ("0", "1", "2"))


def shown_as(number: str, code: str) -> str:
    value = Decimal(number)
    tokens = [token for token in _section(code, value) if token[0] not in "[_*"]
    marks = "".join(token for token in tokens if token[0] not in '"\\')
    if "%" in marks:
        return f"{value.scaleb(2):f}%"
    places = marks.count("0")
    is_padded = places > 1 and re.fullmatch(r"[0 /-]+", marks) and value == int(value) >= 0
    if not is_padded and marks.strip(" -"):
        return number
    # The digits fill the zeros from the right.
    digits = str(int(value)).zfill(places)
    pieces = [digits[: len(digits) - places + 1], *digits[len(digits) - places + 1 :]]
    return "".join(
        pieces.pop(0) if token == "0" else token.strip('"').removeprefix("\\") for token in tokens
    )


def _section(code: str, value: Decimal) -> list[str]:
    """A format has a section for each condition, or else for positive, negative and zero."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        sections += [[]] if token == ";" else []
        sections[-1] += [] if token == ";" else [token]
    if re.search(r"\[[<>]", code):
        return ["General"]
    if _EQUALS.search(code):
        conditions = (_EQUALS.search("".join(section)) for section in sections)
        fitting = (
            s for s, c in zip(sections, conditions, strict=True) if not c or int(c[1]) == value
        )
        return next(fitting, ["General"])
    index = 0 if value > 0 else 1 if value < 0 else 2
    # Accounts show 0 as a dash, and it is still 0.
    section = sections[index if index < len(sections) else 0]
    return ["General"] if '"-"' in section and not value else section
