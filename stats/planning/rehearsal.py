"""The four ways to choose a threshold, played on a cohort in which everyone's result is known."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.random import Generator

from itsc.schemas.messages import Message
from itsc.schemas.progress import Progress, silent
from itsc.schemas.protocol import referred_on_symptoms
from itsc.stats.arrays import Floats, Ints, at_or_above, divide, total_by
from itsc.stats.counts import Counts
from itsc.stats.decision.posterior import ROUNDING_ERROR, highest
from itsc.stats.decision.provisional import STUDY_PRECISION
from itsc.stats.decision.review import Review
from itsc.stats.planning.register import Register
from itsc.stats.planning.simulation import Rehearsal, Trajectory
from itsc.stats.planning.study_size import size_for

__all__ = ["Rehearsal", "rehearse", "symptomatic_share", "verified_cohort"]

# A programme ends close when its true sensitivity is within this of the goal.
CLOSE = 0.03
REACTIVE_STEPS = 2

Strategy = Callable[[Rehearsal, Ints, Generator], Trajectory]
Row = dict[str, str | float]
Spread = Callable[[Callable[[int], list[Row]], range], Iterable[list[Row]]]


def set_and_forget(rehearsal: Rehearsal, stream: Ints, rng: Generator) -> Trajectory:
    trajectory = Trajectory(rehearsal)
    trajectory.screen(stream.sum(axis=0), 0, rng)
    return trajectory


def reactive(rehearsal: Rehearsal, stream: Ints, rng: Generator) -> Trajectory:
    """Takes each round's audit at face value, and nudges the threshold when it looks wrong."""
    trajectory, goal = Trajectory(rehearsal), rehearsal.goal
    for people in stream:
        tested = trajectory.audit(people, rng)
        found, seen = (tested.confirmed.sum(axis=1)[s].sum() for s in (tested.sent, ~tested.sent))
        missed = seen and seen / rehearsal.audit
        gap = found / (found + missed) - goal.target if found + missed else 0
        if abs(gap) > goal.tolerance:
            nudged = trajectory.step + REACTIVE_STEPS * np.sign(gap)
            trajectory.move(int(np.clip(nudged, 0, len(rehearsal.thresholds) - 1)))
    return trajectory


def itsc(rehearsal: Rehearsal, stream: Ints, rng: Generator) -> Trajectory:
    """Decides as `itsc run` does after every round, and follows each recommendation at once."""
    trajectory = Trajectory(rehearsal)
    for _ in reviews(trajectory, stream, rng):
        pass
    return trajectory


def reviews(
    trajectory: Trajectory, stream: Ints, rng: Generator, *, first: int = 0
) -> Iterator[Review]:
    """The review of each round from the `first`, once the trajectory has followed it."""
    register = Register(trajectory)
    for number, people in enumerate(stream):
        register.add(people, trajectory.audit(people, rng), rng)
        if number >= first:
            review = register.review()
            trajectory.move(review.new_step)
            yield review


def study(rehearsal: Rehearsal, stream: Ints, rng: Generator) -> Trajectory:
    """Tests everyone until Xpert has the WHO/TDR toolkit's number of cases, then sets it once."""
    trajectory, wanted = Trajectory(rehearsal), size_for(rehearsal.goal.target, STUDY_PRECISION)
    cases = np.zeros_like(stream[0, :, 0])
    for people in stream:
        lacking = wanted - int(cases.sum())
        expected = (people * rehearsal.sputum * rehearsal.detection).sum()
        enrolled = rng.binomial(people, min(max(lacking, 0) / max(expected, 1), 1))
        cases += trajectory.screen(enrolled, 1, rng).confirmed.sum(axis=1)
        if lacking > 0 and cases.sum() >= wanted:
            sensitivity = (at_or_above(cases[0]) + cases[1].sum()) / cases.sum()
            trajectory.move(highest(sensitivity >= rehearsal.goal.target - ROUNDING_ERROR))
        trajectory.screen(people - enrolled, 0, rng)
    return trajectory


STRATEGIES: tuple[Strategy, ...] = (set_and_forget, reactive, itsc, study)


def rehearse(
    rehearsal: Rehearsal,
    *,
    repeats: int,
    seed: int,
    strategies: tuple[Strategy, ...] = STRATEGIES,
    progress: Progress = silent,
    spread: Spread = map,
) -> pl.DataFrame:
    """One row a strategy. `spread` may be a pool's `map`, as the repeats are independent."""
    rows: list[Row] = []
    for done, played in enumerate(
        spread(partial(_play, rehearsal, strategies, seed), range(repeats))
    ):
        progress(Message("terminal.rehearsing"), done + 1, repeats)
        rows += played
    return pl.DataFrame(rows).group_by("strategy", maintain_order=True).mean()


def _play(
    rehearsal: Rehearsal, strategies: tuple[Strategy, ...], seed: int, repeat: int
) -> list[Row]:
    """All the strategies screen the same people."""
    stream = rehearsal.stream(np.random.default_rng([seed, repeat]))
    return [
        {
            "strategy": strategy.__name__,
            **judge(
                rehearsal, strategy(rehearsal, stream, np.random.default_rng([seed, repeat, 1]))
            ),
        }
        for strategy in strategies
    ]


def judge(rehearsal: Rehearsal, trajectory: Trajectory) -> dict[str, float]:
    """By the cohort's true sensitivity."""
    goal, truth = rehearsal.goal, rehearsal.sensitivity
    safe = truth >= goal.target - goal.tolerance - ROUNDING_ERROR
    return {
        "any_change": len(trajectory.steps) > 1,
        "unsafe_raise": any(new > old and not safe[new] for old, new in pairwise(trajectory.steps)),
        "ends_safe": bool(safe[trajectory.step]),
        "ends_close": bool(abs(truth[trajectory.step] - goal.target) <= CLOSE + ROUNDING_ERROR),
        "changes": len(trajectory.steps) - 1,
        "tests": trajectory.tests,
        "extra_tests": trajectory.extra_tests,
        "missed_cases": trajectory.missed_cases,
        "samples": trajectory.samples,
    }


def verified_cohort(counts: Counts, prevalence: float | None = None) -> Floats:
    """People with TB, and people without, by step. `prevalence` reweights an enriched sample."""
    step = counts.cells["step"].to_numpy()
    verified, cases = (
        total_by(step, counts.cells[name].to_numpy(), len(counts.thresholds))
        for name in ("verified", "confirmed")
    )
    cohort = np.array([cases, verified - cases])
    if prevalence is not None:
        cohort *= [[prevalence], [1 - prevalence]] / cohort.sum(axis=1, keepdims=True)
    return cohort


def symptomatic_share(counts: Counts) -> Floats:
    """Of those in `verified_cohort` at each step, with TB and without, the share with symptoms."""
    with_symptoms = counts.cells.filter(referred_on_symptoms("symptom_or_cad"))
    part = verified_cohort(Counts(counts.thresholds, with_symptoms))
    return np.nan_to_num(divide(part, verified_cohort(counts)))
