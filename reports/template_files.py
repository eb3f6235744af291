"""The files under templates/."""

from importlib.resources import files


def template(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")
