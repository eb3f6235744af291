"""Whose result is awaited, and whom an audit picked by ID speaks for."""

import polars as pl
import pytest
from programmes import CAD, GOAL, SCREENINGS


@pytest.mark.parametrize(("algorithm", "pending"), [("cad", 3), ("symptom_or_cad", 3 + 40)])
def test_only_people_meant_to_be_tested_have_a_result_pending(programme, algorithm, pending):
    programme.configure(f'algorithm = "{algorithm}"\n' + GOAL + CAD)
    programme.save(
        "register.csv",
        f"{SCREENINGS},symptoms,referral,result",
        *("1,2025-03-02,80,no,,", "2,2025-03-02,20,no,audit,", "3,2025-03-02,20,no,,Error"),
        # Others at the same score as someone who was tested are not thereby awaited.
        *("4,2025-03-02,20,yes,,Negative", "5,2025-03-02,20,no,,Negative"),
        *(f"{n},2025-03-02,20,{'yes' if n < 50 else 'no'},," for n in range(10, 100)),
    )
    counted = programme.load().counted["6"]
    assert counted.timeline["pending"].sum() == pending
    assert counted.counts.cells.filter(subgroup="all")["pending"].sum() == pending


def test_counts_say_where_and_when_ids_picked_the_audit(programme):
    rule = '[[audit]]\nfrom = 2025-03-10\nsites = ["North"]\nid_endings = ["0"]\n'
    programme.configure(GOAL + CAD + rule)
    rows = "1,2025-03-09,1,North", "2,2025-03-10,2,North", "3,2025-03-10,3,South"
    programme.save("cad.csv", f"{SCREENINGS},site", *rows)
    counted = programme.load().counted["6"]
    for counts in counted.timeline, counted.counts.cells.filter(pl.col("subgroup") == "all"):
        assert counts.filter("by_id")["step"].to_list() == [2]
