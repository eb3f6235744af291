"""The ITSC decision, from draws alone. Thresholds here are steps: positions on the grid.

A threshold changes only when two things hold at once. The goal is all but ruled out, at a level
strict enough to bear a look every day, and the threshold is probably outside the tolerance too.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from itsc.schemas.goals import Goal, Limits
from itsc.schemas.recommendation import Decision
from itsc.stats.decision.posterior import RANGE_DOUBT, Knowledge, Share
from itsc.stats.estimation.evidence import Flags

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
NO_RESULTS = "too many of those sent for a test have no result"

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
        return known.sensitivity.at_least(UNSAFE_DOUBT * min(self.leniency, 1)) >= self.least

    def barred(self, known: Knowledge) -> str:
        """Why this group's threshold may not be raised, if it may not."""
        return self.bar or (NO_RESULTS if known.poorly_followed else "")

    def alike(self, known: Knowledge, one: int, other: int) -> bool:
        """Whether two steps serve the goal equally, to within its tolerance."""
        share = self._measure(known).best
        return bool(abs(share[one] - share[other]) <= self.goal.margin)

    def _measure(self, known: Knowledge) -> Share:
        if self.goal.kind == "sensitivity":
            return known.sensitivity
        return known.positivity if self.goal.kind in ("positivity", "nnt") else known.tests_saved

    def _for_sensitivity(self, known: Knowledge, current: int) -> Verdict:
        likeliest, aim = known.sensitivity.best, max(self.goal.target, self.least)
        to_spare = likeliest >= aim + self.goal.tolerance * SPARE
        best = highest((likeliest >= aim) & (self.safe(known) | to_spare))
        # Testing only the sickest can bias the estimate either way, so a cut then needs more room.
        short = self._ruled_out(known, self.least if known.poorly_followed else aim)
        short &= known.sensitivity.at_most(TOLERANCE_DOUBT) < self.least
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
        return self._hold_or_raise(known, current, aim)

    def _hold_or_raise(self, known: Knowledge, current: int, aim: float) -> Verdict:
        sensitivity, ample = known.sensitivity, aim + self.goal.tolerance
        today, furthest = sensitivity.best[current], highest(sensitivity.best >= aim)
        # The threshold is right unless the next one that spares anybody also meets the goal.
        following = _lowest(known.share_referred < known.share_referred[current])
        room = following is not None and following <= furthest
        beyond = sensitivity.at_least(TOLERANCE_DOUBT)[current] > ample
        if room and beyond and self._surely(sensitivity, aim)[following]:
            # Each change is a request to the vendor, so wait for one that nearly finishes the job.
            nearly = max(aim + (today - aim) * LEFT_OVER, self.least + PRECISION / 2)
            enough = min(furthest, highest(sensitivity.best > nearly) + 1)
            return self._raise(known, current, furthest, "beyond", enough)
        close = self.least <= today and (today <= ample or not room)
        sure = sensitivity.precision[current] <= PRECISION and not known.poorly_followed
        return Verdict("hold", "met") if close and sure else Verdict("collect", "unclear")

    def _for_workload(self, known: Knowledge, current: int) -> Verdict:
        """Each of these goals favours a higher threshold, so the lowest that meets it is best."""
        share, goal = self._measure(known), self.goal.share
        best, under_floor = _lowest(share.best >= goal), self._ruled_out(known, self.least)
        short = share.at_most(self._doubt(RAISE_DOUBT)) < goal
        short &= share.at_most(TOLERANCE_DOUBT) < goal - self.goal.margin
        safest = highest(self.safe(known))
        if self.within_cap is None:
            return Verdict("conflict", "cap_or_floor", sides=(safest,))
        if under_floor[self.within_cap]:
            return Verdict("conflict", "cap_or_floor", sides=(self.within_cap, safest))
        rescue = max(safest, self.within_cap) if under_floor[current] else None
        if short[~under_floor].all():
            if best is None:
                return Verdict("conflict", "out_of_reach", rescue, (safest,))
            return Verdict("conflict", "goal_or_floor", rescue, (best, safest))
        wanted = max(current if best is None else best, self.within_cap)
        if rescue is not None:
            return Verdict("change", "under_floor", min(wanted, rescue))
        if short[current] and best is not None:
            # Without an audit no more evidence will come, so half of the way is worth taking.
            halfway = (goal - share.best[current]) / 2 * known.extrapolated
            enough = _lowest(share.best >= goal - max(self.goal.margin, halfway))
            return self._raise(known, current, wanted, "short", enough or 0)
        if current < self.within_cap:
            return self._raise(known, current, wanted, "over_cap", self.within_cap)
        return self._hold_or_cut(known, current, wanted)

    def _hold_or_cut(self, known: Knowledge, current: int, wanted: int) -> Verdict:
        share, goal, margin = self._measure(known), self.goal.share, self.goal.margin
        beyond = self._surely(share, goal) & (share.at_least(TOLERANCE_DOUBT) > goal + margin)
        if wanted < current and beyond[current]:
            return Verdict("change", "beyond", wanted)
        doubt = RANGE_DOUBT if known.extrapolated else TOLERANCE_DOUBT
        above_floor = known.sensitivity.at_least(doubt)[current] >= self.least
        if share.best[current] >= goal - margin and above_floor:
            return Verdict("hold", "met")
        return Verdict("collect", "unclear")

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
        if known.extrapolated:
            return known.reported.high < sensitivity
        drawn = known.sensitivity.at_most(self._doubt(CUT_DOUBT)) < sensitivity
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
