"""How often sound data is doubted, and how often a register of the tested is caught.

python benchmarks/plausibility.py [FOLDER_OF_PUBLISHED_COHORTS]
"""

import sys
from collections import Counter
from datetime import date
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
from cohorts import THRESHOLDS, Cohort, all_cohorts

from itsc.schemas.counts import SITE_MONTH
from itsc.stats.estimation.absence import step_in_scores
from itsc.stats.monitoring.plausibility import judge
from itsc.stats.monitoring.signs import signs_in_days, signs_in_timeline

MONTHS = [date(2025 + n // 12, n % 12 + 1, 1) for n in range(24)]
SIZES, PREVALENCES, REPEATS = (300, 2_000, 10_000), (0.003, 0.01, 0.15, 0.3), 2
ROUTES = (None, "audit", "clinical")
# Signs that a sound programme's files do not have.
ABSENT = (
    *("unknown_results", "recurring_unknown", "unread_scores", "other_site", "two_people"),
    *("mismatched", "no_screening", "repeats", "x", "y", "xx", "yy", "xy"),
)


def sound_timeline(cohort: Cohort, size: int, prevalence: float, rng) -> pl.DataFrame:
    """Two years, with the threshold, the audit, the sites and the rest drawn at random."""
    threshold = cohort.step_for(rng.choice([0.7, 0.8, 0.9, 0.97]))
    audit, clinical = rng.choice([0, 0.05, 0.1, 0.25, 0.5]), rng.choice([0, 0.05])
    sputum, false_rate = rng.choice([0.6, 0.75, 1]), rng.choice([0, 0.002, 0.005])
    sites, study_months = rng.choice([1, 3, 10]), rng.choice([0, 0, 3])
    shares = np.array([prevalence * cohort.cases, (1 - prevalence) * cohort.others])
    sizes = rng.multinomial(size, rng.dirichlet(np.full(sites, 2)), len(MONTHS))
    people = rng.multinomial(sizes, shares.ravel()).reshape(*sizes.shape, 2, -1)
    # Clinicians send people with TB six times as often.
    chosen = rng.binomial(people, clinical * np.array([[6], [1]]) * (threshold > THRESHOLDS))
    picked = rng.binomial(people - chosen, audit * (threshold > THRESHOLDS))
    screened = np.array([people - chosen - picked, picked, chosen])
    route, month, site, healthy, step = np.indices(screened.shape)
    asked = (route > 0) | (step >= threshold) | (month < study_months)
    verified = rng.binomial(screened * asked, sputum)
    false = rng.binomial(verified * healthy, false_rate)
    columns = {"route": route, "month": month, "site": site, "step": step, "screened": screened}
    columns |= {"verified": verified, "confirmed": verified * (1 - healthy) + false, "false": false}
    return pl.DataFrame({k: v[screened > 0] for k, v in columns.items()}).with_columns(
        pl.col("site").cast(pl.String),
        month=pl.lit(pl.Series(MONTHS)).gather("month"),
        study=pl.col("month") < study_months,
        referral=pl.lit(pl.Series(ROUTES)).gather("route"),
        flagged=pl.col("step") >= threshold,
        threshold=float(threshold),
        tested="verified",
        no_sputum=0,
        decided=True,
        symptoms=pl.lit(None, pl.Boolean),
    )


def days_of(timeline: pl.DataFrame, rng) -> pl.DataFrame:
    """Every detection below the threshold is rechecked, and the laboratory runs on some days."""
    days, below = rng.choice([4, 22]), ~pl.col("flagged")
    months = timeline.group_by(SITE_MONTH, maintain_order=True).agg(
        unflagged_results=(pl.col("verified") * below).sum(),
        overturned=(pl.col("false") * below).sum(),
        detections=pl.sum("confirmed"),
        negatives=pl.sum("verified") - pl.sum("confirmed"),
    )
    share = np.full(days, 1 / days)
    spread = {n: rng.multinomial(months[n].to_numpy(), share).ravel() for n in months.columns[2:]}
    rows = months.select(SITE_MONTH)[np.repeat(np.arange(len(months)), days)]
    return rows.with_columns(
        **spread,
        unflagged_result_on=pl.col("month") + pl.duration(days=pl.int_range(pl.len()) % days),
        numbered_detections=spread["detections"],
        numbered_negatives=spread["negatives"],
        # A second sample finds one in twenty.
        found_later=rng.binomial(spread["detections"], 0.05),
    )


def doubts_in_two_years(timeline: pl.DataFrame, rng) -> tuple[bool, set[str]]:
    """Whether any monthly run would say `fix_data`, and every cause that any would announce."""
    days, signs = days_of(timeline, rng), signs_in_timeline(timeline, THRESHOLDS, "cad")
    blocked, causes = False, set()
    for month in MONTHS:
        so_far = pl.col("month") <= month
        study = timeline.filter(so_far, "study")
        by_step = (
            np.bincount(study["step"], study[n] - study["confirmed"], 101)
            for n in ("screened", "verified")
        )
        if month in study["month"] and step_in_scores(*by_step):
            return True, {"low_scores_missing"}
        both = signs.filter(so_far).join(signs_in_days(days.filter(so_far)), on=SITE_MONTH)
        judged = judge(both.with_columns(**dict.fromkeys(ABSENT, 0)), "cad")
        blocked, causes = blocked or judged.blocks, causes | {d.cause for d in judged.doubts}
    return blocked, causes


def sound_programmes(cohorts: list[Cohort]) -> None:
    rows, causes = [], Counter()
    cases = product(cohorts, SIZES, PREVALENCES, range(REPEATS))
    for seed, (cohort, size, prevalence, _) in enumerate(cases):
        rng = np.random.default_rng(seed)
        blocked, found = doubts_in_two_years(sound_timeline(cohort, size, prevalence, rng), rng)
        rows.append({"real": cohort.real, "fix_data": blocked, "any_doubt": bool(found)})
        causes.update((cohort.name, cause) for cause in found)
    print(pl.DataFrame(rows).group_by("real").agg(pl.len(), pl.all().sum()), dict(causes))


def registers(cohorts: list[Cohort]) -> None:
    """The share of files in which a step is found. An audit of 1 is a true study."""
    rng, rows = np.random.default_rng(0), []
    for cohort, size, audit in product(cohorts, (1_000, 5_000, 50_000), (0.1, 0.3, 1)):
        for prevalence, goal, _ in product((0.005, 0.15, 0.5), (0.8, 0.9), range(5)):
            listed = np.where(cohort.step_for(goal) <= THRESHOLDS, 1, audit)
            shares = (
                np.array([prevalence * cohort.cases, (1 - prevalence) * cohort.others]) * listed
            )
            people = rng.multinomial(size, shares.ravel() / shares.sum())[101:].astype(float)
            rows.append({"rows": size, "audit": audit, "found": step_in_scores(people, people) > 0})
    print(pl.DataFrame(rows).pivot("audit", index="rows", aggregate_function="mean"))


if __name__ == "__main__":
    every = all_cohorts(Path(sys.argv[1]) if sys.argv[1:] else None)
    registers(every)
    sound_programmes(every)
