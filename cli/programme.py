"""Commands that change a programme folder."""

import os
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from itsc.cli.arguments import Day, Folder, Product, Version
from itsc.cli.output import progress_bar, warn
from itsc.schemas.errors import UsageError

if TYPE_CHECKING:
    from itsc.flows.pipeline import Outcome

FILE_REFUSED = 3
MOST_FILES_LISTED = 10


def demo(folder: Path = Path("itsc-demo"), /) -> int:
    """Build a synthetic programme, run it, and warn where the report is.

    Parameters
    ----------
    folder
        A new or empty folder to build it in.
    """
    from itsc.tasks.programme.demo import build_demo

    build_demo(folder, date.today())
    return run(folder)


def init(folder: Folder, /) -> None:
    """Start a programme folder, with commented settings and blank file templates."""
    from itsc.tasks.programme.starting import init_programme

    init_programme(folder)
    print(
        f"1. Edit {folder / 'programme.toml'}: the goal, and your CAD product and threshold.\n"
        f"2. Put CAD and Xpert exports in {folder / 'inbox'}. "
        f"Blank forms are in {folder / 'templates'}.\n"
        f"3. Run: itsc run {folder}"
    )


def run(folder: Folder, /, *, as_of: Day | None = None) -> int:
    """Load new files, recompute, recommend, alert and report.

    Parameters
    ----------
    as_of
        Count only what is dated up to this day. Default: today.
    """
    if os.environ.get("PREFECT_API_URL"):
        from itsc.flows.monitor import run_in_flow

        outcome = run_in_flow(folder, as_of)
    else:
        from itsc.flows.pipeline import run_programme

        with progress_bar() as progress:
            outcome = run_programme(folder, as_of, progress=progress)
    print(_account(folder, outcome))
    for note in outcome.intake.filter(status="refused")["note"]:
        warn(f"\nRefused: {note}")
    for sentence in outcome.unsent:
        warn(sentence)
    return FILE_REFUSED if outcome.refused else 0


def apply(
    folder: Folder,
    /,
    *,
    threshold: float,
    start: Annotated[Day, Parameter(name="--from")],
    site: tuple[str, ...] = (),
    group: tuple[str, ...] = (),
    product: Product = None,
    version: Version = None,
) -> None:
    """Record a threshold change that has been made on the devices.

    Parameters
    ----------
    threshold
        The new threshold.
    start
        The first day on which it was in force.
    site
        Only at this site. Repeat for more.
    group
        Only for this subgroup level, written as prior_tb=yes. Repeat for more.
    """
    from itsc.tasks.programme.corrections import apply_threshold

    if (site and group) or not all("=" in each for each in group):
        raise UsageError("Give either --site NAME or --group COLUMN=LEVEL.")
    groups = [("site", name) for name in site] + [each.partition("=")[::2] for each in group]
    for change in apply_threshold(
        folder, threshold, start, groups=groups, product=product, version=version
    ):
        whom = f" where {change.subgroup} is {change.level}" if groups else ""
        print(f"Recorded: {change.product} {change.version} at {threshold:g} from {start}{whom}.")
    print(f"To bring the reports up to date: itsc run {folder}")


def withdraw(
    folder: Folder, file: Path, /, *, every_save: bool = False, undo: bool = False
) -> None:
    """Take a wrongly loaded file's rows out of the analysis.

    Parameters
    ----------
    file
        The file's name in the inbox.
    every_save
        Also what was loaded earlier under the same name.
    undo
        Put the rows back.
    """
    from itsc.tasks.programme import corrections

    print(corrections.withdraw(folder, file, every_save=every_save, undo=undo))
    print(f"To bring the reports up to date: itsc run {folder}")


def _account(folder: Path, outcome: "Outcome") -> str:
    fresh = outcome.intake.filter(outcome.intake["file"].is_in(outcome.loaded))
    lines = ["No file was loaded." if outcome.refused else "No new files."]
    if outcome.loaded:
        totals = fresh.select("read", "kept", "repeated", "set_aside").sum().row(0)
        counts = "{:,} rows read: {:,} kept, {:,} repeated, {:,} set aside.".format(*totals)
        lines = [f"Loaded {fresh.height:,} file(s). {counts}"]
    noted = fresh.vstack(outcome.intake.filter(status="waiting")).drop_nulls("note")
    lines += [f"{file}: {note}" for file, note in noted["file", "note"].rows()[:MOST_FILES_LISTED]]
    if outcome.problems:
        lines.append(f"{outcome.problems:,} row(s) need a look. For the list: itsc lists {folder}")
    alerts = [f"Alert: {alert.title}" for alert in outcome.alerts]
    return "\n".join([*lines, "", outcome.headline, "", *alerts, f"Report: {outcome.report}"])
