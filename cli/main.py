"""The `itsc` command. Each command's module, with its libraries, is imported only when it runs."""

import gc
import io
import os
import sys
from pathlib import Path

from cyclopts import App, CycloptsError, Group, Parameter

import itsc
from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.languages import speaking_for

# Each command is named by its module and function in this folder.
SECTIONS = {
    "Run a programme": {
        "app:app": "Do all of this in the browser, on this computer alone.",
        "starting:demo": "Build a synthetic programme, run it, and say where the report is.",
        "starting:init": "Start a programme folder, with commented settings and blank templates.",
        "jobs:run": "Load new files, recompute, recommend, alert and report.",
        "views:status": "Show the thresholds in force, the advice and any problems in the data.",
        "recording:apply": "Record a threshold change that has been made on the devices.",
        "report:report": "Write the page, brief and workbook for a period or a site.",
        "views:export": "Print one of the programme's tables.",
        "lists:lists": "Write the data officer's workbook: rows to fix, and people to follow up.",
        "recording:withdraw": "Take a wrongly loaded file's rows out of the analysis.",
    },
    "Leave it running": {
        "serve:serve": "Run the schedules on this machine until Ctrl-C, on a local Prefect server.",
        "jobs:check": "Check each site's month: volume, images, failed runs, testing and linking.",
        "alerts:send_report": "Renew the reports, and send the brief to the addresses in [alerts].",
        "alerts:test_alert": "Send a test message to each address under [alerts].",
        "exchange:send_dhis2": "Send DHIS2 the finished months' counts, or try it in a dry run.",
        "backups:backup": "Copy the store and the settings into one file.",
        "backups:restore": "Put a backup's store in place, keeping the present one beside it.",
    },
    "The national picture": {
        "national:share": "Write one file of counts, to send to the national team.",
        "national:national": "Put regions' counts together, and advise each with the others' help.",
    },
    "Study and plan": {
        "analyse:analyse": "Give one file's sensitivity, NNT and tests saved at every threshold.",
        "compare:compare": "Compare two products or versions on the same X-rays.",
        "rehearse:rehearse": "Play the four ways to choose a threshold on a fully tested cohort.",
    },
}
# By section, name and summary.
FAMILIES = {
    ("Run a programme", "correct", "Say whose a result is, or that a row or a save is wrong."): {
        "correct:match": "Say which screened person a laboratory's ID belongs to.",
        "correct:accept": "Accept the near matches that differ only in zeros, case or punctuation.",
        "correct:not_ours": "Say that results belong to someone whom the programme did not screen.",
        "correct:wrong": "Leave out one row, however often it is exported again.",
        "correct:undo": "Take back one of those corrections.",
        "correct:keep": "Keep, or bring back, the rows that a file's latest save left out.",
        "correct:drop": "Confirm that the rows which a save left out were meant to go.",
    },
    ("Leave it running", "daily", "Have Task Scheduler or cron run the schedules."): {
        "daily:on": "Turn the daily run on. It needs no administrator, and nothing left running.",
        "daily:off": "Turn the daily run off.",
        "daily:status": "Say whether the daily run is on.",
        "daily:run": "Run the jobs whose time has come. The scheduler does this every hour.",
    },
    ("Study and plan", "plan", "Size and cost a study, an audit, a programme or a trial."): {
        "plan:study": "Size a calibration study, cross-sectional and case-control.",
        "audit:audit": "Plan the random tests below the threshold that show what it misses.",
        "plan:cost": "Give cases found and missed, cartridges and cost at each threshold.",
        "plan:pooling": "Give the scores to leave, to pool and to test singly, and the cartridges.",
        "plan:screening": "Give the people, months and cost needed to find some number with TB.",
        "plan:trial": "Choose the cut-off for enrolling a trial, by the model selection metric F.",
    },
    ("Study and plan", "evaluate", "Judge a score, a threshold or the reference test."): {
        "evaluate:threshold": "Pick a threshold from a study, and say how it will do elsewhere.",
        "risk:risk": "Show whether the score can rule TB out, or in: risk by percentile.",
        "evaluate:missed": "Show whether the people with TB who are missed differ from the rest.",
        "evaluate:psi": "Give the predictive summary index, PPV + NPV - 1, with its contours.",
        "reference:bias": "Show how false Xpert positives would distort a study.",
        "reference:reference": "Adjust CAD's accuracy for false Xpert positives, given cultures.",
    },
}


def _register(parent: App, commands: dict[str, str], group: Group | None = None) -> None:
    for place, (home, summary) in enumerate(commands.items()):
        name = home.partition(":")[2].replace("_", "-")
        parent.command(f"itsc.cli.{home}", name=name, help=summary, group=group, sort_key=place)


def _build() -> App:
    built = App(
        name="itsc",
        help="Keeps the CAD threshold of a tuberculosis screening programme calibrated.",
        help_epilogue="`itsc --version` says which release this is.",
        default_parameter=Parameter(negative=()),
        version_flags=(),
        result_action="return_int_as_exit_code_else_zero",
    )
    groups = {title: Group(title, sort_key=place) for place, title in enumerate(SECTIONS)}
    for title, commands in SECTIONS.items():
        _register(built, commands, groups[title])
    last = max(map(len, SECTIONS.values()))
    for place, ((title, name, summary), commands) in enumerate(FAMILIES.items(), last):
        family = App(name=name, help=summary, group=groups[title], sort_key=place)
        _register(family, commands)
        built.command(family)
    return built


app = _build()


def main(arguments: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would otherwise refuse a Cyrillic site name in piped output.
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    # Only alone, since some commands take a CAD product's --version.
    if (sys.argv[1:] if arguments is None else arguments) == ["--version"]:
        print(f"itsc {itsc.__version__}")
        return 0
    try:
        with speaking_for(_folder_in(arguments)):
            return int(app(arguments, exit_on_error=False))
    except CycloptsError:
        return UsageError.exit_code
    except BrokenPipeError:
        return 0
    except OSError as error:
        path, cause = str(error.filename or "itsc"), error.strerror or str(error)
        failure = ItscError("errors.system", path=path, cause=cause)
    except ItscError as error:
        failure = error
    print(failure, file=sys.stderr)
    return failure.exit_code


def _folder_in(arguments: list[str] | None) -> object:
    """What the command is to work on, which may be a programme."""
    given = app.parse_args(arguments, exit_on_error=False)[1].arguments
    return given.get("folder", given.get("data"))


def launch() -> int:
    """`main`, in a process of its own, which can be tuned for a short life."""
    if sys.platform == "win32" and sys.stderr is None:
        return _with_hidden_console()
    # Most objects come from importing libraries, and never become garbage.
    gc.set_threshold(200_000)
    # Our matrices are small, and BLAS's idle threads would take a core from DuckDB and the charts.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        return main()
    finally:
        gc.freeze()


def _with_hidden_console() -> int:
    """Under pythonw, neither loky's worker nor vl-convert can start, for want of streams."""
    import subprocess  # noqa: PLC0415

    command = [str(Path(sys.executable).with_name("python.exe")), *sys.orig_argv[1:]]
    nowhere, hidden = subprocess.DEVNULL, getattr(subprocess, "CREATE_NO_WINDOW", 0)
    return subprocess.call(
        command, stdin=nowhere, stdout=nowhere, stderr=nowhere, creationflags=hidden
    )
