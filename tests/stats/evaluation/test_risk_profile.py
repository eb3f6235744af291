import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planning_cohorts import AUDITED, COLUMNS, cohort, from_scores, partly_tested
from scipy.special import expit
from scipy.stats import chi2_contingency
from sklearn.isotonic import IsotonicRegression

import itsc

PRICES = {"enrol": 90, "test_cost": 10, "screen_cost": 1}


def profile(people, method, **options):
    return itsc.evaluate_risk(people, **COLUMNS | options).table.filter(method=method)


def slow_isotonic(people):
    """The max-min formula, which shares nothing with pooling adjacent violators."""
    steps = people.group_by("score").agg(pl.sum("xpert"), pl.len()).sort("score")
    cases, total = steps["xpert"].to_list(), steps["len"].to_list()
    return [
        max(
            min(sum(cases[a:b]) / sum(total[a:b]) for b in range(i + 1, len(total) + 1))
            for a in range(i + 1)
        )
        for i in range(len(total))
    ]


def test_isotonic_risk_agrees_with_scikit_learn_and_with_the_max_min_formula():
    people = cohort(600)
    ours = profile(people, "isotonic")
    theirs = IsotonicRegression().fit(people["score"].to_numpy(), people["xpert"].to_numpy())
    assert ours["risk"].to_numpy() == pytest.approx(theirs.predict(ours["threshold"].to_numpy()))
    assert ours["risk"].to_list() == pytest.approx(slow_isotonic(people))


@pytest.mark.parametrize("prevalence", [0.005, 0.6])
def test_prevalence_adjustment_agrees_with_reweighting_each_person(prevalence):
    people = cohort()
    score, tb = people["score"].to_numpy(), people["xpert"].to_numpy()
    weight = np.where(tb, prevalence / tb.mean(), (1 - prevalence) / (1 - tb.mean()))
    observed = profile(people, "observed", prevalence=prevalence)
    analysed = itsc.analyse(people, **COLUMNS, prevalence=prevalence).indicators
    for row in observed[1:].iter_rows(named=True):
        at, flagged = score == row["threshold"], score >= row["threshold"]
        expected = [np.average(tb[who], weights=weight[who]) for who in (at, flagged, ~flagged)]
        assert [row["risk"], row["ppv"], row["one_minus_npv"]] == pytest.approx(expected)
        assert row["percentile"] == pytest.approx(np.average(~flagged, weights=weight))
        theirs = analysed.filter(threshold=row["threshold"]).select("ppv", "tests_saved").row(0)
        assert theirs == pytest.approx((row["ppv"], row["percentile"]))


def test_adjustment_multiplies_the_odds_so_an_equal_prevalence_changes_nothing():
    people = cohort()
    own = people["xpert"].mean()
    before = profile(people, "smooth")["risk"].to_numpy()
    assert profile(people, "smooth", prevalence=own)["risk"].to_numpy() == pytest.approx(before)
    after = profile(people, "smooth", prevalence=0.01)["risk"].to_numpy()
    ratio = (0.01 / 0.99) / (own / (1 - own))
    assert after / (1 - after) == pytest.approx(before / (1 - before) * ratio, rel=1e-4)


@given(st.integers(0, 1000), st.integers(40, 2000))
def test_risk_rises_integrates_to_the_prevalence_and_stays_within_perfection(seed, size):
    people = cohort(size, 0.4, seed)
    table = itsc.evaluate_risk(people, **COLUMNS).table
    for (method,), rows in table.group_by("method"):
        assert rows["ppv"][0] == pytest.approx(people["xpert"].mean(), abs=1e-4)
        assert (rows["ppv"] <= rows["perfect_ppv"] + 1e-9).all()
        assert (rows["one_minus_npv"] >= rows["perfect_one_minus_npv"] - 1e-9).all()
        if method in ("smooth", "isotonic"):
            assert rows["risk"].diff().min() >= -1e-12


def test_the_smooth_curve_finds_a_floor_and_a_ceiling_that_a_logistic_line_would_miss():
    rng = np.random.default_rng(0)
    score = rng.integers(0, 101, 30_000)
    truth = 0.02 + 0.5 * expit((np.arange(101) - 60) / 6)
    people = pl.DataFrame({"score": score, "xpert": (rng.random(len(score)) < truth[score]) * 1})
    answer = itsc.evaluate_risk(people, **COLUMNS)
    assert answer.table.filter(method="smooth")["risk"].to_numpy() == pytest.approx(
        truth, abs=0.025
    )
    bins = answer.details["calibration"]
    assert (len(bins), bins["people"].sum()) == (10, 30_000)
    assert bins["predicted"].to_numpy() == pytest.approx(bins["observed"].to_numpy(), abs=0.015)


