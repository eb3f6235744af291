"""In streams.RARE, a threshold of 66 finds 81% of cases, 60 finds 90% and 58 finds 92%."""

from dataclasses import replace

import numpy as np
import pytest
from regions import advised, region
from streams import RARE, THRESHOLDS, Population

from itsc.schemas.goals import Goal, Limits
from itsc.schemas.recommendation import Interval
from itsc.stats.counts import Assumptions
from itsc.stats.decision.calibration import calibrate
from itsc.stats.national.country import audit_gain, country_sensitivity, starting_threshold
from itsc.stats.national.lending import Lending
from itsc.stats.planning.register import Register
from itsc.stats.planning.simulation import Rehearsal, Trajectory


def country(threshold, size=11, **given):
    return [region(threshold, seed, **given) for seed in range(size)]


@pytest.fixture(scope="module")
def too_high():
    return country(66, 12)


@pytest.fixture(scope="module")
def ample():
    return country(58, months=range(12))


def lending_of(regions):
    return Lending([each.review for each in regions])


def width(advice):
    return advice.now.sensitivity.high - advice.now.sensitivity.low


def test_regions_that_cannot_decide_alone_are_cut_together(too_high):
    alone = [calibrate(each).recommendations[0] for each in too_high]
    together = advised(too_high)
    assert sum(each.lowers for each in alone) < 10 <= sum(each.lowers for each in together)
    assert np.mean(list(map(width, together))) < 0.9 * np.mean(list(map(width, alone)))
    landed = [RARE.sensitivity(each.new_threshold) for each in together if each.lowers]
    assert 0.88 <= np.median(landed) <= 0.95
    assert {each.strength for each in together if each.lowers} == {"provisional"}


def test_a_region_with_no_other_gets_its_own_advice(too_high):
    assert advised(too_high[:1]) == [calibrate(too_high[0]).recommendations[0]]


def test_its_own_cases_are_not_lent_to_it(too_high):
    three = too_high[:3]
    confirmed = [each.timeline["confirmed"].sum() for each in three]
    assert [each.borrowed for each in advised(three)] == [sum(confirmed) - n for n in confirmed]


def test_the_order_of_the_regions_changes_nothing(too_high):
    forward, backward = advised(too_high[:4]), advised(too_high[3::-1])[::-1]
    assert [a.now.sensitivity.estimate for a in forward] == pytest.approx(
        [a.now.sensitivity.estimate for a in backward]
    )


def test_a_large_region_that_differs_is_not_averaged_away_and_misleads_no_other(ample):
    faint = Population(prevalence=0.03, cases_at=68)
    regions = [region(58, 98, population=faint, months=range(12)), *ample]
    prison, *rest = advised(regions)
    assert faint.sensitivity(58) == pytest.approx(0.75, abs=0.01)
    assert prison.now.sensitivity.low < 0.75 < prison.now.sensitivity.high < 0.9
    assert (prison.lowers, prison.borrowed) == (True, 0)
    assert 0 not in lending_of(regions).lenders
    assert not any(each.instructions for each in rest)


def test_a_prison_lends_no_more_cases_than_a_usual_region_of_its_size():
    faint = Population(prevalence=0.04, cases_at=68)
    regions = [region(58, 98, population=faint, months=range(3)), *country(58, months=range(3))]
    combined = lending_of(regions).combined
    prison, *rest = combined.cases * combined.weights
    assert combined.cases[0] > 6 * np.median(rest)
    assert prison < 2 * np.median(rest)


def test_others_never_reassure_a_region_beyond_its_own_results(ample):
    regions = [*(region(58, seed, months=range(6)) for seed in range(90, 96)), *ample]
    alone = [calibrate(each).recommendations[0] for each in regions[:6]]
    assert {each.decision for each in alone} >= {"collect"}
    for own, shared in zip(alone, advised(regions), strict=False):
        assert shared.borrowed
        assert shared.now.sensitivity.low <= own.now.sensitivity.low
        assert shared.decision == "collect" or own.decision == "hold"


