"""Counts for DHIS2: as a file, or sent."""

import sys
from pathlib import Path

import itsc
from itsc.cli.arguments import Arguments, sharing_arguments
from itsc.cli.output import Format, Output, emit, tell, warn
from itsc.cli.progress import progress_bar
from itsc.schemas.errors import ItscError
from itsc.tasks.exchange.by_hand import data_value_set
from itsc.tasks.exchange.dhis2 import send_now
from itsc.tasks.exchange.values import as_json

MOST_REASONS, MOST_CHARACTERS = 5, 300


@sharing_arguments(itsc.send_dhis2)
def send_dhis2(arguments: Arguments) -> int:
    with progress_bar() as progress:
        sent = send_now(**arguments, progress=progress)
    if sent.accepted or sent.rejected.height:
        code = "exchange.checked" if arguments["dry_run"] else "exchange.accepted"
        tell(code, count=sent.accepted)
    else:
        tell("exchange.nothing_due")
    for note in sent.notes:
        print(note, file=sys.stderr)
    for reason in sent.rejected["reason"].unique(maintain_order=True).head(MOST_REASONS):
        if reason:
            warn("exchange.server_says", reason=reason[:MOST_CHARACTERS])
    return ItscError.exit_code if sent.rejected.height else 0


def export_data_values(folder: Path, format: Format, output: Output) -> None:
    """JSON unless another form is asked for, since only JSON says how things are named."""
    values, dhis2, notes = data_value_set(folder)
    if output and output.suffix.lower() in (".csv", ".xlsx"):
        format = format or "csv"
    format = format or "json"
    if format == "json":
        emit(values, "table", output, readable=lambda: as_json(values, dhis2))
    else:
        emit(values.rename(str.lower) if format == "csv" else values, format, output)
    for note in notes:
        warn(note)
