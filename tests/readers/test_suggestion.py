"""The [sources] table in a refusal is pasted, and must then read the file."""

import tomllib

import pytest
from exports import refusal, text, workbook
from programmes import CAD, GOAL, Programme


def pasted(message, before=""):
    return tomllib.loads(before + message[message.index("\n[sources.") :])


@pytest.mark.parametrize(
    ("header", "row", "kind"),
    [
        ("Client no;Name;Visit date;AI score (0-100)", "A7;Jo Doe;14/03/2026;61,5", "screenings"),
        (
            "Patient name;Date of birth;Code;Seen;X",
            "Jo Doe;2001-01-01;A7;14/03/2026;61",
            "screenings",
        ),
        ("Code;Date du test;Conclusion", "A7;14/03/2026;Négatif", "results"),
        ('person_id;screened_on;"AI ""v2""\n%\\"', "A7;14/03/2026;61", "screenings"),
        ("রোগী;তারিখ;ফলাফল", "A7;14/03/2026;MTB detected", "results"),
        ("Reg. No;Patient's Names;Dt;Yrs;Cough", "A7;Jo Doe 2;14/03/2026;61;No", "screenings"),
        ("Study UID;Pt Ref;Seen;TB Prob", "1.2.840.7;A7;14/03/2026;61", "screenings"),
        ("Reg #;When;When;AI", "A7;14/03/2026;;61", "screenings"),
        ("Client;Phone number;Cough > 2 weeks;Fever;Weight", "A7;0171;No;Yes;55", "screenings"),
    ],
)
def test_the_settings_read_this_file_and_next_months(read, header, row, kind):
    content = text("March;;", header, row)
    message = refusal(read, content, "Van [2] 2026-03.csv")
    assert f"Columns found: {header.split(';')[0]}, " in message
    assert "Jo Doe" not in message
    records = getattr(read(content, "van [2] 2026-04.CSV", **pasted(message)), kind)
    assert records["person_id"].to_list() == ["A7"]
    assert [day.month for day in records[:, 4].drop_nulls()] == [3] * ("14/03" in row)


UNKNOWN = text("Client,Visit,AI", "A7,2026-03-14,61")


@pytest.mark.parametrize("name", ["2026-03.csv", "তালিকা.csv", "it's [a] list.txt", "export"])
def test_the_pattern_fits_the_file_and_leaves_the_others_be(read, name):
    settings = pasted(refusal(read, UNKNOWN, name))
    assert read(UNKNOWN, name, **settings).screenings.height == 1
    assert (
        read(text("person_id,screened_on,score,AI", "B,2026-03-14,7,9"), "cad.csv", **settings)
        .screenings["score"]
        .item()
        == 7e7
    )


def test_a_second_table_is_pasted_beside_the_first(read):
    other = text("Number,Day,CAD", "A7,2026-03-14,61")
    message = refusal(read, UNKNOWN, "data1.csv")
    first = message[message.index("[sources.") :]
    both = pasted(refusal(read, other, "data2.csv", **pasted(message)), first)
    assert read(UNKNOWN, "data1.csv", **both).screenings.height == 1
    assert read(other, "data2.csv", **both).screenings.height == 1


def test_sheets_that_are_alike_share_a_table_and_others_get_their_own(read):
    van = [["Client", "Visit", "AI"], ["A7", "2026-03-14", 61]]
    lab = [["Who", "Run on", "Finding"], ["A7", "2026-03-15", "MTB detected"]]
    content = workbook(**{"Van 1": van, "Van 2": van, 'Lab "B"': lab})
    export = read(content, "book.xlsx", **pasted(refusal(read, content, "book.xlsx")))
    assert (export.screenings.height, export.results.height, export.problems.height) == (2, 1, 0)


def test_the_settings_can_be_pasted_from_the_status(tmp_path, cli):
    programme = Programme(tmp_path)
    programme.save("van.csv", UNKNOWN)
    programme.load()
    shown = cli("status", str(tmp_path)).out
    programme.configure(GOAL + CAD + shown[shown.index("\n[sources.") :])
    assert programme.load().totals()["screened"] == 1
