import traceback
from datetime import date
from typing import get_args

import polars as pl
import pytest
from exports import SCREENED, read_in, text
from pandera.config import config_context
from programmes import SCREENINGS
from streams import stream

import itsc
from itsc.schemas.contracts import (
    SITE_MONTH_COUNTS,
    broken_rules,
    conforming,
    export_contracts,
)
from itsc.schemas.faults import Fault
from itsc.schemas.tables import TableName


def test_a_rows_first_broken_rule_is_its_fault_in_each_column():
    rows = pl.DataFrame(
        {
            "person_id": ["A", None, "2.6E+14"],
            "tested_on": [date(2026, 3, 1), date(1926, 3, 1), None],
            "outcome": ["detected"] * 3,
            "cartridge": ["7", None, "8"],
        }
    )
    faults = {name: codes.to_list() for name, codes in broken_rules("results", rows).items()}
    assert faults == {
        "person_id": [None, Fault.NO_ID, Fault.DAMAGED_ID],
        "tested_on": [None, Fault.BAD_DATE, Fault.NO_DATE],
    }


def test_panderas_own_switch_does_not_turn_the_row_rules_off(tmp_path):
    with config_context(validation_enabled=False):
        export = read_in(tmp_path, text(SCREENED, "A,2026-03-01,610"))
    assert (export.screenings.height, export.problems["code"].item()) == (0, Fault.OFF_SCALE)


@pytest.mark.parametrize(
    "change",
    [{"confirmed": pl.col("verified") + 1}, {"pending": "screened"}, {"name": pl.lit("Jo Doe")}],
)
def test_impossible_counts_are_stopped_without_quoting_them(change):
    counts = stream(months=[0], site="Jo Doe")
    assert conforming(SITE_MONTH_COUNTS, counts) is counts
    with pytest.raises(itsc.ItscError) as stopped:
        conforming(SITE_MONTH_COUNTS, counts.with_columns(**change))
    assert stopped.value.message.code == "errors.broken_contract"
    assert "Jo Doe" not in "".join(traceback.format_exception(stopped.value))


def test_every_exported_table_meets_its_contract(programme):
    programme.screen(1)
    programme.save("slips.csv", SCREENINGS, "A,never,5")
    programme.save("unknown.csv", "a,b", "1,2")
    itsc.run(programme.folder, "2025-02-01")
    contracts = export_contracts("cad")
    assert set(contracts) == set(get_args(TableName))
    for name, contract in contracts.items():
        assert conforming(contract, itsc.export(programme.folder, name)).height
    with pytest.raises(itsc.ItscError, match="every_row_is_accounted_for"):
        conforming(
            contracts["intake"],
            itsc.export(programme.folder, "intake").with_columns(pl.col("kept") + 1),
        )
