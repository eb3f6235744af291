"""Advice for a programme whose lab pools sputum."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from streams import RARE, THRESHOLDS, USUAL, Population, advice, calibrated, month, notes, stream

from itsc.schemas.goals import Goal
from itsc.stats.planning.pools import Pool
from itsc.stats.planning.rehearsal import itsc, rehearse
from itsc.stats.planning.simulation import Rehearsal, in_pools
from itsc.text.advice import reason

POOLS = {"xpert": {"pool_size": 4}}
LOW = Population(prevalence=0.02)
AUDITED = pl.col("referral").is_not_null()


def pooled(timeline, who):
    """As if those people were tested in fours, with no dilution."""
    members = pl.col("verified") * who
    retests = 4 * pl.col("confirmed") * who
    return timeline.with_columns(
        pooled=members,
        pool_cartridges=members / 4,
        cartridges=pl.col("verified") - members * 3 / 4 + retests,
    )


def test_the_same_cartridges_audit_over_three_times_as_many_in_pools():
    budget = {"calibration": {"audit_tests_per_month": 200}}
    single, pools = (
        calibrated(stream(60, population=LOW), 60, **budget, **x).audit for x in ({}, POOLS)
    )
    assert (single.pool_size, pools.pool_size, pools.if_pooled) == (1, 4, None)
    assert single.samples_per_month == single.tests_per_month <= 200
    assert 150 < pools.tests_per_month <= 200
    # A quarter of a cartridge each, and four more for each of the 0.3% or so who have TB.
    assert pools.tests_per_month / pools.samples_per_month == pytest.approx(0.265, abs=0.01)
    assert pools.months < single.months / 2


def test_a_lab_that_has_not_said_it_pools_is_told_how_much_sooner_that_would_be():
    timeline = stream(60, population=LOW, months=range(2))
    budget = {"calibration": {"audit_tests_per_month": 200}}
    gain = calibrated(timeline, 60, **budget).audit.if_pooled
    assert gain.months == pytest.approx(
        calibrated(timeline, 60, **budget, **POOLS).audit.months, abs=2
    )
    assert 2 < gain.speed < 4


def test_a_lab_that_is_seen_to_pool_gets_a_plan_in_pools_unless_it_says_not():
    timeline = pooled(stream(60, population=LOW), AUDITED)
    assert calibrated(timeline, 60).audit.pool_size == 4
    assert calibrated(timeline, 60, xpert={"pool_size": 1}).audit.pool_size == 1


def test_the_forecast_counts_cartridges_and_gives_the_people_beside_them():
    timeline = pooled(stream(68, population=LOW, audit=0.5), AUDITED)
    cut, used = advice(timeline, 68), timeline.select("cartridges", "tested").sum() / 12
    assert (cut.now.tests, cut.now.samples) == pytest.approx(used.row(0), rel=0.03)
    # Whoever a cut adds is tested singly.
    added = 4000 * (LOW.flagged(cut.new_threshold) - LOW.flagged(68))
    assert cut.extra_tests == pytest.approx(added, rel=0.05)


def test_a_conflict_with_the_cap_offers_pools_and_ends_once_they_are_used():
    limits = {"limits": {"tests_per_month": 750, "min_sensitivity": 0.5}}
    timeline = stream(66, population=LOW, months=range(24), audit=0.1)
    assert advice(timeline, 66, **limits).way_out is None
    conflict = advice(timeline, 66, **limits, **POOLS)
    plan = conflict.way_out
    assert conflict.decision == "conflict"
    assert plan.cartridges <= 750 < conflict.sides[0].tests
    assert plan.sensitivity.estimate >= 0.9
    assert plan.missed.estimate == pytest.approx(80 * (1 - plan.sensitivity.estimate), rel=0.1)
    assert "way out" in reason(conflict)
    start, single_from = plan.pool_from, plan.single_from or 101
    followed = pooled(stream(start, population=LOW, months=range(24)), pl.col("step") < single_from)
    after = calibrated(followed, start, **limits, **POOLS)
    assert after.recommendations[0].decision in ("hold", "collect")
    assert after.plan.month.tests == pytest.approx(plan.cartridges, rel=0.1)
    assert after.over_capacity is None
    assert 0.01 < notes(after)["lost_to_dilution"]["share"] < 0.05


def test_a_raise_keeps_in_hand_what_the_flagged_now_lose_in_pools():
    timeline = stream(45, audit=0.3)
    singly = advice(timeline, 45).new_threshold
    in_fours = advice(pooled(timeline, pl.col("month") >= month(10)), 45).new_threshold
    assert 45 < in_fours < singly
    assert USUAL.sensitivity(in_fours) * 0.95 > 0.89


def test_a_single_tests_specificity_does_not_flatter_a_pooled_audit():
    # The pools here give no false positives, and 66 finds only 81%.
    timeline = pooled(
        stream(66, population=RARE, people=20_000, months=range(24), audit=0.5), AUDITED
    )
    decided = calibrated(timeline, 66, xpert={"specificity": 0.997})
    assert decided.recommendations[0].lowers
    assert "specificity_unused" in notes(decided)


@pytest.mark.parametrize(("positivity", "detects"), [(0.01, 1), (0.2, 0.8)])
def test_simulated_pools_take_the_cartridges_of_the_formula(positivity, detects):
    pool, cases = Pool(4, detects), np.array([int(100_000 * positivity), 0])
    hidden, cartridges = in_pools(cases, 100_000, pool, np.random.default_rng(0))
    assert cartridges == pytest.approx(100_000 * pool.cartridges(positivity), rel=0.01)
    assert hidden / cases[0] == pytest.approx([1 - detects, 0], abs=0.01)


def test_a_rehearsal_counts_a_pool_as_one_cartridge():
    cohort = np.array([LOW.cases, LOW.others])
    single = Rehearsal(THRESHOLDS, cohort, 60, Goal(sensitivity=0.9), 2, 5000, 0.4)
    one, four = (
        rehearse(each, repeats=2, seed=0, strategies=(itsc,)).row(0, named=True)
        for each in (single, replace(single, pool=Pool()))
    )
    assert one["tests"] == one["samples"] == pytest.approx(four["samples"], rel=0.03)
    assert four["extra_tests"] == pytest.approx(0.26 * one["extra_tests"], rel=0.05)


@pytest.mark.parametrize("without_retests", [pl.col("month").dt.month() % 2, pl.lit(1)])
def test_missing_retests_do_not_pass_for_false_positives(without_retests):
    timeline = pooled(stream(66, population=LOW, people=10_000, audit=0.4), AUDITED)
    # In odd months, or in all, no pool is retested. Each case's three companions have any score.
    skipped = without_retests * AUDITED
    cases, audited = pl.col("confirmed") * skipped, pl.col("verified") * skipped
    companions = (3 * cases.sum() * audited / audited.sum()).fill_nan(0).cum_sum().floor()
    owed = cases + companions.diff().fill_null(0).cast(pl.Int64)
    timeline = timeline.with_columns(
        pl.col("verified") - owed, pl.col("confirmed") - cases, unresolved=owed, pool_cases=owed / 4
    )
    decided = calibrated(timeline, 66)
    assert decided.recommendations[0].lowers
    assert decided.recommendations[0].now.sensitivity.estimate == pytest.approx(0.81, abs=0.035)
    assert notes(decided)["retests_owed"]["pools"] > 50
