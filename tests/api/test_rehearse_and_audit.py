import json

import numpy as np
import polars as pl
import pytest
from streams import USUAL

import itsc

PEOPLE = np.array([USUAL.cases, USUAL.others])


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    ill, step = np.nonzero(counts := np.rint(PEOPLE[::-1] * 3000).astype(int))
    people = pl.DataFrame({"cad": step / 100, "tb": ill})[
        np.repeat(range(len(ill)), counts[ill, step])
    ]
    people.write_csv(path := tmp_path_factory.mktemp("rehearsal") / "cohort.csv")
    return path


SMALL = ["--score", "cad", "--result", "tb", "--scale", 1, "--rounds", 3, "--repeats", 2]


def test_the_command_and_the_function_give_the_same_seeded_table(cli, cohort):
    printed = cli("rehearse", cohort, *SMALL, "--start", 0.685, "--format", "json")
    table = itsc.rehearse(
        cohort, score="cad", result="tb", start=0.685, scale=1, rounds=3, repeats=2
    )
    assert json.loads(printed.out) == table.to_dicts()
    assert list(table["strategy"]) == ["set_and_forget", "reactive", "itsc", "study"]


def test_a_rehearsal_on_every_core_gives_the_same_table(cohort, monkeypatch):
    asked = {"score": "cad", "result": "tb", "start": 0.685, "scale": 1, "rounds": 3, "repeats": 4}
    on_one = itsc.rehearse(cohort, **asked)
    monkeypatch.setattr("itsc._rehearsal.MANY_DECISIONS", 1)
    assert itsc.rehearse(cohort, **asked).equals(on_one)


@pytest.mark.parametrize(
    "wrong", [("--audit", 10), ("--sensitivity", 90), ("--per-round", 0), ("--per-round", 10**9)]
)
def test_an_impossible_figure_is_refused(cli, cohort, wrong):
    refused = cli("rehearse", cohort, *SMALL, "--start", 0.6, *wrong)
    assert (refused.code, refused.out) == (2, "")
    assert wrong[0].split("-")[-1] in refused.err.lower()


def test_routine_data_is_refused_as_a_cohort(cohort):
    routine = pl.read_csv(cohort).with_columns(tb=pl.when(pl.col("cad") >= 0.6).then("tb"))
    with pytest.raises(itsc.UsageError, match="everyone was tested"):
        itsc.rehearse(routine, score="cad", result="tb", start=0.6, scale=1)


def test_an_audit_is_planned_for_a_programme(cli, cohort, tmp_path):
    (tmp_path / "inbox").mkdir()
    (tmp_path / "programme.toml").write_text(
        'name = "P"\n[goal]\nsensitivity = 0.9\n'
        '[[cad]]\nproduct = "C"\nversion = "1"\nscale = 1\nthreshold = 0.6\n'
    )
    day, flagged = pl.lit("2024-03-14"), pl.col("cad") >= 0.6
    pl.read_csv(cohort).with_row_index("person_id").select(
        "person_id",
        screened_on=day,
        score="cad",
        tested_on=pl.when(flagged).then(day),
        result=pl.when(flagged).then("tb"),
    ).write_csv(tmp_path / "inbox" / "register.csv")
    itsc.run(tmp_path, as_of="2024-06-01")
    assert 75 < itsc.plan_audit(tmp_path, budget=100)["tests_per_month"].sum() <= 100
    loose, tight = (itsc.plan_audit(tmp_path, precision=p)["total_tests"][0] for p in (0.05, 0.03))
    assert tight > 2 * loose
    assert "to under 0.6: every" in cli("plan", "audit", tmp_path, "--budget", 100).out
    assert cli("plan", "audit", tmp_path, "--precision", 3).code == 2
