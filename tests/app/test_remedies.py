"""Each `fix_data` that a setting can cure is cured with a button."""

from typing import get_args

import polars as pl
import pytest
from mistakes import Exports, results, screened, screenings

import itsc
from itsc.app.pointers import PLACES, pointing
from itsc.app.routes import SCREENS
from itsc.schemas.doubts import Cause
from itsc.schemas.languages import speaking
from itsc.schemas.messages import Message
from itsc.text import app_remedies
from itsc.text.catalogue import entry_for, say

PEOPLE = screened(months=1, each=3000)
FIX_DATA = "Fix the data before judging the threshold"


@pytest.mark.usefixtures("no_reports")
def test_one_cause_after_another_is_cured(tmp_path, open_app):
    lab = results(PEOPLE.filter("tb")).with_columns(result=pl.lit("<T>"))
    exports = Exports(tmp_path / "programme").put(cad=screenings(PEOPLE), lab=lab)
    (exports.folder / "reports").mkdir()
    (exports.folder / "reports" / "latest.html").touch()
    officer = open_app(exports.folder)
    officer.go("Add files")
    officer.press("Read that folder")
    officer.go("See what to fix")
    cures = {
        "Everything is back in": {},
        "Save the meanings": {"<T>": "TB detected"},
        "Negative results are never recorded": {},
    }
    for button, choices in cures.items():
        assert FIX_DATA in officer.text
        officer.fill(choices)
        officer.press(button)
    officer.go("Decide")
    assert FIX_DATA not in officer.text
    at_70 = itsc.export(exports.folder, "indicators").filter(subgroup="all", threshold=70)
    assert at_70["sensitivity"].item() == pytest.approx(0.8, abs=0.1)


@pytest.mark.usefixtures("no_reports")
def test_a_study_is_declared(tmp_path, open_app):
    people = PEOPLE.with_columns(tested=True, referral=None)
    exports = Exports(tmp_path / "programme").put(cad=screenings(people), lab=results(people)).run()
    officer = open_app(exports.folder)
    officer.go("See what to fix")
    officer.press("Everyone was meant to be tested")
    assert FIX_DATA not in officer.text
    officer.go("Set up")
    assert "1 Jan 2025 – 31 Jan 2025" in officer.text


def test_every_cause_has_a_remedy_and_every_stand_in_an_original():
    assert all(say(f"app_fix.remedy.{cause}") for cause in get_args(Cause))
    assert all(map(entry_for, app_remedies.WORDING))
    assert {address.partition("#")[0] for address, _ in PLACES.values()} <= set(SCREENS)


@pytest.mark.parametrize("language", ["en", "fr", "pt"])
def test_commands_and_settings_become_links(language):
    with speaking(language):
        step, row = pointing(say("headline.record_change")), pointing(Message("rows.other_site"))
        name = pointing(Message("programme.reinstated", name="<i>"))
    assert '<a href="decide#record">' in step
    assert '<a href="setup#more">' in row
    assert "itsc" not in step
    assert "person_id" not in row
    assert "&lt;i&gt;" in name
