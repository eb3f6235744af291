"""Each screen's work and errors. What is done there gives the same tables as the commands."""

import os
import re
import shutil
from datetime import date
from zipfile import ZipFile

import pytest
from crontabs import stand_in_for_crontab
from openpyxl import load_workbook
from operated import tables

from itsc.schemas.settings import load_settings
from itsc.tasks.programme import daily
from itsc.tasks.programme.lists import private_lists

pytestmark = pytest.mark.usefixtures("no_reports")


@pytest.fixture
def same_as(folder, tmp_path, cli):
    """Gives each command to a copy of the programme, and compares the two."""
    twin = shutil.copytree(folder, tmp_path / "twin" / folder.name)

    def compare(*commands):
        for command in commands:
            assert cli(*(twin if word == "DIR" else word for word in command.split())).code == 0
        assert tables(folder) == tables(twin)
        ours, theirs = (private_lists(each).items() for each in (folder, twin))
        assert {n: rows.rows() for n, rows in ours} == {n: rows.rows() for n, rows in theirs}

    return compare


def test_set_up_keeps_comments_and_text_and_refuses_slips(programme, open_app):
    path = programme.folder / "programme.toml"
    path.write_text(f"# Agreed in March.\n{path.read_text()}# The end.\n")
    before, officer = path.read_text(), open_app(programme.folder, java_script_enabled=False)
    officer.press("Save")
    assert path.read_text() == before
    slips = {"Target": ("0.9", "90"), "Threshold at": ("170", "70"), "Cost of": ("ten", "10,5")}
    for words, (label, (wrong, right)) in zip(
        ("percentage from 1 to 100", "off the scale", "Write a number"), slips.items(), strict=True
    ):
        officer.fill({label: wrong})
        officer.press("Save")
        assert words in officer.error
        assert officer.tab.input_value("[aria-invalid]") == wrong
        assert path.read_text() == before
        officer.fill({label: right})
    officer.press("Save")
    officer.unfold("Stock-outs")
    before = path.read_text()
    for last in ("2025-02-01", "2025-03-20"):
        officer.fill({"First day": "2025-03-01", "Last day": last})
        officer.press("Add")
    assert [span.end.day for span in load_settings(programme.folder).exclude] == [20]
    officer.press("Remove")
    assert path.read_text().split() == before.split()
    name = '</script>"\\ [alerts] {0} # x'
    officer.fill({"Name of": name, "Language": "pt"})
    officer.tab.keyboard.press("Enter")
    officer.tab.wait_for_selector("html[lang^=pt]")
    settings = load_settings(programme.folder)
    assert (settings.name, settings.costs.test) == (name, 10.5)
    assert name in officer.tab.inner_text("header")
    assert "A stock-out" not in officer.tab.content()
    assert re.findall("^# (.*)", path.read_text(), re.MULTILINE) == ["Agreed in March.", "The end."]


def test_broken_settings_are_mended_and_an_old_form_undoes_nothing(programme, open_app):
    path, officer = programme.folder / "programme.toml", open_app(programme.folder)
    sound = path.read_text()
    path.write_text(broken := sound.replace("sensitivity", "sensitivty"))
    officer.press("Save")
    assert "Something changed" in officer.error
    assert 'Did you mean "sensitivity"' in officer.text
    officer.go("All settings")
    officer.fill({"programme.toml": "name ="})
    officer.press("Save")
    assert "straight quotes" in officer.error
    assert path.read_text() == broken
    officer.fill({"programme.toml": sound})
    officer.press("Save")
    assert path.read_text() == sound


def test_add_files_says_what_became_of_each_row(folder, open_app):
    officer = open_app(folder)
    officer.go("Add files")
    rows = "person_id,screened_on,score\nN1,2025-03-02,5\nN1,2025-03-02,5\nN2,2025-03-02,\n"
    files = {"März & b.csv": rows, "letter.pdf": "%PDF-1.7\n"}
    dropped = officer.tab.evaluate_handle(
        """files => {
            const dropped = new DataTransfer();
            for (const [name, text] of files) dropped.items.add(new File([text], name));
            return dropped;
        }""",
        list(map(list, files.items())),
    )
    with officer.tab.expect_navigation():
        officer.tab.dispatch_event("body", "drop", {"dataTransfer": dropped})
    officer.wait()
    assert re.search(r"März & b.csv\s+Loaded\s+3\s+1\s+1\s+1\b", officer.text)
    assert "1 row (line 4) · score The score is missing" in officer.text
    assert "in the PDF format" in officer.text
    officer.press("Take out")
    assert "Could not be used" not in officer.text
    assert [path.read_text() for path in (folder / "store").rglob("letter.pdf")] == ["%PDF-1.7\n"]


