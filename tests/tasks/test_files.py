"""Files that someone has open, and files that nobody else should read."""

import os
from pathlib import Path

import pytest
from operated import APRIL, alerting

from itsc.tasks.files import newest, write_output
from itsc.tasks.programme.syncing import sync_warnings


@pytest.fixture
def held(monkeypatch):
    """Names of files that cannot be changed, as Windows has it for those open in Excel."""
    names = set()

    def refusing(method, target):
        def call(*arguments, **named):
            if arguments[target].name in names:
                raise PermissionError(13, "Access is denied", str(arguments[target]))
            return method(*arguments, **named)

        return call

    for name, target in (("replace", 1), ("unlink", 0), ("write_bytes", 0)):
        monkeypatch.setattr(Path, name, refusing(getattr(Path, name), target))
    return names


def test_output_goes_beside_an_open_file_until_it_is_closed(tmp_path, held):
    path = write_output(tmp_path / "list.xlsx", "first")
    for number in (1, 2):
        held.add(newest(path).name)
        os.utime(newest(path), (number, number))
        assert write_output(path, "new") == newest(path) == tmp_path / f"list.itsc-{number}.xlsx"
    held.clear()
    assert write_output(path, "last") == path
    assert [each.read_text() for each in tmp_path.iterdir()] == ["last"]


def test_a_place_that_cannot_be_written_to_is_still_an_error(tmp_path, held):
    held.add("absent.csv")
    with pytest.raises(PermissionError):
        write_output(tmp_path / "absent.csv", "new")
    assert list(tmp_path.iterdir()) == []


def test_open_files_stop_nothing_and_managers_get_the_new_brief(programme, held, mail, cli):
    folder, reports = programme.folder, programme.folder / "reports"
    mail.start()
    programme.configure(alerting(mail.url()))
    programme.screen(3, people=100)
    reports.mkdir()
    for path in (reports / "latest.pdf", reports / "latest.xlsx", folder / "mine"):
        path.write_text("old")
        held.add(path.name)

    done = cli("send-report", folder, "--as-of", APRIL)
    assert done.code == 0
    assert [line.rpartition(os.sep)[2] for line in done.err.splitlines() if "is open" in line] == [
        "latest.itsc-1.pdf",
        "latest.itsc-1.xlsx",
    ]
    [attachment] = mail.received[-1].iter_attachments()
    assert attachment.get_content() == (reports / f"{APRIL}.pdf").read_bytes()
    for command in (["lists", folder], ["export", folder, "intake"]):
        done = cli(*command, "--output", folder / "mine")
        assert (done.code, done.err.endswith("mine.itsc-1\n")) == (0, True)
    assert "cad_03.csv" in (folder / "mine.itsc-1").read_text()

    held.clear()
    assert cli("run", folder, "--as-of", APRIL).err == ""
    assert (reports / "latest.pdf").read_bytes().startswith(b"%PDF")
    assert list(reports.glob("*.itsc-*")) == []


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_a_draft_left_by_a_crash_does_not_make_a_list_public(tmp_path):
    (tmp_path / ".lists.xlsx.draft").touch(0o644)
    assert write_output(tmp_path / "lists.xlsx", "IDs", private=True).stat().st_mode & 0o77 == 0


@pytest.mark.parametrize(
    ("place", "services"),
    [
        ("OneDrive - Ministère de la Santé/Documents", ["OneDrive"]),
        ("Renamed/TB", ["OneDrive"]),
        ("Dropbox (Personal)", ["Dropbox"]),
        ("Mon Drive", ["Google Drive"]),
        ("Library/CloudStorage/GoogleDrive-tb@example.org", ["Google Drive"]),
        ("Documents/Screening drive", []),
        ("Renamed too", []),
    ],
)
def test_a_synced_folder_is_recognised(tmp_path, monkeypatch, place, services):
    monkeypatch.setenv("OneDrive", str(tmp_path / "Renamed"))
    assert [each.figures["service"] for each in sync_warnings(tmp_path / place)] == services


def test_starting_and_running_in_a_synced_folder_warn(programme, tmp_path, cli, monkeypatch):
    monkeypatch.setenv("OneDrive", str(tmp_path))
    monkeypatch.setattr("itsc.flows.pipeline.reports_are_due", lambda *_: False)
    for done in (cli("init", tmp_path / "new"), cli("run", programme.folder)):
        assert (done.code, "is in OneDrive" in done.err) == (0, True)
