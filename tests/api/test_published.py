"""The whole product against a real cohort and its authors' results."""

import io
from datetime import date

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from programmes import GOAL, Programme

import itsc


@pytest.mark.parametrize("score", ["cad4tb_6", "cad4tb_7"])
def test_analyse_reproduces_the_published_tables(shared_data, cli, score):
    def printed(*options):
        file = shared_data / "dhaka_versions.csv"
        done = cli(
            "analyse", file, "--score", score, "--result", "xpert", *options, "--format", "csv"
        )
        return pl.read_csv(io.StringIO(done.out), infer_schema_length=None)

    def published(name):
        table = pl.read_csv(shared_data / name, infer_schema_length=None)
        return table.filter(pl.col("score") == score).drop("score")

    close = {"abs_tol": 1e-5, "rel_tol": 0, "check_dtypes": False}
    table = published("dhaka_versions_published.csv")
    assert_frame_equal(printed("--prevalence", 0.19).select(table.columns), table, **close)
    areas = published("dhaka_versions_published_auc.csv").sort("level")
    ours = printed("--by", "prior_tb", "--by", "age_band", "--summary")
    ours = ours.join(areas, on=["subgroup", "level"], how="semi")
    assert_frame_equal(ours.select(areas.columns).sort("level"), areas, **close)


@pytest.mark.parametrize(
    ("score", "scale", "threshold"), [("cad4tb_6", 100, 70), ("qxr_3", 1, 0.8)]
)
def test_a_replayed_programme_finds_the_truth(shared_data, tmp_path, score, scale, threshold):
    cohort = pl.read_csv(shared_data / "dhaka_cohort.csv").rename({score: "score"})
    cad = f'[[cad]]\nproduct = "X"\nversion = "1"\nscale = {scale}\nthreshold = {threshold}\n'
    programme = Programme(tmp_path, GOAL + cad)
    flagged = pl.col("score") >= threshold
    audited = ~flagged & pl.Series(np.random.default_rng(1).random(cohort.height) < 0.1)
    cohort.select(
        "score",
        person_id=pl.int_range(pl.len()),
        screened_on=pl.lit(date(2024, 1, 1)) + pl.duration(days=pl.int_range(pl.len()) % 366),
        referral=pl.when(audited).then(pl.lit("audit")),
        result=pl.when(flagged | audited).then("xpert"),
    ).write_csv(programme.folder / "inbox" / "register.csv")

    def true_sensitivity(at):
        return (cohort.filter(xpert=1)["score"] >= at).mean()

    assert [alert.kind for alert in itsc.run(tmp_path, "2025-01-05").alerts] == ["threshold_change"]
    row = itsc.export(tmp_path, "indicators").filter(subgroup="all", threshold=threshold)
    assert row["sensitivity"].item() == pytest.approx(true_sensitivity(threshold), abs=0.04)
    assert row["tests_saved"].item() == pytest.approx((cohort["score"] < threshold).mean())
    assert row["nnt"].item() == pytest.approx(1 / cohort.filter(flagged)["xpert"].mean())
    advised = itsc.export(tmp_path, "recommendations")["recommended_threshold"].item()
    assert 0.87 <= true_sensitivity(advised) <= 0.95
