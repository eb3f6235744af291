"""Referral on symptoms or CAD, missing sputum and false positives, in the study commands."""

import numpy as np
import polars as pl
import pytest
from mistakes import screened

import itsc

COLUMNS = {"score": "score", "result": "result"}
REFERRED = (pl.col("score") >= 70) | pl.col("cough")


@pytest.fixture(scope="module")
def people():
    everyone = screened(3)
    chance = np.where(everyone["tb"], 0.5, 0.1)
    return everyone.with_columns(cough=np.random.default_rng(1).random(len(chance)) < chance)


def test_analyse_gives_the_algorithms_measures_beside_cads(people):
    analysis = itsc.analyse(people, symptoms="cough", threshold=70, **COLUMNS)
    row = analysis.indicators.filter(threshold=70).row(0, named=True)
    tb = pl.col("tb")
    wanted = people.select(
        sensitivity=REFERRED.filter(tb).mean(),
        specificity=(~REFERRED).filter(~tb).mean(),
        ppv=tb.filter(REFERRED).mean(),
        tests_saved=(~REFERRED).mean(),
    ).row(0, named=True)
    assert {name: row[f"algorithm_{name}"] for name in wanted} == pytest.approx(wanted)
    assert row["sensitivity"] < wanted["sensitivity"] - 0.05
    assert f"sends {wanted['sensitivity']:.0%}" in repr(analysis)


def test_partly_tested_data_gives_them_within_their_limits(people):
    audited = ~REFERRED & (pl.col("number") % 5 == 0)
    partly = people.with_columns(
        result=pl.when(REFERRED | audited).then("result"),
        referral=pl.when(audited).then(pl.lit("audit")),
    )
    whole, part = (
        itsc.analyse(each, symptoms="cough", referral="referral", threshold=70, **COLUMNS)
        .indicators.filter(threshold=70)
        .row(0, named=True)
        for each in (people, partly)
    )
    for name in "sensitivity", "specificity", "npv":
        low, high = (part[f"algorithm_{name}_{end}"] for end in ("low", "high"))
        assert low < whole[f"algorithm_{name}"] < high < low + 0.1


def test_costs_count_the_tests_and_cases_that_symptoms_bring(people):
    costs = itsc.plan_cost(people, symptoms="cough", population=len(people), test_cost=1, **COLUMNS)
    row = costs.table.filter(threshold=70).row(0, named=True)
    assert row["tests"] == pytest.approx(people.filter(REFERRED).height)
    assert row["cases_missed"] == pytest.approx(people.filter(~REFERRED, "tb").height)


def test_a_rehearsal_feels_each_of_them(people):
    def played(**options):
        table = itsc.rehearse(people, start=70, rounds=3, repeats=3, **COLUMNS, **options)
        return table.rows_by_key("strategy", named=True, unique=True)

    usual = played()
    assert played(sputum=0.5)["set_and_forget"]["tests"] == pytest.approx(
        usual["set_and_forget"]["tests"] / 2, rel=0.1
    )
    with_symptoms = played(symptoms="cough")["set_and_forget"]
    assert with_symptoms["missed_cases"] < 0.7 * usual["set_and_forget"]["missed_cases"]
    # False positives bring the study to its number of cases sooner.
    assert played(xpert_specificity=0.9)["study"]["extra_tests"] < usual["study"]["extra_tests"]
