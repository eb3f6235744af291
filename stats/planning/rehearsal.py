"""The four ways to choose a threshold, played on a cohort in which everyone's result is known."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.random import Generator

from itsc.schemas.goals import Goal, Limits
from itsc.schemas.messages import Message
from itsc.schemas.progress import Progress, silent
from itsc.stats.arrays import Floats, Ints, at_or_above, total_by
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.decision.posterior import ROUNDING_ERROR, Posterior
from itsc.stats.decision.rule import Rule, highest
from itsc.stats.estimation.estimate import estimate
from itsc.stats.estimation.evidence import AUDIT, NO, UNKNOWN, UNMARKED, YES, Tallies
from itsc.stats.planning.study_size import size_for

# A programme ends close when its true sensitivity is within this of the goal.
CLOSE = 0.03
# The WHO/TDR study measures sensitivity to within this.
STUDY_PRECISION = 0.05
REACTIVE_STEPS = 2


@dataclass(frozen=True)
class Rehearsal:
    thresholds: Floats
    cohort: Floats  # people with TB, and people without, by step
    start: int
    goal: Goal
    rounds: int
    per_round: int
    audit: float

    @cached_property
    def sensitivity(self) -> Floats:
        return at_or_above(self.cohort[0]) / float(self.cohort[0].sum())

    def stream(self, rng: Generator) -> Ints:
        """Rounds by (with TB, without) by steps: people drawn from the cohort with replacement."""
        shares = (self.cohort / self.cohort.sum()).ravel()
        return rng.multinomial(self.per_round, shares, self.rounds).reshape(self.rounds, 2, -1)


@dataclass
class Trajectory:
    """What one programme did, round by round."""

    steps: list[int]  # every threshold it used, in order
    tests: int = 0
    extra_tests: int = 0  # below the threshold
    missed_cases: int = 0

    @property
    def step(self) -> int:
        return self.steps[-1]

    def screen(self, people: Ints, share: float, rng: Generator) -> Ints:
        """Test the flagged and a share of the rest, and return those of the rest who were."""
        audited = np.zeros_like(people)
        audited[:, : self.step] = rng.binomial(people[:, : self.step], share)
        self.extra_tests += int(audited.sum())
        self.tests += int(audited.sum() + people[:, self.step :].sum())
        self.missed_cases += int(people[0, : self.step].sum() - audited[0].sum())
        return audited

    def move(self, step: int | None) -> None:
        if step is not None and step != self.step:
            self.steps.append(step)


Strategy = Callable[[Rehearsal, Ints, Generator], Trajectory]


def set_and_forget(rehearsal: Rehearsal, stream: Ints, rng: Generator) -> Trajectory:
    trajectory = Trajectory([rehearsal.start])
    trajectory.screen(stream.sum(axis=0), 0, rng)
    return trajectory


def reactive(rehearsal: Rehearsal, stream: Ints, rng: Generator) -> Trajectory:
    """Takes each round's audit at face value, and nudges the threshold when it looks wrong."""
    trajectory, goal = Trajectory([rehearsal.start]), rehearsal.goal
    for people in stream:
        seen = trajectory.screen(people, rehearsal.audit, rng)[0].sum()
        found, missed = people[0, trajectory.step :].sum(), seen and seen / rehearsal.audit
        gap = found / (found + missed) - goal.target if found + missed else 0
        if abs(gap) > goal.tolerance:
            nudged = trajectory.step + REACTIVE_STEPS * np.sign(gap)
            trajectory.move(int(np.clip(nudged, 0, len(rehearsal.thresholds) - 1)))
    return trajectory


def itsc(rehearsal: Rehearsal, stream: Ints, rng: Generator) -> Trajectory:
    """Decides as `itsc run` does after every round, and follows each recommendation at once."""
    trajectory = Trajectory([rehearsal.start])
    # The flagged, the audited and the untested.
    seen = np.zeros((3, *stream.shape[1:]), np.int64)
    for people in stream:
        audited = trajectory.screen(people, rehearsal.audit, rng)
        flagged = people * (np.arange(people.shape[1]) >= trajectory.step)
        seen += flagged, audited, people - flagged - audited
        assumptions = Assumptions(zero_threshold=0 in trajectory.steps)
        posterior = Posterior(estimate(_cells(seen), rehearsal.thresholds, assumptions))
        rule = Rule(rehearsal.goal, Limits(), refining=len(trajectory.steps) > 1)
        trajectory.move(rule.decide(posterior, trajectory.step).step)
    return trajectory


def study(rehearsal: Rehearsal, stream: Ints, rng: Generator) -> Trajectory:
    """Tests everyone until it has the WHO/TDR toolkit's number of cases, then sets it once."""
    trajectory, wanted = (
        Trajectory([rehearsal.start]),
        size_for(rehearsal.goal.target, STUDY_PRECISION),
    )
    cases = np.zeros(stream.shape[2], np.int64)
    for people in stream:
        lacking = wanted - int(cases.sum())
        enrolled = _first_to_come(people, lacking, rng)
        trajectory.screen(enrolled, 1, rng)
        cases += enrolled[0]
        if lacking and cases.sum() == wanted:
            trajectory.move(
                highest(at_or_above(cases / wanted) >= rehearsal.goal.target - ROUNDING_ERROR)
            )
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
) -> pl.DataFrame:
    """One row a strategy. In each repeat, all of them screen the same people."""

    def plays() -> Iterator[dict[str, object]]:
        for repeat in range(repeats):
            progress(Message("terminal.rehearsing"), repeat, repeats)
            stream = rehearsal.stream(np.random.default_rng([seed, repeat]))
            for strategy in strategies:
                trajectory = strategy(rehearsal, stream, np.random.default_rng([seed, repeat, 1]))
                yield {"strategy": strategy.__name__, **judge(rehearsal, trajectory)}

    return pl.DataFrame(plays()).group_by("strategy", maintain_order=True).mean()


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
    }


def _first_to_come(people: Ints, cases: int, rng: Generator) -> Ints:
    """Those of a round who had come by the time that this many cases had."""
    if people[0].sum() <= cases:
        return people * (cases > 0)
    others = rng.binomial(people[1], cases / people[0].sum())
    return np.array([rng.multivariate_hypergeometric(people[0], cases), others])


def _cells(seen: Ints) -> Tallies:
    kind, step = np.nonzero(seen.sum(axis=1))
    screened, tested, none = seen.sum(axis=1)[kind, step], kind < 2, np.zeros_like(step)
    return Tallies(
        stratum=none,
        step=step,
        flagged=np.array([YES, NO, NO])[kind],
        referral=np.array([UNMARKED, AUDIT, UNMARKED])[kind],
        symptoms=none + UNKNOWN,
        on_symptoms=none,
        screened=screened,
        verified=screened * tested,
        confirmed=seen[kind, 0, step] * tested,
        trace=none,
        pending=none,
    )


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
