"""Commands that send something to the addresses under [alerts]."""

from pathlib import Path

import itsc
from itsc.cli.arguments import Arguments, Folder, sharing_arguments
from itsc.cli.jobs import warn_of_trouble, with_progress
from itsc.cli.output import tell, warn
from itsc.flows.pipeline import report_job
from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.messages import Message
from itsc.schemas.settings import FILE_NAME, Settings, load_settings
from itsc.tasks.alerts.recipients import recipients_of
from itsc.text.notices import Notice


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
    settings, code = _with_recipients(folder), 0
    for recipient in recipients_of(settings.alerts.to):
        if fault := recipient.send(settings.name, Notice("test", Message("alerts.test"))):
            warn(fault)
            code = ItscError.exit_code
        else:
            tell("delivery.taken", recipient=recipient.label)
    return code


def _with_recipients(folder: Path) -> Settings:
    settings = load_settings(folder)
    if not settings.alerts.to:
        raise UsageError("delivery.nobody_to_send_to", path=folder / FILE_NAME)
    return settings
