"""A suggested command can be pasted as it stands."""

import re
import shlex

import pytest
from catalogues import english, forms

from itsc.text import formats
from itsc.text.catalogue import say


def test_every_figure_in_a_suggested_command_is_quoted():
    sentences = [form for text in english() for form in forms(text)]
    commands = r"(?:: |[`\"])itsc(?: [a-z-]+)+ {\w+(:\w+)?}"
    assert {style for each in sentences for style in re.findall(commands, each)} == {":typed"}


def test_the_command_that_init_suggests_names_the_folder(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "WINDOWS", False)
    folder = tmp_path / "Côte d'Ivoire $HOME"
    command = cli("init", folder).out.rpartition("Run: ")[2]
    assert shlex.split(command) == ["itsc", "run", str(folder)]


@pytest.mark.parametrize(
    ("folder", "in_cmd", "in_powershell"),
    [
        (r"C:\TB\Région-1", r"C:\TB\Région-1", None),
        (r"C:\Côte d'Ivoire", '"C:\\Côte d\'Ivoire"', None),
        ("age=<15", '"age=<15"', None),
        ("R&D,north", '"R&D,north"', None),
        ("Ann's $5", '"Ann\'s $5"', "'Ann''s $5'"),
    ],
)
def test_windows_has_its_own_quotes(folder, in_cmd, in_powershell, monkeypatch):
    monkeypatch.setattr(formats, "WINDOWS", True)
    monkeypatch.setenv("PROMPT", "$P$G")
    assert say("programme.run_again", folder=folder).endswith(f"itsc run {in_cmd}")
    monkeypatch.delenv("PROMPT")
    assert say("programme.run_again", folder=folder).endswith(f"itsc run {in_powershell or in_cmd}")
