"""Plays programmes on two cores, and prints what became of them as Markdown."""

import argparse
import os
import time
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from cohorts import THRESHOLDS, Cohort, all_cohorts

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


def main(
    about: str, parts: Collection[str], table: Callable[..., Iterable[Row]], repeats: int
) -> None:
    """Prints `table(part, cohorts, repeats)` for each part that the command line asks for."""
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("data", type=Path, help="the folder of published cohorts")
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(parts)}")
    parser.add_argument("--repeats", type=int, default=repeats)
    given = parser.parse_args()
    for name in given.parts or parts:
        began = time.perf_counter()
        print(f"\n## {name}\n")
        print_table(table(name, all_cohorts(given.data), given.repeats))
        print(f"\n{time.perf_counter() - began:.0f} s")
