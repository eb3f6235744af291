"""A national team's settings, and its table."""

from pathlib import Path

import polars as pl

from itsc.schemas.errors import UsageError
from itsc.schemas.languages import NATIONAL_FILE
from itsc.schemas.operation import NationalSchedule
from itsc.schemas.settings import FILE_NAME, CommonSettings, parse_as, settings_text
from itsc.schemas.tables import LIMIT_ENDINGS, VERSION_COLUMNS

NATIONAL = pl.Schema(
    {
        "programme": pl.String,
        **VERSION_COLUMNS,
        "screened": pl.Int64,
        "current_threshold": pl.Float64,
        **{f"sensitivity{end}": pl.Float64 for end in LIMIT_ENDINGS},
        "decision": pl.String,
        "recommended_threshold": pl.Float64,
        "strength": pl.String,
        "starting_threshold": pl.Float64,
        **dict.fromkeys(("verified", "confirmed", "order"), pl.Int64),
        "audit_gain": pl.Float64,
        "latest_month": pl.Date,
        **dict.fromkeys(("silent", "in_use", "lends"), pl.Boolean),
        "reason": pl.String,
    }
)


class NationalSettings(CommonSettings):
    name: str = ""
    schedule: NationalSchedule = NationalSchedule()


def load_national_settings(folder: Path) -> NationalSettings:
    """The file is optional, and the name is the folder's unless it gives one."""
    if (folder / FILE_NAME).exists():
        raise UsageError("national.one_programme", folder=folder)
    path = folder / NATIONAL_FILE
    text = settings_text(folder, NATIONAL_FILE) if path.exists() else ""
    settings = parse_as(NationalSettings, text, path)
    return settings.model_copy(update={"name": settings.name or folder.resolve().name})
