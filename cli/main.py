"""The `itsc` command. Each command imports its libraries only when it runs."""

import io
import sys

from cyclopts import App, CycloptsError, Group, Parameter

from ..schemas.errors import ItscError, UsageError
from . import analyse, programme, views
from .output import say

app = App(
    name="itsc",
    help="Keeps the CAD threshold of a tuberculosis screening programme calibrated.",
    default_parameter=Parameter(negative=()),
    version_flags=(),
    result_action="return_int_as_exit_code_else_zero",
)
SECTIONS = {
    "Run a programme": [
        programme.demo,
        programme.init,
        programme.run,
        views.status,
        programme.apply,
        views.report,
        views.export,
        views.lists,
        programme.withdraw,
    ],
    "Study and plan": [analyse.analyse],
}
for order, (title, commands) in enumerate(SECTIONS.items()):
    section = Group(title, sort_key=order)
    for place, command in enumerate(commands):
        app.command(command, group=section, sort_key=place)


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would otherwise refuse a Cyrillic site name in piped output.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        return int(app(arguments, exit_on_error=False))
    except CycloptsError:
        return UsageError.exit_code
    except ItscError as error:
        say(str(error))
        return error.exit_code
    except BrokenPipeError:
        return 0
    except OSError as error:
        say(f"{error.filename or 'itsc'}: {error.strerror or error}.")
        return ItscError.exit_code
