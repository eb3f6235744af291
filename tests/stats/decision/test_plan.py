"""Each group's one instruction, the month that they lead to, and the cartridges to order."""

import numpy as np
import polars as pl
import pytest
from streams import USUAL, Population, calibrated, month, stream

from itsc.text.advice import action

LOWER = Population(cases_at=67, others_at=33)
BY_SITE = {"calibration": {"thresholds_by": "site"}}


def order(timeline):
    # The plan's audit is then no larger than the present one.
    return calibrated(timeline, 60, calibration={"audit_tests_per_month": 270}).plan.order


def with_repeats(timeline):
    return timeline.with_columns(cartridges=1.1 * pl.col("cartridges"))


def test_sites_with_no_case_of_their_own_follow_and_the_month_is_their_sum():
    sites = {"A": (USUAL, 4000), "B": (LOWER, 4000), "C": (LOWER, 10)}
    timeline = pl.concat(stream(60, site=s, population=p, people=n) for s, (p, n) in sites.items())
    everyone, *own = calibrated(timeline, 60, **BY_SITE).recommendations
    planned = {each.level: each.recommended_threshold for each in own}
    assert planned["B"] < planned["C"] == everyone.new_threshold < planned["A"] == 60
    assert planned == {site: everyone.threshold_for("site", site, 60) for site in sites}
    found = sum(p.sensitivity(planned[site]) * n for site, (p, n) in sites.items()) / 8010
    referred = sum(p.flagged(planned[site]) * n for site, (p, n) in sites.items())
    at = everyone.plan.month
    assert at.sensitivity.low < found < at.sensitivity.high
    assert at.tests - at.audit_tests == pytest.approx(referred, rel=0.02)
    assert at.missed.estimate == pytest.approx(
        everyone.now.missed.estimate + everyone.extra_missed.estimate
    )


def test_a_change_for_one_site_is_the_action_though_everyone_holds():
    timeline = pl.concat([stream(60, people=40_000), stream(75, site="B", people=1500)])
    everyone, site = calibrated(timeline, 60, own={"B": 75}).recommendations
    assert action(everyone) == f"Change the threshold for Site: B ({site.new_threshold:g})"
    assert everyone.plan.audit.bands[0].stop == max(60, site.new_threshold)


def test_the_order_allows_for_missing_sputum_and_repeats():
    timeline = with_repeats(stream(60, attend=0.75))
    used, ordered = timeline["cartridges"].sum() / 12, order(timeline)
    assert ordered.use == pytest.approx(used, rel=0.03)
    assert 1.03 * used < ordered.cartridges < 1.15 * used


def test_a_volume_that_varies_gets_a_wider_margin():
    volumes = np.random.default_rng(0).lognormal(np.log(4000), 0.15, 12).astype(int)
    varying = order(pl.concat(stream(60, months=[m], people=n) for m, n in enumerate(volumes)))
    steady = order(stream(60))
    assert varying.cartridges / varying.use > steady.cartridges / steady.use + 0.05


def test_growth_is_carried_forward():
    growing = pl.concat(stream(60, months=[m], people=3000 + 200 * m) for m in range(12))
    assert order(growing).use == pytest.approx(order(stream(60, people=5400)).use, rel=0.04)


def test_a_stock_out_or_awaited_results_do_not_shrink_the_order():
    short = pl.concat([stream(60, months=range(11)), stream(60, months=[11], attend=0.3)])
    last = pl.col("month") == month(11)
    awaited = short.with_columns(
        pending=(pl.col("screened") - pl.col("tested")) * pl.col("flagged") * last
    )
    for timeline in short, awaited:
        assert order(timeline).use == pytest.approx(order(stream(60)).use, rel=0.03)


def test_a_second_reader_orders_nothing():
    assert order(stream(60).with_columns(decided=False)) is None
