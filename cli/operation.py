"""Commands for leaving a programme to run by itself."""

import os
import signal
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

from itsc.cli.arguments import Day, Folder
from itsc.cli.output import Format, Output, as_text, emit, progress_bar, warn
from itsc.cli.programme import FILE_REFUSED
from itsc.schemas.errors import ItscError, UsageError

if TYPE_CHECKING:
    import polars as pl

    from itsc.flows.pipeline import Outcome
    from itsc.schemas.operation import Schedule

MOST_FAILURES_SHOWN = 40
Port = Annotated[
    int,
    Parameter(env_var="PREFECT_SERVER_API_PORT", validator=validators.Number(gte=0, lte=65_535)),
]


def check(
    folder: Folder, /, *, as_of: Day | None = None, format: Format = None, output: Output = None
) -> int:
    """Check each site's month: volume, invalid images, failed runs, testing, linking, turnaround.

    Parameters
    ----------
    as_of
        Count only what is dated up to this day. Default: today.
    """
    from itsc.flows.pipeline import CHECK_STEPS, run_programme
    from itsc.tasks.quality.checks import latest_results

    with progress_bar() as progress:
        outcome = run_programme(folder, as_of, steps=CHECK_STEPS, progress=progress)
    results = latest_results(folder)
    emit(results, format, output, readable=lambda: _failures(results))
    return _conclude(outcome)


def serve(folder: Folder, /, *others: Path, port: Port = 0) -> None:
    """Run the schedules on this machine until Ctrl-C, with a local Prefect server.

    Parameters
    ----------
    others
        More programmes.
    port
        The dashboard's port, or 0 for any free one.
    """
    from itsc.flows.server import local_server

    schedules = _schedules([each.resolve() for each in (folder, *others)])
    own_server = not os.environ.get("PREFECT_API_URL")
    # A service manager, or a shell that started this in the background, must be able to stop it.
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, signal.default_int_handler)
    try:
        with local_server(next(iter(schedules)), port) if own_server else nullcontext() as sign_in:
            # Prefect reads its settings as it is imported, so this has to come after the server.
            from itsc.flows.serving import serve_programmes

            serve_programmes(schedules, sign_in, lambda line: print(line, flush=True))
    except KeyboardInterrupt:
        pass
    print("Stopped.")


def send_report(folder: Folder, /, *, as_of: Day | None = None) -> int:
    """Bring the reports up to date, and send the managers' brief to the addresses under [alerts].

    Parameters
    ----------
    as_of
        Count only what is dated up to this day. Default: today.
    """
    from itsc.flows.pipeline import REPORT_STEPS, run_programme

    _addressed(folder)
    with progress_bar() as progress:
        outcome = run_programme(folder, as_of, steps=REPORT_STEPS, progress=progress)
    code = _conclude(outcome)
    if outcome.unsent:
        return ItscError.exit_code
    print("Every recipient has today's report.")
    return code


def test_alert(folder: Folder, /) -> int:
    """Send a test message to each address under [alerts]."""
    from itsc.tasks.alerts.recipients import Message, recipients_of

    name, addresses = _addressed(folder)
    message = Message("test", "test alert", "Alerts reach this address. Nothing needs doing.")
    code = 0
    for recipient in recipients_of(addresses):
        if fault := recipient.send(name, message):
            warn(fault)
            code = ItscError.exit_code
        else:
            print(f"{recipient.label} took the message.")
    return code


def backup(folder: Folder, target: Path | None = None, /) -> None:
    """Copy the store and the settings into one file.

    Parameters
    ----------
    target
        A new .zip file, or a folder for a dated one. Default: store/backups.
    """
    from itsc.tasks.programme.backups import back_up

    path = back_up(folder, target, datetime.now())
    print(f"Written to {path}. It holds people's IDs, so keep it as safe as the store.")


def restore(folder: Folder, backup: Path, /) -> None:
    """Put a backup's store in place, keeping the present one beside it.

    Parameters
    ----------
    backup
        A file that `itsc backup` made.
    """
    from itsc.tasks.programme import backups

    print(*backups.restore(folder, backup, datetime.now()), sep="\n")
    print(f"To load newer files and bring the reports up to date: itsc run {folder}")


def _schedules(folders: list[Path]) -> dict[Path, "Schedule"]:
    """Wrong settings in one programme must not keep the others from starting."""
    from itsc.schemas.operation import Schedule
    from itsc.schemas.settings import load_settings

    schedules, faults = {}, {}
    for folder in folders:
        try:
            schedules[folder] = load_settings(folder).schedule
        except UsageError as error:
            faults[folder] = str(error)
    if not schedules:
        raise UsageError("\n".join(faults.values()))
    for fault in faults.values():
        warn(f"{fault}\nIt gets the default schedule, and its runs fail until that is put right.")
    return schedules | dict.fromkeys(faults, Schedule())


def _addressed(folder: Path) -> tuple[str, tuple[str, ...]]:
    from itsc.schemas.settings import FILE_NAME, load_settings

    settings = load_settings(folder)
    if not settings.alerts.to:
        raise UsageError(
            f"{folder / FILE_NAME} names nobody to send to. Under [alerts], list Apprise URLs: "
            'to = ["${ITSC_ALERT_URL}"]'
        )
    return settings.name, settings.alerts.to


def _conclude(outcome: "Outcome") -> int:
    refusals = outcome.intake.filter(status="refused")["note"]
    alerts = [f"Alert: {alert.title}" for alert in outcome.alerts]
    for line in (*alerts, *outcome.unsent, *(f"Refused: {note}" for note in refusals)):
        warn(line)
    return FILE_REFUSED if outcome.refused else 0


def _failures(results: "pl.DataFrame") -> str:
    import polars as pl

    from itsc.schemas.expectations import MEASURES

    if results.is_empty():
        return "Nothing to check yet: no site has a month with enough people."
    failed = results.filter(~pl.col("passed")).sort("month", descending=True, maintain_order=True)
    lines = [f"{failed.height:,} of {results.height:,} checks failed."]
    rows = [
        (site, f"{month:%Y-%m}", name, MEASURES[name].written(value), expected)
        for site, month, name, value, expected, _ in failed.head(MOST_FAILURES_SHOWN).rows()
    ]
    if rows:
        names = ["site", "month", "check", "found", "expected"]
        lines.append(as_text(pl.DataFrame(rows, names, orient="row")))
    if failed.height > len(rows):
        lines.append("These are the latest. For all of them, add --format csv.")
    return "\n".join(lines)
