"""`itsc share` and `itsc national`."""

import itsc
from itsc.cli.arguments import Arguments, sharing_arguments
from itsc.cli.jobs import FILE_REFUSED
from itsc.cli.output import Format, Output, as_text, emit, warn
from itsc.cli.progress import progress_bar
from itsc.flows.national import NationalPicture, run_national

SHOWN = (
    "programme product version screened current_threshold sensitivity sensitivity_low "
    "sensitivity_high decision recommended_threshold"
)


@sharing_arguments(itsc.share)
def share(arguments: Arguments) -> None:
    print(itsc.share(**arguments), flush=True)
    warn("national.shared")


@sharing_arguments(itsc.national)
def national(arguments: Arguments, *, format: Format = None, output: Output = None) -> int:
    with progress_bar() as progress:
        picture = run_national(**arguments, progress=progress)
    emit(picture.table, format, output, readable=lambda: _account(picture))
    for alert in picture.alerts:
        warn("terminal.alert", title=alert.title)
    for message in (*picture.unread.values(), *picture.warnings):
        warn(message)
    warn("national.written", report=picture.report, advice=picture.advice)
    return FILE_REFUSED if picture.unread else 0


def _account(picture: NationalPicture) -> str:
    return f"{picture.headline}\n\n{as_text(picture.table[SHOWN.split()])}"
