"""`itsc run` and `itsc check`, and the account that each gives of its work."""

import os
from collections.abc import Sequence
from pathlib import Path

import polars as pl

import itsc
from itsc.cli.arguments import Arguments, sharing_arguments
from itsc.cli.output import Format, Output, as_text, emit, warn
from itsc.cli.progress import progress_bar
from itsc.flows.pipeline import check_job, monitor_job
from itsc.flows.running import Job, Outcome, run_job
from itsc.tasks.programme.queries import latest_checks
from itsc.text.catalogue import say
from itsc.text.notices import Notice

FILE_REFUSED = 3
MOST_FILES_LISTED, MOST_FAILURES_SHOWN = 10, 40


@sharing_arguments(itsc.run)
def run(arguments: Arguments) -> int:
    if os.environ.get("PREFECT_API_URL"):
        from itsc.flows.monitor import run_in_flow  # noqa: PLC0415 (Prefect)

        outcome = run_in_flow(**arguments)
    else:
        outcome = with_progress(monitor_job, arguments)
    print(_account(arguments["folder"], outcome))
    return warn_of_trouble(outcome)


@sharing_arguments(itsc.run)
def check(arguments: Arguments, *, format: Format = None, output: Output = None) -> int:
    outcome = with_progress(check_job, arguments)
    results = latest_checks(arguments["folder"])
    emit(results, format, output, readable=lambda: _failures(results))
    return warn_of_trouble(outcome, outcome.alerts)


def with_progress(job: Job, arguments: Arguments) -> Outcome:
    with progress_bar() as progress:
        return run_job(job, **arguments, progress=progress)


def warn_of_trouble(outcome: Outcome, alerts: Sequence[Notice] = ()) -> int:
    """Gives the exit code."""
    for alert in alerts:
        warn("terminal.alert", title=alert.title)
    for note in outcome.intake.filter(status="refused")["note"]:
        warn("terminal.refused", note=note)
    for message in outcome.unsent + outcome.warnings:
        warn(message)
    return FILE_REFUSED if outcome.refused else 0


def _account(folder: Path, outcome: Outcome) -> str:
    fresh = outcome.intake.filter(outcome.intake["file"].is_in(outcome.loaded))
    lines = [say("terminal.none_loaded" if outcome.refused else "terminal.nothing_new")]
    if outcome.loaded:
        totals = fresh.select("read", "kept", "repeated", "set_aside").sum().row(0, named=True)
        lines = [say("terminal.loaded", count=fresh.height, **totals)]
    noted = fresh.vstack(outcome.intake.filter(status="waiting")).drop_nulls("note")
    lines += [say("terminal.file_note", **row) for row in noted.head(MOST_FILES_LISTED).to_dicts()]
    if outcome.problems:
        lines.append(say("terminal.problems", count=outcome.problems, folder=folder))
    alerts = [say("terminal.alert", title=alert.title) for alert in outcome.alerts]
    report = say("terminal.report", path=outcome.report)
    return "\n".join([*lines, "", outcome.headline, "", *alerts, report])


def _failures(results: pl.DataFrame) -> str:
    if results.is_empty():
        return say("terminal.nothing_to_check")
    failed = results.filter(~pl.col("passed")).sort("month", descending=True, maintain_order=True)
    lines = [say("terminal.checks_failed", failed=failed.height, count=results.height)]
    shown = failed.head(MOST_FAILURES_SHOWN)
    if shown.height:
        found = pl.Series([say("checks.value", **row) for row in shown.to_dicts()])
        month = pl.col("month").dt.strftime("%Y-%m")
        lines.append(
            as_text(shown.select("site", month, "check", found.alias("found"), "expected"))
        )
    if failed.height > shown.height:
        lines.append(say("terminal.latest_failures"))
    return "\n".join(lines)
