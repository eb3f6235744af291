"""A progress bar, for when a person is watching."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich import markup, progress
from rich.console import Console

from itsc.schemas.progress import Progress, silent
from itsc.text.catalogue import say


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    with progress.Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(say("terminal.starting"), total=None)
        yield lambda doing, done, total: bar.update(
            task, description=markup.escape(say(doing)), completed=done, total=total
        )
