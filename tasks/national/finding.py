"""What a national folder holds: programme folders and shared files, at any depth."""

import os
from pathlib import Path

from itsc.schemas.languages import NATIONAL_FILE
from itsc.schemas.settings import FILE_NAME

# The national team's own output.
OWN_FOLDERS = ("reports", "store")


def is_national(folder: Path) -> bool:
    if (folder / FILE_NAME).exists():
        return False
    return (folder / NATIONAL_FILE).exists() or bool(regions_in(folder))


def regions_in(folder: Path) -> list[Path]:
    found = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        here = Path(parent)
        if here != folder and FILE_NAME in files:
            found.append(here)
            folders.clear()
            continue
        # A link may lead to a region elsewhere, but only a real folder is searched further.
        folders[:] = [
            name
            for name in folders
            if (here / name / FILE_NAME).exists()
            or not (name.startswith(".") or name in OWN_FOLDERS or (here / name).is_symlink())
        ]
        found += [here / n for n in files if n.lower().endswith(".json") and n[0] not in ".~"]
    return sorted(found)
