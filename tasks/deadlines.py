"""A limit on the whole of a call to another system.

Libraries' timeouts are for each read, which a trickle of bytes would satisfy for ever.
"""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread


def within[Result](seconds: float, work: Callable[[], Result], thread: str) -> Result:
    """Raises TimeoutError, and leaves the work to a thread that cannot hold up the exit."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, name=thread, daemon=True).start()
    return outcome.result(seconds)
