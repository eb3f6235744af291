"""What every table of programme.toml has in common."""

from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, model_validator

from itsc.schemas.errors import UsageError


def _share(value: float) -> float:
    if 1 < value <= 100:
        raise UsageError("settings.share_as_fraction", given=value, meant=value / 100)
    if not 0 <= value <= 1:
        raise UsageError("settings.not_a_share")
    return value


Share = Annotated[float, AfterValidator(_share)]


class Section(BaseModel):
    """Frozen settings that refuse an unknown key, and suggest the nearest known one."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, validate_by_name=True
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given:
            if key not in known and key not in cls.model_fields:
                near = get_close_matches(key.lower(), known, n=1)
                code = "settings.misspelt_key" if near else "settings.unknown_key"
                raise UsageError(code, key=key, near=near, known=known)
        return given
