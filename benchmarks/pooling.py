"""Audits in pools of four, against single tests. Seeded; prints Markdown.

python benchmarks/pooling.py DATA [PART...] [--repeats N]
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl
from cohorts import THRESHOLDS, Cohort
from community import COMMUNITY, SPECIFICITIES
from coverage import STUDY_CASES, outcome
from numpy.random import Generator
from programmes import AUDIT, GOAL, Row, in_parallel, main, programme

from itsc.stats.counts import Assumptions
from itsc.stats.estimation.estimate import estimate
from itsc.stats.planning.pools import SINGLY, Pool
from itsc.stats.planning.register import Register
from itsc.stats.planning.rehearsal import itsc, judge, rehearse, reviews
from itsc.stats.planning.simulation import Rehearsal, Trajectory

SEED = 2029
PREVALENCE, SCREENED, PART_OF_A_STUDY = 0.01, 100_000, 0.25
POOL_SENSITIVITIES = (0.85, 0.9, 0.95, 1.0)
MONTHS = 24
# The true sensitivity at the start, the pools' true sensitivity, and Xpert's specificity.
SAFETY = (0.9, 0.85, 1.0), (0.9, 0.95, 1.0), (0.9, 0.95, 0.998), (0.97, 0.85, 1.0)


def pooled(rehearsal: Rehearsal, pool: Pool, cartridges: float) -> Rehearsal:
    """With the audit that spends so many cartridges for each person below the threshold."""
    below = rehearsal.cohort[:, : rehearsal.start].sum(axis=1, keepdims=True)
    positivity = (below * rehearsal.detection).sum() / max(below.sum(), 1e-9)
    return replace(rehearsal, pool=pool, audit=float(cartridges / pool.cartridges(positivity)))


def one_estimate(cohort: Cohort, pool: Pool, rng: Generator) -> Row:
    study_share = STUDY_CASES / PREVALENCE / SCREENED
    rehearsal = programme(cohort, PREVALENCE, start=0.9, rounds=1, per_round=SCREENED)
    rehearsal = pooled(rehearsal, pool, PART_OF_A_STUDY * study_share)
    trajectory, (people,) = Trajectory(rehearsal), rehearsal.stream(rng)
    register = Register(trajectory)
    register.add(people, trajectory.audit(people, rng), rng)
    found = estimate(register.review().counts.cells, THRESHOLDS, Assumptions())
    below = people[..., : rehearsal.start].sum()
    spent = trajectory.extra_tests / (study_share * below)
    return outcome(found, rehearsal.start, cohort.sensitivity[rehearsal.start]) | {"spent": spent}


def estimates(cohort: Cohort, pool: Pool, repeats: int) -> pl.DataFrame:
    seed = [SEED, *f"{cohort.name}{pool}".encode()]
    rows = (one_estimate(cohort, pool, np.random.default_rng([*seed, n])) for n in range(repeats))
    error = pl.col("value") - pl.col("truth")
    return pl.DataFrame(rows).select(
        real=cohort.real,
        error=100 * (error**2).mean().sqrt(),
        bias=100 * error.mean(),
        width=100 * (pl.col("high") - pl.col("low")).mean(),
        coverage=pl.col("truth").is_between("low", "high").mean(),
        spent=pl.mean("spent"),
    )


def accuracy(cohorts: list[Cohort], repeats: int) -> Iterator[Row]:
    for pool in (*(Pool(4, each) for each in POOL_SENSITIVITIES), SINGLY):
        every = pl.concat(in_parallel(estimates, [(each, pool, 10 * repeats) for each in cohorts]))
        for name, part in ("Real", every.filter("real")), ("All", every):
            yield {
                "Pool sensitivity": pool.sensitivity if pool.size > 1 else "Single tests",
                "Distributions": name,
                "Cartridges, against the study's": f"{part['spent'].mean():.3f}",
                "Error": f"{part['error'].mean():.2f} ({part['error'].max():.2f})",
                "Bias": f"{part['bias'].mean():+.2f}",
                "Width": f"{part['width'].mean():.1f} ({part['width'].max():.1f})",
                "Coverage": part["coverage"].mean(),
                "Worst coverage": part["coverage"].min(),
            }


def played(cohort: Cohort, start: float, pool: Pool, specificity: float, repeats: int) -> list[Row]:
    """Community programmes whose audit has the cartridges of 10% tested singly.

    One that starts too high is followed only to its first change.
    """
    single = programme(cohort, start=start, rounds=MONTHS, **COMMUNITY, specificity=specificity)
    rehearsal, rows = pooled(single, pool, AUDIT), []
    for repeat in range(repeats):
        rng = np.random.default_rng([SEED, repeat, *f"{cohort.name}{start}".encode()])
        ours, month = Trajectory(rehearsal), np.inf
        for number, _ in enumerate(reviews(ours, rehearsal.stream(rng), rng), 1):
            if start < GOAL.target and ours.step != rehearsal.start:
                month = number if ours.step < rehearsal.start else np.inf
                break
        facts = {"name": cohort.name, "real": cohort.real, "month": float(month)}
        rows.append(facts | judge(rehearsal, ours))
    return rows


def _play(cohorts: list[Cohort], *setting: object) -> pl.DataFrame:
    each = in_parallel(played, [(cohort, *setting) for cohort in cohorts])
    return pl.DataFrame([row for rows in each for row in rows], infer_schema_length=None)


def sooner(cohorts: list[Cohort], repeats: int) -> Iterator[Row]:
    for specificity in SPECIFICITIES:
        for pool in SINGLY, Pool():
            rows = _play(cohorts, 0.78, pool, specificity, 2 * repeats)
            month, real = rows["month"], rows.filter("real")["month"]
            yield {
                "Xpert": specificity,
                "Pools of": pool.size,
                "Median month of the cut": f"{month.median():g}",
                "The same, real": f"{real.median():g}",
                "Month by which 65% are cut": f"{month.quantile(0.65, 'higher'):g}",
                **{f"Cut by month {n}": (month <= n).mean() for n in (3, 6, 12, 24)},
                "Unsafe raise": rows["unsafe_raise"].mean(),
            }


def safety(cohorts: list[Cohort], repeats: int) -> Iterator[Row]:
    for start, sensitivity, specificity in SAFETY:
        rows = _play(cohorts, start, Pool(4, sensitivity), specificity, repeats)
        unsafe = rows.group_by("name").agg(pl.mean("unsafe_raise"))["unsafe_raise"]
        yield {
            "From": start,
            "Pool sensitivity": sensitivity,
            "Xpert": specificity,
            "Changed": rows["any_change"].mean(),
            "Unsafe raise": unsafe.mean(),
            "Worst": unsafe.max(),
        }


def raised(cohort: Cohort, repeats: int) -> pl.DataFrame:
    """A programme busy enough to be raised from 97%, whose pools are worse than it assumes."""
    single = programme(cohort, prevalence=0.02, start=0.97, rounds=MONTHS, per_round=10_000)
    rehearsal = pooled(single, Pool(4, min(POOL_SENSITIVITIES)), AUDIT)
    seed = SEED + sum(cohort.name.encode())
    return rehearse(rehearsal, repeats=repeats, seed=seed, strategies=(itsc,))


def raises(cohorts: list[Cohort], repeats: int) -> Iterator[Row]:
    rows = pl.concat(in_parallel(raised, [(each, repeats) for each in cohorts]))
    unsafe = rows["unsafe_raise"]
    yield {
        "Changed": rows["any_change"].mean(),
        "Unsafe raise": unsafe.mean(),
        "Worst": unsafe.max(),
    }


PARTS = {"accuracy": accuracy, "sooner": sooner, "safety": safety, "raises": raises}

if __name__ == "__main__":
    main(__doc__, PARTS, lambda part, *given: PARTS[part](*given), repeats=10)
