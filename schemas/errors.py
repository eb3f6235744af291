"""Errors that a user can put right. No figure of theirs is a cell, which may hold a name."""

from typing import Any

from itsc.schemas.languages import speaking, spoken
from itsc.schemas.messages import Message


class ItscError(Exception):
    """The work could not be done. Its text says where, what, and what to do next."""

    exit_code = 1

    def __init__(self, code: str | Message, /, **figures: Any) -> None:
        self.message = code if isinstance(code, Message) else Message(code, **figures)
        self.language = spoken()
        super().__init__(self.message)

    def __str__(self) -> str:
        # The one import that points up: whoever prints an error must get words.
        from itsc.text.catalogue import say  # noqa: PLC0415

        with speaking(self.language):
            return say(self.message)


class UsageError(ItscError, ValueError):
    """A wrong argument or setting."""

    exit_code = 2


class RefusedFileError(ItscError):
    """A whole file cannot be read as it stands."""


class BusyFileError(ItscError):
    """A file is locked or still being written, so a later attempt may work."""


class UnexpectedError(ItscError):
    """A fault in itsc or a library, which trying again will not cure."""
