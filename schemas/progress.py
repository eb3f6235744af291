"""How long work says where it has got to."""

from collections.abc import Callable

# What is being done, how many parts are finished, and how many there are.
Progress = Callable[[str, int, int], None]


def silent(doing: str, done: int, total: int) -> None:
    """Report to nobody."""
