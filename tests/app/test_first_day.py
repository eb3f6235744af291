"""From nothing to advice on three awkward files, with no terminal and no text editor."""

import shutil

import pytest
from awkward import CAD, LAB, REGISTER, awkward_files
from officer import app_in_process
from operated import TABLES, tables

import itsc
from itsc.readers.programme import read_export
from itsc.schemas.settings import load_settings

# What someone would have typed into programme.toml for the same files.
TYPED = """
name = "Région <Nord>"
subgroups = ["sex", "age_band", "site"]
goal.sensitivity = 0.9
limits = { tests_per_month = 1200, min_sensitivity = 0.85 }
cad = [{ product = "CAD4TB", version = "7", scale = 100, threshold = 70 }]
[sources.a]
pattern = "Van*"
values.sex = { 1 = "M", 2 = "F" }
values.sputum = { 1 = "yes", 2 = "no" }
values.referral = { R = "audit", X = "" }
[sources.a.columns]
person_id = "Client No."
screened_on = "Seen on"
sex = "M/F"
age = "How old"
referral = "Why sent"
sputum = "Cup back?"
[sources.b]
pattern = "export*"
columns = { person_id = "Dossier", screened_on = "Acquired", site = "Unit", score = "Abnormality" }
[sources.c]
pattern = "GX*"
columns = { person_id = "Client ref", tested_on = "Run on", result = "GX" }
values.result = { N = "Negative", T = "Positive", RR = "MTB (Rif Resistant)", I = "Error" }
"""


@pytest.mark.usefixtures("no_reports")
def test_three_awkward_files_become_advice(open_app, home, tmp_path, programme, cli):
    files = awkward_files(tmp_path / "usb", people=1500, months=(3,))
    officer = open_app(None)
    officer.go("Start a programme")
    officer.fill({"Name of": "Région <Nord>", "CAD product": "CAD4TB", "Version": "7"})
    officer.fill({"Threshold at": "70", "People who score": True, "Most tests a month": "1,200"})
    officer.press("Create")
    assert "give the lowest sensitivity" in officer.error
    assert not home.exists()
    officer.fill({"Lowest sensitivity": "85"})
    officer.press("Create")

    officer.add(*files.paths)
    assert officer.text.count("Needs matching") == 3
    for name in (REGISTER, CAD, LAB):
        officer.match(name)
        assert "2026" in officer.tab.inner_text(".tiles")
        officer.press("Save and load")
    assert "4 rows (lines" in officer.text  # the register's totals
    officer.go("Fix")
    officer.press("Accept all")

    folder = home / "Région-Nord"
    everyone, women = (
        itsc.export(folder, "summary").filter(level=level).row(0, named=True)
        for level in ("all", "F")
    )
    assert (everyone["screened"], everyone["confirmed"]) == (files.screened, files.confirmed)
    assert women["screened"] == files.women
    assert "# One goal: sensitivity" in (folder / "programme.toml").read_text(encoding="utf-8")

    programme.configure(TYPED)
    shutil.copytree(tmp_path / "usb", programme.folder / "inbox", dirs_exist_ok=True)
    for command in (["run"], ["correct", "accept"], ["run"]):
        assert cli(*command, programme.folder).code == 0
    # Advice and alerts were also recorded on the way, while only some files were matched.
    ours, theirs = tables(folder), tables(programme.folder)
    for name in set(TABLES) - {"recommendations", "alerts"}:
        assert ours[name] == theirs[name], name
    officer.go("Decide")
    advice = officer.tab.inner_text(".answer h2")
    assert f"CAD4TB 7: {advice}\n" in cli("status", programme.folder).out

    # Next month's files need no matching.
    later = awkward_files(tmp_path / "later", people=100, months=(4,))
    names = ["Van register April 2026.xlsx", "export_20260430.csv", "GX log 2026-04.csv"]
    for path, name in zip(later.paths, names, strict=True):
        assert read_export(path.rename(path.with_name(name)), load_settings(folder)).read > 0


def test_the_demo_in_french_and_a_restart(visit, home):
    with app_in_process() as first:
        officer = visit(first.link, locale="fr-FR")
        officer.press("Ouvrir la démo")
        advice = officer.tab.inner_text(".answer h2")
        assert advice.startswith("Abaisser le seuil de 70")
        with officer.tab.expect_popup() as opened:
            officer.tab.get_by_role("link", name="Rapport complet").click()
        opened.value.wait_for_selector(".chart svg")
        assert opened.value.inner_text(".answer h2") == advice
    assert first.returncode == 0
    assert len(first.printed.splitlines()) == 1  # and so no request was logged

    with app_in_process() as second:
        origin, _, token = second.link.partition("?")
        assert token not in first.link
        assert officer.tab.request.get(f"{origin}?{first.link.partition('?')[2]}").status == 403
        assert visit(second.link).tab.inner_text(".answer h2") == advice
