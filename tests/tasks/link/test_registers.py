"""Three files: the CAD export, the laboratory's export, and a register with no score."""

import polars as pl
import pytest
from programmes import CAD, GOAL, RESULTS, SCREENINGS, Programme, people

from itsc.tasks.link import episodes

DETAILS = ("site", "sex", "age", "prior_tb", "symptoms", "referral")
SETTINGS = GOAL.replace('"site"]', '"site", "age_band", "prior_tb"]') + CAD


def cells(programme):
    return programme.counted["6"].counts.cells.sort(pl.all()).rows()


@pytest.mark.parametrize("dated", [True, False])
def test_three_files_give_what_two_do(tmp_path, monkeypatch, dated):
    two, three = (Programme(tmp_path / name, SETTINGS) for name in ("two", "three"))

    def split(screenings):
        details = [name for name in DETAILS if name in screenings.columns]
        assert len(details) > 3
        register = screenings.select("person_id", *["screened_on"] * dated, *details)
        register.write_csv(three.folder / "inbox" / "register.csv")
        return screenings.drop(details)

    two.screen(1)
    three.screen(1, change=split)
    monkeypatch.setattr(episodes, "BATCH_ROWS", 2000)
    assert three.load().state()[0] == two.load().state()[0]
    assert cells(three) == cells(two)
    assert three.problems.height == two.problems.height


def test_a_register_that_comes_later_or_is_mended_takes_effect(programme):
    programme.save("cad.csv", SCREENINGS, *(f"P{n},2026-03-01,{n}" for n in range(1, 30)))
    programme.load()
    for answer, count in ("yes", 1), ("no", 0):
        programme.save("register.csv", "person_id,date,symptoms", f"P5,2026-03-02,{answer}")
        assert programme.load().totals(symptoms=True)["screened"] == count


def test_each_line_describes_its_own_visit(programme):
    programme.save("cad.csv", SCREENINGS, "A,2026-03-01,10", "A,2026-09-01,20")
    programme.save("register.csv", "person_id,date,referral", "A,2026-09-01,audit", "B,2026-09-01,")
    assert programme.load().totals(referral="audit", step=20)["screened"] == 1
    assert programme.totals(referral="audit")["screened"] == 1
    assert programme.problems["line", "code"].rows() == [(3, "rows.no_screening")]


@pytest.mark.parametrize(
    ("xrays", "lines"),
    [
        (["A,2026-03-01,10", "A,2026-09-01,20"], ["A,F,audit"]),
        (["A,2026-03-01,10"], ["A,F,audit", "A,M,"]),
    ],
    ids=["two visits and no date", "two people and one X-ray"],
)
def test_a_line_that_could_be_anothers_is_not_used(programme, xrays, lines):
    programme.save("cad.csv", SCREENINGS, *xrays)
    programme.save("register.csv", "person_id,sex,referral", *lines)
    assert programme.load().totals(referral="audit")["screened"] == 0
    assert set(programme.problems["code"]) == {"rows.two_people"}


def test_no_sputum_in_the_register_gives_way_to_a_result(programme):
    programme.save("cad.csv", SCREENINGS, "A,2026-03-01,80", "B,2026-03-01,80")
    programme.save("register.csv", "person_id,sputum", "A,no", "B,no")
    programme.save("lab.csv", RESULTS, "B,2026-03-05,0")
    assert programme.load().totals() == people(2, 1, 1, 0, 1)
    assert programme.counted["6"].timeline["no_sputum"].sum() == 1
