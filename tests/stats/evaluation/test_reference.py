import numpy as np
import polars as pl
import pytest
from planning_cohorts import cohort, partly_tested, programme
from scipy.special import xlogy

import itsc
from itsc.stats.evaluation import reference

TRUTH = {"sensitivity": 0.9, "specificity": 0.8, "prevalence": 0.1, "xpert_specificity": 0.95}


def simulated_study(people, rng, covariance=0):
    """TP, FN, FP and TN, from putting each person through CAD, Xpert and culture."""
    tb = rng.random(people) < TRUTH["prevalence"]
    cad_errs, xpert_errs = 1 - TRUTH["specificity"], 1 - TRUTH["xpert_specificity"]
    flagged = rng.random(people) < np.where(tb, TRUTH["sensitivity"], cad_errs)
    both = cad_errs * xpert_errs + covariance
    false_alarm = np.where(flagged, both / cad_errs, (xpert_errs - both) / (1 - cad_errs))
    xpert = rng.random(people) < np.where(tb, 0.85, false_alarm)
    case = xpert | tb
    return [(c & f).sum() for c in (case, ~case) for f in (flagged, ~flagged)]


def adjusted(counts, mean, sd):
    return itsc.evaluate_reference(counts=counts, xpert_specificity=mean, sd=sd).table


@pytest.mark.parametrize("covariance", [0, 0.03, -0.008])
def test_both_bias_formulas_agree_with_simulation(covariance):
    tp, fn, fp, tn = simulated_study(2_000_000, np.random.default_rng(0), covariance)
    row = itsc.evaluate_bias(**TRUTH, covariance=covariance).table.row(0, named=True)
    assert row["sensitivity_bias"] == pytest.approx(tp / (tp + fn) - 0.9, abs=0.003)
    assert row["specificity_bias"] == pytest.approx(tn / (tn + fp) - 0.8, abs=0.001)


def test_a_tight_prior_removes_the_bias_and_a_pessimistic_one_over_corrects(monkeypatch):
    monkeypatch.setattr(reference, "POSTERIOR_DRAWS", 2_000)
    rng = np.random.default_rng(0)
    studies = [simulated_study(10_000, rng) for _ in range(20)]

    def bias(mean, sd, column="adjusted"):
        return np.mean([adjusted(counts, mean, sd)[column][0] for counts in studies]) - 0.9

    assert bias(0.95, 0.002, "observed") < -0.2
    assert bias(0.95, 0.002) == pytest.approx(0, abs=0.01)
    assert bias(0.90, 0.002) > 0.08


@pytest.mark.parametrize(
    ("counts", "mean", "sd"),
    [((30, 12, 25, 90), 0.95, 0.02), ((30, 3, 25, 90), 0.85, 0.03), ((4, 0, 0, 9), 0.8, 0.1)],
)
def test_the_posterior_agrees_with_brute_force_on_a_grid(counts, mean, sd):
    def axis(low, high, points):
        return low + (high - low) * (np.arange(points) + 0.5) / points

    axes = axis(0, 1, 80), axis(0, 1, 40), axis(0, 1, 40), axis(max(0, mean - 7 * sd), 1, 30)
    se, sp, p, b = np.meshgrid(*axes, indexing="ij", sparse=True)
    cells = (
        p * se + (1 - p) * (1 - sp) * (1 - b),
        p * (1 - se) + (1 - p) * sp * (1 - b),
        (1 - p) * (1 - sp) * b,
        (1 - p) * sp * b,
    )
    size = mean * (1 - mean) / sd**2 - 1
    log = xlogy(mean * size - 1, b) + xlogy((1 - mean) * size - 1, 1 - b)
    log = log + sum(count * np.log(cell) for count, cell in zip(counts, cells, strict=True))
    weight = np.exp(log - log.max())
    weight /= weight.sum()

    ours = adjusted(counts, mean, sd)
    means = [(weight * each).sum() for each in (se, sp, p, b)]
    assert ours["adjusted"].to_list() == pytest.approx(means, abs=0.002)
    limits = np.interp([0.025, 0.975], weight.sum((1, 2, 3)).cumsum(), np.arange(1, 81) / 80)
    assert ours.select("adjusted_low", "adjusted_high").row(0) == pytest.approx(limits, abs=0.005)


def test_sampling_the_sum_for_a_large_study_changes_nothing(monkeypatch):
    counts = simulated_study(40_000, np.random.default_rng(0))
    sampled = adjusted(counts, 0.95, 0.005).drop("quantity", "observed").to_numpy()
    monkeypatch.setattr(reference, "MOST_TOTALS", 6_000)
    monkeypatch.setattr(reference, "MOST_SPLITS", 600)
    whole = adjusted(counts, 0.95, 0.005).drop("quantity", "observed").to_numpy()
    assert sampled == pytest.approx(whole, abs=0.002)


def test_counts_that_contradict_the_prior_are_pointed_out():
    answer = itsc.evaluate_reference(counts=(90, 5, 200, 2_000), xpert_specificity=0.9, sd=0.005)
    assert "contradict" in answer.notes[0]


def test_those_cultured_stand_for_the_other_xpert_negatives():
    rows = [
        (flagged, xpert, culture, people)
        for flagged in (True, False)
        for xpert, culture, people in (
            (True, None, 100),
            (False, True, 90),
            (False, False, 720),
            (False, None, 90),
        )
    ]
    outcomes = pl.DataFrame(rows, ["flagged", "xpert", "culture", "people"], orient="row")
    # A fifth have TB, among 910 with complete results. Dropping the rest would say 190.
    assert reference.observed_cells(outcomes) == ((182, 182, 728, 728), 0.9)


def with_culture(people):
    xpert_missed = pl.int_range(pl.len()) % 5 == 0
    return people.with_columns(xpert=pl.col("xpert") * ~xpert_missed, tb="xpert").with_columns(
        culture=pl.when(xpert=0).then("tb")
    )


def test_a_programme_with_culture_gives_its_four_counts(tmp_path):
    people = with_culture(cohort(500))
    flagged = pl.col("score") >= 60
    counts = [len(people.filter(side, tb=tb)) for tb in (1, 0) for side in (flagged, ~flagged)]
    answer = itsc.evaluate_reference(programme(tmp_path, people), xpert_specificity=0.99, sd=0.005)
    assert list(answer.details["counts"].row(0)) == counts
    assert answer.table.equals(adjusted(counts, 0.99, 0.005))


def test_a_programme_that_tests_only_some_is_refused(tmp_path):
    folder = programme(tmp_path, with_culture(partly_tested(cohort(500), 0.2)))
    with pytest.raises(itsc.UsageError, match="for everyone, flagged or not"):
        itsc.evaluate_reference(folder, xpert_specificity=0.99, sd=0.005)
