import os
import shutil
from zipfile import ZipFile

import duckdb
import pytest
from operated import post, stored
from programmes import SCREENINGS

from itsc.sql.opening import store_path


@pytest.fixture
def backup(programme, cli, tmp_path):
    programme.save("a.csv", SCREENINGS, "1,2025-03-01,80", "2,2025-03-01,20")
    post(programme.load(), "a")
    assert cli("backup", programme.folder, tmp_path / "drive").code == 0
    [path] = (tmp_path / "drive").iterdir()
    return path


def test_a_lost_programme_comes_back_from_its_backup_alone(programme, backup, cli):
    before = programme.state()
    shutil.rmtree(programme.folder)
    assert cli("restore", programme.folder, backup).code == 0
    assert programme.load().state() == before
    assert stored(programme, "tables.alerts")["key"].to_list() == ["capacity:a"]
    if os.name == "posix":
        private = backup, store_path(programme.folder), programme.folder / "programme.toml"
        assert {path.stat().st_mode & 0o077 for path in private} == {0}


def test_restoring_keeps_the_present_store_its_log_and_the_settings(programme, backup, cli):
    store, settings = store_path(programme.folder), programme.folder / "programme.toml"
    store.write_bytes(b"damaged")
    store.with_suffix(".duckdb.wal").write_bytes(b"log")
    programme.configure(edited := settings.read_text() + "# edited")
    assert "differs from the one in the backup" in cli("restore", programme.folder, backup).out
    kept = sorted(store.parent.glob("*.replaced-*"))
    assert [path.read_bytes() for path in kept] == [b"damaged", b"log"]
    assert settings.read_text() == edited
    assert programme.load().scores() == [20, 80]


@pytest.mark.parametrize("damage", ["cut short", "altered", "not a store", "newer"])
def test_a_backup_that_cannot_be_used_changes_nothing(programme, backup, cli, tmp_path, damage):
    store, whole = store_path(programme.folder), backup.read_bytes()
    other = tmp_path / "other.duckdb"
    if damage == "cut short":
        backup.write_bytes(whole[:-200])
    elif damage == "altered":
        backup.write_bytes(whole[:2000] + b"altered" + whole[2007:])
    else:
        other.write_bytes(store.read_bytes() if damage == "newer" else b"text" * 9000)
        if damage == "newer":
            with duckdb.connect(other) as connection:
                connection.execute("INSERT INTO formats VALUES (99)")
        with ZipFile(backup, "w") as archive:
            archive.write(other, store.name)
            archive.writestr("programme.toml", "")
    before = {path: path.read_bytes() for path in store.parent.iterdir()}
    assert cli("restore", programme.folder, backup).code == 1
    assert {path: path.read_bytes() for path in store.parent.iterdir()} == before


def test_a_backup_never_overwrites_another(programme, backup, cli):
    before = backup.read_bytes()
    assert cli("backup", programme.folder, backup).code == 2
    assert backup.read_bytes() == before
