"""Two files that say different things of one record."""

from pathlib import Path

import pytest
from programmes import RESULTS, SCREENINGS, people

from itsc.schemas.errors import ItscError
from itsc.tasks.link import episodes
from itsc.tasks.programme.saves import withdraw

REGISTER = f"{SCREENINGS},tested_on,result"


def findings(programme):
    codes = programme.problems["code"].str.strip_prefix("rows.")
    return dict(zip(programme.problems["file"], codes, strict=True))


@pytest.mark.parametrize(("earlier", "later"), [("a.csv", "b.csv"), ("b.csv", "a.csv")])
def test_the_export_that_reaches_a_later_date_wins(programme, earlier, later):
    header = f"{REGISTER},symptoms"
    programme.save(earlier, header, "A,2026-03-01,85,2026-03-02,1,yes")
    programme.save(later, header, "A,2026-03-01,75,2026-03-02,0,no", "B,2026-03-09,5,,,no")
    assert programme.load().totals(step=75, symptoms=False) == people(1, 1, 1, 0, 1)
    assert programme.problems.select("file", "code").rows() == [
        (earlier, "rows.result_changed"),
        (earlier, "rows.screening_changed"),
    ]


def test_a_later_export_can_take_back_symptoms(programme):
    programme.save("a.csv", f"{SCREENINGS},symptoms", "A,2026-03-01,20,yes")
    programme.save("b.csv", f"{SCREENINGS},symptoms", "A,2026-03-01,20,no", "B,2026-03-09,5,no")
    assert programme.load().totals(symptoms=False)["screened"] == 2
    assert findings(programme) == {"a.csv": "screening_changed"}


def test_a_later_register_can_correct_a_result_along_with_its_date(programme):
    programme.save("march.csv", REGISTER, "A,2026-03-01,85,2026-03-02,Positive")
    programme.save("april.csv", REGISTER, "A,2026-03-01,85,2026-03-04,Negative", "B,2026-04-09,5,,")
    assert programme.load().totals() == people(2, 1, 1, 0, 1)
    assert findings(programme) == {"march.csv": "result_changed"}


def test_with_neither_later_a_disputed_result_is_no_case(programme):
    programme.save("a.csv", SCREENINGS, "A,2026-03-01,10")
    programme.save("b.csv", SCREENINGS, "A,2026-03-01,75")
    programme.save("c.csv", RESULTS, "A,2026-03-02,Positive")
    programme.save("d.csv", RESULTS, "A,2026-03-02,Negative")
    assert programme.load().totals(step=75) == people(1)
    assert findings(programme) == {
        "a.csv": "screening_conflict",
        "c.csv": "result_undecided",
        "d.csv": "result_undecided",
    }


def test_one_mistyped_year_does_not_make_an_export_the_later(programme):
    rest = [f"P{n},2026-03-{n % 20 + 1:02},5,," for n in range(100)]
    programme.save("a.csv", REGISTER, "A,2026-03-01,85,,1", *rest, "Z,2026-12-03,5,,")
    programme.save("b.csv", REGISTER, "A,2026-03-01,85,,0", *rest, "B,2026-03-25,5,,")
    assert programme.load().totals()["confirmed"] == 0


def test_an_id_mended_by_hand_outlasts_the_next_export(programme):
    header = f"{RESULTS},cartridge"
    programme.save("cad.csv", SCREENINGS, "A17,2026-03-01,80", "B,2026-03-08,80")
    programme.save("week1.csv", header, "A17,2026-03-02,1,111")
    programme.load()
    programme.save("week2.csv", header, "A71,2026-03-02,1,111", "B,2026-03-09,0,222")
    assert programme.load().totals() == people(2, 2, 2, 1, 2)
    assert findings(programme) == {"week2.csv": "other_id"}


