"""`itsc rehearse`: try the strategies before a programme depends on one."""

import sys
from functools import partial

import itsc
from itsc.cli.arguments import Arguments, sharing_arguments
from itsc.cli.output import Format, Output, as_text, emit
from itsc.cli.progress import progress_bar
from itsc.text.catalogue import say


@sharing_arguments(itsc.rehearse)
def rehearse(arguments: Arguments, *, format: Format = None, output: Output = None) -> None:
    with progress_bar() as progress:
        table = itsc.rehearse(
            **arguments, progress=progress, notify=partial(print, file=sys.stderr)
        )
    goal = arguments["sensitivity"]
    legend = say("terminal.rehearsal_key", least=goal - arguments["tolerance"], goal=goal)
    emit(table, format, output, readable=lambda: f"{as_text(table)}\n\n{legend}")
