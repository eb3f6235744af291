"""The commented programme.toml that `itsc init` and `itsc demo` write."""

from importlib.resources import files
from typing import Literal


def settings_file(name: Literal["programme", "demo"]) -> str:
    return (files(__package__) / "templates" / f"{name}.toml").read_text(encoding="utf-8")
