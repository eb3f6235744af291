import os

import duckdb
import pytest
from programmes import SCREENINGS

from itsc.schemas.errors import ItscError
from itsc.sql import opening
from itsc.sql.opening import open_store, store_format, store_path


@pytest.fixture
def loaded(programme):
    programme.save("cad.csv", SCREENINGS, "A,2026-03-01,80")
    return programme.load()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_the_store_is_for_its_owner_only(loaded):
    path = store_path(loaded.folder)
    assert (path.parent.stat().st_mode & 0o777, path.stat().st_mode & 0o777) == (0o700, 0o600)


def test_a_migration_keeps_the_data_and_a_copy_of_the_old_store(loaded, monkeypatch):
    before, scripts = loaded.state(), opening.migrations()
    monkeypatch.setattr(opening, "migrations", lambda: [*scripts, "CREATE TABLE later (n INT)"])
    assert loaded.load().state() == before
    [copy] = store_path(loaded.folder).parent.glob("*.format-*")
    assert store_format(copy) == len(scripts)
    assert store_format(store_path(loaded.folder)) == len(scripts) + 1


def test_a_failed_migration_changes_nothing(loaded, monkeypatch):
    before, scripts = loaded.state(), opening.migrations()
    with monkeypatch.context() as patch:
        patch.setattr(opening, "migrations", lambda: [*scripts, "DROP TABLE episodes; FROM absent"])
        with pytest.raises(duckdb.CatalogException):
            loaded.load()
    assert loaded.load().state() == before


def test_a_store_from_a_newer_release_is_refused_untouched(loaded, cli):
    path = store_path(loaded.folder)
    with duckdb.connect(path) as connection:
        connection.execute("INSERT INTO formats VALUES (999)")
    before = path.read_bytes()
    done = cli("run", loaded.folder)
    assert done.code == 1
    assert "newer itsc" in done.err
    assert path.read_bytes() == before


def test_a_damaged_store_gets_a_plain_message(loaded, cli):
    store_path(loaded.folder).write_bytes(b"not a database" * 1000)
    done = cli("status", loaded.folder)
    assert done.code == 1
    assert "itsc restore" in done.err


def test_a_second_user_waits_a_bounded_time(loaded, monkeypatch):
    monkeypatch.setenv("ITSC_WAIT_SECONDS", "0.1")
    with open_store(loaded.folder), pytest.raises(ItscError, match="still using"):
        loaded.load()
