"""From real programmes, which have the same name, sites and IDs."""

import re
import shutil
from datetime import date

import polars as pl
import pytest
from operated import APRIL, MARKER, plant_marker, plant_names, run_without_reports
from programmes import CAD, GOAL, Programme, refusing_writes

import itsc
from itsc.sql.opening import locked
from itsc.tasks.national import collecting

PRIVATE = f"""
[[exclude]]
from = 2025-03-17
to = 2025-03-18
reason = "{MARKER} was away"
[calibration]
drift_explained = [2025-02-11]
[xpert]
trace = "negative"
[costs]
test = 8
currency = "{MARKER}"
[alerts]
to = "${{{MARKER}}}"
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    for seed, name in enumerate(("north", "south")):
        programme = Programme(folder / name, GOAL + CAD + PRIVATE * (name == "north"))
        programme.screen(3, people=6000, seed=seed)
        if name == "north":
            plant_marker(programme)
            plant_names(programme)
        run_without_reports(programme.folder, APRIL)
    return folder


@pytest.fixture
def country(made, tmp_path):
    return shutil.copytree(made, tmp_path / "country")


def test_the_file_has_no_id_name_free_text_or_day(country, cli):
    done = cli("share", country / "north")
    text = (country / done.out.strip()).read_text(encoding="utf-8")
    assert '"2025-03"' in text
    assert MARKER.lower() not in text.lower()
    assert not re.search(r"\d{4}-\d\d-\d\d|\.csv", text)
    assert str(country) not in text


def test_totals_are_the_regions_sums_and_files_give_what_folders_do(country, tmp_path):
    (files := tmp_path / "files").mkdir()
    for name in "north", "south":
        itsc.share(country / name, files)
    table = itsc.national(country, APRIL).table
    assert table.equals(itsc.national(files, APRIL).table)
    totals = ["screened", "verified", "confirmed"]
    own = [itsc.export(country / name, "summary")[totals].row(0) for name in ("north", "south")]
    assert table["programme"].to_list() == ["all", "north", "south"]
    assert table[totals].rows() == [tuple(map(sum, zip(*own, strict=True))), *own]
    cascade = pl.concat(itsc.export(country / name, "cascade") for name in ("north", "south"))
    report = (country / "reports" / "national.html").read_text(encoding="utf-8")
    assert f"<b>{cascade['presumptive'].sum():,}</b>" in report
    assert MARKER not in report
    shutil.copytree(files, country / "sent")
    assert itsc.national(country, APRIL).table.equals(table)


def test_a_region_alone_gets_the_advice_of_its_own_run(country):
    shutil.rmtree(country / "north")
    own = itsc.export(country / "south", "recommendations").row(0, named=True)
    row = itsc.national(country, APRIL).table.row(1, named=True)
    names = "decision", "current_threshold", "recommended_threshold", "strength", "reason"
    assert [row[name] for name in names] == [own[name] for name in names]


def test_a_folder_is_counted_again_only_once_it_has_changed(country, cli, monkeypatch):
    counted, count = [], collecting.shared_counts
    monkeypatch.setattr(collecting, "shared_counts", lambda f: counted.append(f.name) or count(f))
    first = itsc.national(country, APRIL).table
    cli("apply", country / "south", "--threshold", 55, "--from", date(2025, 4, 1))
    counted.clear()
    # A region in the middle of a run, and one whose settings have since been broken.
    (country / "north" / "programme.toml").write_text("oops")
    with locked(country / "south"):
        picture = itsc.national(country, APRIL)
    assert picture.table["screened", "current_threshold"].equals(
        first["screened", "current_threshold"]
    )
    assert list(picture.unread) == ["north"]
    for _ in range(2):
        table = itsc.national(country, APRIL).table
    assert table.filter(programme="south")["current_threshold"].item() == 55
    assert counted.count("south") == 1
    # One that the national team may only read.
    cli("apply", country / "south", "--threshold", 50, "--from", date(2025, 4, 2))
    refusing_writes(monkeypatch, country / "south")
    table = itsc.national(country, APRIL).table
    assert table.filter(programme="south")["current_threshold"].item() == 50
