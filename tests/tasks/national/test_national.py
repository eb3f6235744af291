"""The national job, on files that regions might send."""

import html
import json
from datetime import date

import polars as pl
import pytest
from operated import MARKER
from regions import send

import itsc
from itsc.schemas.doubts import Doubt
from itsc.schemas.settings import load_settings
from itsc.schemas.shared import MARK

OCTOBER = date(2024, 10, 20)
DOUBTED = {"doubts": (Doubt("positives_only", date(2024, 1, 1), date(2024, 9, 1), (), 50, 50),)}


def rows(picture):
    return {row["programme"]: row for row in picture.table.to_dicts()}


def page(picture, name=None):
    path = picture.advice / f"advice-{name}.html" if name else picture.report
    return html.unescape(path.read_text(encoding="utf-8"))


@pytest.fixture
def country(tmp_path):
    """Four regions whose threshold of 70 finds 73%."""
    for seed, name in enumerate(("North", "South", "East", "West")):
        send(tmp_path / "country", name, 70, seed, people=4000)
    return tmp_path / "country"


def test_each_region_is_advised_in_its_own_language_and_the_team_is_told_once(country, webhook):
    (country / "national.toml").write_text(f'name = "NTP"\n[alerts]\nto = "{webhook.url()}"')
    send(country, "Côte", 70, 9, people=4000, settings={"language": "fr"})
    picture = itsc.national(country, OCTOBER)
    found = rows(picture)
    assert {row["decision"] for row in found.values()} == {"change"}
    assert found["all"]["screened"] == 5 * 9 * 4000
    assert found["all"]["order"] == picture.table["order"][1:].sum()
    assert found["all"]["sensitivity_low"] < 0.73 < found["all"]["sensitivity_high"]
    then = found["North"]["recommended_threshold"]
    assert f"Lower the threshold from 70 to {then:g}" in page(picture, "North")
    assert "South" not in page(picture, "North")
    assert "Abaisser le seuil de 70" in page(picture, "Côte")
    assert "5 regions of 5 should lower their threshold" in page(picture)
    assert pl.read_csv(picture.report.with_suffix(".csv")).shape == picture.table.shape

    assert itsc.national(country, OCTOBER).table.equals(picture.table)
    assert webhook.kinds() == ["threshold_change"]
    assert f"North, CAD 1: Lower the threshold from 70 to {then:g}" in str(webhook.received)


def test_a_region_in_fix_data_counts_in_the_totals_but_lends_nothing(country, tmp_path):
    before = rows(itsc.national(country, OCTOBER))
    send(country, "Wrong", 20, 9, people=50_000, shared=DOUBTED)
    picture = itsc.national(country, OCTOBER)
    after = rows(picture)
    assert after["North"] == before["North"]
    assert after["all"]["sensitivity"] == before["all"]["sensitivity"]
    assert after["all"]["screened"] == before["all"]["screened"] + 450_000
    assert (after["Wrong"]["decision"], after["Wrong"]["sensitivity"]) == ("fix_data", None)
    assert "Wrong must fix its data" in page(picture)
    assert [each.kind for each in picture.alerts] == ["data_quality"]


def test_versions_are_never_pooled(country):
    send(country, "Upgraded", 70, 9, version="2")
    table = itsc.national(country, OCTOBER).table
    assert table.filter(version="2")["programme", "screened"].rows() == [
        ("all", 18_000),
        ("Upgraded", 18_000),
    ]
    assert "draw on" not in table.filter(programme="Upgraded")["reason"].item()
    assert "draw on" in table.filter(programme="North")["reason"].item()


def test_a_region_counts_once_by_its_latest_file_whatever_its_files_are_called(tmp_path):
    send(tmp_path, "North", 70, 1, file="a.json")
    older = send(tmp_path / "june", "North", 70, 1, file="z.json", months=range(5))
    renamed = json.loads((tmp_path / "a.json").read_text("utf-8")) | {"month": "2024-08"}
    # A new laptop: another folder, and a store built afresh from the same files.
    (tmp_path / "b.json").write_text(json.dumps(renamed | {"folder": "New", "origin": "x"}))
    (tmp_path / "z (1).JSON").write_bytes(b"\xef\xbb\xbf" + older.read_bytes())
    # Another region that kept the same template.
    send(tmp_path, "North", 70, 2)
    picture = itsc.national(tmp_path, OCTOBER)
    assert picture.table["programme", "screened"].rows() == [
        ("all", 36_000),
        ("North", 18_000),
        ("North (2)", 18_000),
    ]
    assert "a.json, in place of 3 earlier files" in page(picture)


