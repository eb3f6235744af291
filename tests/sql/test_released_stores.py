"""What each release stored opens whole. released/make.py says how the archives are made."""

import json
import shutil
from pathlib import Path

import pytest

import itsc
from itsc.sql.opening import migrations, store_format, store_path
from itsc.tasks.programme.queries import latest_checks

ARCHIVES = sorted((Path(__file__).parent / "released").glob("format-*.zip"))
# A later release may estimate better, but it counts the same people.
COUNTED = ("product", "version", "subgroup", "level", "screened", "verified", "confirmed")
KEPT = {
    "indicators": (*COUNTED, "threshold", "flagged", "tests_saved"),
    "summary": COUNTED,
    **dict.fromkeys(("recommendations", "alerts", "intake", "problems", "thresholds")),
}


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.stem)
def released(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    assert f"format-{store_format(store_path(tmp_path / 'programme'))}" == request.param.stem
    return tmp_path


def assert_whole(folder, released, kept=KEPT):
    for name, columns in kept.items():
        before = json.loads((released / f"{name}.json").read_text(encoding="utf-8"))
        after = json.loads(itsc.export(folder, name).write_json())
        columns = columns or before[0]
        assert [[row[c] for c in columns] for row in after] == [
            [row[c] for c in columns] for row in before
        ]


def test_there_is_an_archive_for_format_2():
    assert ARCHIVES[0].stem == "format-2"


def test_the_store_opens_whole(released):
    folder = released / "programme"
    assert_whole(folder, released)
    assert store_format(store_path(folder)) == len(migrations())
    assert itsc.export(folder, "thresholds")["threshold"].to_list() == [70, 50]
    assert "withdrawn" in itsc.export(folder, "intake")["status"]
    assert itsc.export(folder, "summary")["screened"][0] == 2000
    assert not (folder / "inbox" / "cad_1.csv").exists()
    checks = json.loads((released / "checks.json").read_text(encoding="utf-8"))
    assert json.loads(latest_checks(folder).write_json()) == checks


def test_the_backup_opens_whole(released, cli):
    assert cli("restore", released / "elsewhere", released / "backup.zip").code == 0
    assert_whole(released / "elsewhere", released)


def test_the_next_run_sends_what_was_owed_in_its_own_words_and_raises_nothing_again(
    released, webhook, monkeypatch
):
    folder = released / "programme"
    monkeypatch.setenv("ITSC_TEST_URL", webhook.url())
    keys = itsc.export(folder, "alerts")["key"].to_list()
    outcome = itsc.run(folder, "2025-05-01")
    assert outcome.alerts == []
    assert webhook.keys()[: len(keys)] == keys
    for path in (released / "alerts").iterdir():
        assert (folder / "reports" / "alerts" / path.name).read_bytes() == path.read_bytes()
    # Files that are read again get today's wording for their problems.
    rows = {"problems": ("file", "sheet", "line", "column")}
    assert_whole(
        folder, released, {name: KEPT[name] for name in ("indicators", "thresholds")} | rows
    )


def test_a_withdrawn_file_can_still_be_put_back(released, cli):
    assert cli("withdraw", released / "programme", "wrong.csv", "--undo").code == 0
    assert itsc.export(released / "programme", "summary")["screened"][0] == 2001


def test_rows_that_later_saves_corrected_stop_counting_and_no_others(tmp_path):
    shutil.unpack_archive(ARCHIVES[0].with_name("saved-again-2.zip"), tmp_path)
    before = json.loads((tmp_path / "summary.json").read_text(encoding="utf-8"))[0]
    after = itsc.export(tmp_path / "programme", "summary").row(0, named=True)
    assert (before["screened"], before["confirmed"]) == (320, 32)
    assert (after["screened"], after["confirmed"]) == (300, 30)
    notes = itsc.export(tmp_path / "programme", "intake")["note"].fill_null("")
    assert [note.endswith("kept.") for note in notes] == [False, True, True]