def test_a_registers_copy_of_the_labs_result_is_not_a_second_test(programme):
    programme.save("register.csv", REGISTER, "A,2026-03-01,85,,1", "B,2026-03-01,80,,0")
    programme.save("lab.csv", RESULTS, "A,2026-03-07,Positive", "B,2026-03-07,Negative")
    assert programme.load().totals() == people(2, 2, 2, 1, 2)
    assert programme.counted["6"].timeline["rechecked"].sum() == 0


def test_a_list_of_second_samples_beside_a_register_is_not_a_correction(programme):
    programme.save("register.csv", REGISTER, "A,2026-03-01,85,,1", "B,2026-03-01,80,,0")
    programme.save("second.csv", RESULTS, "A,2026-03-07,Negative")
    assert programme.load().totals() == people(2, 2, 2, 1, 3)
    assert programme.counted["6"].timeline["rechecked"].sum() == 1


def test_two_people_with_one_id_each_keep_the_result_on_their_line(programme):
    rows = "Z,2026-03-01,55,,1,M,37", "Z,2026-03-01,15,,0,F,64"
    programme.save("register.csv", f"{REGISTER},sex,age", *rows)
    assert programme.load().totals(step=55) == people(1, 1, 1, 1, 1)
    assert programme.totals(step=15) == people(1, 1, 1, 0, 1)


@pytest.mark.parametrize(("placeholder", "rows"), [("12345", 400), ("0", 6), ("unknown id", 6)])
def test_a_placeholder_id_is_set_aside_and_its_file_named(programme, placeholder, rows):
    shared = [f"{placeholder},2026-03-{n % 28 + 1:02},{n % 97},,0" for n in range(rows)]
    programme.save("register.csv", REGISTER, "A,2026-03-01,85,,1", *shared)
    assert programme.load().totals() == people(1, 1, 1, 1, 1)
    assert programme.accounts() == {"register.csv": (rows + 1, 1, 0, rows)}
    assert programme.intake["code"].item() == "saves.placeholder"


def test_a_result_voided_in_a_later_export_stops_counting(programme):
    header = f"{RESULTS},status"
    programme.save("cad.csv", SCREENINGS, *(f"{each},2026-03-02,80" for each in "ABC"))
    programme.save("week1.csv", header, "A,2026-03-02,1,Final", "B,2026-03-02,1,Final")
    assert programme.load().totals()["confirmed"] == 2
    again = "B,2026-03-02,1,Voided", "B,2026-03-02,1,Final", "C,2026-03-09,0,Final"
    programme.save("week2.csv", header, "A,2026-03-02,1,Voided", *again)
    assert programme.load().totals() == people(3, 2, 2, 1, 2)
    assert programme.problems.filter(file="week1.csv")["line", "code"].rows() == [
        (2, "rows.voided_later")
    ]


def test_two_results_on_a_line_are_the_labs_two_cartridges(programme):
    programme.save("register.csv", f"{REGISTER},result 2", "A,2026-03-01,85,2026-03-02,0,1")
    programme.save("lab.csv", f"{RESULTS},cartridge", "A,2026-03-02,0,111", "A,2026-03-02,1,222")
    assert programme.load().totals() == people(1, 1, 1, 1, 2)
    assert programme.problems.is_empty()


def test_linking_stops_at_its_cap_on_disk_and_names_the_file_in_private(programme, monkeypatch):
    programme.save("small.csv", SCREENINGS, "A,2026-03-01,85")
    programme.save(
        "Huge.csv", SCREENINGS, *(f"{n // 2},2026-03-01,{n % 9}" for n in range(200_000))
    )
    with monkeypatch.context() as patch:
        for name, value in {"MEGABYTES": 30, "DISK_MEGABYTES": 0, "DISK_PER_ROW": 0}.items():
            patch.setattr(episodes, name, value)
        with pytest.raises(ItscError, match="Nothing was lost") as raised:
            programme.load()
    assert "Huge" not in str(raised.value)
    assert raised.value.message.figures["details"].read_text().startswith("Huge.csv")
    withdraw(programme.folder, Path("Huge.csv"))
    assert programme.load().totals() == people(1)
