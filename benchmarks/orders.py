"""How often the cartridges to order cover the next month's use. Seeded; prints Markdown.

python benchmarks/orders.py [--repeats N] [--seed N]
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from cohorts import THRESHOLDS
from numpy.random import Generator
from programmes import AUDIT, GOAL, Row, in_parallel, print_table
from scipy.special import ndtr

from itsc.schemas.counts import ALL
from itsc.schemas.recommendation import Plan
from itsc.schemas.settings import Settings
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.decision.as_run import everyone_in
from itsc.stats.decision.assessment import History
from itsc.stats.decision.calibration import RoundInputs, calibrate
from itsc.stats.planning.pools import Pool
from itsc.stats.planning.register import Register
from itsc.stats.planning.simulation import Rehearsal, Trajectory

MONTHS, FIRST_ORDER = 14, 2


@dataclass(frozen=True)
class Scenario:
    people: int = 5000
    varies: float = 0.08  # the SD of a month's volume, as a share
    growth: float = 0.0  # each month
    sputum: float = 0.75  # with an SD of 2 points from month to month
    failures: float = 0.05  # of runs, each of which is repeated
    prevalence: float = 0.007
    start: int = 60  # which finds 90%
    pool_size: int = 1
    adopts_audit: bool = False  # or keeps to one in ten


SCENARIOS = {
    "Usual": Scenario(),
    "Steady volume": Scenario(varies=0),
    "Volume varies by 15%": Scenario(varies=0.15),
    "Grows by 3% a month": Scenario(growth=0.03),
    "2,500 people a month": Scenario(people=2500),
    "20,000 people a month": Scenario(people=20_000),
    "All give sputum, 12% of runs fail": Scenario(sputum=0.98, failures=0.12),
    "60% give sputum, no run fails": Scenario(sputum=0.6, failures=0),
    "Threshold is cut": Scenario(start=72, prevalence=0.02),
    "Threshold is raised": Scenario(start=45, prevalence=0.1),
    "Adopts each audit plan": Scenario(start=72, prevalence=0.02, adopts_audit=True),
    "Adopts each plan, in pools of four": Scenario(pool_size=4, adopts_audit=True),
}


def scores(mean: float, spread: float) -> np.ndarray:
    return np.diff(ndtr((THRESHOLDS[1:] - mean) / spread), prepend=0, append=1)


def planned(timeline: pl.DataFrame, threshold: float, last: Plan | None) -> Plan:
    cad = {"product": "CAD", "version": "1", "scale": 100, "threshold": threshold}
    counts = Counts(THRESHOLDS, everyone_in(timeline, Assumptions()))
    settings = Settings(name="Benchmark", goal=GOAL, cad=[cad])
    past = History({ALL: threshold}), (), last and last.audit
    return calibrate(RoundInputs(counts, timeline, settings, Assumptions(), *past)).plan


def months(case: Scenario, rng: Generator) -> Iterator[tuple[int, float]]:
    """Each order, and the use that followed. Every change of threshold is applied at once."""
    cohort = np.array([case.prevalence * scores(79, 14.7), (1 - case.prevalence) * scores(38, 18)])
    pool = Pool(case.pool_size) if case.pool_size > 1 else Pool(1, 1)
    usual = Rehearsal(THRESHOLDS, cohort, case.start, GOAL, 1, case.people, AUDIT, pool=pool)
    trajectory = Trajectory(usual)
    register, audit, runs, plan = Register(trajectory), np.full(len(THRESHOLDS), AUDIT), [], None
    for month in range(MONTHS):
        volume = case.people * (1 + case.growth) ** month * rng.lognormal(0, case.varies)
        sputum = min(rng.normal(case.sputum, 0.02), 1)
        trajectory.rehearsal = replace(usual, per_round=round(volume), sputum=sputum)
        (people,), before = trajectory.rehearsal.stream(rng), trajectory.tests
        register.add(people, trajectory.screen(people, audit, rng, pool), rng)
        tests = trajectory.tests - before
        runs.append(1 + rng.negative_binomial(tests, 1 - case.failures) / tests)
        order = pl.col("month").rank("dense") - 1
        timeline = register.timeline().with_columns(
            pl.col("cartridges") * pl.lit(pl.Series(runs)).gather(order)
        )
        if plan:
            yield plan.order.cartridges, timeline.filter(order == month)["cartridges"].sum()
        if month + 1 >= FIRST_ORDER:
            plan = planned(timeline, float(trajectory.step), plan)
            trajectory.move(int(plan.threshold))
            for band in plan.audit.bands * case.adopts_audit:
                audit[int(band.start) : int(band.stop)] = 1 / band.every


def row(name: str, repeats: int, seed: int) -> Row:
    generators = (np.random.default_rng([seed, n, *name.encode()]) for n in range(repeats))
    ordered, used = np.array([m for rng in generators for m in months(SCENARIOS[name], rng)]).T
    return {
        "Programme": name,
        "Use a month": f"{used.mean():,.0f}",
        "Months covered": float(np.mean(ordered >= used)),
        "To spare": float(np.mean(ordered / used - 1)),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--seed", type=int, default=2027)
    given = parser.parse_args()
    print_table(in_parallel(row, [(name, given.repeats, given.seed) for name in SCENARIOS]))
