"""Settings change, and nothing else in their file does."""

import tomllib
from datetime import date
from io import BytesIO

import pytest
from apprise import Apprise
from hypothesis import given
from hypothesis import strategies as st
from programmes import CAD, GOAL

from itsc import ItscError
from itsc.schemas.settings import load_settings
from itsc.tasks.programme import home, inboxes
from itsc.tasks.programme.addresses import mail_address
from itsc.tasks.programme.auditing import end_audit_by_id, start_audit_by_id
from itsc.tasks.programme.editing import change_settings, edited
from itsc.text.settings_files import settings_file

COMMENTED = settings_file("programme").replace('name = ""', 'name = "North"')
STYLES = {
    "headings": f"{GOAL}{CAD}[costs]\ntest = 1\n# About the lab.\n[xpert.wording]\ntrace = ['t']",
    "inline": 'name = ""\ngoal = {sensitivity = 0.9}\ncosts = {test = 1}\n# About the lab.\n'
    "xpert = {wording = {trace = ['t']}}\nsources = {a = {skip = true}}\n"
    "cad = [{product = 'A', version = '1', scale = 100, threshold = 70}]",
    "dotted": 'name = ""\ngoal.sensitivity = 0.9\ncosts.test = 1\n# About the lab.\n'
    f"xpert.wording.trace = ['t']\nsources.a.skip = true\n{CAD}",
    "scattered": f"{GOAL}[xpert.wording]\ntrace = ['t']\n[sources.a]\nskip = true\n{CAD}"
    "[costs]\ntest = 1\n# About the lab.\n[sources.c]\nskip = true\n[xpert]\npool_size = 2\n",
}


@given(st.text(), st.text())
def test_any_text_stays_text(key, value):
    changes = {("name",): value, ("sources", "a", "values", "sex"): {key: value}}
    settings = tomllib.loads(text := edited(COMMENTED, changes, home.home_folder()))
    assert settings == tomllib.loads(COMMENTED) | {
        "name": value,
        "sources": {"a": {"values": {"sex": {key: value}}}},
    }
    assert set(COMMENTED.splitlines()) - set(text.splitlines()) <= {'name = "North"'}


@pytest.mark.parametrize("text", STYLES.values(), ids=STYLES)
def test_each_way_of_writing_settings_can_be_changed(programme, text):
    programme.configure("\ufeff" + text)
    changes = {
        ("language",): "fr",
        ("costs",): None,
        ("goal", "tests_saved"): 0.5,
        ("goal", "sensitivity"): None,
        ("limits", "min_sensitivity"): 0.8,
        ("cad", 0, "threshold"): 60,
        ("cad", 1): {"product": "B", "version": "2", "scale": 1, "threshold": 0.5},
        ("xpert", "positives_only"): True,
        ("xpert", "wording", "detected"): ["X"],
        ("sources", "b", "pattern"): "b*",
        ("sources", "b", "columns"): {"score": "S"},
    }
    settings = change_settings(programme.folder, changes)
    assert settings == load_settings(programme.folder)
    assert (settings.language, settings.costs, settings.goal.kind) == ("fr", None, "tests_saved")
    assert [cad.threshold for cad in settings.cad] == [60, 0.5]
    assert settings.xpert.positives_only
    assert settings.xpert.wording.readings == {"t": "trace", "x": "detected"}
    assert (settings.sources["b"].pattern, settings.sources["b"].columns) == (
        "b*",
        {"score": ("S",)},
    )
    assert "# About the lab." in (programme.folder / "programme.toml").read_text()


def test_an_audit_by_id_keeps_its_past(programme):
    def rules():
        return [
            (r.start.month, r.end.isoformat(), r.id_endings) for r in load_settings(folder).audit
        ]

    folder = programme.folder
    start_audit_by_id(folder, [(0, ["0"])], date(2026, 1, 1))
    start_audit_by_id(folder, [(0, ["1"]), (50, ["2"])], date(2026, 6, 1))
    start_audit_by_id(folder, [(0, ["3"])], date(2026, 5, 1))
    assert rules() == [(1, "2026-04-30", ("0",)), (5, "9999-12-31", ("3",))]
    end_audit_by_id(folder, date(2026, 4, 10))
    assert rules() == [(1, "2026-04-09", ("0",))]


@pytest.mark.parametrize(("port", "mode"), [(587, "starttls"), (465, "ssl")])
@pytest.mark.parametrize("password", ["p@ss/w#rd?&=", "a+b c", "100%41", "${HOME}", "é\\"])
def test_a_password_reaches_the_mail_server_as_typed(password, port, mode):
    to = ["a+tb@example.org", "b@example.org"]
    address = mail_address("smtp.example.org", port, "itsc@example.org", password, to)
    mail = Apprise.instantiate(address)
    assert "$" not in address
    assert (mail.user, mail.password) == ("itsc@example.org", password)
    assert (mail.smtp_host, mail.port, mail.secure_mode) == ("smtp.example.org", port, mode)
    assert [mailbox for _, mailbox in mail.targets] == to


@pytest.mark.parametrize(
    "name",
    [
        *("", "..", "../a.csv", "/a.csv", "a\\b.csv", "C:a.csv", "a.csv:b", "a.csv.", "a.csv "),
        *("CON", "nul.csv", "Com1.tar.gz", "aux .csv", "LPT².csv", "a\0.csv", "é" * 101, "a.tmp"),
    ],
)
def test_one_unsafe_name_keeps_every_file_out(programme, name):
    with pytest.raises(ItscError, match="Nothing was added"):
        inboxes.add_files(programme.folder, [("fine.csv", BytesIO(b"a")), (name, BytesIO(b"a"))])
    assert [path.name for path in programme.folder.parent.rglob("*.*")] == ["programme.toml"]


def test_a_copy_that_fails_halfway_leaves_the_inbox_as_it_was(programme):
    class Unplugged(BytesIO):
        def read(self, size):
            if self.tell():
                raise OSError
            return super().read(1)

    inbox = programme.folder / "inbox"
    inboxes.add_files(programme.folder, [("Console.csv", BytesIO(b"first"))])
    with pytest.raises(OSError):  # noqa: PT011
        inboxes.add_files(programme.folder, [("Console.csv", Unplugged(b"second"))])
    assert {path.name: path.read_text() for path in inbox.iterdir()} == {"Console.csv": "first"}
    # Windows would take these for one name, so it is a later save everywhere.
    inboxes.add_files(programme.folder, [("console.CSV", BytesIO(b"third"))])
    assert {path.name: path.read_text() for path in inbox.iterdir()} == {"Console.csv": "third"}


def test_a_new_programmes_folder_is_plain_and_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("ITSC_HOME", str(tmp_path))
    (tmp_path / "North").mkdir()
    folders = map(home.new_folder, ["../North", "CON", "???", "Côte d'Ivoire"])
    names = ["North-2", "programme", "programme", "Côte-d-Ivoire"]
    assert list(folders) == [tmp_path / name for name in names]
