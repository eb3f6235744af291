"""The `itsc` command. Each command imports its libraries only when it runs."""

import io
import sys
from collections.abc import Callable

from cyclopts import App, CycloptsError, Group, Parameter

from itsc.cli import analyse, audit, compare, evaluate, operation, plan, programme, rehearse, views
from itsc.cli.output import warn
from itsc.schemas.errors import ItscError, UsageError

app = App(
    name="itsc",
    help="Keeps the CAD threshold of a tuberculosis screening programme calibrated.",
    default_parameter=Parameter(negative=()),
    version_flags=(),
    result_action="return_int_as_exit_code_else_zero",
)


def _family(name: str, help: str, *commands: Callable[..., object]) -> App:
    family = App(name=name, help=help)
    for place, command in enumerate(commands):
        family.command(command, sort_key=place)
    return family


def _section(order: int, title: str, *commands: App | Callable[..., object]) -> None:
    group = Group(title, sort_key=order)
    for place, command in enumerate(commands):
        if isinstance(command, App):
            command.group, command.sort_key = group, place
            app.command(command)
        else:
            app.command(command, group=group, sort_key=place)


_section(
    1,
    "Run a programme",
    programme.demo,
    programme.init,
    programme.run,
    views.status,
    programme.apply,
    views.report,
    views.export,
    views.lists,
    programme.withdraw,
)
_section(
    2,
    "Leave it running",
    operation.serve,
    operation.check,
    operation.send_report,
    operation.test_alert,
    operation.backup,
    operation.restore,
)
_section(
    3,
    "Study and plan",
    analyse.analyse,
    compare.compare,
    rehearse.rehearse,
    _family(
        "plan",
        "Size and cost a study, an audit, a programme or a trial.",
        plan.study,
        audit.audit,
        plan.cost,
        plan.screening,
        plan.trial,
    ),
    _family(
        "evaluate",
        "Judge a score, a threshold or the reference test.",
        evaluate.threshold,
        evaluate.risk,
        evaluate.missed,
        evaluate.psi,
        evaluate.bias,
        evaluate.reference,
    ),
)


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would otherwise refuse a Cyrillic site name in piped output.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        return int(app(arguments, exit_on_error=False))
    except CycloptsError:
        return UsageError.exit_code
    except ItscError as error:
        warn(str(error))
        return error.exit_code
    except BrokenPipeError:
        return 0
    except OSError as error:
        warn(f"{error.filename or 'itsc'}: {error.strerror or error}.")
        return ItscError.exit_code
