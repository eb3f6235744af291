import polars as pl
import pytest
from tallies import audit, below, both_tables, flagged, with_subgroups


@pytest.mark.parametrize("missed", [(0, 0), (0, 1), (2, 2)])
def test_the_whole_lies_between_its_halves(missed):
    halves = {
        name: [flagged(2_000, confirmed=found), below(7_600), audit(400, each)]
        for name, found, each in zip("FM", (20, 24), missed, strict=True)
    }
    curves = both_tables(with_subgroups("sex", **halves))[0]
    whole, *parts = (curves.filter(level=name)["sensitivity"] for name in ("all", "F", "M"))
    assert min(each[50] for each in parts) <= whole[50] <= max(each[50] for each in parts)
    assert all((each.diff() <= 0).all() for each in parts)
    limits = pl.col("sensitivity").is_between("sensitivity_low", "sensitivity_high")
    assert curves.select(limits.all()).item()