def test_cases_are_taken_to_score_alike_where_healthy_people_do_not(ample):
    # Against their own ranks, the others' curve would put this region's cases far too high.
    scarred = Population(prevalence=0.005, others_at=58)
    advice = advised([region(70, 99, population=scarred, months=range(4)), *ample])[0]
    assert advice.now.sensitivity.estimate == pytest.approx(scarred.sensitivity(70), abs=0.07)


def test_others_audits_can_cut_a_region_that_has_none_but_never_hold_or_raise_it():
    well_known = country(58, 4, people=30_000, audit=0.3)
    unaudited = [region(threshold, 99, audit=0, months=range(18)) for threshold in (70, 55, 30)]
    high, right, low = advised([*unaudited, *well_known])[:3]
    assert high.lowers
    assert [(each.decision, each.instructions) for each in (right, low)] == [("collect", [])] * 2
    assert right.ground == "no_audit"


def test_regions_with_no_audit_have_nothing_to_lend():
    assert {(each.ground, each.borrowed) for each in advised(country(66, 4, audit=0))} == {
        ("no_audit", None)
    }


def test_a_region_that_rations_its_tests_lends_nothing(too_high):
    assert lending_of([region(66, 99, attend=0.3), *too_high[:3]]).sound == [1, 2, 3]


def test_xperts_false_positives_are_measured_by_all_the_regions_together():
    lending = lending_of(country(60, 12, specificity=0.995))
    assert lending.typical(Assumptions()).sensitivity.best[60] < 0.65
    found, rate = country_sensitivity(lending)
    assert found.low < 0.9 < found.high
    assert rate == pytest.approx(0.005, abs=0.0015)


def test_one_laboratorys_specificity_is_not_taken_for_the_others(too_high):
    first = too_high[0]
    stated = replace(first, assumptions=replace(first.assumptions, xpert_specificity=0.99))
    assert advised([stated, *too_high[1:4]])[0].now == advised(too_high[:4])[0].now


def test_the_country_counts_each_region_at_its_own_threshold():
    regions = [region(t, t, people=40_000, audit=0.3) for t in (52, 60, 70)]
    lending = lending_of(regions)
    truth = np.mean([RARE.sensitivity(t) for t in (52, 60, 70)])
    assert country_sensitivity(lending)[0].estimate == pytest.approx(truth, abs=0.02)
    start = starting_threshold(lending, Goal(sensitivity=0.9), Limits(), "cad")
    assert 0.89 <= RARE.sensitivity(round(100 * start)) <= 0.94


def test_an_audit_teaches_most_where_the_missed_are_least_known(too_high):
    advice = calibrate(too_high[0]).recommendations[0]

    def gain(low, high):
        now = replace(advice.now, missed=Interval(4, low, high))
        return audit_gain(replace(advice, now=now), below=1000)

    # A risk of 0.004 with a standard deviation of 0.002 is worth 1,000 results, so as many more
    # halve its variance.
    assert gain(0.08, 7.92) == pytest.approx(7.84 * (1 - 0.5**0.5), abs=0.01)
    assert gain(3, 5) < gain(0.08, 7.92) / 10


@pytest.mark.parametrize("lenders_ask", [True, False])
def test_a_region_that_refers_on_symptoms_borrows_from_any_others(lenders_ask):
    cohort, rng = np.array([RARE.cases, RARE.others]), np.random.default_rng(1)
    plain = Rehearsal(THRESHOLDS, cohort, 70, Goal(sensitivity=0.9), 1, 400_000, audit=0.1)
    asking = replace(plain, symptomatic=np.array([[0.5], [0.05]]))
    reviews = []
    for each in replace(asking, per_round=60_000), *[asking if lenders_ask else plain] * 2:
        register, [people] = Register(Trajectory(each)), each.stream(rng)
        register.add(people, register.trajectory.audit(people, rng), rng)
        reviews.append(register.review())
    lending = Lending(reviews)
    found = lending.reviews[0].finding.assessment
    assert found.posterior.estimate.borrows
    assert found.sensitivity.estimate == pytest.approx(asking.sensitivity[70], abs=0.04)
    # Where CAD alone refers, 73% are found, and that says nothing of this region's shortfall.
    typical = lending.typical(reviews[0].assumptions)
    if lenders_ask:
        assert typical.sensitivity.best[70] == pytest.approx(0.865, abs=0.04)
    else:
        assert typical.estimate.screened < 60_001
