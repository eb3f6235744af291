"""How long work says where it has got to."""

from collections.abc import Callable

from itsc.schemas.messages import Message

# What is being done, how many parts are finished, and how many there are.
Progress = Callable[[Message, int, int], None]


def silent(doing: Message, done: int, total: int) -> None:
    """Report to nobody."""
