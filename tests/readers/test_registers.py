from datetime import date

import pytest
from exports import CAD4TB, QXR, SCREENED, TESTED, faults, outcomes, refusal, scores, text, workbook
from programmes import Programme

from itsc.schemas.faults import Fault

PI_DAY = date(2026, 3, 14)


def test_a_register_with_no_score_or_date_describes_people(read):
    export = read(
        text(
            "Patient ID,Name,Weight,sex,age,symptoms,referral,Sputum given,Treatment start date",
            "A,Jo Doe,55,F,30,yes,clinical,yes,20/03/2026",
            "B,Al Roe,71,M,9,no,audit,No sputum,",
            ",Di Poe,60,F,40,no,,,",
            "Checked in March",
        )
    )
    columns = "person_id score screened_on product sex child symptoms referral sputum treatment"
    assert export.screenings.select(columns.split()).rows() == [
        ("A", None, None, None, "F", False, True, "clinical", True, True),
        ("B", None, None, None, "M", True, False, "audit", False, None),
    ]
    assert faults(export) == {4: Fault.NO_ID, 5: Fault.UNEVEN}


def test_a_registers_results_take_its_dates(read):
    rows = ["A,2026-03-14,yes,Positive", "B,,no,", "C,31/04/2026,no,"]
    export = read(text("person_id,Date,symptoms,Xpert result", *rows))
    assert export.screenings.select("person_id", "screened_on").rows() == [
        ("A", PI_DAY),
        ("B", None),
    ]
    assert export.results.select("person_id", "tested_on").rows() == [("A", PI_DAY)]
    assert faults(export) == {4: Fault.BAD_DATE}


def test_a_date_or_a_regimen_is_treatment_but_prevention_is_not(read):
    cells = ["2RHZE/4RH", "BPaLM", "Cat I", "46095", "Started", "3HP", "Not started", "", "ask"]
    export = read(text(f"{SCREENED},treatment", *(f"A,2026-03-14,6,{cell}" for cell in cells)))
    assert export.screenings["treatment"].to_list() == [*[True] * 5, False, False, None, None]
    assert faults(export) == {10: Fault.BAD_SYMPTOMS}


@pytest.mark.parametrize(
    "columns",
    ["AI output,sex", "Value,sex", "Value,referral", "Abnormality,symptoms", "x,version,sex"],
)
def test_a_cad_export_whose_score_has_another_name_is_not_a_register(read, columns):
    content = text(f"Patient ID,Date,{columns}", "A,2026-03-14,61,", "B,2026-03-14,7,")
    assert "no column is recognised as score" in refusal(read, content)
    assert scores(read(content, source={"columns": {"score": columns.split(",")[0]}})) == [61, 7]


def test_a_register_with_a_column_like_scores_is_queried_until_told(read):
    content = text("Patient ID,Date,Value,symptoms", "A,2026-03-14,61,no")
    assert faults(read(content)) == {1: Fault.UNREAD_SCORES}
    told = read(content, source={"columns": {"score": ""}})
    assert (faults(told), told.screenings.height) == ({}, 1)


def test_a_laboratorys_list_describes_nobody(read):
    header = f"{TESTED},sex,age,hiv,Sputum,Referral"
    export = read(text(header, "A,2026-03-14,0,F,old,neg,Mucoid,Clinic 2"), subgroups=["hiv"])
    assert (export.screenings.height, export.results.height, faults(export)) == (0, 1, {})


def test_any_symptom_is_a_symptom(read):
    rows = ["no,yes", "no,", ",", "?,no", "?,✓"]
    content = text(f"{SCREENED},Cough,Fever", *(f"A,2026-03-14,6,{row}" for row in rows))
    export = read(content, source={"columns": {"symptoms": ["Cough", "Fever"]}})
    assert export.screenings["symptoms"].to_list() == [True, False, None, None, True]
    assert 'no column "Fevre"' in refusal(
        read, content, source={"columns": {"symptoms": ["Cough", "Fevre"]}}
    )
    assert faults(read(content)) == {}
    assert faults(read(content, algorithm="symptom_or_cad")) == {1: Fault.UNREAD_SYMPTOMS}


