"""`itsc compare`: products or versions on the same X-rays."""

import itsc
from itsc.cli.answers import ON_SCREEN, Display, groups
from itsc.cli.arguments import Arguments, sharing_arguments


@sharing_arguments(itsc.compare)
def compare(arguments: Arguments, *, display: Display = ON_SCREEN) -> None:
    answer = itsc.compare(**arguments)
    names = *groups(arguments), "score"
    matched = "^(threshold|sensitivity|tests_saved|nnt|who_specificity|meets_who)$"
    display.show(
        answer,
        answer.table.select(*names, "^auc(_low|_high|_difference)?$", "z", "p_value"),
        answer.table.select(*names, matched),
    )
