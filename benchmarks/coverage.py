"""How often the interval for sensitivity holds the truth, and how far off the estimate is.

    python benchmarks/coverage.py [--data FOLDER] [--repeats N] [--part audit|subgroups|selection]

FOLDER holds the published cohorts. Without it, only the synthetic shapes are run.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
import selection
from cohorts import THRESHOLDS, Cohort, Part, all_cohorts, dhaka_subgroups, synthetic_subgroups
from programmes import UNRECORDED, Row

from itsc.schemas.counts import EVERYONE
from itsc.stats.accuracy.measures import sensitivity
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.estimation.estimate import Estimate, each_group, estimate
from itsc.stats.estimation.weighting import weighted_sensitivity

SEED = 2025
STUDY_CASES = 138
SETTINGS = ((0.15, 6_000), (0.01, 100_000))  # prevalence, and people screened
STEPS = np.arange(len(THRESHOLDS))

error = 100 * (pl.col("value") - pl.col("truth"))
holds = 100 * pl.col("truth").is_between(pl.col("low"), pl.col("high"))
FIGURES = {
    "rmse": (error**2).mean().sqrt(),
    "bias": error.mean(),
    "coverage": holds.mean(),
    "too_hopeful": 100 * (pl.col("low") > pl.col("truth")).mean(),
    "low": 100 * pl.col("low").mean(),
    "high": 100 * pl.col("high").mean(),
}


def audited_cells(
    cases: np.ndarray, others: np.ndarray, step: int, rate: float, rng: np.random.Generator
) -> pl.DataFrame:
    """Everyone flagged is tested, and a random share of the rest."""
    chance = np.where(step <= STEPS, 1, rate)
    confirmed = rng.binomial(cases, chance)
    verified = confirmed + rng.binomial(others, chance)
    none = np.zeros_like(STEPS)
    return pl.DataFrame(
        {
            "step": np.tile(STEPS, 2),
            "flagged": np.tile(step <= STEPS, 2),
            "referral": [None if step <= each else "audit" for each in STEPS] + [None] * len(STEPS),
            "symptoms": pl.Series([None] * 2 * len(STEPS), dtype=pl.Boolean),
            "screened": np.append(verified, cases + others - verified),
            "verified": np.append(verified, none),
            "confirmed": np.append(confirmed, none),
            **dict.fromkeys(("stratum", *UNRECORDED), np.tile(none, 2)),
            "recent": True,
        }
    )


def outcome(found: Estimate, step: int, truth: float) -> Row:
    value, low, high = (float(each[step]) for each in sensitivity(found, found.algorithm))
    shown = None if found.basis == "extrapolated" else value
    return {"value": shown, "low": low, "high": high, "truth": truth}


def half_a_study(prevalence: float, screened: int) -> float:
    """The audit rate that spends half of a study's tests below the threshold."""
    return STUDY_CASES / 2 / prevalence / screened


def audits(cohorts: list[Cohort], times: int, goal: float, repeats: int) -> Iterator[Row]:
    rng = np.random.default_rng([SEED, times, round(goal * 100)])
    for cohort in cohorts:
        step = cohort.step_for(goal)
        for prevalence, screened in SETTINGS:
            rate = times * half_a_study(prevalence, screened)
            for _ in range(repeats):
                cells = audited_cells(*cohort.screen(screened, prevalence, rng), step, rate, rng)
                started = time.process_time()
                found = estimate(cells, THRESHOLDS, Assumptions())
                row = outcome(found, step, cohort.sensitivity[step])
                yield row | {
                    "ms": 1000 * (time.process_time() - started),
                    "cohort": cohort.name + "*" * cohort.held_out,
                    "prevalence": prevalence,
                    **weighted(found, step),
                }


def weighted(found: Estimate, step: int) -> Row:
    """The design-weighted estimate, which needs an audit."""
    plain = weighted_sensitivity(found.evidence, found.evidence.step >= step)
    figures = {"weighted": plain.estimate, "weighted_low": plain.low, "weighted_high": plain.high}
    return figures if found.audited else dict.fromkeys(figures, np.nan)


