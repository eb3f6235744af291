"""Folders that cannot be written to, and names that mean something to a library."""

import os

import pytest
from programmes import SCREENINGS, Programme, refusing_writes


def test_a_read_only_programme_can_be_read_but_not_told_anything(
    programme, tmp_path, cli, monkeypatch
):
    programme.save("a.csv", SCREENINGS, "P1,2025-03-02,80")
    folder = programme.load().folder
    before = (folder / "store" / "itsc.duckdb").read_bytes()
    refusing_writes(monkeypatch, folder)
    assert cli("export", folder, "summary", "--format", "csv").out.count("\n") > 1
    assert cli("status", folder).code == 0
    assert "--output" in cli("lists", folder).err
    assert cli("lists", folder, "--output", tmp_path / "lists.xlsx").code == 0
    assert cli("backup", folder, tmp_path / "b.zip").code == 0
    assert cli("restore", tmp_path / "restored", tmp_path / "b.zip").code == 0
    assert "Read-only" in cli("apply", folder, "--threshold", 60, "--from", "2025-04-01").err
    assert (folder / "store" / "itsc.duckdb").read_bytes() == before


@pytest.mark.skipif(os.name != "posix", reason="Windows allows no such name")
def test_a_folder_may_have_any_name(tmp_path):
    programme = Programme(tmp_path / "why? #%41 '*[x]")
    for name in "ab":
        programme.save(f"{name}.csv", SCREENINGS, f"{name}1,2025-03-02,80")
        programme.load()
        (programme.folder / "inbox" / f"{name}.csv").unlink()
    assert programme.totals()["screened"] == 2
    assert list(tmp_path.iterdir()) == [programme.folder]
