"""Made-up people, and the files that a programme would keep of them."""

from datetime import date

import numpy as np
import polars as pl

from itsc.stats.arrays import Floats

THRESHOLD, AUDIT_SHARE = 70, 0.1
SITES = {"Central clinic": 0.35, "Harbour van": 0.25, "Hill district": 0.25, "Prison": 0.15}
# At each of those. A clinic sees eight times the TB that community screening does.
CLINIC = np.array([0.07, 0.04, 0.05, 0.11])
COMMUNITY = CLINIC / 8


def cohort(size: int, rng: np.random.Generator, prevalence: Floats = CLINIC) -> pl.DataFrame:
    """Fully tested adults. Age and old TB scars raise scores; some with TB have a clean X-ray."""
    site = rng.choice(len(SITES), size, p=list(SITES.values()))
    male = rng.random(size) < 0.6
    age = (15 + 75 * rng.beta(1.6, 3, size)).astype(int)
    prior = rng.random(size) < 0.12
    tb = rng.random(size) < prevalence[site] * np.where(male, 1.2, 0.7)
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
    people: pl.DataFrame, month: date, rng: np.random.Generator, audit_share: float = AUDIT_SHARE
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
        referral=pl.when(~flagged & chance(audit_share)).then(pl.lit("audit")),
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


def with_register(
    screenings: pl.DataFrame, results: pl.DataFrame, rng: np.random.Generator
) -> dict[str, pl.DataFrame]:
    """A community programme's three files. A quarter of those asked give no sputum."""

    def chance(share: float) -> pl.Series:
        return pl.Series(rng.random(screenings.height) < share)

    def answer(yes: pl.Expr | pl.Series) -> pl.Expr:
        return pl.when(yes).then(pl.lit("yes")).otherwise(pl.lit("no"))

    positives = results.filter(pl.col("result").str.starts_with("MTB DETECTED"))["person_id"]
    flagged, gives = pl.col("score") >= THRESHOLD, chance(0.78)
    confirmed = pl.col("person_id").is_in(positives.implode()) & gives
    diagnosed = ~confirmed & (pl.col("score") >= 90) & chance(0.05)
    register = screenings.select(
        pl.exclude("site", "score"),
        sputum=pl.when(flagged | pl.col("referral").is_not_null()).then(answer(gives)),
        clinical_diagnosis=pl.when(diagnosed).then(pl.lit("yes")),
        treatment=pl.when(confirmed | diagnosed).then(answer(chance(0.9))),
    )
    return {
        "cad": screenings.select("person_id", "screened_on", "site", "score"),
        "register": register,
        "xpert": results.join(
            register.filter(sputum="yes"), "person_id", "semi", maintain_order="left"
        ),
    }
