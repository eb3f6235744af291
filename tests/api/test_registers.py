"""A file of the tested alone is told from a study by the step in its scores."""

import polars as pl
import pytest
from mistakes import screened

import itsc
from itsc.schemas.errors import UsageError

COLUMNS = {"score": "score", "result": "result"}


def sensitivity(people, **options):
    table = itsc.analyse(people, **COLUMNS, **options).indicators
    return table.filter(threshold=70)["sensitivity"].item()


@pytest.mark.parametrize("audit", [0.0001, 0.1, 0.3])
@pytest.mark.parametrize("options", [{}, {"threshold": 70}, {"referral": "referral"}])
def test_analyse_gives_no_sensitivity_from_a_register(audit, options):
    assert sensitivity(screened(audit=audit).filter("tested"), **options) is None


@pytest.mark.parametrize(
    "call",
    [
        lambda people: itsc.compare(people, score=["score", "again"], result="result"),
        lambda people: itsc.plan_cost(people, population=100, test_cost=1, **COLUMNS),
        lambda people: itsc.evaluate_threshold(people, **COLUMNS),
        lambda people: itsc.evaluate_risk(people, **COLUMNS),
    ],
)
def test_the_other_methods_refuse_a_register_and_state_what_they_take_a_study_to_be(call):
    people = screened(2).with_columns(again=pl.col("score") * 0.9)
    with pytest.raises(UsageError, match="low scores are missing"):
        call(people.filter("tested"))
    assert "study.everyone_screened" in [note.code for note in call(people).caveats]


def test_a_rehearsal_refuses_a_register():
    with pytest.raises(UsageError, match="register"):
        itsc.rehearse(screened().filter("tested"), start=70, **COLUMNS)


def test_blanks_for_negatives_are_refused():
    people = screened().with_columns(result=pl.when(pl.col("tb") & pl.col("tested")).then("result"))
    with pytest.raises(UsageError, match="negative results"):
        sensitivity(people)


@pytest.mark.parametrize("score", ["cad4tb_6", "qxr_3"])
def test_dhaka_is_a_study_and_its_register_is_not(shared_data, score):
    people = pl.read_csv(shared_data / "dhaka_cohort.csv", infer_schema_length=None)
    scale = 1 if score == "qxr_3" else 100
    register = people.filter((pl.col(score) >= 0.62 * scale) | (pl.int_range(pl.len()) % 4 == 0))
    bases = [
        itsc.analyse(each, score=score, result="xpert", scale=scale).summary["basis"][0]
        for each in (people, register)
    ]
    assert bases == ["measured", "extrapolated"]
