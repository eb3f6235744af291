import subprocess
import sys
from collections import Counter

import pandas as pd
import polars as pl
import pytest
from exports import faults, text, workbook, write
from hypothesis import given
from hypothesis import strategies as st

from itsc.readers.study import read_study
from itsc.schemas.errors import RefusedFileError, UsageError
from itsc.schemas.faults import Fault
from itsc.schemas.scores import UNIT


@pytest.fixture
def study(tmp_path):
    def read(content, scores=("cad",), result="xpert", **options):
        path = write(tmp_path / "study [1].csv", content)
        return read_study(path, scores=scores, result=result, **options)

    return read


def people(study, *columns):
    counts = Counter()
    for *key, count in study.rows.select(*columns, "people").rows():
        counts[tuple(key)] += count
    return counts


def test_people_who_are_alike_are_counted_together(study):
    rows = ["61,5;1;Male;30;Site 1", "61.5;Positive;M;40;site 1 ", "2;;;9;", "2;ERROR;F;70;B"]
    found = study(text("Study", "CAD;Xpert;Sex;Age;Site", *rows), by=["sex", "age_band", "site"])
    assert people(found, "score_0", "outcome", "by:sex", "by:age_band", "by:site") == {
        (615 * UNIT // 10, "detected", "M", "25-59", "Site 1"): 2,
        (2 * UNIT, None, "unknown", "0-14", "unknown"): 1,
        (2 * UNIT, "failed", "F", "60+", "B"): 1,
    }


@given(st.lists(st.tuples(st.sampled_from(["5", "70", "x", ""]), st.sampled_from("01?"))))
def test_grouping_first_agrees_with_going_row_by_row(tmp_path_factory, rows):
    rows = [("5", "0"), *rows]
    path = write(tmp_path_factory.mktemp("study") / "s.csv", text("a,b", *map(",".join, rows)))
    found = read_study(path, scores=["a"], result="b")
    good = {n: row for n, row in enumerate(rows, 2) if row[0].isdigit() and row[1].isdigit()}
    assert found.read == len(rows)
    assert list(faults(found)) == [n for n in range(2, len(rows) + 2) if n not in good]
    assert people(found, "score_0", "outcome") == Counter(
        (int(score) * UNIT, ["not_detected", "detected"][int(xpert)])
        for score, xpert in good.values()
    )


def test_paired_scores_each_have_a_scale_and_both_are_needed(study):
    content = text("a,b,xpert", "61,0.57,yes", "61,,no", "61,0.5,no,extra")
    found = study(content, scores=["a", "b"], scale=[100, 1])
    assert people(found, "score_0", "score_1") == {(61 * UNIT, 5_700_000): 1}
    assert faults(found) == {3: Fault.NO_SCORE, 4: Fault.EXTRA_CELLS}
    assert study(content, scores=["a", "b"], scale=None).scales == (100, 1)


def test_a_summary_row_is_not_a_person(study):
    found = study(text("id,cad,xpert", "1,20,0", "2,40,1", "Total,60,1", "Mean,30,"))
    assert people(found, "score_0") == {(20 * UNIT,): 1, (40 * UNIT,): 1}
    assert list(faults(found)) == [4, 5]


COLUMNS = {"cad": [0.57, 0.57, None], "xpert": [True, None, False], "ward": ["a", None, "b"]}


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame(COLUMNS),
        pl.LazyFrame(COLUMNS).cast({"cad": pl.Float32, "xpert": pl.Float64}),
        pd.DataFrame(COLUMNS, index=[7, 8, 9]).assign(other=[[1], {}, None]),
        pd.DataFrame(COLUMNS).convert_dtypes(),
        pd.DataFrame(COLUMNS).astype({"cad": "float32", "xpert": float, "ward": "category"}),
    ],
)
def test_frames_are_read_like_files(frame):
    found = read_study(frame, scores=["cad"], result="xpert", by=["ward"], scale=1)
    assert people(found, "score_0", "outcome", "by:ward") == {
        (5_700_000, "detected", "a"): 1,
        (5_700_000, None, "unknown"): 1,
    }
    assert list(faults(found)) == [3]


def test_sheets_are_pooled_unless_one_repeats_another(study):
    header, jo, al = ["id", "cad", "xpert"], [1, 61, 1], [2, 61, 1]
    assert study(workbook(Notes=[["Read me"]], May=[header, jo], June=[header, al])).read == 2
    with pytest.raises(RefusedFileError, match="counted twice"):
        study(workbook(All=[header, jo, al], Men=[header, al]))


def test_a_missing_column_lists_those_found(study):
    with pytest.raises(UsageError, match=r'no column "sex"\. Columns found: cad, xpert\.'):
        study(text("cad,xpert", "61,1"), by=["sex"])
    with pytest.raises(UsageError, match="Columns found: cad4tb_6, cad4tb_7, tb"):
        study(text("cad4tb_6,cad4tb_7,tb", "61,2.5,1"))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "no rows"),
        (["61,maybe"], 'Line 2, column "xpert"'),
        (["0.1,0", "0.5,1", "0.9,1"], "--scale"),
    ],
)
def test_a_file_with_nothing_to_analyse_says_why(study, rows, message):
    with pytest.raises(RefusedFileError, match=message):
        study(text("cad,xpert", *rows))


@pytest.mark.parametrize(
    ("data", "scale"), [("nowhere.csv", 100), ([1], 100), (pl.DataFrame(), 10)]
)
def test_wrong_arguments_are_usage_errors(data, scale):
    with pytest.raises(UsageError):
        read_study(data, scores=["cad"], result="xpert", scale=scale)


def test_slow_libraries_are_imported_only_when_needed():
    script = "import sys, itsc.cli.analyse; assert not {'pandera', 'duckdb'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", script], check=True)
