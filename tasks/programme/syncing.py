"""Notices a programme in a folder that is synced to the cloud."""

import os
import re
from pathlib import Path

from itsc.schemas.messages import Message
from itsc.sql.opening import store_path

# The names that each gives its folder. Google's are in the user's language.
FOLDERS = {
    "OneDrive": r"OneDrive( ?-.+)?",
    "Dropbox": r"(.+ )?Dropbox( \(.+\)|-.+)?",
    "Google Drive": r"Google ?Drive(-.+)?|(My|Mon|Meu).Drive( \(.+\))?|O.meu.disco"
    r"|Shared.drives|Drive.partagés|Drives.compartilhados|Discos.partilhados",
    "iCloud": r"iCloud ?Drive|Mobile Documents",
}
ONEDRIVE_VARIABLES = ("OneDrive", "OneDriveConsumer", "OneDriveCommercial")


def sync_warnings(folder: Path) -> list[Message]:
    """A warning if the store is in such a folder, and otherwise none."""
    store = store_path(folder).resolve()
    services = [
        service
        for service, name in FOLDERS.items()
        if any(re.fullmatch(name, part, re.IGNORECASE) for part in store.parts)
    ]
    roots = filter(None, map(os.environ.get, ONEDRIVE_VARIABLES))
    services += ["OneDrive" for root in roots if store.is_relative_to(root)]
    return [Message("programme.synced", folder=folder, service=each) for each in services[:1]]
