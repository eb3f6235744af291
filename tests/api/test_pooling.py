"""Pools in a study file, and plans for CAD-guided pooling."""

import json

import numpy as np
import polars as pl
import pytest
from programmes import CAD, GOAL

import itsc

COLUMNS = {"score": "score", "result": "xpert"}


def banded(*bands):
    """From each score's people, and those of them with TB."""
    rows = [(score, int(n < cases)) for score, people, cases in bands for n in range(people)]
    return pl.DataFrame(rows, ["score", "xpert"], orient="row")


STUDY = banded((10, 1000, 2), (30, 400, 8), (50, 400, 20), (90, 200, 100))


def policies(*data, **options):
    table = itsc.plan_pooling(*data, **options).table
    return {row["policy"]: row for row in table.to_dicts()}


@pytest.mark.parametrize(
    ("country", "cuts", "cartridges", "missed", "others"),
    [
        ("VietNam", (40, 90), [5074, 2917, 2110, 1955], 0.0505, [2003, 1958]),
        ("Zambia", (30, 80), [2353, 1960, 1352, 1181], 0.0330, [1211, 1178]),
    ],
)
def test_the_published_plans_are_reproduced(shared_data, country, cuts, cartridges, missed, others):
    bands = pl.read_csv(shared_data / "score_bands.csv").filter(country=country)
    people = banded(*bands.select(pl.col("tenth") * 10, "tested", "confirmed").rows())

    def plan(**pool):
        return policies(people, **COLUMNS, rule_out=cuts[0], single_from=cuts[1], **pool)

    perfect = plan(pool_sensitivity=1)
    assert [row["cartridges"] for row in perfect.values()] == cartridges
    assert round(1 - perfect["cad_guided"]["sensitivity"], 4) == missed
    varied = plan(pool_sensitivity=1, pool_size=3), plan(pool_specificity=0.98)
    assert [each["cad_guided"]["cartridges"] for each in varied] == others


def test_the_middle_is_pooled_and_its_loss_is_counted():
    plans = policies(STUDY, **COLUMNS, rule_out=50, test_cost=10)
    guided = plans["cad_guided"]
    assert (guided["rule_out"], guided["single_from"]) == (50, 90)
    assert (guided["untested"], guided["pooled"], guided["single"]) == (1400, 400, 200)
    # 400 * (1/4 + 0.95 * (1 - 0.95^4)) = 170.5, and the 200.
    assert (guided["cartridges"], guided["cost"]) == (371, 3710)
    assert (guided["cases_untested"], guided["cases_lost"], guided["cases_found"]) == (10, 1, 119)
    assert guided["sensitivity"] == pytest.approx(119 / 130)
    assert plans["no_loss"]["rule_out"] == 30
    assert plans["no_loss"]["cases_found"] >= plans["cad_alone"]["cases_found"] == 120
    assert plans["no_loss"]["cartridges"] < plans["cad_alone"]["cartridges"] == 600


def test_a_plan_scales_to_another_population_and_prevalence():
    plan = policies(STUDY, **COLUMNS, population=10_000, prevalence=0.01)["cad_alone"]
    assert plan["rule_out"] == 50
    assert plan["cases_found"] == pytest.approx(100 * 120 / 130)
    assert plan["single"] == pytest.approx(100 * 120 / 130 + 9900 * 480 / 1870)


@pytest.mark.parametrize(
    "wrong",
    [{"rule_out": 50, "single_from": 40}, {"rule_out": 50, "sensitivity": 0.9}, {"pool_size": 1}],
)
def test_a_plan_that_makes_no_sense_is_refused(wrong):
    with pytest.raises(itsc.UsageError):
        itsc.plan_pooling(STUDY, **COLUMNS, **wrong)


def test_a_programme_is_planned_at_its_own_threshold_prices_and_pools(cli, programme, tmp_path):
    programme.configure(GOAL + CAD + "[costs]\ntest = 8\n[xpert]\npool_size = 3\n")
    for month in 1, 2:
        programme.screen(month)
    programme.load()
    printed = cli("plan", "pooling", programme.folder, "--format", "json").out
    guided = {row["policy"]: row for row in json.loads(printed)}["cad_guided"]
    assert (guided["rule_out"], guided["pool_size"]) == (70, 3)
    assert guided["cost"] == 8 * guided["cartridges"]
    assert guided["untested"] + guided["pooled"] + guided["single"] == pytest.approx(2000, abs=20)
    assert (
        "in pools of 3"
        in cli("plan", "pooling", programme.folder, "--chart", tmp_path / "a.svg").out
    )
    assert "sputum samples" in cli("plan", "audit", programme.folder).out


def with_pools(size=4):
    shuffled = STUDY[np.random.default_rng(0).permutation(len(STUDY))].sort(
        "score", maintain_order=True
    )
    return shuffled.with_columns(
        pool=pl.when(pl.col("score") < 50).then(pl.int_range(pl.len()) // size + 1)
    )


def test_a_pooled_study_counts_its_cartridges_and_its_hidden_cases():
    people = with_pools()
    positive = people.filter(xpert=1)["pool"].drop_nulls().n_unique()
    found = itsc.analyse(people, **COLUMNS, pool="pool", pool_sensitivity=0.8)
    row = found.indicators.filter(threshold=50).row(0, named=True)
    assert (row["verified"], row["confirmed"], row["basis"]) == (2000, 130, "estimated")
    assert row["cartridges"] == found.summary["cartridges"][0] == 600 + 350 + 4 * positive
    assert row["with_tb"] == pytest.approx(120 + 10 / 0.8, abs=1)
    assert itsc.analyse(people, **COLUMNS).summary["cartridges"][0] == 2000


def test_a_pool_name_that_is_reused_is_refused_and_an_unfinished_pool_is_noted():
    with pytest.raises(itsc.UsageError, match="name of its own"):
        itsc.analyse(with_pools(40), **COLUMNS, pool="pool")
    people = with_pools().with_columns(xpert=pl.when(pl.col("pool").ne_missing(1)).then("xpert"))
    assert "1 pool has members with no result" in repr(itsc.analyse(people, **COLUMNS, pool="pool"))
