from datetime import date

import pytest
from exports import CAD4TB, SCREENED, TESTED, faults, refusal, scores, settings_with, text

from itsc.schemas.faults import Fault
from itsc.schemas.settings import reading_settings
from itsc.schemas.sources import Source


def test_headers_match_in_any_case_spacing_or_order(read):
    assert scores(read(text(" SCORE ,Screened-On,personId", "61,2026-03-14,A"))) == [61]


def test_details_and_group_names_above_the_header_are_not_data(read):
    export = read(text("Site,Van 1", "Date,2026-03-31", "Who,When,CAD", SCREENED, "A,2026-03-14,6"))
    assert (export.read, scores(export)) == (1, [6])


def test_a_register_gives_screenings_and_results(read):
    export = read(
        text(
            f"{SCREENED},tested_on,result,test",
            "A,2026-03-14,80,2026-03-16,Positive,",
            "B,2026-03-14,80,,Negative,Culture",
            "C,2026-03-14,10,not yet,Not done,none",
            "D,2026-03-14,80,2026-03-16,see notes,",
            "E,2026-03-14,-2,2026-03-16,Negative,",
            "F,2026-03-14,80,soon,Negative,",
        )
    )
    assert export.screenings["person_id"].to_list() == [*"ABCDF"]
    assert export.results.select("person_id", "tested_on", "test").rows() == [
        ("A", date(2026, 3, 16), "xpert"),
        ("B", date(2026, 3, 14), "culture"),
        ("E", date(2026, 3, 16), "xpert"),
    ]
    assert faults(export) == {5: Fault.UNKNOWN_RESULT, 6: Fault.REJECTED_IMAGE, 7: Fault.BAD_DATE}


def test_a_registers_own_status_does_not_fail_the_test(read):
    export = read(text(f"{SCREENED},result,status", "A,2026-03-14,80,Positive,Stopped"))
    assert export.results["outcome"].to_list() == ["detected"]


def test_hiv_is_read_only_as_a_subgroup(read):
    content = text(f"{SCREENED},hiv", "A,2026-03-14,80,positive")
    assert "positive" not in read(content).screenings.row(0)
    assert read(content, subgroups=["hiv", "ward"]).screenings.row(0)[-2:] == ("positive", None)


@pytest.mark.parametrize(
    "rows",
    [
        ["0042,Jo Doe,2026-03-14,61", "0043,Al Roe,2026-03-14,7"],
        ["A1,Jo Doe,-,NA", "A2,Al Roe,2026-03-14,7", "A3,Di Poe,2026-03-14,9"],
        ["Jo Doe,Xpert,CAD4TB,14 March 2026", "Al Roe,Xpert,CAD4TB,15 March 2026"],
        ["Name,Jo Doe", "Town,Thiès", "Score,61"],
        ["Jo Doe,Negative"],
        ["Dear Jo Doe", "Your result is ready."],
    ],
)
def test_a_row_of_data_is_never_listed_as_columns(read, rows):
    message = refusal(read, text(*rows))
    assert "No row of column names" in message
    assert "oe" not in message


@pytest.mark.parametrize(
    ("header", "lacks"),
    [
        ("person_id,screened_on,x", "score"),
        ("person_id,result,x", "tested_on"),
        (f"{SCREENED},tested_on,Outcome", "result"),
        (f"{TESTED},screened_on,AI", "score"),
    ],
)
def test_half_a_register_is_refused_rather_than_half_read(read, header, lacks):
    assert f"no column is recognised as {lacks}." in refusal(read, header)


def test_two_columns_of_one_name_are_refused_only_if_needed(read):
    assert 'two columns are named "score"' in refusal(read, f"{SCREENED},score")
    assert scores(read(text(f"{SCREENED},note,note", "A,2026-03-14,6,,"))) == [6]


def test_a_mapping_that_matches_nothing_is_refused(read):
    source = {"columns": {"referral": "Why sent"}}
    assert 'no column "Why sent"' in refusal(read, f"{SCREENED},Why tested", source=source)
    assert read(TESTED, source=source).read == 0


def test_a_source_gives_constants_and_the_narrower_pattern_wins(read):
    sources = {
        "van": {"pattern": "van*", "site": "Van 2", "version": "7", "columns": {"score": "AI"}},
        "all": {"site": "Clinic", "date_order": "mdy"},
    }
    export = read(text("person_id,screened_on,AI", "A,03/04/2026,6"), "van.csv", sources=sources)
    assert export.screenings.select("site", "product", "version", "screened_on").rows() == [
        ("Van 2", "CAD4TB", "7", date(2026, 3, 4))
    ]


def test_a_file_can_be_skipped(read):
    assert read("Put exports here.", "notes.txt", {"pattern": "*.txt", "skip": True}).read == 0


def test_a_misspelt_column_or_encoding_is_a_wrong_setting():
    with pytest.raises(ValueError, match='Did you mean "person_id"'):
        Source(columns={"persn_id": "No."}).check_columns([])
    with pytest.raises(ValueError, match="name an encoding"):
        Source(encoding="ansii")


def test_files_are_read_again_only_when_reading_could_change():
    plain = reading_settings(settings_with())
    for change in ({"name": "Other"}, {"cad": [CAD4TB | {"threshold": 5}]}):
        assert reading_settings(settings_with(**change)) == plain
    for change in (
        {"subgroups": ["hiv"]},
        {"age_bands": [18]},
        {"cad": [CAD4TB | {"version": "7"}]},
        {"sources": {"all": {"date_order": "dmy"}}},
        {"xpert": {"wording": {"detected": ["T"]}}},
    ):
        assert reading_settings(settings_with(**change)) != plain


@pytest.mark.parametrize("upper", ["Patient ID,Chest X-ray,,Xpert,,", ",Chest X-ray,,Xpert,,HIV"])
def test_a_header_of_two_rows_names_each_column_by_its_group(read, upper):
    lower = (
        "Patient ID" * upper.startswith(",")
        + ",Date,Score,Date,Result,"
        + "Result" * ("HIV" in upper)
    )
    export = read(
        text(
            "March,,,,,",
            upper,
            lower,
            "A,2026-03-14,61,2026-03-16,Negative," + "pos" * ("HIV" in upper),
        )
    )
    assert export.screenings.select("line", "screened_on").rows() == [(4, date(2026, 3, 14))]
    assert export.results.select("tested_on", "outcome").rows() == [
        (date(2026, 3, 16), "not_detected")
    ]
    assert faults(export) == {}


def test_columns_of_one_name_are_mapped_by_their_turn(read):
    content = text("person_id,Date,score,Date,Xpert", "A,2026-03-14,61,2026-03-16,Negative")
    assert '"Date#2"' in refusal(read, content)
    export = read(content, source={"columns": {"screened_on": "Date#1", "tested_on": "Date#2"}})
    assert export.results["tested_on"].to_list() == [date(2026, 3, 16)]


def test_only_some_columns_take_a_list():
    with pytest.raises(ValueError, match="score takes one column"):
        Source(columns={"score": ["A", "B"]}).check_columns([])
