"""`itsc evaluate`: how good a score or a threshold is."""

import itsc
from itsc.cli.answers import ON_SCREEN, Display, groups, tenths
from itsc.cli.arguments import Arguments, sharing_arguments


@sharing_arguments(itsc.evaluate_threshold)
def threshold(arguments: Arguments, *, display: Display = ON_SCREEN) -> None:
    answer = itsc.evaluate_threshold(**arguments)
    figures = "^(assured_)?threshold$|^sensitivity.*$", "^(specificity|nnt|tests_saved)$"
    display.show(answer, answer.table.select(*groups(arguments), "confirmed", *figures))


@sharing_arguments(itsc.evaluate_missed)
def missed(arguments: Arguments, *, display: Display = ON_SCREEN) -> None:
    answer = itsc.evaluate_missed(**arguments)
    display.show(answer, answer.table.drop("threshold", "basis", "share_of_cases"))


@sharing_arguments(itsc.evaluate_psi)
def psi(arguments: Arguments, *, display: Display = ON_SCREEN) -> None:
    answer = itsc.evaluate_psi(**arguments)
    if arguments["data"] is None:
        display.show(answer)
    else:
        display.show(answer, answer.table.filter(tenths(answer.table)))
