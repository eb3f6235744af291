import csv
import io
import os
from pathlib import Path

import pytest
from exports import SCREENED, TESTED, faults, read_in, scores, text
from hypothesis import given
from hypothesis import strategies as st

from itsc.readers.formats import limits
from itsc.schemas.errors import BusyFileError, RefusedFileError
from itsc.schemas.faults import Fault
from itsc.tasks.ingest.inbox import is_ignored

FRENCH = text("person_id;screened_on;score;site", "A;14/03/2026;61,5;Thiès")


@pytest.mark.parametrize(
    "content",
    [
        FRENCH.replace("\n", "\r\n"),
        FRENCH.replace("\n", "\r"),
        FRENCH.replace(";", "\t"),
        FRENCH.replace(";", "|"),
        FRENCH.replace(";", " ; "),
        FRENCH.replace("61,5", '"61,5"').replace(";", ", "),
        FRENCH.replace("è", "e\u0300"),
        FRENCH.rstrip(),
        "sep=;\n" + FRENCH,
        "Dépistage, mars, 2026;;;\n;;;\n\n" + FRENCH + ';;;\n  \n;;;;;;;\n"";""\n',
        FRENCH.replace("site\n", "site\n;;;;;;;;\n\n"),
        *(FRENCH.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
    ],
)
def test_every_way_of_saving_reads_alike(read, content):
    export = read(content)
    assert (export.read, scores(export), faults(export)) == (1, [61.5], {})
    assert export.screenings["site"].to_list() == ["Thiès"]


@pytest.mark.parametrize(
    ("encoding", "site"),
    [
        *(("cp1252", site) for site in ("NÃO", "Conceição", "Ñuñoa", "N° 4", "Étoile")),
        *(("cp1251", site) for site in ("Бишкек", "Город Ош")),
        *(("utf-8", site) for site in ("≥ 2 ℃", "北京", "Ош", "Mосква")),
    ],
)
@pytest.mark.parametrize("plain_rows", [0, 2_000])
def test_one_accented_name_in_a_long_file_is_intact(read, encoding, site, plain_rows):
    plain = ["B,2026-03-14,5,Van"] * plain_rows
    content = text(f"{SCREENED},site", *plain, f"A,2026-03-14,5,{site}", *plain)
    assert read(content.encode(encoding)).screenings["site"][plain_rows] == site


def test_a_stated_encoding_is_used(read):
    content = text(f"{SCREENED},site", "A,2026-03-14,5,Ош").encode("cp866")
    assert read(content, source={"encoding": "cp866"}).screenings["site"][0] == "Ош"
    with pytest.raises(RefusedFileError, match="not text in utf-8"):
        read(content, source={"encoding": "utf-8"})


@pytest.mark.parametrize(
    "notes",
    [
        ['scar 2" wide', "", ""],
        ['scar 2" wide', "", 'scar 3" wide'],
        ['"never closed', "", ""],
        ['"opened here', "", 'closed here"'],
        ['"', '"', '"'],
        ['"cough" he said', "", ""],
    ],
)
def test_stray_quotes_lose_no_row(read, notes):
    rows = (f"P{n},{note},2026-03-14,{n}" for n, note in enumerate(notes))
    export = read(text("person_id,note,screened_on,score", *rows))
    assert (scores(export), faults(export)) == ([0, 1, 2], {})


def test_lines_are_numbered_as_an_editor_shows_them(read):
    header = 'person_id,"Screened\non",score,note'
    export = read(text("Title", "", header, 'A,2026-03-14,1,"two\nlines"', "", "B,2026-03-14,x,"))
    assert export.read == 2
    assert export.screenings["line"].to_list() == [5]
    assert faults(export) == {8: Fault.BAD_SCORE}


def test_extra_cells_and_a_footer_cost_only_their_own_rows(read):
    export = read(
        text(SCREENED, "A,2026-03-14,61,5", "B,2026-03-14,2", "C,2026-03-14,3", "Total,,66")
    )
    assert scores(export) == [2, 3]
    assert faults(export) == {2: Fault.EXTRA_CELLS, 5: Fault.SUMMARY}


def test_a_trailing_separator_is_harmless_only_as_a_habit(read):
    header, rows = f"{SCREENED},site,note", ["A,2026-03-14,1,Van,", "B,2026-03-14,2,Van,"]
    assert scores(read(text(header, *(f"{row}," for row in rows)))) == [1, 2]
    assert faults(read(text(header, *rows, "C,2026-03-14,61,5,Van,"))) == {4: Fault.EXTRA_CELLS}


def test_cells_pushed_into_an_empty_last_column_are_not_believed(read):
    export = read(text(f"{SCREENED},sex,age,referral", "7,2026-03-14,61,5,M,40,"))
    assert export.screenings.is_empty()


def test_a_name_that_slips_into_the_id_column_is_not_kept(read):
    export = read(text(f"name,{SCREENED},note", "Doe, Jo,7,2026-03-14,6,"))
    assert export.problems.select("code", "person_id", "value").rows() == [
        (Fault.UNEVEN, None, None)
    ]


def test_empty_cells_may_be_left_off_the_end(read):
    export = read(text(f"{SCREENED},referral", "A,2026-03-14,1", "B,2026-03-14,2").rstrip())
    assert (scores(export), faults(export)) == ([1, 2], {})


def test_a_file_cut_mid_row_does_not_turn_84_into_8(read):
    export = read(f"{SCREENED},sex\nA,2026-03-14,84,M\nB,2026-03-14,8")
    assert (scores(export), faults(export)) == ([84], {3: Fault.CUT_SHORT})


def test_a_very_wide_form_export_is_read(read):
    header = ",".join(f"q{n}" for n in range(600))
    assert scores(read(text(f"{header},{SCREENED}", "," * 600 + "A,2026-03-14,7"))) == [7]


@given(
    notes=st.lists(st.text('ab ,;\t|"\n', max_size=4), min_size=1, max_size=6),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    place=st.integers(0, 4),
)
def test_whatever_the_csv_module_writes_is_read_back(
    tmp_path_factory, notes, separator, quoting, place
):
    writer = csv.writer(out := io.StringIO(), delimiter=separator, quoting=quoting)
    rows = [[f"P{n}", "2026-03-14", n, "M"] for n in range(len(notes))]
    for row, note in zip([[*SCREENED.split(","), "sex"], *rows], ["note", *notes], strict=True):
        writer.writerow([*row[:place], note, *row[place:]])
    export = read_in(tmp_path_factory.mktemp("csv"), out.getvalue())
    assert (scores(export), faults(export)) == (list(range(len(notes))), {})


CELLS = ["A", "0042", "", " ", "2026-03-14", "25/03/26", "61", "-1", "NaN", 'x"', "é", "Negative"]


@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=8))
def test_every_row_is_kept_or_set_aside_and_never_both(tmp_path_factory, rows):
    export = read_in(tmp_path_factory.mktemp("rows"), text(SCREENED, *map(",".join, rows)))
    filled = [line for line, row in enumerate(rows, 2) if "".join(row).strip()]
    assert export.read == len(filled)
    assert sorted([*export.screenings["line"], *export.problems["line"]]) == filled


