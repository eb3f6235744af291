from datetime import date

import pytest
from exports import SCREENED, TESTED, faults, outcomes, read_in, text, write
from programmes import Programme

from itsc.readers.study import read_study
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.faults import Fault
from itsc.tasks.ingest.inbox import FileState
from itsc.tasks.ingest.reading import ReadFile
from itsc.tasks.ingest.trouble import trouble_with


def register(columns, *rows):
    return text(
        f"{SCREENED},{columns}", *(f"P{n},2026-03-14,6,{row}" for n, row in enumerate(rows))
    )


@pytest.mark.parametrize(
    "header",
    [
        "Xpert MTB/RIF Ultra result",
        "GeneXpert",
        "truenat_result",
        "Résultat GeneXpert",
        "Hasil TCM",
        "mtbResult",
    ],
)
def test_a_column_named_for_a_tb_test_is_read(read, header):
    assert outcomes(read(register(header, "Positive"))) == [("P0", "detected")]


@pytest.mark.parametrize(
    "columns",
    [
        "Xpert result,Repeat Xpert result",
        "xpert_1,xpert_2",
        "result,Result 2",
        "Xpert,2nd Xpert",
        "GX,GX retest",
    ],
)
def test_a_repeat_is_another_test(read, columns):
    export = read(register(columns, "Error,MTB detected", "Negative,"))
    assert outcomes(export) == [("P0", "failed"), ("P0", "detected"), ("P1", "not_detected")]


def test_each_test_has_its_own_kind_and_date(read):
    columns = (
        "Xpert date,Xpert result,Culture date,Culture result,Repeat Xpert date,Repeat Xpert result"
    )
    results = read(
        register(columns, "2026-03-15,Trace,2026-03-16,No growth,2026-03-17,Negative")
    ).results
    assert sorted(results.select("tested_on", "test", "outcome").rows()) == [
        (date(2026, 3, 15), "xpert", "trace"),
        (date(2026, 3, 16), "culture", "not_detected"),
        (date(2026, 3, 17), "xpert", "not_detected"),
    ]


def test_two_samples_on_one_day_are_two_cartridges_and_no_conflict(tmp_path):
    programme = Programme(tmp_path)
    rows = register("Xpert 1,Xpert 2", "Negative,Positive", "Negative,Negative", "Error,Error")
    programme.save("register.csv", rows)
    totals = programme.load().totals()
    assert (totals["verified"], totals["confirmed"], totals["cartridges"]) == (2, 1, 6)
    assert programme.problems.is_empty()


def test_a_final_result_is_no_further_test_and_has_the_last_word(read):
    rows = ["Positive,Positive", "Error,Negative", "Trace,Negative", ",Positive", "Negative,"]
    assert outcomes(read(register("Xpert result,Final result", *rows))) == [
        *(("P0", "detected"), ("P1", "failed"), ("P1", "not_detected")),
        *(("P2", "not_detected"), ("P3", "detected"), ("P4", "not_detected")),
    ]


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("Finding", "MTB detected"),
        ("Sputum result", "T"),
        ("Col9", "neg"),
        ("Culture", "1"),
        ("bac_conf", "1"),
        ("TB confirmed", "yes"),
    ],
)
def test_a_column_like_results_is_queried_until_mapped_or_ignored(read, column, cell):
    content = register(column, "", cell)
    assert read(content).problems.select("line", "column", "code", "set_aside").rows() == [
        (1, column, Fault.UNREAD_RESULTS, False)
    ]
    assert faults(read(content, source={"ignore": [column]})) == {}


def test_a_mapping_is_not_added_to_in_silence(read):
    export = read(register("GX,Repeat GX", "Error,Positive"), source={"columns": {"result": "GX"}})
    assert (outcomes(export), faults(export)) == ([("P0", "failed")], {1: Fault.UNREAD_RESULTS})


def test_other_results_are_neither_read_nor_queried(read):
    columns = (
        "HIV result,RIF result,Smear,CAD result,Previous Xpert result,Repeat Xpert,Result date"
    )
    export = read(
        register(columns, "Positive,Not detected,Negative,Positive,MTB detected,Yes,2026-03-14")
    )
    assert (outcomes(export), faults(export)) == ([], {})


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        (register("Finding", "MTB detected"), "files.column_in_doubt"),
        (
            text(TESTED, *(f"A,2026-03-14,{r}" for r in ["Rif Sen", "T", *["Neg"] * 9])),
            "files.results_unread",
        ),
    ],
)
def test_results_that_went_unread_raise_an_alert(tmp_path, lines, code):
    state = FileState(status="loaded")
    assert trouble_with(ReadFile("", state, read_in(tmp_path, lines))).code == code
    assert trouble_with(ReadFile("", state, read_in(tmp_path, register("Xpert", "?", "0")))) is None


def study(tmp_path, *lines):
    return read_study(write(tmp_path / "s.csv", text(*lines)), scores=["score"], result="xpert")


def test_a_study_names_the_people_whose_result_is_in_another_column(tmp_path):
    read = study(tmp_path, "score,xpert,Repeat", "5,Error,Positive", "6,Negative,Negative", "7,,")
    assert faults(read) == {2: Fault.UNREAD_RESULTS}
    assert read.rows["people"].sum() == 3


def test_a_study_leaves_out_what_does_not_count(tmp_path):
    rows = ["5,1,,Xpert", "6,1,Rejected,Xpert", "7,1,approved,IGRA"]
    read = study(tmp_path, "score,xpert,ReviewState,Test", *rows)
    assert (faults(read), read.rows["people"].sum()) == ({3: Fault.VOIDED, 4: Fault.OTHER_TEST}, 1)


@pytest.mark.parametrize(
    "lines",
    [
        ["score,xpert", "0-9,1", "10–19,0"],
        ["score,xpert", '"[0,10)",1', '"[10,20)",0'],
        ["score,xpert", *(f"{n}0,{n}" for n in range(9))],
        ["score,xpert,n", "10,0,200", "10,1,3", "90,0,20", "90,1,40"],
    ],
)
def test_a_table_of_counts_is_not_taken_for_people(tmp_path, lines):
    with pytest.raises(RefusedFileError, match="a row for each person"):
        study(tmp_path, *lines)


def test_a_column_that_numbers_the_rows_is_no_count(tmp_path):
    assert study(tmp_path, "N,score,xpert", "1,10,0", "2,20,0", "3,90,1").read == 3
