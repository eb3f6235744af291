import re
import tomllib
from pathlib import Path

from exports import settings_with

from itsc.schemas.faults import Fault
from itsc.text.catalogue import say

PAGE = (Path(__file__).parents[2] / "docs/reference/files.md").read_text(encoding="utf-8")


def test_every_reason_is_in_the_manual():
    beginnings = tuple(re.findall(r"^\| ([^|]{15,}?) \|", PAGE, re.MULTILINE))
    assert [fault for fault in Fault if not say(fault).startswith(beginnings)] == []


def test_the_manuals_settings_are_accepted():
    blocks = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
    settings = settings_with(**tomllib.loads("\n".join(blocks)))
    assert settings.sources["register"].values["sex"] == {"1": "M", "2": "F"}