@given(st.sampled_from([b"", b"PK\x03\x04", b"PAR1", b"\xff\xfe", TESTED.encode()]), st.binary())
def test_any_bytes_are_read_or_refused(tmp_path_factory, start, rest):
    try:
        export = read_in(tmp_path_factory.mktemp("bytes"), start + rest)
    except RefusedFileError as error:
        assert str(error).startswith("export.csv: ")  # noqa: PT017
    else:
        assert export.results.is_empty()


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b" \r\n\r\n", b"\0" * 64])
def test_an_empty_file_is_reported(read, content):
    with pytest.raises(RefusedFileError, match=r"export\.csv: the file is empty"):
        read(content)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"%PDF-1.7\n", "PDF"),
        (b"<html><table>", "HTML"),
        ("<TABLE border=1><tr><td>Thiès".encode("utf-16"), "HTML"),
        (b'<?xml version="1.0"?><Workbook>', "XML"),
        (b'[{"patientId": "A"}]', "JSON"),
        (b"<stata_dta><header>", "Stata"),
        (b"\x72\x02\x01\x00\x04\x00", "Stata"),
        (b"$FL2@(#) IBM SPSS", "SPSS"),
        (bytes(12) + b"\xc2\xea\x81\x60\xb3", "SAS"),
        (b"\x00\x01\x00\x00Standard ACE DB\x00", "Microsoft Access"),
        (b"\x1f\x8b\x08\x00", "gzip"),
        (b"\x01\x02\x03 and so on", "not CSV, a workbook or Parquet"),
    ],
)
def test_other_kinds_of_file_are_refused_by_name(read, content, name):
    with pytest.raises(RefusedFileError, match=name):
        read(content)


@pytest.mark.parametrize("template", [SCREENED, TESTED + "\n", f"{SCREENED},result\r\n\r\n"])
def test_a_blank_template_has_no_rows(read, template):
    export = read(template)
    assert (export.read, export.screenings.height, export.problems.height) == (0, 0, 0)


def test_lock_and_temporary_files_are_ignored():
    names = ["~$book.xlsx", ".~lock.a.csv#", "._a.csv", "Desktop.ini", "a.csv.crdownload", "a.TMP"]
    assert all(is_ignored(Path("inbox", name)) for name in names)
    assert not any(is_ignored(Path(name)) for name in ("a.csv", "#1 van.csv", "template.xlsx"))


def test_a_file_that_grows_while_being_read_is_left(read, monkeypatch):
    def read_then_grow(path, read_bytes=Path.read_bytes):
        data = read_bytes(path)
        os.truncate(path, len(data) + 1)
        return data

    monkeypatch.setattr(Path, "read_bytes", read_then_grow)
    with pytest.raises(BusyFileError, match="changed while being read"):
        read(FRENCH)


def test_a_file_that_windows_has_locked_is_left(read, monkeypatch):
    def locked(path):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "read_bytes", locked)
    with pytest.raises(BusyFileError, match="locked"):
        read(FRENCH)


def test_a_file_past_the_size_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    with pytest.raises(RefusedFileError, match="the limit is 10"):
        read(FRENCH)


@pytest.mark.parametrize("rows_before", [0, 500])
def test_an_endless_line_is_refused(read, rows_before):
    rows = ["A,2026-03-14,1"] * rows_before + ["x" * limits.LINE_BYTES + ",2026-03-14,1"]
    with pytest.raises(RefusedFileError, match="a line has"):
        read(text(SCREENED, *rows))


def test_endless_columns_are_refused(read):
    with pytest.raises(RefusedFileError, match="columns; the limit"):
        read(SCREENED + ",x" * limits.COLUMNS)
