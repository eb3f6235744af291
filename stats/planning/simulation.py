"""A programme drawn from a cohort whose truth is known: who comes, is tested and is detected.

Counts of people are arrays of (no symptoms, symptoms) by (with TB, without) by steps.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from itsc.schemas.goals import Goal
from itsc.stats.arrays import Flags, Floats, Ints, at_or_above
from itsc.stats.planning.pools import SINGLY, Pool


@dataclass(frozen=True)
class Rehearsal:
    thresholds: Floats
    cohort: Floats  # people with TB, and people without, by step
    start: int
    goal: Goal
    rounds: int
    per_round: int
    audit: float
    # The share of those sent for a test who give a sample: one figure, or shaped as the cohort.
    sputum: float | Floats = 1.0
    specificity: float = 1.0  # Xpert's true one, which the programme is not told
    # For referral on symptoms or CAD: the share with symptoms, shaped as the cohort.
    symptomatic: Floats | None = None
    rechecked: float = 0.0  # the share of the audit's detections that get a second sample
    rounds_per_month: int = 1
    pool: Pool = SINGLY  # for audits. Its sensitivity is the true one, which nobody is told

    @cached_property
    def shares(self) -> Floats:
        symptomatic = 0.0 if self.symptomatic is None else self.symptomatic
        split = np.array([self.cohort * (1 - symptomatic), self.cohort * symptomatic])
        return split / float(split.sum())

    @cached_property
    def sensitivity(self) -> Floats:
        """Of the algorithm, at each step."""
        by_score, on_symptoms = self.shares[:, 0]
        return (at_or_above(by_score) + float(on_symptoms.sum())) / float(self.shares[:, 0].sum())

    @property
    def detection(self) -> Floats:
        """The chance that Xpert detects TB, in people with it and without."""
        return np.array([[1], [1 - self.specificity]])

    def stream(self, rng: Generator) -> Ints:
        """People for each round, drawn from the cohort with replacement."""
        drawn = rng.multinomial(self.per_round, self.shares.ravel(), self.rounds)
        return drawn.reshape(self.rounds, *self.shares.shape)


class Testing(NamedTuple):
    """What became of one round's people."""

    sent: Flags  # by the algorithm: symptoms by steps
    asked: Ints  # for a sample, whether by the algorithm or by the audit
    verified: Ints
    confirmed: Ints


class Trajectory:
    """What one programme did, round by round."""

    def __init__(self, rehearsal: Rehearsal) -> None:
        self.rehearsal = rehearsal
        self.steps = [rehearsal.start]  # every threshold it used, in order
        self.samples = 0
        self.tests = 0  # cartridges
        self.extra_tests = 0  # for people whom the algorithm does not refer
        self.missed_cases = 0

    @property
    def step(self) -> int:
        return self.steps[-1]

    def screen(self, people: Ints, share: float, rng: Generator, pool: Pool = SINGLY) -> Testing:
        """Test the referred singly and a share of the rest in pools, if they give a sample."""
        sent = np.arange(people.shape[-1]) >= np.array([[self.step], [0]])
        asked = rng.binomial(people, np.where(sent, 1, share)[:, None])
        verified = rng.binomial(asked, self.rehearsal.sputum)
        confirmed = rng.binomial(verified, self.rehearsal.detection)
        samples, extra = int(verified.sum()), int(verified.sum(axis=1)[~sent].sum())
        self.samples += samples
        self.tests += samples - extra
        if pool.size > 1:
            lost, extra = in_pools(confirmed * ~sent[:, None], extra, pool, rng)
            confirmed -= lost
            self.missed_cases += int(lost[:, 0].sum())
        self.tests += extra
        self.extra_tests += extra
        self.missed_cases += int((people - verified)[:, 0].sum())
        return Testing(sent, asked, verified, confirmed)

    def audit(self, people: Ints, rng: Generator) -> Testing:
        return self.screen(people, self.rehearsal.audit, rng, self.rehearsal.pool)

    def move(self, step: int | None) -> None:
        if step is not None and step != self.step:
            self.steps.append(step)


def in_pools(detectable: Ints, samples: int, pool: Pool, rng: Generator) -> tuple[Ints, int]:
    """Deals samples into pools: those that dilution hides, and the cartridges with retests.

    `detectable` counts the samples in which a single test would detect TB.
    """
    kind = np.repeat(np.arange(detectable.size), detectable.ravel())
    held_by = rng.choice(samples, len(kind), replace=False) // pool.size
    pools, member = np.unique(held_by, return_inverse=True)
    positive = rng.random(len(pools)) < pool.sensitivity
    retests = np.minimum(samples - pools[positive] * pool.size, pool.size).sum()
    hidden = np.bincount(kind[~positive[member]], minlength=detectable.size)
    return hidden.reshape(detectable.shape), -(-samples // pool.size) + int(retests)
