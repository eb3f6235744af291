"""The programme's own corrections, made as a data officer would make them."""

import pytest
from programmes import CAD, GOAL, RESULTS, SCREENINGS, people

import itsc
from itsc.tasks.programme.lists import private_lists

LATER = "P0300,2026-03-20,0"


@pytest.fixture
def programme(programme):
    rows = [f"P{n:04},2026-03-01,{80 if n in (17, 42, 300) else 5}" for n in range(1, 301)]
    programme.save("cad.csv", SCREENINGS, *rows)
    return programme


@pytest.fixture
def correct(programme, cli):
    def call(verb, *arguments, code=0):
        done = cli("correct", verb, programme.load().folder, *arguments)
        assert done.code == code, done.err
        assert "P0" not in done.out + done.err
        return done

    return call


def lists(programme):
    found = private_lists(programme.load().folder)
    return {title.removeprefix("lists."): rows for title, rows in found.items()}


def test_a_match_outlasts_new_exports_and_covers_a_retest(programme, correct):
    programme.save("lab.csv", RESULTS, "LAB-9,2026-03-02,ERROR")
    correct("match", "LAB-9", "P0042")
    programme.save("lab2.csv", RESULTS, "LAB-9,2026-03-02,ERROR", "LAB-9,2026-03-04,1", LATER)
    assert programme.load().totals() == people(300, 2, 2, 1, 3)
    assert programme.problems.is_empty()
    assert lists(programme)["corrections"]["person_id", "screened_as"].rows() == [
        ("LAB-9", "P0042")
    ]
    correct("undo")
    assert programme.load().totals()["confirmed"] == 0
    correct("undo", code=2)


def test_a_match_does_not_take_the_result_of_the_ids_later_owner(programme, correct):
    programme.save("lab.csv", RESULTS, "P0420,2026-03-02,1")
    correct("match", "P0420", "P0042")
    programme.save("lab2.csv", RESULTS, "P0420,2026-03-11,0")
    programme.load()
    programme.save("cad2.csv", SCREENINGS, "P0420,2026-03-10,90")
    assert programme.load().totals(step=90) == people(1, 1, 1, 0, 1)
    assert programme.totals(step=80)["confirmed"] == 1


def test_a_result_on_the_wrong_person_is_moved_by_its_day(programme, correct):
    programme.save("lab.csv", RESULTS, "P0017,2026-03-02,0", "P0017,2026-03-05,1")
    assert "--on" in correct("match", "P0017", "P0042", code=2).err
    correct("match", "P0017", "P0042", "--on", "2026-03-05")
    assert programme.load().totals() == people(300, 2, 2, 1, 2)


def test_a_match_needs_both_records_and_one_site(programme, correct):
    programme.save("vans.csv", f"{SCREENINGS},site", "7,2026-03-01,71,A", "7,2026-03-01,72,B")
    programme.save("lab.csv", RESULTS, "7,2026-03-02,1")
    correct("match", "nobody", "7", code=2)
    correct("match", "7", "nobody", code=2)
    assert "--site" in correct("match", "7", "7", code=2).err
    correct("match", "7", "7", "--site", "b")
    assert programme.load().totals(step=72)["confirmed"] == 1


def test_near_matches_show_the_candidate_and_positives_come_first(programme, correct):
    programme.save(
        "lab.csv", RESULTS, "p 17,2026-03-02,0", "P0O42,2026-03-02,1", "300,2026-03-02,0"
    )
    found = lists(programme)
    assert found["rows_to_fix"]["person_id", "result", "candidate"].rows() == [
        ("P0O42", "detected", "P0042"),
        ("p 17", "not_detected", "P0017"),
        ("300", "not_detected", "P0300"),
    ]
    assert found["near_matches"]["candidate", "score"].row(0) == ("P0042", 80)
    correct("accept")
    assert programme.load().totals() == people(300, 1, 1, 0, 1)
    correct("match", "P0O42")
    assert programme.load().totals() == people(300, 2, 2, 1, 2)


@pytest.mark.parametrize("others", ["OPD-{:05}", "P{:04}"])
def test_a_labs_other_patients_are_not_rows_to_fix(programme, others):
    rows = [f"{others.format(5555 + n)},2026-03-02,{int(n % 10 == 0)}" for n in range(100)]
    programme.save("lab.csv", RESULTS, *rows, "P0017,2026-03-02,0", "P0942,2026-03-02,1")
    found = lists(programme)
    assert found["rows_to_fix"]["person_id"].to_list() == ["P0942"]
    assert found["not_screened"].height == 100
    assert itsc.run(programme.folder, "2026-12-31").problems <= 1


def test_results_can_be_dismissed_singly_or_by_pattern(programme, correct):
    programme.save("lab.csv", RESULTS, "W1,2026-03-02,1", "W2,2026-03-02,0", "P0017,2026-03-02,1")
    correct("not-ours", "P0017")
    correct("not-ours", "w*")
    correct("not-ours", "P*")
    programme.save("lab2.csv", RESULTS, "W3,2026-03-09,1", "P0017,2026-03-02,1", LATER)
    assert lists(programme)["rows_to_fix"].is_empty()
    assert programme.totals() == people(300, 1, 1, 0, 1)


def test_a_wrong_row_stays_out_until_it_says_something_else(programme, correct):
    programme.save("lab.csv", RESULTS, "P0042,2026-03-02,1", "P0017,never,1")
    for file, line in ("lab.csv", 2), ("lab.csv", 3), ("cad.csv", 2):
        correct("wrong", file, line)
    correct("wrong", "lab.csv", 9, code=2)
    programme.save("lab.csv", RESULTS, LATER, "P0017,never,1", "P0042,2026-03-02,1")
    assert programme.load().totals() == people(299, 1, 1, 0, 1)
    assert programme.accounts() == {"cad.csv": (300, 299, 0, 1), "lab.csv": (3, 1, 0, 2)}
    assert lists(programme)["rows_to_fix"].is_empty()
    programme.save("lab.csv", RESULTS, LATER, "P0042,2026-03-02,0")
    assert programme.load().totals() == people(299, 2, 2, 0, 2)


def test_marking_a_duplicate_wrong_does_not_take_the_person_with_it(programme, correct):
    programme.save("lab.csv", RESULTS, "P0042,2026-03-02,1", "P0042,2026-03-02,1")
    assert "count once" in correct("wrong", "lab.csv", 3, code=2).err


def test_everyone_who_should_have_a_result_is_followed_up(programme):
    programme.configure(f'algorithm = "symptom_or_cad"\n{GOAL}{CAD}')
    header = "person_id,symptoms,referral,sputum"
    programme.save("register.csv", header, "P0001,yes,,no", "P0002,no,audit,", "P0003,no,,")
    programme.save("lab.csv", RESULTS, "P0017,2026-03-02,ERROR", LATER)
    assert lists(programme)["awaiting"]["person_id", "referred", "status"].rows() == [
        ("P0001", "symptoms", "could not give sputum"),
        ("P0002", "audit", "no result"),
        ("P0017", "score", "the run failed"),
        ("P0042", "score", "no result"),
    ]
