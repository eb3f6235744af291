from datetime import date

import polars as pl
from exports import SCREENED, TESTED, faults, text

from itsc.readers.study import read_study
from itsc.schemas.faults import Fault


def pooled(export):
    return export.results.select("person_id", "pool", "outcome").rows()


def test_a_pools_result_is_listed_for_each_member(read):
    rows = [
        "A,Positive,P1",
        "B,Positive,P1",
        "A,Negative,",
        "C,Negative,single",
        "D,,P2",
        "E,0,Yes",
    ]
    export = read(text("tested_on,person_id,result,pool", *(f"2026-03-14,{row}" for row in rows)))
    assert pooled(export) == [
        *(("A", "P1", "detected"), ("B", "P1", "detected")),
        *(("A", None, "not_detected"), ("C", None, "not_detected"), ("D", "P2", None)),
    ]
    assert list(faults(export)) == [7]


def test_yes_is_not_a_pools_id(read):
    assert faults(read(text(f"{TESTED},pool", "A,2026-03-14,0,Yes"))) == {2: Fault.BAD_POOL}


def test_a_worksheet_names_members_with_or_without_dates(read):
    export = read(text("Pool no,Patient ID,sex", "01,A,F", "01,B,M", ",C,F"))
    assert pooled(export) == [("A", "01", None), ("B", "01", None)]
    assert (export.screenings.height, export.results["tested_on"].count()) == (0, 0)
    assert export.problems.select("code", "person_id").rows() == [(Fault.NO_POOL, "C")]
    dated = read(text("Date,site,pool,person_id", "2026-03-14,Van,P1,A")).results
    assert dated.select("tested_on", "site").rows() == [(date(2026, 3, 14), "Van")]


def test_a_laboratory_may_name_a_pool_as_the_sample(read):
    rows = ["A,S1", ",POOL-1", "Pool,P2", ",P3", ",S2"]
    content = text("Date,Result,Patient ID,Sample ID", *(f"2026-03-14,0,{row}" for row in rows))
    assert read(content).results["person_id"].to_list() == ["A", "POOL-1", "P2", "P3"]
    assert read(content.replace("S1", "P1")).results["person_id"].to_list() == ["A", "POOL-1", "P2"]
    either = read(content, source={"columns": {"person_id": ["Patient ID", "Sample ID"]}})
    assert either.results["person_id"].to_list() == ["A", "POOL-1", "P2", "P3", "S2"]


def test_a_register_may_hold_the_pool_and_the_retest(read):
    header = f"{SCREENED},Pool ID,Individual result,Pool result"
    export = read(text(header, "A,2026-03-14,6,P1,Negative,Positive", "B,2026-03-14,80,,Positive,"))
    assert set(pooled(export)) == {
        *(("A", "P1", "detected"), ("A", None, "not_detected"), ("B", None, "detected"))
    }


def test_a_study_keeps_each_persons_pool():
    frame = pl.DataFrame({"score": [5, 5, 80], "xpert": [0, 0, 1], "batch": ["P1", "P1", None]})
    rows = read_study(frame, scores=["score"], result="xpert", pool="batch").rows
    assert dict(rows.select("pool", "people").rows()) == {"P1": 2, None: 1}


def test_a_pools_result_may_stand_on_a_line_of_its_own(read):
    export = read(text(f"{TESTED},pool", "A,,,P1", ",2026-03-14,Negative,P1"))
    assert pooled(export) == [("A", "P1", None), ("P1", None, "not_detected")]
