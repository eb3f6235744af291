"""Pooled results, and clinical tests beside an audit picked by ID."""

import polars as pl
import pytest
from tallies import THRESHOLDS, at, audit, below, flagged, frame, holds, width

from itsc.stats.counts import Assumptions
from itsc.stats.estimation.estimate import estimate
from itsc.stats.estimation.weighting import weighted_sensitivity


def weighted(cells, **assumed):
    evidence = estimate(cells, THRESHOLDS, Assumptions(**assumed)).evidence
    return weighted_sensitivity(evidence, evidence.step >= 50).estimate


@pytest.mark.parametrize("detects", [0.8, 0.95, 1])
def test_cases_that_dilution_hides_are_put_back(detects):
    # Half are audited, so pools hold 500 of the 1,000 missed: 4,000 / 5,000.
    cells = frame(flagged(), below(40_000), audit(40_000, int(500 * detects), pooled=40_000))
    assert at(cells, pool_sensitivity=detects)["sensitivity"] == pytest.approx(0.8, abs=0.003)
    assert weighted(cells, pool_sensitivity=detects) == pytest.approx(0.8)


def test_however_large_a_pooled_audit_its_interval_allows_for_worse_dilution():
    def row(**pooled):
        return at(frame(flagged(2_000_000, confirmed=400_000), audit(8_000_000, 85_000, **pooled)))

    pooled = row(pooled=8_000_000)
    assert pooled["basis"] == "estimated"
    # The 85,000 are all the missed if pools lose none, and 85% of 100,000 at worst.
    assert holds(pooled, 400 / 500)
    assert holds(pooled, 400 / 486)
    assert width(row()) < 0.005


def test_positive_pools_count_before_their_retests():
    def with_pools(retested):
        owed = 4 * (100 - retested)
        pools = {"pooled": 8_000, "unresolved": owed, "referral": "audit"}
        audited = frame(below(8_000, 8_000 - owed, retested, **pools))
        audited = audited.with_columns(pool_cases=pl.col("unresolved") / 4)
        return pl.concat([frame(flagged(), below(72_000)), audited])

    done = at(with_pools(100))
    for retested in 0, 50:
        waiting = at(with_pools(retested))
        assert waiting["confirmed"] == 4_000 + retested
        assert waiting["sensitivity"] == pytest.approx(done["sensitivity"], abs=0.005)
        assert waiting["sensitivity_high"] < 0.85


@pytest.mark.parametrize(("by_id", "truth"), [(True, 4 / 5), (False, 4_000 / 5_360)])
def test_an_audit_by_id_already_speaks_for_those_whom_clinicians_test(by_id, truth):
    # The audit finds 1.25%. By ID that is of all 80,000; by tally, of those not otherwise tested.
    rest = below(72_000, 3_200, 400, by_id=by_id)
    cells = frame(flagged(), rest, audit(8_000, 100, by_id=by_id))
    row = at(cells)
    assert row["sensitivity"] == pytest.approx(truth, abs=0.01)
    assert holds(row, truth)
    assert row["confirmed"] == 4_500
    assert weighted(cells) == pytest.approx(truth)


def test_an_audit_by_id_never_implies_fewer_cases_than_were_found():
    cells = frame(flagged(), below(72_000, 3_200, 400, by_id=True), audit(8_000, 5, by_id=True))
    assert at(cells)["with_tb"] >= 4_405