def test_binned_risk_is_each_tenths_share_with_tb():
    people = from_scores([95, 96, 97, 98, 99, 15], np.setdiff1d(range(95), [15]))
    assert profile(people, "binned")["risk"][::10].to_list() == [0, 0.1, *[0] * 7, 0.5]


def test_an_audit_stands_for_the_untested_in_the_profile():
    people = cohort(20_000)
    truth = profile(people, "smooth").filter(threshold=60)
    ours = profile(partly_tested(people, 0.2), "smooth", **AUDITED).filter(threshold=60)
    assert ours["sensitivity"].item() == pytest.approx(truth["sensitivity"].item(), abs=0.04)
    assert ours["percentile"].item() == pytest.approx(truth["percentile"].item())


def test_each_policy_by_hand():
    # Of 100 people: 50 score low (1 with TB), 40 in the middle (10), and 10 high (9).
    people = from_scores([10] + [50] * 10 + [90] * 9, [10] * 49 + [50] * 30 + [90])
    table = itsc.plan_screening(
        people,
        **COLUMNS,
        **PRICES | {"enrol": 420},
        rule_out=30.5,
        rule_in=80,
        screens_per_month=1_000,
        tests_per_month=500,
    ).table
    assert table["policy"].to_list() == ["test_everyone", "rule_out", "rule_in", "grey_zone"]
    expected = [
        (2_100, 2_100, 0, 4.2, 21_000),
        (42_000 / 19, 21_000 / 19, 0, 42 / 19, 252_000 / 19),
        (2_000, 1_800, 20, 3.6, 20_000),
        (2_100, 840, 21, 2.1, 10_500),
    ]
    figures = table.select("screened", "tests", "enrolled_without_tb", "months", "cost")
    assert figures.to_numpy() == pytest.approx(np.array(expected))
    assert table["break_even"][1] == pytest.approx(0.5 * (0.38 / 0.2 - 1))


def test_at_break_even_each_policy_costs_what_testing_everyone_does():
    def plan(screen_cost):
        prices = PRICES | {"screen_cost": screen_cost}
        return itsc.plan_screening(cohort(), **COLUMNS, **prices, rule_out=45, rule_in=85).table

    for index in (1, 2, 3):
        costs = plan(10 * plan(1)["break_even"][index])["cost"]
        assert costs[index] == pytest.approx(costs[0])


def test_women_are_more_of_the_missed_than_of_the_found():
    people = cohort()
    cases = (
        people.filter(xpert=1)
        .group_by("sex")
        .agg(found=(pl.col("score") >= 60).sum(), missed=(pl.col("score") < 60).sum())
    )
    counts = cases.sort("sex").drop("sex").to_numpy()
    table = itsc.evaluate_missed(people, **COLUMNS, at=60, by="sex").table
    assert table.select("found", "missed").to_numpy() == pytest.approx(counts)
    assert table["share_of_missed"][0] == pytest.approx(counts[0, 1] / counts[:, 1].sum())
    assert table["p_value"][0] == pytest.approx(
        chi2_contingency(counts, correction=False).pvalue, rel=1e-6, abs=0
    )


def test_estimated_cases_get_shares_but_no_p_value():
    people = cohort(20_000)
    truth = itsc.evaluate_missed(people, **COLUMNS, at=60, by="sex").table
    ours = itsc.evaluate_missed(partly_tested(people, 0.3), **AUDITED, at=60, by="sex").table
    assert ours["missed"].to_numpy() == pytest.approx(truth["missed"].to_numpy(), rel=0.2)
    assert ours["p_value"].null_count() == 2


def test_a_threshold_with_floating_point_dust_still_finds_its_row():
    people = cohort().with_columns(pl.col("score") / 100)
    dusty, clean = (
        itsc.evaluate_missed(people, **COLUMNS, scale=1, at=at, by="sex").table
        for at in (0.1 * 3, 0.3)
    )
    assert dusty.equals(clean)
    assert len(clean) == 2
