"""`itsc evaluate bias` and `reference`: Xpert as an imperfect reference."""

import itsc
from itsc.cli.answers import ON_SCREEN, Display
from itsc.cli.arguments import Arguments, sharing_arguments


@sharing_arguments(itsc.evaluate_bias)
def bias(arguments: Arguments, *, display: Display = ON_SCREEN) -> None:
    answer = itsc.evaluate_bias(**arguments)
    display.show(answer, answer.table.drop("sensitivity", "specificity", "covariance"))


@sharing_arguments(itsc.evaluate_reference)
def reference(arguments: Arguments, *, display: Display = ON_SCREEN) -> None:
    answer = itsc.evaluate_reference(**arguments)
    display.show(answer)
