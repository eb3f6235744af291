"""The ITSC decision, from draws alone. Thresholds here are steps: positions on the grid.

A threshold changes only when two things hold at once. The goal is all but ruled out, at a level
strict enough to bear a look every day, and the threshold is probably outside the tolerance too.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..schemas.goals import Goal, Limits
from .evidence import Flags
from .knowledge import RANGE_DOUBT, Knowledge, Share
from .recommendation import Decision

# Chances of being wrong that one look may take. benchmarks/calibration.py measures what they
# add up to over two years of looks.
CUT_DOUBT = 0.005
RAISE_DOUBT = 0.0025
UNSAFE_DOUBT = 0.02  # that a raise lands below the least sensitivity allowed
TOLERANCE_DOUBT = 0.25
MOST_DOUBT = 0.1
# A threshold that the rule itself chose, on early data, has less claim to be left alone.
REFINING = 10
# A hold says that sensitivity is known to within this.
PRECISION = 0.04
MIN_CASES = 10
# A cut that is not surely safe aims this share of the tolerance above the goal.
SPARE = 0.5
# A raise may leave this share of the way to the goal.
LEFT_OVER = 0.2

Ground = Literal[
    "met",
    "short",  # of the goal
    "beyond",  # the goal, at a needless cost
    "under_floor",
    "over_cap",
    "few_cases",
    "flagged_only",
    "no_audit",
    "unclear",
    "raise_unproven",
    "raise_barred",
    "goal_or_cap",
    "goal_or_floor",
    "cap_or_floor",
    "out_of_reach",
    "best_use",
    "better_use",
]


@dataclass(frozen=True)
class Verdict:
    decision: Decision
    ground: Ground
    step: int | None = None  # to change to; in a conflict, a cut that need not wait for its end
    sides: tuple[int, ...] = ()  # of a conflict


@dataclass(frozen=True)
class Rule:
    goal: Goal
    limits: Limits
    within_cap: int | None = 0  # the lowest step that the cap on tests allows, if any does
    bar: str = ""  # why no raise is allowed, as a clause
    refining: bool = False  # an earlier recommendation has been followed
    leniency: float = 1.0  # scales the doubts: down for many groups, up for a standing change

    def decide(self, known: Knowledge, current: int) -> Verdict:
        if known.estimate.confirmed < MIN_CASES:
            return Verdict("collect", "few_cases")
        if known.estimate.flagged_only:
            return Verdict("collect", "flagged_only")
        if self.goal.kind == "sensitivity":
            return self._for_sensitivity(known, current)
        return self._for_workload(known, current)

    @property
    def least(self) -> float:
        """The sensitivity under which no raise may land."""
        tolerated = self.goal.target - self.goal.tolerance if self.goal.sensitivity else 0
        return max(tolerated, self.limits.min_sensitivity or 0)

    def safe(self, known: Knowledge) -> Flags:
        """The steps that a raise may land on."""
        doubt = RANGE_DOUBT if known.extrapolated else UNSAFE_DOUBT
        return known.sensitivity.at_least(doubt * min(self.leniency, 1)) >= self.least

    def barred(self, known: Knowledge) -> str:
        """Why this group's threshold may not be raised, if it may not."""
        return (
            self.bar or known.poorly_followed * "too many of those sent for a test have no result"
        )

    def alike(self, known: Knowledge, one: int, other: int) -> bool:
        """Whether two steps serve the goal equally, to within its tolerance."""
        share = self._measure(known).best
        return bool(abs(share[one] - share[other]) <= self.goal.margin)

    def _measure(self, known: Knowledge) -> Share:
        if self.goal.kind == "sensitivity":
            return known.sensitivity
        return known.positivity if self.goal.kind in ("positivity", "nnt") else known.tests_saved

    def _for_sensitivity(self, known: Knowledge, current: int) -> Verdict:
        best, short = self._best(known), self._short(known)
        if self.within_cap is None:
            return Verdict("conflict", "goal_or_cap", sides=(best,))
        if short[self.within_cap]:
            nearer = self.within_cap if self.within_cap < current else None
            return Verdict("conflict", "goal_or_cap", nearer, (best, self.within_cap))
        wanted = max(best, self.within_cap)
        if short[current]:
            return Verdict("change", "short", wanted)
        if known.extrapolated:
            return Verdict("collect", "no_audit")
        if current < self.within_cap:
            return self._raise(known, current, wanted, "over_cap", self.within_cap)
        likeliest, ample = known.sensitivity.best, self._aim + self.goal.tolerance
        # The threshold is right unless the next one that spares anybody also meets the goal.
        following = _lowest(known.share_referred < known.share_referred[current]) or current
        spare = following > current and self._surely(known.sensitivity, self._aim)[following]
        if spare and known.sensitivity.at_least(TOLERANCE_DOUBT)[current] > ample:
            # Each change is a request to the vendor, so wait for one that nearly finishes the job.
            nearly = self._aim + (likeliest[current] - self._aim) * LEFT_OVER
            furthest = highest(likeliest >= self._aim)
            enough = min(furthest, highest(likeliest > nearly) + 1)
            return self._raise(known, current, furthest, "beyond", enough)
        close = self.least <= likeliest[current] and (
            likeliest[current] <= ample or best < following
        )
        if (
            close
            and known.sensitivity.precision[current] <= PRECISION
            and not known.poorly_followed
        ):
            return Verdict("hold", "met")
        return Verdict("collect", "unclear")

    @property
    def _aim(self) -> float:
        return max(self.goal.target, self.least)

    def _best(self, known: Knowledge) -> int:
        """The highest step that meets the goal, with a little to spare unless it is surely safe."""
        likeliest = known.sensitivity.best
        to_spare = likeliest >= self._aim + self.goal.tolerance * SPARE
        return highest((likeliest >= self._aim) & (self.safe(known) | to_spare))

    def _short(self, known: Knowledge) -> Flags:
        # Testing only the sickest can bias the estimate either way, so a cut then needs more room.
        ruled_out = self._ruled_out(known, self.least if known.poorly_followed else self._aim)
        return ruled_out & (known.sensitivity.at_most(TOLERANCE_DOUBT) < self.least)

    def _for_workload(self, known: Knowledge, current: int) -> Verdict:
        """Each of these goals favours a higher threshold, so the lowest that meets it is best."""
        share, goal, margin = self._measure(known), self.goal.share, self.goal.margin
        ceiling = highest(known.sensitivity.at_least(TOLERANCE_DOUBT) >= self.least)
        under_floor = self._ruled_out(known, self.least)
        best, passable = _lowest(share.best >= goal), _lowest(share.best >= goal - margin)
        short = (share.at_most(self._doubt(RAISE_DOUBT)) < goal) & (
            share.at_most(TOLERANCE_DOUBT) < goal - margin
        )
        # What keeps the floor is offered with a margin, as it would be for a raise.
        kept = highest(self.safe(known))
        if self.within_cap is None:
            return Verdict("conflict", "cap_or_floor", sides=(kept,))
        if under_floor[self.within_cap]:
            return Verdict("conflict", "cap_or_floor", sides=(self.within_cap, kept))
        if short[~under_floor].all():
            rescue = max(kept, self.within_cap) if under_floor[current] else None
            if best is None:
                return Verdict("conflict", "out_of_reach", rescue, (kept,))
            return Verdict("conflict", "goal_or_floor", rescue, (best, kept))
        if best is None or passable is None:
            return Verdict("collect", "unclear")
        wanted = max(best, self.within_cap)
        if under_floor[current]:
            return Verdict("change", "under_floor", max(min(wanted, ceiling), self.within_cap))
        if short[current] and best > current:
            return self._raise(known, current, wanted, "short", max(passable, current + 1))
        if current < self.within_cap:
            return self._raise(known, current, wanted, "over_cap", self.within_cap)
        beyond = self._surely(share, goal) & (share.at_least(TOLERANCE_DOUBT) > goal + margin)
        if wanted < current and beyond[current]:
            return Verdict("change", "beyond", wanted)
        close = share.best[current] >= goal - margin
        doubt = RANGE_DOUBT if known.extrapolated else TOLERANCE_DOUBT
        if close and known.sensitivity.at_least(doubt)[current] >= self.least:
            return Verdict("hold", "met")
        return Verdict("collect", "no_audit" if known.extrapolated and close else "unclear")

    def _raise(
        self, known: Knowledge, current: int, wanted: int, ground: Ground, enough: int
    ) -> Verdict:
        """As far toward the wanted step as is safe, provided that is far enough to be worth it."""
        step = min(wanted, highest(self.safe(known)))
        if self.barred(known):
            return Verdict("collect", "raise_barred")
        if step < enough or step <= current:
            return Verdict("collect", "raise_unproven")
        return Verdict("change", ground, step)

    def _ruled_out(self, known: Knowledge, sensitivity: float) -> Flags:
        doubt = RANGE_DOUBT if known.extrapolated else CUT_DOUBT
        drawn = known.sensitivity.at_most(self._doubt(doubt)) < sensitivity
        # Draws lean on a model, which must not condemn a threshold that has missed no known case.
        return drawn & (known.reported.high < 1)

    def _doubt(self, usual: float) -> float:
        return min(usual * self.leniency * (REFINING if self.refining else 1), MOST_DOUBT)

    def _surely(self, share: Share, goal: float) -> Flags:
        return share.at_least(self._doubt(RAISE_DOUBT)) > goal


def highest(steps: Flags) -> int:
    # Zero flags everyone, so it always keeps sensitivity.
    return int(np.flatnonzero(steps).max(initial=0))


def _lowest(steps: Flags) -> int | None:
    return int(steps.argmax()) if steps.any() else None
