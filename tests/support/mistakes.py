"""A programme whose truth is known, as tables that a test can spoil before they are saved."""

from datetime import date

import numpy as np
import polars as pl
from operated import run_without_reports
from programmes import CAD, GOAL, Programme

import itsc

AS_OF = date(2025, 7, 5)
SCREENING = ["person_id", "screened_on", "site", "sex", "score", "referral"]
RESULT = ["person_id", "tested_on", "result"]


def screened(months=6, each=4000, *, sensitivity=0.8, prevalence=0.1, audit=0.1, seed=0):
    """Everyone, in 2025. At 70, `sensitivity` of those with TB are flagged."""
    rng, size = np.random.default_rng(seed), months * each
    tb = rng.random(size) < prevalence
    # Scores of people with TB are 100 * u^(1/k), which passes 70 with chance 1 - 0.7^k.
    power = np.log(0.7) / np.log(1 - sensitivity)
    score = np.where(tb, rng.random(size) ** power, rng.beta(1, 2, size)) * 100
    month, number = np.divmod(np.arange(size), each)
    flagged = pl.col("score") >= 70
    return (
        pl.DataFrame({"tb": tb, "score": score.astype(int), "month": month + 1, "number": number})
        .with_columns(
            person_id=pl.format("P{}-{}", "month", "number"),
            screened_on=pl.date(2025, "month", 1 + pl.col("number") * 28 // each),
            site=pl.Series(rng.choice(["North", "South", "East"], size)),
            sex=pl.Series(rng.choice(["F", "M"], size)),
            referral=pl.when(~flagged & pl.Series(rng.random(size) < audit)).then(pl.lit("audit")),
            result=pl.when("tb").then(pl.lit("Positive")).otherwise(pl.lit("Negative")),
        )
        .with_columns(tested=flagged | pl.col("referral").is_not_null(), tested_on="screened_on")
    )


def screenings(people, *more):
    return people.select(*SCREENING, *more)


def results(people, *more):
    return people.filter("tested").select(*RESULT, *more)


class Exports(Programme):
    def put(self, **tables):
        for name, table in tables.items():
            table.write_csv(self.folder / "inbox" / f"{name}.csv")
        return self

    def add_settings(self, more):
        self.configure(GOAL + CAD + more)

    def run(self, as_of=AS_OF):
        self.outcome = run_without_reports(self.folder, as_of)
        self.advice = itsc.export(self.folder, "recommendations").row(-1, named=True)
        self.indicators = itsc.export(self.folder, "indicators")
        self.at_70 = self.indicators.filter(subgroup="all", threshold=70).row(0, named=True)
        return self

    @property
    def causes(self):
        """Of the doubts that the last run raised alerts for."""
        return [alert.key.split(":")[1] for alert in self.outcome.alerts if _is_doubt(alert)]


def _is_doubt(alert):
    return alert.message.code == "doubts.alert"
