import numpy as np
import pytest
from planning_cohorts import COLUMNS, from_scores
from scipy.special import ndtri

import itsc

TRIAL = {
    "effect": 0.25,
    "effect_without": 0.10,
    "variance": 0.25,
    "screen_cost": 10_000,
    "participant_cost": 100_000,
}


@pytest.fixture(scope="module")
def paper():
    """The paper's N(15, 3) and N(3, 3). Scores stop at zero, which no cut-off above it can see."""
    distribution = 3 * ndtri((np.arange(50_000) + 0.5) / 50_000)
    people = from_scores((15 + distribution).clip(0).round(4), (3 + distribution).clip(0).round(4))

    def table(**options):
        return itsc.plan_trial(people, **COLUMNS, **TRIAL, prevalence=[0.5, 0.05], **options).table

    return table


def test_the_papers_table_within_one_percent(paper):
    table = paper(as_published=True)
    published = {
        7: (0.088, 140.2, 282.0, 16_838_410, 7.101),
        9: (0.045, 129.7, 265.9, 15_627_214, 6.730),
        15: (0.333, 126.0, 505.2, 17_651_994, 7.794),
    }
    for cut_off, (loss, *figures) in published.items():
        row = table.filter(prevalence=0.5, threshold=cut_off)
        assert row.select("randomised", "screened", "cost", "f").row(0) == pytest.approx(
            figures, rel=0.01
        )
        assert row["loss"].item() == pytest.approx(loss, abs=0.001)
    rare = table.filter(prevalence=0.05, threshold=13)
    assert rare["cost"].item() == pytest.approx(46_947_320, rel=0.01)
    assert rare["loss"].item() == pytest.approx(0.023, abs=0.001)


@pytest.mark.parametrize(("as_published", "screened"), [(True, 3_897), (False, 2_702)])
def test_enrolled_false_positives_change_the_screening_but_not_the_best_cut_offs(
    paper, as_published, screened
):
    table = paper(as_published=as_published)
    assert table.filter(prevalence=0.05, threshold=9)["screened"].item() == pytest.approx(
        screened, abs=2
    )
    assert table.filter("best").select("prevalence", "threshold").rows() == [(0.05, 13), (0.5, 9)]
    assert table.top_k(2, by="geometric_mean")["threshold"].to_list() == [9, 9]


def test_the_weight_moves_from_the_least_cost_to_the_least_loss(paper):
    table = paper(weight=[0, 1]).filter(prevalence=0.05)
    best = table.filter("best")
    assert (best["cost"][0], best["loss"][1]) == (table["cost"].min(), table["loss"].min())


def test_a_perfect_score_has_a_best_cut_off_at_any_weight():
    people = from_scores([80, 90], [10, 20])
    table = itsc.plan_trial(people, **COLUMNS, **TRIAL, weight=[0, 0.5, 1]).table
    assert table.filter("best")["threshold"].to_list() == [80, 80, 80]
