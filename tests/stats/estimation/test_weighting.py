import pytest
from tallies import THRESHOLDS, audit, below, flagged, frame, people

from itsc.stats.accuracy.intervals import clopper_pearson
from itsc.stats.counts import Assumptions
from itsc.stats.estimation.estimate import estimate
from itsc.stats.estimation.weighting import weighted_sensitivity


def weighted(*parts):
    evidence = estimate(frame(*parts), THRESHOLDS, Assumptions()).evidence
    return weighted_sensitivity(evidence, evidence.step >= 50)


def test_with_everyone_tested_the_limits_are_clopper_pearsons():
    found = weighted(flagged(1_000, confirmed=124), below(1_000, 1_000, 14))
    assert (found.estimate, found.low, found.high) == pytest.approx(
        (124 / 138, *map(float, clopper_pearson(124, 138)))
    )


def test_each_result_stands_for_the_untested_of_its_own_band():
    # 2,000 cases in half of the flagged, 400 at one in two, and 20 at one in fifty.
    near = people(range(40, 50), 8_000, confirmed=400, flagged=False, referral="audit")
    far = people(range(40), 2_000, confirmed=20, flagged=False, referral="audit")
    rest = [
        people(*each, 0, flagged=False) for each in ((range(40, 50), 8_000), (range(40), 98_000))
    ]
    found = weighted(flagged(20_000, 10_000, 2_000), near, far, *rest)
    assert found.estimate == pytest.approx(4_000 / 5_800)


def test_an_audit_that_found_nobody_leaves_a_wide_interval():
    # No cases in a one-in-ten audit allow for 3.7 of them, which stand for 37.
    found = weighted(flagged(1_000, confirmed=100), audit(500, 0), below(4_500))
    assert (found.estimate, found.high) == (1, 1)
    assert found.low == pytest.approx(100 / 137, abs=0.01)
