"""Commands that send something to the addresses under [alerts]."""

from pathlib import Path

import itsc
from itsc.cli.arguments import Arguments, Folder, sharing_arguments
from itsc.cli.jobs import warn_of_trouble, with_progress
from itsc.cli.output import tell, warn
from itsc.flows.pipeline import report_job
from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.settings import FILE_NAME, Settings, load_settings
from itsc.tasks.programme.addresses import send_test


@sharing_arguments(itsc.run)
def send_report(arguments: Arguments) -> int:
    _with_recipients(arguments["folder"])
    outcome = with_progress(report_job, arguments)
    code = warn_of_trouble(outcome, outcome.alerts)
    if outcome.unsent:
        return ItscError.exit_code
    tell("delivery.all_have_the_report")
    return code


def test_alert(folder: Folder, /) -> int:
    code = 0
    for taken, message in send_test(_with_recipients(folder)):
        (tell if taken else warn)(message)
        code = code if taken else ItscError.exit_code
    return code


def _with_recipients(folder: Path) -> Settings:
    settings = load_settings(folder)
    if not settings.alerts.to:
        raise UsageError("delivery.nobody_to_send_to", path=folder / FILE_NAME)
    return settings
