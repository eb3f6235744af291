from datetime import date

import numpy as np
import polars as pl
from streams import Population, month, stream

from itsc.stats.monitoring.drift import find_drifts, superseded

NEW = Population(cases_at=70, others_at=28)


def switched(site, at, end=18, **design):
    before = stream(site=site, months=range(at), **design)
    return pl.concat([before, stream(site=site, months=range(at, end), population=NEW, **design)])


def found(timeline):
    return [(drift.since, drift.sites) for drift in find_drifts(timeline)]


def test_a_switch_everywhere_is_one_drift_that_later_data_does_not_move():
    timeline = pl.concat(switched(site, 12, people=700) for site in "ABC")
    for last in range(12, 18):
        assert found(timeline.filter(pl.col("month") <= month(last))) == [(month(12), ())]
    assert find_drifts(timeline)[0].shift < -0.3


def test_a_few_days_of_a_month_are_enough():
    timeline = pl.concat([stream(), stream(months=[12], people=200, population=NEW)])
    assert found(timeline) == [(month(12), ())]


def test_sites_that_switch_on_their_own_days_lose_only_their_own_past():
    timeline = pl.concat([switched("A", 6), switched("B", 12), stream(site="C", months=range(18))])
    assert found(timeline) == [(month(6), ("A",)), (month(12), ("B",))]
    dropped = superseded(timeline, find_drifts(timeline))
    assert dropped.group_by("site").len().sort("site").rows() == [("A", 6), ("B", 12)]


def test_a_switch_in_mid_month_is_one_drift_and_that_month_is_left_behind():
    halves = [stream(months=[12], people=2000, population=each) for each in (Population(), NEW)]
    timeline = pl.concat([stream(), *halves, stream(months=range(13, 18), population=NEW)])
    assert found(timeline) == [(month(12), ())]
    assert superseded(timeline, find_drifts(timeline))["month"].max() == month(12)


def test_a_switch_back_is_a_second_drift():
    timeline = pl.concat([switched("A", 6, end=12), stream(months=range(12, 15))])
    assert found(timeline) == [(month(6), ()), (month(12), ())]


def test_many_tiny_sites_show_together_what_none_shows_alone():
    timeline = pl.concat(switched(f"S{n}", 4, end=5, people=8) for n in range(60))
    assert found(timeline) == [(month(4), ())]


def test_a_van_that_never_returns_to_a_site_is_still_watched():
    timeline = switched("A", 12).with_columns(site=pl.col("month").cast(pl.String))
    assert found(timeline) == [(month(12), ())]


def test_steady_streams_do_not_drift():
    for seed in range(15):
        sites = [stream(site=site, months=range(24), people=300, seed=seed) for site in "ABC"]
        assert found(pl.concat(sites)) == []
    assert found(stream().clear()) == found(stream(months=[0])) == []


def test_mild_variation_among_millions_is_no_drift():
    means = 45 + np.random.default_rng(0).normal(0, 1, 24)
    months = [
        stream(months=[n], people=2_000_000, population=Population(others_at=mean))
        for n, mean in enumerate(means)
    ]
    assert found(pl.concat(months)) == []


def test_a_new_site_a_school_campaign_or_an_excluded_span_is_no_drift():
    other = stream(months=range(6, 12), population=NEW)
    for column in {"site": pl.lit("B")}, {"child": True}, {"excluded": True}:
        assert found(pl.concat([stream(), other.with_columns(**column)])) == []


def test_a_date_near_a_drift_explains_it():
    timeline = switched("A", 12)
    for day, explained in (date(2024, 12, 28), True), (date(2024, 6, 1), False):
        (drift,) = find_drifts(timeline, explained=(day,))
        assert drift.explained == explained
