import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planning_cohorts import AUDITED, COLUMNS, cohort, from_scores, partly_tested

import itsc
from itsc.schemas.counts import COUNTS, filled_out
from itsc.stats.accuracy.indicators import indicators
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.planning.costs import CELLS, Workload, cost_table

PRICES = {"population": 100_000, "test_cost": 10, "screen_cost": 2}


@given(st.none() | st.floats(1e-6, 0.999), st.integers(1, 10**9))
def test_the_four_cells_add_up_to_the_population(prevalence, population):
    table = itsc.plan_cost(
        cohort(300), **COLUMNS, by="sex", population=population, test_cost=1, prevalence=prevalence
    ).table
    assert table.select(CELLS).to_numpy().sum(axis=1) == pytest.approx(population)


@pytest.mark.parametrize("prevalence", [None, 0.2])
def test_every_figure_follows_from_the_four_cells(prevalence):
    # At 50: 90% sensitive and 75% specific, where 20% have TB.
    people = from_scores([80] * 18 + [10] * 2, [60] * 20 + [10] * 60)
    table = itsc.plan_cost(people, **COLUMNS, **PRICES, prevalence=prevalence).table
    row = table.filter(threshold=50).row(0, named=True)
    assert [row[cell] for cell in CELLS] == pytest.approx([18_000, 2_000, 20_000, 60_000])
    assert row["total_cost"] == pytest.approx(200_000 + 380_000)
    assert row["cost_per_case"] == pytest.approx(580_000 / 18_000)
    assert row["false_positive_cost"] == pytest.approx(200_000)
    assert row["instruments"] == 13  # 38,000 tests, at 12 a day for 250 days
    assert table.filter(threshold=100)["cost_per_case"].item() is None


def test_audits_and_failed_runs_use_cartridges():
    people = from_scores([80] * 18 + [10] * 2, [60] * 20 + [10] * 60)
    table = itsc.plan_cost(people, **COLUMNS, **PRICES, tested_below=0.1, failure_rate=0.2).table
    row = table.filter(threshold=50).row(0, named=True)
    assert row["cartridges"] == pytest.approx((38_000 + 6_200) / 0.8)
    assert row["cost_per_case"] == pytest.approx((200_000 + 10 * row["cartridges"]) / 18_000)


@pytest.mark.parametrize("prevalence", [None, 0.02])
def test_the_limits_hold_the_truth_about_nineteen_times_in_twenty(prevalence):
    p = prevalence or 0.2
    found, false = 0.9 * p, 0.25 * (1 - p)
    truth = dict(zip(CELLS, (found, p - found, false, 1 - p - false), strict=True))
    truth["total_cost"] = 2 + 10 * (found + false)
    truth["cost_per_case"] = truth["total_cost"] / found
    # Each simulated study is one level of a subgroup.
    studies = np.random.default_rng(0).multinomial(1_000, [0.02, 0.6, 0.18, 0.2], 400)
    cells = pl.DataFrame(
        {"subgroup": subgroup, "level": level, "step": step, "screened": tb + well, "confirmed": tb}
        for index, study in enumerate(studies.reshape(-1, 2, 2).tolist())
        for subgroup, level in (("all", "all"), ("study", str(index)))
        for step, (tb, well) in enumerate(study)
    ).with_columns(
        verified="screened",
        recent=True,
        **dict.fromkeys(("flagged", "referral", "symptoms")),
    )
    counts = Counts(np.array([0.0, 50.0]), filled_out(cells, COUNTS))
    figures = indicators(counts, Assumptions(prevalence=prevalence))
    table = cost_table(figures, Workload(1, 10, 2), prevalence).filter(
        subgroup="study", threshold=50
    )
    for name, value in truth.items():
        covered = (table[f"{name}_low"] <= value) & (value <= table[f"{name}_high"])
        assert 0.925 <= covered.mean() <= 0.99, name


@pytest.mark.parametrize(("audit", "known"), [(0.2, True), (0, False)])
def test_cases_missed_among_the_untested_are_estimated_or_only_bounded(audit, known):
    people = cohort(10_000)
    truth = len(people.filter(pl.col("score") < 60, xpert=1))
    answer = itsc.plan_cost(partly_tested(people, audit), **AUDITED, population=10_000, test_cost=1)
    row = answer.table.filter(threshold=60).row(0, named=True)
    assert row["cases_missed_low"] < truth < row["cases_missed_high"]
    assert row["cases_missed"] == (pytest.approx(truth, rel=0.2) if known else None)
    assert row["cases_found"] == pytest.approx(people["xpert"].sum() - truth)