def test_fix_makes_the_corrections_of_the_commands(folder, open_app, same_as, tmp_path):
    officer = open_app(folder)
    officer.go("Fix")
    assert "<b>S1" in officer.text
    assert not re.search(r"itsc [a-z]+\b.*[`\"]|programme\.toml", officer.text)
    officer.press("Accept those ticked")
    assert "Tick at least one" in officer.error
    officer.unfold("Match or dismiss")
    officer.tab.fill("[name=lab_id]", "OPD-1")
    officer.tab.fill("[name=xray_id]", "nobody")
    officer.press("Same person")
    assert "Nobody with that ID was screened" in officer.error

    officer.fill({"25030007 = 2503-0007": True})
    officer.press("Accept those ticked")
    officer.fill({"OPD-1": True, "OPD-2": True})
    officer.press("not our people")
    officer.fill({"slip.csv, line 2": True})
    officer.press("Leave out")
    assert "No row needs fixing" in officer.text
    officer.unfold("Corrections (4)")
    officer.press("Undo", beside="OPD-2")
    assert "Records with no X-ray (1)" in officer.text
    same_as(
        "correct match DIR 25030007 2503-0007",
        "correct not-ours DIR OPD-1",
        "correct not-ours DIR OPD-2",
        "correct wrong DIR slip.csv 2",
        "correct undo DIR 3",
        "run DIR",
    )

    book = load_workbook(officer.download("All lists", tmp_path))
    officer.go("Follow-up list")
    officer.tab.emulate_media(media="print")
    listed = officer.tab.locator("tbody th").all_inner_texts()
    assert listed == [row[1].value for row in book["Awaiting a result"].iter_rows(min_row=2)]
    assert len(listed) > 10
    assert not officer.tab.is_visible("nav")


def test_a_file_is_withdrawn_and_put_back(folder, open_app, same_as):
    officer = open_app(folder)
    officer.go("Fix")
    officer.unfold("Withdraw a file")
    officer.tab.select_option("[name=file]", "slip.csv")
    officer.press("Withdraw")
    assert "<b>S1" not in officer.text
    same_as("withdraw DIR slip.csv", "run DIR")
    officer.press("Put back")
    assert "<b>S1" in officer.text


def test_decide_records_a_change_and_prints_the_card(folder, open_app, same_as, cli, tmp_path):
    officer = open_app(folder)
    assert officer.tab.inner_text(".answer h2") in cli("status", folder).out
    brief = officer.download("Brief", tmp_path)
    assert brief.read_bytes() == (folder / "reports" / "latest.pdf").read_bytes()
    officer.fill({"New threshold": "55", "First day": "2099-01-01"})
    officer.press("Record the change")
    assert "is in the future" in officer.error
    officer.fill({"For whom": "Site: Prison", "First day": "2025-03-25"})
    officer.press("Record the change")
    same_as("apply DIR --threshold 55 --from 2025-03-25 --site Prison", "run DIR")

    plan = cli("plan", "audit", folder).out
    officer.go("See and print")
    bands = officer.tab.locator(".card h2").all_inner_texts()
    assert bands == re.findall(r"^(Scores .*) \(", plan, re.MULTILINE) != []
    officer.go("Back")
    officer.tab.fill("[name=start]", "2025-01-01")
    officer.press("Pick by ID")
    assert "Choose today or a later day" in officer.error
    officer.tab.fill("[name=start]", str(date.today()))
    officer.press("Pick by ID")
    officer.go("See and print")
    endings = [", ".join(re.findall(r"\d+", each)) for each in re.findall("id_endings.*", plan)]
    assert officer.tab.locator(".endings").all_inner_texts() == endings


def test_keep_tests_addresses_without_showing_them(programme, open_app, mail, webhook):
    officer = open_app(programme.folder)
    officer.go("Keep")
    officer.unfold("Add Teams")
    for address in ("not an address", webhook.url("SECRET")):
        officer.fill({"webhook address": address})
        officer.press("Add")
    officer.unfold("Add e-mail")
    officer.fill({"Send to": "a@example.org; b", "Send from": "itsc@example.org"})
    officer.fill({"mail server": "127.0.0.1", "Port": str(mail.port)})
    officer.press("Add")
    assert "Write an e-mail address" in officer.error
    officer.fill({"Send to": "a@example.org; b@example.org"})
    officer.press("Add")
    assert "a@example.org, b@example.org" in officer.text
    assert "SECRET" not in officer.tab.content()
    officer.press("Send a test")
    assert "Address 2 (mailbox 1) did not take" in officer.error
    mail.start()
    officer.press("Remove", beside="Address 1")
    officer.press("Send a test")
    assert (mail.keys("b@example.org"), webhook.keys("SECRET")) == (["test"], ["test"])


def test_keep_shares_backs_up_and_restores_here_and_elsewhere(
    folder, open_app, cli, home, tmp_path
):
    officer, before = open_app(folder), tables(folder)
    officer.go("Keep")
    shared = officer.download("Download the file", tmp_path).read_bytes()
    assert cli("share", folder, "--output", tmp_path / "typed.json").code == 0
    assert shared == (tmp_path / "typed.json").read_bytes()
    officer.press("Back up now")
    backup = officer.download("Download a copy", tmp_path)
    assert ZipFile(backup).namelist() == ["itsc.duckdb", "programme.toml"]
    assert cli("apply", folder, "--threshold", 40, "--from", "2025-03-09").code == 0
    officer.unfold("Restore a backup")
    officer.press("Restore")
    assert tables(folder) == before

    officer.go("itsc")
    officer.unfold("another folder or computer")
    officer.tab.set_input_files("[type=file]", folder / "inbox" / "lab.csv")
    officer.press("Restore")
    assert "not an itsc backup" in officer.error
    assert not list(home.glob("*"))
    officer.tab.set_input_files("[type=file]", backup)
    officer.press("Restore")
    assert tables(home / backup.stem) == before


@pytest.mark.skipif(os.name == "nt", reason="it would add a real task")
def test_keep_turns_the_daily_run_on_and_off(programme, open_app, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    officer = open_app(programme.folder)
    officer.go("Keep")
    officer.press("Turn on")
    assert "has no crontab" in officer.error
    stand_in_for_crontab(tmp_path)
    for button, is_on in (("Turn on", True), ("Turn off", False)):
        officer.press(button)
        assert daily.is_on(programme.folder) == is_on
