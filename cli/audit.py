"""`itsc plan audit`: whom to test below the threshold."""

import json
from datetime import date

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
    whole = bands[0]
    paragraphs = [
        "\n".join(say("terminal.audit_band", **band) for band in bands),
        say("terminal.audit_size" if whole["precision"] else "terminal.audit_unsized", **whole),
    ]
    if not whole["settles"]:
        paragraphs.append(say("terminal.audit_alternatives", **whole))
    paragraphs.append(say("terminal.at_the_van"))
    if all(band["id_endings"] for band in bands):
        paragraphs.append(say("terminal.pick_by_id"))
        paragraphs += [
            say(
                "terminal.audit_setting",
                day=date.today(),
                start=band["start"],
                endings=json.dumps(band["id_endings"].split()),
            )
            for band in bands
        ]
    return "\n\n".join(paragraphs)
