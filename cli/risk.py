"""`itsc evaluate risk`."""

import itsc
from itsc.cli.answers import ON_SCREEN, Display
from itsc.cli.arguments import Arguments, sharing_arguments

MOST_ROWS = 15


@sharing_arguments(itsc.evaluate_risk)
def risk(arguments: Arguments, *, display: Display = ON_SCREEN) -> None:
    answer = itsc.evaluate_risk(**arguments)
    smooth = answer.table.filter(method="smooth").drop("method", "^perfect_.*$")
    display.show(answer, smooth.gather_every(len(smooth) // MOST_ROWS + 1))
