"""The `itsc` command. Each command imports its libraries only when it runs."""

import io
import sys

from cyclopts import App, CycloptsError, Parameter

from ..schemas.errors import ItscError, UsageError
from .output import say

app = App(
    name="itsc",
    help="Keeps the CAD threshold of a tuberculosis screening programme calibrated.",
    default_parameter=Parameter(negative=()),
    version_flags=(),
    result_action="return_int_as_exit_code_else_zero",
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
        say(str(error))
        return error.exit_code
    except BrokenPipeError:
        return 0
    except OSError as error:
        say(f"{error.filename or 'itsc'}: {error.strerror or error}.")
        return ItscError.exit_code
