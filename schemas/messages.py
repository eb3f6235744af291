"""What users are told, as a code with its figures. `itsc.text` has the words for each code."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, init=False)
class Message:
    """Figures are anything that JSON can hold, dates, paths, dataclasses and other messages.

    Some messages are stored, so a released code must keep working with the figures it had.
    """

    code: str
    figures: dict[str, Any]

    def __init__(self, code: str, /, **figures: Any) -> None:
        vars(self).update(code=code, figures=figures)
