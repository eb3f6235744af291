"""A new programme folder: commented settings, an inbox and blank templates."""

import json
from pathlib import Path

from itsc.schemas.errors import UsageError
from itsc.schemas.languages import LANGUAGE_LINE, LanguageCode
from itsc.text.settings_files import settings_file

TEMPLATES = {
    "screenings.csv": "person_id,screened_on,site,score,sex,age,prior_tb,symptoms,referral\n",
    "results.csv": "person_id,tested_on,site,result,cartridge\n",
}


def init_programme(folder: Path) -> None:
    settings = folder / "programme.toml"
    if settings.exists():
        raise UsageError("programme.exists", path=settings)
    for name in ("inbox", "templates"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for name, header in TEMPLATES.items():
        if not (path := folder / "templates" / name).exists():
            path.write_text(header, encoding="utf-8")
    name = json.dumps(folder.resolve().name, ensure_ascii=False)
    settings.write_text(settings_file("programme").replace("{name}", name), encoding="utf-8")


def set_language(folder: Path, code: LanguageCode) -> None:
    path, line = folder / "programme.toml", f'language = "{code}"'
    settings, changed = LANGUAGE_LINE.subn(line, path.read_text(encoding="utf-8"), count=1)
    if not changed:
        settings = settings.replace("\nname = ", f"\n{line}\nname = ", 1)
    path.write_text(settings, encoding="utf-8")
