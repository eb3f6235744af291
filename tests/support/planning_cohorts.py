"""Synthetic cohorts whose truth is known, for the planning and evaluation methods."""

import numpy as np
import polars as pl

import itsc

COLUMNS = {"score": "score", "result": "xpert"}
AUDITED = {**COLUMNS, "threshold": 60, "referral": "referral"}
ON_THE_LINE = ("--score", "score", "--result", "xpert")


def cohort(people=4_000, prevalence=0.2, seed=0):
    """Everyone tested. `better` reads the same X-rays as `score`, and women with TB score lower."""
    rng = np.random.default_rng(seed)
    tb, woman = rng.random(people) < prevalence, rng.random(people) < 0.5
    shadow = rng.normal(np.where(tb, 72 - 8 * woman, 38), 16)
    return pl.DataFrame(
        {
            "score": shadow.clip(0, 100).round(),
            "better": (shadow + rng.normal(16 * tb - 8, 6)).clip(0, 100).round(1),
            "sex": np.where(woman, "F", "M"),
            "xpert": tb.astype(int),
        }
    )


def partly_tested(people, audit):
    """Keeps the results from a score of 60 up, and a random share of the others."""
    flagged = pl.col("score") >= 60
    audited = ~flagged & pl.Series(np.random.default_rng(1).random(len(people)) < audit)
    return people.with_columns(
        xpert=pl.when(flagged | audited).then("xpert"),
        referral=pl.when(audited).then(pl.lit("audit")),
    )


def from_scores(cases, others):
    return pl.DataFrame(
        {"score": np.r_[cases, others], "xpert": [1] * len(cases) + [0] * len(others)}
    )


def programme(folder, people):
    """A programme at threshold 60 that has been run, with the `xpert` and any `culture` results."""
    (folder / "inbox").mkdir(parents=True)
    (folder / "programme.toml").write_text(
        'name = "Test"\nsubgroups = ["sex"]\n[goal]\nsensitivity = 0.9\n'
        '[[cad]]\nproduct = "CAD"\nversion = "1"\nscale = 100\nthreshold = 60\n[[study]]\n'
    )
    people = people.with_row_index("person_id", 1).with_columns(day=pl.lit("2024-03-14"))
    people.select("person_id", "score", "sex", screened_on="day").write_csv(
        folder / "inbox" / "screenings.csv"
    )
    results = people.unpivot(
        [test for test in ("xpert", "culture") if test in people.columns],
        index=["person_id", "day"],
        variable_name="test",
        value_name="result",
    )
    results.drop_nulls().rename({"day": "tested_on"}).write_csv(folder / "inbox" / "results.csv")
    itsc.run(folder, as_of="2024-06-01")
    return folder
