from datetime import date, datetime, time
from io import BytesIO

import openpyxl
import polars as pl
import pytest
from exports import QXR, SCREENED, TESTED, faults, saved, scores, workbook

from itsc.readers.formats import limits
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.faults import Fault

PI_DAY = date(2026, 3, 14)
XRAYS = [SCREENED.split(","), ["A", PI_DAY, 61]]


def test_sheets_titles_and_typed_cells(read):
    xrays = [
        *([], [None, "March screening"], []),
        [None, *SCREENED.split(",")],
        [None, 260301123456789, datetime(2026, 3, 14, 9, 30), 0.57],
        [],
        [None, "0042", 46095, "0,5"],
        [None, "7", "14/03/2026", "#DIV/0!"],
        [None, date(2011, 3, 26), PI_DAY, 0.1],
    ]
    lab = [TESTED.split(","), [42, PI_DAY, 1], [43, PI_DAY, False]]
    export = read(workbook(Notes=[["Read me"]], Empty=[], Xrays=xrays, Lab=lab), cad=[QXR])
    assert export.read == 6
    assert export.screenings.select("sheet", "line", "person_id", "screened_at").rows() == [
        ("Xrays", 5, "260301123456789", time(9, 30)),
        ("Xrays", 7, "0042", None),
    ]
    assert scores(export) == [0.57, 0.5]
    assert faults(export) == {8: Fault.BAD_SCORE, 9: Fault.DAMAGED_ID}
    assert export.results.select("sheet", "person_id", "outcome").rows() == [
        ("Lab", "42", "detected"),
        ("Lab", "43", "not_detected"),
    ]


def test_half_a_workbook_is_never_loaded(read):
    content = workbook(Xrays=XRAYS, Lab=[["person_id", "tested_on", "Lab"], ["A", PI_DAY, 1]])
    with pytest.raises(RefusedFileError, match=r'(?s)sheet "Lab": no column.*sheet = "Lab"'):
        read(content)
    assert read(content, source={"sheet": "lab", "columns": {"result": "Lab"}}).results.height == 1
    assert read(content, source={"sheet": "Lab", "skip": True}).read == 1


def test_a_table_that_was_passed_over_is_mentioned(read):
    export = read(workbook(Xrays=XRAYS, Summary=[["Month", "Men", "Women"], ["May", 1, 0]]))
    assert export.read == 1
    assert export.problems.select("sheet", "code", "set_aside").rows() == [
        ("Summary", Fault.UNREAD_SHEET, False)
    ]


def test_damaged_and_empty_workbooks_are_refused(read):
    with pytest.raises(RefusedFileError, match="damaged"):
        read(workbook(Xrays=XRAYS)[:-200])
    with pytest.raises(RefusedFileError, match="password"):
        read(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600))
    with pytest.raises(RefusedFileError, match="empty"):
        read(workbook(Sheet1=[]))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1_000)
    with pytest.raises(RefusedFileError, match="unpacks to"):
        read(workbook(Xrays=XRAYS))


def test_a_stray_far_cell_is_refused_but_far_formatting_is_not(read):
    book = openpyxl.load_workbook(BytesIO(workbook(Xrays=XRAYS)))
    book.active["XFD1000000"].number_format = "0.00"
    assert read(saved(book)).read == 1
    book.active["XFD1000000"] = "x"
    with pytest.raises(RefusedFileError, match="stray cells"):
        read(saved(book))


def parquet(**columns):
    pl.DataFrame(columns).write_parquet(buffer := BytesIO())
    return buffer.getvalue()


def test_parquet_columns_of_any_type(read):
    content = parquet(
        person_id=[42.0, None],
        screened_on=[datetime(2026, 3, 14, 9, 30)] * 2,
        score=pl.Series([0.57, 0.1], dtype=pl.Float32),
        sex=pl.Series(["Male", "F"], dtype=pl.Categorical),
        symptoms=[True, None],
        boxes=[[1], [2]],
    )
    export = read(content, cad=[QXR])
    assert export.screenings.select("person_id", "screened_on", "sex", "symptoms").rows() == [
        ("42", PI_DAY, "M", True)
    ]
    assert (scores(export), faults(export)) == ([0.57], {2: Fault.NO_ID})


def test_unusable_parquet_is_refused(read, monkeypatch):
    content = parquet(person_id=["A"], screened_on=[PI_DAY], score=[[61]])
    with pytest.raises(RefusedFileError, match="neither text nor numbers"):
        read(content)
    with pytest.raises(RefusedFileError, match="damaged"):
        read(content[:-9])
    monkeypatch.setattr(limits, "PARQUET_ROWS", 0)
    with pytest.raises(RefusedFileError, match="rows; the limit"):
        read(content)


def test_results_in_a_sheet_that_was_passed_over_are_queried(read):
    export = read(workbook(Xrays=XRAYS, Lab=[["who", "what"], ["A", "MTB detected"]]))
    assert export.problems.select("sheet", "code").rows() == [("Lab", Fault.UNREAD_RESULTS)]