def report_audits(cohorts: list[Cohort], repeats: int) -> None:
    weighted_rmse = 100 * ((pl.col("weighted") - pl.col("truth")) ** 2).mean().sqrt()
    weighted_holds = 100 * pl.col("truth").is_between("weighted_low", "weighted_high")
    designs = [(1, 0.9, 1), (10, 0.9, 1), (0, 0.9, 4), (1, 0.8, 2), (1, 0.97, 2)]
    for times, goal, fewer in designs:
        rows = table(audits(cohorts, times, goal, repeats // fewer))
        scenarios = rows.group_by("cohort", "prevalence", maintain_order=True).agg(
            **FIGURES,
            weighted_rmse=weighted_rmse,
            weighted_coverage=weighted_holds.mean(),
            ms=pl.col("ms").mean(),
        )
        print(f"\n{times} times the audit, at {goal:.0%} sensitivity (* is held out)", scenarios)
        held_out = scenarios.filter(pl.col("cohort").str.ends_with("*"))
        for name, part in ("All", scenarios), ("Held out", held_out):
            means = part.select(pl.exclude("cohort", "prevalence").mean(), worst=pl.min("coverage"))
            print(name, means, flush=True)


def subgroups(name: str, parts: list[Part], repeats: int) -> Iterator[Row]:
    rng = np.random.default_rng([SEED, *name.encode()])
    whole = sum(part.sensitivity * of_cases for part, of_cases, _ in parts)
    step = int(np.flatnonzero(whole >= 0.9).max())
    for times in 1, 10:
        for prevalence, screened in SETTINGS * (repeats // 2):
            rate = times * half_a_study(prevalence, screened)
            cells = {}
            for part, of_cases, of_others in parts:
                cases = rng.poisson(screened * prevalence * of_cases * part.cases)
                others = rng.poisson(screened * (1 - prevalence) * of_others * part.others)
                cells[name, part.name] = audited_cells(cases, others, step, rate, rng)
            cells[EVERYONE, EVERYONE] = pl.concat(cells.values())
            counts = pl.concat(
                rows.with_columns(subgroup=pl.lit(subgroup), level=pl.lit(level))
                for (subgroup, level), rows in cells.items()
            )
            found = dict(each_group(Counts(THRESHOLDS, counts), Assumptions()))
            for part, _, _ in parts:
                alone = estimate(cells[name, part.name], THRESHOLDS, Assumptions())
                yield outcome(found[name, part.name], step, part.sensitivity[step]) | {
                    "subgroup": name,
                    "level": part.name,
                    "times": times,
                    "alone": alone.cad.sensitivity[step],
                }


def report_subgroups(data: Path | None, repeats: int) -> None:
    splits = (dhaka_subgroups(data) if data else {}) | synthetic_subgroups()
    rows = table(row for name, parts in splits.items() for row in subgroups(name, parts, repeats))
    alone = 100 * ((pl.col("alone") - pl.col("truth")) ** 2).mean().sqrt()
    scenarios = rows.group_by("times", "subgroup", "level").agg(
        truth=100 * pl.first("truth"), **FIGURES, rmse_alone=alone
    )
    print("\nSubgroups", scenarios.sort("times", "subgroup", "level"))
    overall = pl.mean("rmse", "rmse_alone", "coverage"), pl.min("coverage").alias("worst")
    print(scenarios.group_by("times").agg(*overall).sort("times"), flush=True)


def selections(cohorts: list[Cohort], repeats: int) -> Iterator[Row]:
    for index, way in enumerate(selection.SELECTIONS):
        rng = np.random.default_rng([SEED, index])
        for cohort in cohorts * max(repeats // len(cohorts), 1):
            people = selection.people(cohort, way.people, way.prevalence, rng)
            found = estimate(selection.cells(way, cohort, people), THRESHOLDS, way.assumptions)
            step = cohort.step_for(0.9)
            missed = 1 - cohort.sensitivity[step]
            if way.assumptions.algorithm == "symptom_or_cad":
                missed *= 1 - selection.SYMPTOMATIC_WITH_TB
            yield outcome(found, step, 1 - missed) | {"selection": way.name}


def report_selections(cohorts: list[Cohort], repeats: int) -> None:
    rows = table(selections(cohorts, repeats))
    figures = FIGURES | {"range_only": 100 * pl.col("value").is_null().mean()}
    print("\nWho is tested", rows.group_by("selection", maintain_order=True).agg(**figures))


def table(rows: Iterator[Row]) -> pl.DataFrame:
    return pl.DataFrame(list(rows), infer_schema_length=None).fill_nan(None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path)
    parser.add_argument("--repeats", type=int, default=100)
    parser.add_argument("--part", choices=("audit", "subgroups", "selection"))
    given = parser.parse_args()
    cohorts = all_cohorts(given.data)
    pl.Config(
        tbl_formatting="ASCII_MARKDOWN",
        tbl_hide_column_data_types=True,
        tbl_rows=-1,
        tbl_cols=-1,
        tbl_width_chars=200,
        fmt_str_lengths=80,
        float_precision=2,
    )
    if given.part in (None, "audit"):
        report_audits(cohorts, given.repeats)
    if given.part in (None, "subgroups"):
        report_subgroups(given.data, given.repeats)
    if given.part in (None, "selection"):
        report_selections(cohorts, given.repeats)


if __name__ == "__main__":
    main()
