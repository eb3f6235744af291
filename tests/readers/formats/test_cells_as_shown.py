from datetime import date
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
import xlsxwriter
from exports import SCREENED, faults, outcomes, refusal, saved, scores, workbook, write
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from itsc.readers.formats.number_formats import shown_as
from itsc.readers.study import read_study
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.faults import Fault

PI_DAY = date(2026, 3, 14)


@pytest.fixture
def sheet():
    """Three people, from row 3 and column B: ID, date, score, result and site."""
    header = [None, *SCREENED.split(","), "xpert", "site"]
    rows = [[None, n, PI_DAY, 50 + n, "Negative", "North"] for n in (1, 2, 3)]
    return openpyxl.load_workbook(BytesIO(workbook(Register=[[], header, *rows]))).active


def test_a_merged_cell_stands_for_each_of_its_rows(read, sheet):
    for cells in ("C3:C5", "F3:F4", "E5:F5"):
        sheet.merge_cells(cells)
    screenings = read(saved(sheet.parent)).screenings
    assert screenings.select("screened_on", "site").rows() == [
        *[(PI_DAY, "North")] * 2,
        (PI_DAY, None),
    ]


def test_a_number_format_is_part_of_the_cell(read, sheet):
    sheet["B3"].number_format = "0000"
    sheet["D3"], sheet["D3"].number_format = 0.575, "0%"
    sheet["E3"], sheet["E3"].number_format = 2, '[=1]"Negative";[=2]"Positive"'
    export = read(saved(sheet.parent))
    assert (outcomes(export)[0], scores(export)[0]) == (("0001", "detected"), 57.5)


@pytest.mark.parametrize(
    ("number", "code", "shown"),
    [
        ("42", '"P-"0000', "P-0042"),
        ("123456", "00\\-000", "123-456"),
        ("0", "0;-0;;@", ""),
        ("0", '"Pos";;"Neg"', "Neg"),
        ("49.6", "0", "49.6"),
        ("49.6", "000", "49.6"),
        ("1234", "#,##0.00", "1234"),
        ("0", '_(* #,##0_);_(* (#,##0);_(* "-"_);_(@_)', "0"),
        ("46095", "[$-F800]dddd\\,\\ mmmm\\ dd", "46095"),
        ("7", "@", "7"),
    ],
)
def test_what_a_format_shows(number, code, shown):
    assert shown_as(number, code) == shown


def test_what_is_struck_out_does_not_count(read, sheet):
    for cell in (*sheet[3], sheet["E4"]):
        cell.font = Font(strike=True)
    export = read(saved(sheet.parent))
    assert (scores(export), faults(export)) == ([52, 53], {3: Fault.VOIDED})
    assert outcomes(export) == [("3", "not_detected")]


def test_a_broken_formula_is_not_an_empty_cell(read, sheet):
    sheet["E3"], sheet["E4"] = "#REF!", "#N/A"
    assert faults(read(saved(sheet.parent))) == {3: Fault.UNKNOWN_RESULT}


def test_dates_and_plain_numbers_count_from_1904(read, sheet):
    sheet.parent.epoch = CALENDAR_MAC_1904
    sheet["C3"], sheet["C3"].number_format = 46095 - 1462, "General"
    assert read(saved(sheet.parent)).screenings["screened_on"].to_list() == [PI_DAY] * 3


def test_a_formula_with_no_value_matters_only_in_a_needed_column(read, sheet, tmp_path):
    sheet["G2"], sheet["G3"] = "note", "=1+1"
    assert read(saved(sheet.parent)).results.height == 3
    sheet["E4"] = "=E3"
    assert 'column "xpert" has formulas' in refusal(read, saved(sheet.parent))
    with pytest.raises(RefusedFileError, match="has formulas"):
        read_study(
            write(tmp_path / "s.xlsx", saved(sheet.parent)), scores=["score"], result="xpert"
        )


def with_formulas(*values):
    with xlsxwriter.Workbook(buffer := BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [*SCREENED.split(","), "xpert"])
        for row, value in enumerate(values, 1):
            sheet.write_row(row, 0, [f"P{row}", "2026-03-14", 6])
            sheet.write_formula(row, 3, "=Z1", None, value)
    return buffer.getvalue()


def test_zeros_that_only_hold_a_formulas_place_are_not_negatives(read):
    assert "has formulas" in refusal(read, with_formulas(0, 0))
    assert outcomes(read(with_formulas(0, 1))) == [("P1", "not_detected"), ("P2", "detected")]


def test_a_zip_is_named(read):
    with ZipFile(buffer := BytesIO(), "w") as archive:
        archive.writestr("export.csv", SCREENED)
    assert "packed as zip" in refusal(read, buffer.getvalue())