def test_a_silent_region_is_named_once_and_still_advised(country):
    send(country, "Quiet", 70, 9, months=range(6), people=4000)
    picture = itsc.national(country, OCTOBER)
    assert picture.table.filter("silent")["programme", "decision"].rows() == [("Quiet", "change")]
    [alert] = (each for each in picture.alerts if each.kind == "feed_silent")
    assert alert.body == "Quiet has sent no screenings since June 2024."
    assert itsc.national(country, date(2024, 11, 20)).alerts == []


def test_a_new_region_gets_a_starting_threshold(country):
    (country / "Island").mkdir()
    settings = (
        'name = "Island"\n[goal]\nsensitivity = 0.9\n[[cad]]\nproduct = "cad"\nversion = "1"\n'
    )
    (country / "Island" / "programme.toml").write_text(f"{settings}scale = 1\nthreshold = 0.8")
    picture = itsc.national(country, OCTOBER)
    found = rows(picture)
    assert 45 <= found["all"]["starting_threshold"] <= 62
    assert found["Island"]["recommended_threshold"] == found["all"]["starting_threshold"] / 100
    assert "Start at a threshold of 0." in page(picture, "Island")
    assert load_settings(country / "Island").cad[0].threshold == 0.8
    assert not (country / "Island" / "store").exists()


def test_what_cannot_be_read_is_named_and_holds_up_nothing(country, cli):
    whole = (country / "0.json").read_text("utf-8")
    edited = json.loads(whole)
    edited["versions"][0]["timeline"]["columns"]["confirmed"] = 10**6
    files = {
        "cut.json": whole[:5000],
        "edited.json": json.dumps(edited),
        "later.json": json.dumps({MARK: 2}),
        "vast.json": whole.replace('"rows":9,', '"rows":99999999999,'),
        f"{MARKER}.json": "[" * 100_000,
        "Broken/programme.toml": "name =",
    }
    (country / "Broken").mkdir()
    for name, text in files.items():
        (country / name).write_text(text, encoding="utf-8")
    done = cli("national", country, "--as-of", OCTOBER, "--format", "json")
    assert done.code == 3
    assert [row["screened"] for row in json.loads(done.out)] == [144_000, *[36_000] * 4]
    for name in "cut", "edited", "vast":
        assert f"{name}.json is cut short or has been edited" in done.err
    assert "later.json comes from a later release" in done.err
    assert f"{MARKER}.json was not written by" in done.err
    assert "Broken could not be read" in done.err
    report = (country / "reports" / "national.html").read_text(encoding="utf-8")
    assert "cut.json" in report
    assert MARKER not in report
    assert MARKER.encode() not in (country / "store" / "itsc.duckdb").read_bytes()


def test_a_regions_name_stays_text_and_names_no_other_file(tmp_path):
    names = "=1+1<script>alert(1)</script>", "../a", "..\\A", "all"
    for seed, name in enumerate(names):
        send(tmp_path, name, 70, seed, months=range(1))
    picture = itsc.national(tmp_path, OCTOBER)
    assert len(list(picture.advice.iterdir())) == 4
    assert picture.table["programme"].to_list().count("all") == 1
    assert "<script>alert" not in picture.report.read_text(encoding="utf-8")
    assert "'=1+1" in picture.report.with_suffix(".csv").read_text(encoding="utf-8")
    (tmp_path / "0.json").unlink()
    (own := picture.advice / "advice-a - Copy.html").write_text("The user's")
    assert len(list(itsc.national(tmp_path, OCTOBER).advice.iterdir())) == 3 + 1
    assert own.exists()


def test_a_folder_with_no_regions_is_refused_and_left_alone(programme, tmp_path, cli):
    (empty := tmp_path / "empty").mkdir()
    assert "holds no programme folder" in cli("national", empty).err
    assert list(empty.iterdir()) == []
    assert "is one programme" in cli("national", programme.folder).err


def test_wrong_settings_are_announced(country, webhook):
    (country / "national.toml").write_text(f'nam = ""\n[alerts]\nto = "{webhook.url()}"')
    with pytest.raises(itsc.UsageError, match=r"national\.toml"):
        itsc.national(country)
    assert webhook.kinds() == ["run_failed"]


def test_counts_that_read_well_but_cannot_be_worked_on_hold_up_nothing(country):
    path = send(country, "Odd", 70, 9)
    edited = json.loads(path.read_text("utf-8"))
    edited["versions"][0]["cells"]["columns"]["subgroup"] = "sex"
    path.write_text(json.dumps(edited))
    picture = itsc.national(country, OCTOBER)
    assert list(picture.unread) == ["9.json"]
    assert list(rows(picture)) == ["all", "East", "North", "South", "West"]
