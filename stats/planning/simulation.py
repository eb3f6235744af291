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
        self.tests = 0
        self.extra_tests = 0  # of people whom the algorithm does not refer
        self.missed_cases = 0

    @property
    def step(self) -> int:
        return self.steps[-1]

    def screen(self, people: Ints, share: float, rng: Generator) -> Testing:
        """Test the referred and a share of the rest, if they give a sample."""
        sent = np.arange(people.shape[-1]) >= np.array([[self.step], [0]])
        asked = rng.binomial(people, np.where(sent, 1, share)[:, None])
        verified = rng.binomial(asked, self.rehearsal.sputum)
        self.tests += int(verified.sum())
        self.extra_tests += int(verified.sum(axis=1)[~sent].sum())
        self.missed_cases += int((people - verified)[:, 0].sum())
        return Testing(sent, asked, verified, rng.binomial(verified, self.rehearsal.detection))

    def move(self, step: int | None) -> None:
        if step is not None and step != self.step:
            self.steps.append(step)
