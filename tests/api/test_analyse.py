import io

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from programmes import CAD, GOAL

import itsc
from itsc.readers.study import read_study
from itsc.tasks.programme.synthetic import cohort
from itsc.tasks.study.counts import study_counts

COLUMNS = "--score", "score", "--result", "xpert"


@pytest.fixture(scope="module")
def study():
    return cohort(20_000, np.random.default_rng(3)).rename({"score_v1": "score"})


def everyone_at(threshold, indicators):
    return indicators.filter(subgroup="all", threshold=threshold).row(0, named=True)


def test_a_file_and_a_frame_give_the_counted_answer(study, cli, tmp_path):
    study.write_csv(tmp_path / "study.csv")
    done = cli("analyse", tmp_path / "study.csv", *COLUMNS, "--by", "sex", "--format", "csv")
    from_file = everyone_at(70, pl.read_csv(io.StringIO(done.out), infer_schema_length=None))
    from_frame = everyone_at(70, itsc.analyse(study, score="score", result="xpert").indicators)
    truth = (study.filter(xpert=1)["score"] >= 70).mean()
    assert from_file["sensitivity"] == from_frame["sensitivity"] == pytest.approx(truth)
    assert from_file["basis"] == "measured"


def test_routine_data_never_gives_the_crude_figure(study):
    truth = (study.filter(xpert=1)["score"] >= 70).mean()
    audited = pl.int_range(pl.len()) % 5 == 0
    flagged = pl.col("score") >= 70
    routine = study.with_columns(
        why=pl.when(audited & ~flagged).then(pl.lit("audit")),
        audited=pl.when(audited | flagged).then("xpert"),
        unaudited=pl.when(flagged).then("xpert"),
    )
    weighted = itsc.analyse(routine, score="score", result="audited", threshold=70, referral="why")
    assert everyone_at(70, weighted.indicators)["sensitivity"] == pytest.approx(truth, abs=0.05)
    for threshold in 70, None:
        blind = itsc.analyse(routine, score="score", result="unaudited", threshold=threshold)
        row = everyone_at(70, blind.indicators)
        assert (row["basis"], row["sensitivity"]) == ("extrapolated", None)
        assert row["sensitivity_low"] < truth < row["sensitivity_high"]


def test_rows_set_aside_are_told_beside_the_table(cli, tmp_path):
    (tmp_path / "few.csv").write_text("score,xpert\n10,1\n20,1\nNaN,1\n70,0\n80,0\n")
    done = cli("analyse", tmp_path / "few.csv", *COLUMNS, "--report", tmp_path / "few.html")
    assert "1 of 5 rows set aside (line 4" in done.err
    assert "AUC is under 0.5" in done.out
    assert "<html" in (tmp_path / "few.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (("--score", "scroe", "--result", "xpert"), 2, "scroe"),
        ((*COLUMNS, "--prevalence", 19), 2, "0.19"),
        ((*COLUMNS, "--scale", 10), 2, "100 or 1"),
        (("--score", "score"), 2, "--result"),
    ],
)
def test_a_wrong_call_gets_a_plain_message(cli, tmp_path, arguments, code, message):
    (tmp_path / "few.csv").write_text("score,xpert\n10,0\n80,1\n")
    done = cli("analyse", tmp_path / "few.csv", *arguments)
    assert (done.code, done.out) == (code, "")
    assert message in done.err


def test_a_notebook_shows_charts(study):
    assert "<svg" in itsc.analyse(study, score="score", result="xpert", by="sex")._repr_html_()


def test_a_fully_tested_programme_gives_the_same_tables_as_its_file(study, programme):
    register = study.select(
        "sex",
        "site",
        score="score_v2",
        result="xpert",
        person_id=pl.int_range(pl.len()),
        screened_on=pl.lit("2026-03-01"),
    )
    register.write_csv(programme.folder / "inbox" / "register.csv")
    programme.configure(GOAL + CAD + "[[study]]\n")
    programme.load()
    alone = itsc.analyse(register, score="score", result="result", by=["sex", "site"], threshold=70)
    for name in "indicators", "summary":
        tables = itsc.export(programme.folder, name), getattr(alone, name)
        assert_frame_equal(*(table.drop("product", "version") for table in tables))


@pytest.mark.parametrize("threshold", [70, None])
@pytest.mark.parametrize(("every", "basis"), [(10, "extrapolated"), (1, "measured")])
def test_a_register_of_the_tested_alone_is_told_from_an_audit_of_everyone(
    study, threshold, every, basis
):
    below = pl.col("score") < 70
    register = study.filter(~below | (pl.int_range(pl.len()) % every == 0))
    register = register.with_columns(why=pl.when(below).then(pl.lit("audit")))
    found = itsc.analyse(
        register, score="score", result="xpert", threshold=threshold, referral="why"
    )
    row = everyone_at(70, found.indicators)
    assert (row["basis"], row["sensitivity"] is None) == (basis, every > 1)
    assert row["sensitivity_low"] < (study.filter(xpert=1)["score"] >= 70).mean()


@pytest.mark.parametrize("seed", range(3))
def test_a_file_and_a_programme_count_the_same_people_alike(programme, seed):
    rng, size = np.random.default_rng(seed), 3_000
    results = ["MTB DETECTED LOW", "MTB Trace DETECTED", "Negative", "ERROR", "Not done", ""]
    register = pl.DataFrame(
        {
            "person_id": range(size),
            "screened_on": ["2026-03-01"] * size,
            "score": rng.choice(["69.99", "70", "0", "100", "35.5", "88", "-2", "610", ""], size),
            "result": rng.choice(results, size),
            "referral": rng.choice(["audit", "clinical", ""], size),
            "sex": rng.choice(["M", "female", "F", ""], size),
        }
    )
    register.write_csv(path := programme.folder / "inbox" / "register.csv")
    study = read_study(path, scores=["score"], result="result", by=["sex"], referral="referral")

    def tallied(counts):
        cells = counts.cells.filter(pl.col("subgroup") != "site")
        kinds = ["subgroup", "level", "step", "flagged", "referral"]
        totals = pl.sum("screened", "verified", "confirmed", "trace")
        return cells.group_by(kinds).agg(totals).sort(kinds)

    alone = tallied(study_counts(study, scale=100, threshold=70)[0])
    assert alone["trace"].sum() > 0
    assert_frame_equal(tallied(programme.load().counted["6"].counts), alone)
