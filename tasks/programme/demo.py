"""A made-up programme. Its threshold was set too high, and only its audit can show that."""

import tomllib
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl

from itsc.schemas.errors import UsageError
from itsc.text.settings_files import settings_file

THRESHOLD = tomllib.loads(settings_file("demo"))["cad"][0]["threshold"]
AUDIT_SHARE = 0.1
PEOPLE_A_MONTH = 2_500
SITES = {"Central clinic": 0.35, "Harbour van": 0.25, "Hill district": 0.25, "Prison": 0.15}


def build_demo(folder: Path, as_of: date) -> None:
    """Twelve months of exports up to `as_of`, and a fully tested study beside them."""
    settings = folder / "programme.toml"
    written = settings_file("demo")
    if settings.is_file() and settings.read_bytes().startswith(written.splitlines()[0].encode()):
        return
    if folder.exists() and any(folder.iterdir()):
        raise UsageError("programme.not_empty", folder=folder)
    (inbox := folder / "inbox").mkdir(parents=True)
    rng = np.random.default_rng(1)
    last = as_of.replace(day=1)
    months = pl.date_range(last.replace(year=last.year - 1), last, "1mo", closed="left", eager=True)
    for number, month in enumerate(months):
        screenings, results = exports(cohort(PEOPLE_A_MONTH, rng), month, rng)
        if number == len(months) - 1:
            screenings, results = _with_slips(screenings, results)
        screenings.write_csv(inbox / f"cad_{month:%Y-%m}.csv")
        results.write_csv(inbox / f"xpert_{month:%Y-%m}.csv")
    cohort(6_000, rng).drop("age").write_csv(folder / "study.csv")
    settings.write_text(written, encoding="utf-8")


def cohort(size: int, rng: np.random.Generator) -> pl.DataFrame:
    """Fully tested adults. Age and old TB scars raise scores; some with TB have a clean X-ray."""
    site = rng.choice(len(SITES), size, p=list(SITES.values()))
    male = rng.random(size) < 0.6
    age = (15 + 75 * rng.beta(1.6, 3, size)).astype(int)
    prior = rng.random(size) < 0.12
    tb = rng.random(size) < np.array([0.07, 0.04, 0.05, 0.11])[site] * np.where(male, 1.2, 0.7)
    visible = tb & (rng.random(size) > np.where(male, 0.03, 0.08))
    shadow = np.where(
        visible,
        rng.normal(1.8, 1, size),
        rng.normal(-1.1 + 0.02 * (age - 40) + 1.2 * prior, 0.95),
    )
    newer = shadow + rng.normal(np.where(tb, 0.1, -0.8), 0.55)
    return pl.DataFrame(
        {
            "sex": np.where(male, "M", "F"),
            "age": age,
            "age_band": np.array(["15-24", "25-59", "60+"])[np.digitize(age, [25, 60])],
            "prior_tb": np.where(prior, "yes", "no"),
            "site": np.array(list(SITES))[site],
            "score_v1": np.round(100 / (1 + np.exp(-shadow))).astype(int),
            "score_v2": np.round(100 / (1 + np.exp(-newer)), 2),
            "xpert": tb.astype(int),
        }
    )


def exports(
    people: pl.DataFrame, month: date, rng: np.random.Generator
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """What the X-ray units and the laboratory would send for these people."""

    def chance(share: float) -> pl.Series:
        return pl.Series(rng.random(people.height) < share)

    def days(most: int) -> pl.Expr:
        return pl.duration(days=pl.lit(rng.integers(0, most + 1, people.height)))

    flagged = pl.col("score") >= THRESHOLD
    people = people.rename({"score_v1": "score"}).with_columns(
        person_id=f"{month:%y%m}-" + pl.int_range(1, pl.len() + 1).cast(pl.String).str.zfill(4),
        screened_on=pl.lit(month) + days(23),
        referral=pl.when(~flagged & chance(AUDIT_SHARE)).then(pl.lit("audit")),
        attends=chance(0.96),
        fails=chance(0.03),
        result=pl.when(pl.col("xpert") == 0)
        .then(pl.lit("MTB NOT DETECTED"))
        .when(chance(0.04))
        .then(pl.lit("MTB DETECTED MEDIUM||RIF Resistance DETECTED"))
        .otherwise(pl.lit("MTB DETECTED LOW||RIF Resistance NOT DETECTED")),
    )
    tested = people.with_columns(tested_on=pl.col("screened_on") + days(3)).filter(
        flagged | pl.col("referral").is_not_null(), "attends"
    )
    failed = tested.filter("fails").with_columns(result=pl.lit("ERROR"))
    columns = ("person_id", "screened_on", "site", "score", "sex", "age", "prior_tb", "referral")
    results = pl.concat([failed, tested]).sort("tested_on", maintain_order=True)
    return people.select(columns), results.select("person_id", "tested_on", "result")


def _with_slips(*tables: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Rejected images, typing slips, a row entered twice and a result that nobody can place."""
    screenings, results = (table.cast(pl.String) for table in tables)
    for row, score in {40: "-2", 300: "-1", 910: "610", 1500: ""}.items():
        screenings[row, "score"] = score
    screenings[77, "screened_on"] = "last week"
    results[12, "result"] = "see notes"
    results[90, "person_id"] = results[90, "person_id"].replace("-", "")
    return pl.concat([screenings, screenings.tail(1)]), results