def test_a_sheet_for_each_van(read):
    rows = [SCREENED.split(","), ["1", PI_DAY, 61]]
    export = read(workbook(North=rows, South=rows), source={"sheet_is_site": True})
    assert export.screenings["site"].to_list() == ["North", "South"]


def test_rows_are_left_out_by_the_programmes_rule(read):
    visits = ["First", "follow-up ", "TRAINING 2", "", "3.0"]
    content = text(f"{SCREENED},Visit", *(f"A,2026-03-14,6,{visit}" for visit in visits))
    export = read(content, source={"leave_out": {"visit": ["Follow-up", "Training*", 3]}})
    assert faults(export) == dict.fromkeys((3, 4, 6), Fault.LEFT_OUT)
    assert read(content, source={"leave_out": {"Visit": "*"}}).screenings["line"].to_list() == [5]
    assert 'no column "Type"' in refusal(read, content, source={"leave_out": {"Type": "x"}})


def test_an_xray_its_result_and_its_symptoms_may_be_on_separate_lines(read):
    rows = [
        "A,2026-03-14,61,,,",
        "A,,,,Positive,",
        "A,,,,,yes",
        "B,,,2026-03-15,Negative,",
        "C,,,,,",
    ]
    export = read(text(f"{SCREENED},tested_on,result,symptoms", *rows))
    assert export.screenings.select("line", "score", "symptoms").rows() == [
        (2, 61e7, None),
        (4, None, True),
    ]
    assert outcomes(export) == [("A", "detected"), ("B", "not_detected")]
    assert faults(export) == {6: Fault.NO_DATE}


def test_bad_dates_do_not_put_the_scale_in_doubt(read):
    cads = [CAD4TB | {"to": date(2025, 12, 31)}, QXR | {"from": date(2026, 1, 1)}]
    days = ["2026-03-14"] * 9 + ["31/04/2026", "soon", ""]
    export = read(text(SCREENED, *(f"A,{day},0.5" for day in days)), cad=cads)
    assert (len(scores(export)), len(faults(export))) == (9, 3)


@pytest.mark.parametrize(
    ("beside", "men", "women"),
    [("HM", 1, 3), ("HH", 2, 2), ("MF", 3, 1), ("FF", 2, 2), ("", 2, 0)],
)
def test_m_alone_means_what_it_does_in_the_other_files(tmp_path, beside, men, women):
    programme = Programme(tmp_path)
    programme.name_every_group()
    for name, sexes in (("a", "MM"), ("b", beside)):
        rows = (f"{name}{n},2026-03-14,6,{sex}" for n, sex in enumerate(sexes))
        programme.save(f"{name}.csv", f"{SCREENED},sex", *rows)
    cells = programme.load().counted["6"].counts.cells
    counted = [cells.filter(subgroup="sex", level=sex)["screened"].sum() for sex in "MF"]
    assert counted == [men, women]


def test_scores_beside_results_are_not_passed_over(read):
    row = "A,2026-03-14,44,Positive"
    assert faults(read(text("person_id,Date,Reading,xpert", row))) == {1: Fault.UNREAD_SCORES}
    assert "as score" in refusal(read, text("person_id,screened_on,Reading,xpert", row))
    assert faults(read(text("person_id,tested_on,Reading,xpert", row))) == {}


def test_an_undated_registers_results_reach_the_xray(tmp_path):
    programme = Programme(tmp_path)
    programme.save("cad.csv", SCREENED, "A,2026-03-14,80", "B,2026-03-14,80")
    programme.save("register.csv", "person_id,symptoms,Xpert", "A,yes,Positive", "B,no,Negative")
    totals = programme.load().totals()
    assert (totals["verified"], totals["confirmed"]) == (2, 1)
