"""Errors that a user can put right. Their text never quotes a cell, which may hold a name."""


class ItscError(Exception):
    """The work could not be done. The message says where, what, and what to do next."""

    exit_code = 1


class UsageError(ItscError, ValueError):
    """A wrong argument or setting."""

    exit_code = 2


class RefusedFileError(ItscError):
    """A whole file cannot be read as it stands."""


class BusyFileError(ItscError):
    """A file is locked or still being written, so a later attempt may work."""
