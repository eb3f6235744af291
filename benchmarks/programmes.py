"""Plays programmes on two cores, and prints what became of them as Markdown."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from cohorts import THRESHOLDS, Cohort

from itsc.schemas.goals import Goal
from itsc.stats.planning.simulation import Rehearsal

Row = dict[str, object]

GOAL = Goal(sensitivity=0.9)
AUDIT = 0.1
WORKERS = int(os.environ.get("WORKERS", "2"))
UNRECORDED = "trace", "pending", "no_sputum", "rechecked", "upheld", "by_id"
UNRECORDED += "pooled", "unresolved", "pool_cases", "cartridges"


def programme(
    cohort: Cohort, prevalence: float, start: float, rounds: int, per_round: int, **more: object
) -> Rehearsal:
    """One that starts at a true sensitivity, with a 10% audit and a goal of 90%."""
    people = np.array([cohort.cases * prevalence, cohort.others * (1 - prevalence)])
    step = cohort.step_for(start)
    return Rehearsal(THRESHOLDS, people, step, GOAL, rounds, per_round, AUDIT, **more)


def in_parallel(play: Callable[..., object], tasks: list[tuple]) -> list:
    # Each worker has one core. Polars' threads do not survive a fork.
    os.environ.update(OPENBLAS_NUM_THREADS="1", POLARS_MAX_THREADS="1")
    with ProcessPoolExecutor(WORKERS, get_context("spawn")) as pool:
        return list(pool.map(play, *zip(*tasks, strict=True)))


def print_table(rows: Iterable[Row]) -> None:
    def line(cells: list[object]) -> None:
        shown = (f"{c:.1%}".replace(".0%", "%") if isinstance(c, float) else str(c) for c in cells)
        print(f"| {' | '.join(shown)} |", flush=True)

    for number, row in enumerate(rows):
        if not number:
            line([*row])
            line(["---"] * len(row))
        line([*row.values()])
