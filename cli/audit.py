"""`itsc plan audit`: whom to test below the threshold."""

import polars as pl

import itsc
from itsc.cli.arguments import Arguments, sharing_arguments
from itsc.cli.output import Format, Output, emit
from itsc.text.catalogue import say


@sharing_arguments(itsc.plan_audit)
def audit(arguments: Arguments, *, format: Format = None, output: Output = None) -> None:
    plan = itsc.plan_audit(**arguments)
    emit(plan, format, output, readable=lambda: _sheet(plan))


def _sheet(plan: pl.DataFrame) -> str:
    bands = plan.to_dicts()
    size = "terminal.audit_unsized" if bands[0]["precision"] is None else "terminal.audit_size"
    lines = "\n".join(say("terminal.audit_band", **band) for band in bands)
    return "\n\n".join([lines, say(size, **bands[0]), say("terminal.at_the_van")])
