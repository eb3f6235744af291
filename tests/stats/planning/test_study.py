import json

import numpy as np
import polars as pl
import pytest
from planning_cohorts import COLUMNS, cohort, from_scores
from scipy.special import ndtr

import itsc
from itsc.stats.accuracy.distribution import ScoreDistribution
from itsc.stats.evaluation.selection import _choice

SENSITIVITIES = [0.5, 0.6, 0.7, 0.8, 0.9]


def test_sizes_match_the_training_modules_cross_sectional_table():
    sizes = itsc.plan_study(sensitivity=SENSITIVITIES, precision=0.05, prevalence=[0.002, 0.005])
    assert sizes.table["cases"].to_list() == [384, 369, 323, 246, 138] * 2
    # The slide prints 184,000, but 369 / 0.002 is 184,500.
    assert sizes.table["screened"].to_list() == [
        *(192_000, 184_500, 161_500, 123_000, 69_000),
        *(76_800, 73_800, 64_600, 49_200, 27_600),
    ]


def test_sizes_match_the_training_modules_case_control_table():
    table = itsc.plan_study(sensitivity=SENSITIVITIES, precision=0.05).table
    assert table["controls"].to_list() == [384, 369, 323, 246, 138]
    assert table["case_control_size"].to_list() == [768, 738, 646, 492, 276]


def test_controls_follow_specificity(cli):
    asked = "plan study --sensitivity 0.9 --specificity 0.7 --precision 0.05 --prevalence 0.002"
    (row,) = json.loads(cli(*asked.split(), "--format", "json").out)
    assert (row["cases"], row["controls"], row["screened"]) == (138, 323, 69_000)


def test_a_hundred_cases_cannot_tell_ninety_percent_from_eighty_three():
    row = itsc.plan_study(sensitivity=0.9, cases=100).table.row(0, named=True)
    assert row["precision"] == pytest.approx(1.96 * 0.03)
    # R's binom.test(90, 100).
    assert (row["sensitivity_low"], row["sensitivity_high"]) == pytest.approx(
        (0.8237774, 0.9509953)
    )


def test_the_chosen_threshold_is_the_highest_that_meets_the_goal():
    study = from_scores(np.arange(1, 101), np.arange(100) // 2)
    row = itsc.evaluate_threshold(study, **COLUMNS).table.row(0, named=True)
    assert (row["threshold"], row["apparent_sensitivity"], row["specificity"]) == (11, 0.9, 0.22)
    # 96 of 100 has a lower limit of 90.07%, and 95 of 100 has 88.7%.
    assert row["assured_threshold"] == 5
    assert row["threshold_low"] < 11 < row["threshold_high"]
    assert row["sensitivity"] == pytest.approx(0.9 * 100 / 101, abs=0.003)


def test_the_bootstrap_removes_the_optimism_of_a_small_study():
    rng, grid = np.random.default_rng(0), np.arange(101.0)
    truth = np.r_[1, ndtr((60 - grid[1:]) / 18)]
    rows = []
    for cases in rng.multinomial(30, -np.diff(truth, append=0), 300).astype(float):
        choice = _choice(ScoreDistribution(grid, cases, cases), 0.9)
        rows.append(choice | {"truth": truth[int(choice["threshold"])]})
    studies = pl.DataFrame(rows)
    assert (studies["apparent_sensitivity"] - studies["truth"]).mean() > 0.02
    assert (studies["sensitivity"] - studies["truth"]).mean() == pytest.approx(0, abs=0.007)
    covered = pl.col("truth").is_between("sensitivity_low", "sensitivity_high")
    assert studies.select(covered.mean()).item() >= 0.95


def test_a_case_control_study_gives_workload_only_at_a_stated_prevalence():
    study = from_scores(np.arange(1, 101), np.arange(100) // 2)
    alone = itsc.evaluate_threshold(study, **COLUMNS, case_control=True).table
    assert alone["specificity"][0] == 0.22
    assert set(alone.select("^(ppv|npv|nnt|tests_saved).*$").row(0)) == {None}
    adjusted = itsc.evaluate_threshold(study, **COLUMNS, case_control=True, prevalence=0.01).table
    assert adjusted["tests_saved"][0] == pytest.approx(0.01 * 0.1 + 0.99 * 0.22)


def test_each_group_gets_its_own_threshold_unless_it_has_no_cases():
    people = pl.concat([cohort(), cohort(50, 0).with_columns(sex=pl.lit(None, pl.String))])
    table = itsc.evaluate_threshold(people, **COLUMNS, by="sex").table
    thresholds = dict(table.select("level", "threshold").rows())
    assert thresholds["F"] < thresholds["all"] < thresholds["M"]
    assert thresholds["unknown"] is None


@pytest.mark.parametrize(
    ("threshold", "sensitivity", "specificity", "tests", "missed"),
    [(75, 0.33, 1.00, 1, 2), (50, 0.67, 0.92, 3, 1), (35, 1.00, 0.67, 7, 0)],
)
def test_the_training_modules_three_situations(threshold, sensitivity, specificity, tests, missed):
    people = from_scores([86, 51, 39], [51, 49, 45, 37, 33, 29, 26, 22, 16, 9, 7, 3])
    row = itsc.analyse(people, **COLUMNS).indicators.filter(threshold=threshold)
    assert row.select("sensitivity", "specificity").row(0) == pytest.approx(
        (sensitivity, specificity), abs=0.005
    )
    costs = itsc.plan_cost(people, **COLUMNS, population=15, test_cost=1).table
    assert costs.filter(threshold=threshold).select("tests", "cases_missed").row(
        0
    ) == pytest.approx((tests, missed))
