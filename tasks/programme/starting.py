"""A new programme folder: commented settings, an inbox and blank templates."""

from pathlib import Path

from itsc.schemas.errors import UsageError
from itsc.schemas.languages import LanguageCode
from itsc.schemas.settings import FILE_NAME, parse_settings
from itsc.tasks.programme.editing import Changes, change_settings, edited, replace_settings
from itsc.text.settings_files import settings_file

TEMPLATES = {
    "screenings.csv": "person_id,screened_on,site,score,sex,age,prior_tb,symptoms,referral\n",
    "results.csv": "person_id,tested_on,site,result,cartridge\n",
}


def init_programme(folder: Path) -> None:
    start_programme(folder, {("name",): folder.resolve().name})


def start_programme(folder: Path, changes: Changes) -> None:
    """With these changes to the commented settings. Nothing is made if they are wrong."""
    path = folder / FILE_NAME
    if path.exists():
        raise UsageError("programme.exists", path=path)
    text = edited(settings_file("programme"), changes, folder)
    parse_settings(text, path)
    for name in ("inbox", "templates"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for name, header in TEMPLATES.items():
        if not (template := folder / "templates" / name).exists():
            template.write_text(header, encoding="utf-8")
    replace_settings(folder, text)


def set_language(folder: Path, code: LanguageCode) -> None:
    change_settings(folder, {("language",): code})
