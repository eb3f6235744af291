"""Sending counts to DHIS2."""

from pathlib import Path

from itsc._arguments import ProgrammeFolder, checked
from itsc.tasks.exchange.dhis2 import send_now
from itsc.tasks.exchange.sent import Sent


@checked
def send_dhis2(folder: ProgrammeFolder, dry_run: bool = False, everything: bool = False) -> Sent:
    """Send the last run's finished months to the address under [dhis2].

    Parameters
    ----------
    dry_run
        Have DHIS2 check the values, and store none.
    everything
        Also send the values that have not changed, as after the server was restored.
    """
    return send_now(Path(folder), dry_run=dry_run, everything=everything)
