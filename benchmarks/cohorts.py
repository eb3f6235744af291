"""Score distributions with a known truth: real cohorts, and shapes made to break the estimator."""

import csv
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import betainc, expit, logit, ndtr

from itsc.stats.arrays import Floats

THRESHOLDS = np.arange(101.0)
EDGES = np.arange(101) / 100


@dataclass(frozen=True)
class Cohort:
    """The shares of people with and without TB at each of the 101 steps of score."""

    name: str
    cases: Floats
    others: Floats
    held_out: bool = False  # never looked at while the estimator's priors were chosen
    real: bool = False

    @property
    def sensitivity(self) -> Floats:
        return self.cases[::-1].cumsum()[::-1]

    def step_for(self, sensitivity: float) -> int:
        """The highest threshold that truly reaches a sensitivity."""
        return int(np.flatnonzero(self.sensitivity >= sensitivity - 1e-12).max())

    def screen(
        self, people: int, prevalence: float, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """People with TB, and people without, at each step."""
        ill = rng.binomial(people, prevalence)
        return rng.multinomial(ill, self.cases), rng.multinomial(people - ill, self.others)


# A subgroup's scores, its share of all cases, and its share of everyone else.
Part = tuple[Cohort, float, float]


def cohort(name: str, cases: Floats, others: Floats, held_out: bool = False) -> Cohort:
    return Cohort(name, cases / cases.sum(), others / others.sum(), held_out)


def all_cohorts(data: Path | None) -> list[Cohort]:
    return (real_cohorts(data) if data else []) + synthetic_cohorts()


def real_cohorts(data: Path) -> list[Cohort]:
    published = [
        _of_people("Dhaka, CAD4TB 6", dhaka(data, "dhaka_cohort", "cad4tb_6")),
        _of_people("Dhaka, qXR 3", dhaka(data, "dhaka_cohort", "qxr_3")),
        _of_people("Dhaka sample, CAD4TB 6", dhaka(data, "dhaka_versions", "cad4tb_6")),
        _of_people("Dhaka sample, CAD4TB 7", dhaka(data, "dhaka_versions", "cad4tb_7")),
        _of_bands("Viet Nam, qXR 3", data, "VietNam"),
        _of_bands("Zambia, CAD4TB 7", data, "Zambia"),
    ]
    return [replace(each, real=True) for each in published]


def dhaka(data: Path, file: str, score: str) -> pl.DataFrame:
    """One of the Dhaka files, with each person's `step`."""
    people = pl.read_csv(data / f"{file}.csv", infer_schema_length=None)
    points = people[score] * (100 if score.startswith("qxr") else 1)
    return people.with_columns(step=points.cast(pl.Float64).round(6).floor().cast(pl.Int64))


def _of_people(name: str, people: pl.DataFrame) -> Cohort:
    step, ill = people["step"].to_numpy(), people["xpert"].to_numpy()
    return cohort(name, np.bincount(step, ill, 101), np.bincount(step, 1 - ill, 101))


def _of_bands(name: str, data: Path, country: str) -> Cohort:
    """Only tenths of the scale were published, so people are spread evenly within each."""
    with (data / "score_bands.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["country"] == country]
    tested, cases = (
        np.append(np.repeat([float(row[column]) for row in rows], 10), 0)
        for column in ("tested", "confirmed")
    )
    return cohort(name, cases, tested - cases)


def _binned(below: Callable[[Floats], Floats]) -> Floats:
    return np.append(np.diff(below(EDGES)), 0)


def _normal(mean: float, sd: float = 1, squash: float = 1, centre: float = 1) -> Floats:
    """A normal variable, pressed onto the scale as a classifier's output is."""
    return _binned(lambda x: ndtr((logit(x) / squash + centre - mean) / sd))


def _beta(a: float, b: float) -> Floats:
    return _binned(lambda x: betainc(a, b, x))


def _coarse(shares: Floats, width: int) -> Floats:
    return np.bincount(np.arange(101) // width * width, shares, 101)


def synthetic_cohorts() -> list[Cohort]:
    well, skewed, even = _normal(0), _beta(0.6, 2.5), _beta(1, 1)
    two_humps = 0.7 * _beta(2, 12) + 0.3 * _beta(9, 6)
    return [
        cohort("Binormal, AUC 0.92", _normal(2), well),
        cohort("Weak, AUC 0.76", _normal(1), well),
        cohort("Strong, AUC 0.97", _normal(2.7), well),
        cohort("Cases more spread", _normal(2.4, 1.5), well),
        cohort("8% of cases look healthy", 0.92 * _normal(2.4) + 0.08 * well, well),
        cohort("Risk flat below the threshold", 0.85 * _beta(9, 2) + 0.15 * skewed, skewed),
        cohort("A hump of cases at low scores", 0.94 * _beta(6, 2) + 0.06 * _beta(3, 25), skewed),
        cohort("Risk rises in a cliff", expit((EDGES - 0.6) * 25) * even + even / 40, even),
        cohort("No floor", _beta(5, 1.5), _beta(1.2, 3)),
        cohort(
            "Scores piled at both ends",
            _normal(2.1, 1.2, squash=2.5),
            _normal(0, squash=2.5),
            held_out=True,
        ),
        cohort("Old scars in the healthy", 0.95 * _beta(7, 2) + 0.05 * even, two_humps, True),
        cohort("Cases less spread", _normal(1.6, 0.7), well, held_out=True),
        cohort("Twenty distinct scores", _coarse(_normal(1.8, 1.1), 5), _coarse(well, 5), True),
        cohort("Risk in a straight line", _beta(2, 1), even, held_out=True),
        cohort("An early cliff", (expit((EDGES - 0.35) * 20) + 0.03) * even, even, True),
        cohort("A cliff over a high floor", (expit((EDGES - 0.5) * 15) + 0.08) * even, even, True),
        cohort(
            "Risk in three steps", 4.0 ** np.digitize(EDGES, [0.3, 0.65]) * skewed, skewed, True
        ),
    ]


def dhaka_subgroups(data: Path) -> dict[str, list[Part]]:
    splits = {}
    for score in "cad4tb_6", "qxr_3":
        age = pl.col("age")
        band = pl.when(age < 25).then(pl.lit("15-24")).when(age < 60).then(pl.lit("25-59"))
        people = dhaka(data, "dhaka_cohort", score).with_columns(age=band.otherwise(pl.lit("60+")))
        for column in "sex", "age", "prior_tb":
            known = people.drop_nulls(column).sort(column)
            splits[f"{score}, {column}"] = [
                (
                    _of_people(level, part),
                    part["xpert"].sum() / known["xpert"].sum(),
                    (1 - part["xpert"]).sum() / (1 - known["xpert"]).sum(),
                )
                for (level,), part in known.partition_by(column, as_dict=True).items()
            ]
    return splits


def synthetic_subgroups() -> dict[str, list[Part]]:
    well, usual = _normal(0), _normal(2.1)
    most = cohort("the rest", usual, well), 0.85, 0.92
    return {
        "Fainter signs": [(cohort("15% of cases", _normal(1.2), well), 0.15, 0.08), most],
        "A quarter look healthy": [
            (cohort("15% of cases", 0.75 * usual + 0.25 * well, well), 0.15, 0.08),
            most,
        ],
        "No real difference": [
            (cohort("3% of cases", usual, well), 0.03, 0.03),
            (most[0], 0.97, 0.97),
        ],
    }
