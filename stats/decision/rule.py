"""The ITSC decision, from draws alone. Thresholds here are steps: positions on the grid.

A threshold changes only when two things hold at once. The goal is all but ruled out, at a level
strict enough to bear a look every day, and the threshold is probably outside the tolerance too.
"""

from dataclasses import dataclass

from itsc.schemas.goals import Goal, Limits
from itsc.schemas.messages import Message
from itsc.schemas.recommendation import Decision, Ground, Strength
from itsc.stats.accuracy.intervals import TAIL
from itsc.stats.arrays import Flags
from itsc.stats.decision.posterior import Posterior, PosteriorShare, highest, lowest
from itsc.stats.decision.provisional import Provisional

# Chances of being wrong that one look may take. benchmarks/calibration.py measures what they
# add up to over two years of looks.
CUT_ALPHA = 0.005
RAISE_ALPHA = 0.0025
SAFETY_ALPHA = 0.02  # that a raise lands below the least sensitivity allowed
TOLERANCE_ALPHA = 0.25
LARGEST_ALPHA = 0.1
# A threshold that the rule itself chose, on early data, has less claim to be left alone.
REFINING = 10
# A hold says that sensitivity is known to within this.
PRECISION = 0.04
# With fewer confirmed cases, the estimate is the prior's and not the programme's.
MIN_CASES = 10
# A cut that is not surely safe aims this share of the tolerance above the goal.
SPARE = 0.5
# A raise may leave this share of the way to the goal.
LEFT_OVER = 0.2
# The mildly ill give sputum least, so a raise allows for more missed cases than the audit shows:
# by this part of the share of it that has no result.
ABSENT_MARGIN = 1 / 3


@dataclass(frozen=True)
class Verdict:
    decision: Decision
    ground: Ground
    step: int | None = None  # to change to; in a conflict, a cut that need not wait for its end
    sides: tuple[int, ...] = ()  # of a conflict
    strength: Strength = "firm"


@dataclass(frozen=True)
class Rule:
    goal: Goal
    limits: Limits
    within_cap: int | None = 0  # the lowest step that the cap on tests allows, if any does
    bar: Message | None = None  # why no raise is allowed
    refining: bool = False  # an earlier recommendation has been followed
    alpha_scale: float = 1.0  # scales each alpha: down for many groups, up for a standing change
    declined: bool = False  # a fall in sensitivity has been shown, which is evidence in itself
    rationed: bool = False  # tests go to the sickest, which can bias the estimate either way
    provisional: Provisional | None = None  # where firm evidence would take over a year
    diluted: float = 0.0  # the share of all cases that pools of the referred lose

    def decide(self, posterior: Posterior, current: int) -> Verdict:
        """One look at the evidence. docs/methods/calibration.md gives the rule as a table."""
        if posterior.estimate.confirmed < MIN_CASES:
            return Verdict("collect", "few_cases")
        if posterior.estimate.flagged_only:
            return Verdict("collect", "flagged_only")
        if self.goal.kind == "sensitivity":
            return self._for_sensitivity(posterior, current)
        return self._for_workload(posterior, current)

    @property
    def least(self) -> float:
        """The sensitivity under which no raise may land."""
        tolerated = self.goal.target - self.goal.tolerance if self.goal.sensitivity else 0
        return max(tolerated, self.limits.min_sensitivity or 0)

    def safe(self, posterior: Posterior, margin: float = 0) -> Flags:
        """The steps that surely keep the least sensitivity, with this much to spare."""
        low = posterior.sensitivity.lower(SAFETY_ALPHA * min(self.alpha_scale, 1))
        return low >= self.least + margin

    def margin(self, posterior: Posterior) -> float:
        """The sensitivity that a raise keeps in hand for missing sputum, and for dilution."""
        absent = posterior.estimate.evidence.audit_absent
        return (1 - self.least) * (1 - 1 / (1 + ABSENT_MARGIN * absent)) + self.diluted

    def alike(self, posterior: Posterior, one: int, other: int) -> bool:
        """Whether two steps serve the goal equally, to within its tolerance."""
        share = self._measure(posterior).best
        return bool(abs(share[one] - share[other]) <= self.goal.margin)

    def _measure(self, posterior: Posterior) -> PosteriorShare:
        if self.goal.kind == "sensitivity":
            return posterior.sensitivity
        return (
            posterior.positivity
            if self.goal.kind in ("positivity", "nnt")
            else posterior.tests_saved
        )

    def _for_sensitivity(self, posterior: Posterior, current: int) -> Verdict:
        likeliest, aim = posterior.sensitivity.best, max(self.goal.target, self.least)
        to_spare = likeliest >= aim + self.goal.tolerance * SPARE
        best = highest((likeliest >= aim) & (self.safe(posterior) | to_spare))
        short = self._ruled_out(posterior, self.least if self.rationed else aim)
        short &= posterior.sensitivity.upper(TOLERANCE_ALPHA) < self.least
        if self.within_cap is None:
            return Verdict("conflict", "goal_or_cap", sides=(best,))
        if short[self.within_cap]:
            nearer = self.within_cap if self.within_cap < current else None
            return Verdict("conflict", "goal_or_cap", nearer, (best, self.within_cap))
        wanted = max(best, self.within_cap)
        balance = None if self.rationed or posterior.extrapolated else self.provisional
        if balance and (short[current] or balance.short(posterior, current, self.least)):
            step = max(balance.landing(posterior, current, aim, self.least), self.within_cap)
            if step < current:
                return Verdict("change", "short", step, strength="provisional")
        if short[current]:
            return Verdict("change", "short", wanted)
        if posterior.extrapolated:
            return Verdict("collect", "no_audit")
        if current < self.within_cap:
            return self._raise(posterior, current, wanted, "over_cap", self.within_cap)
        verdict = self._hold_or_raise(posterior, current, aim + self.diluted)
        if verdict.ground == "unclear" and balance and balance.met(posterior, current, self.least):
            return Verdict("hold", "met", strength="provisional")
        return verdict

    def _hold_or_raise(self, posterior: Posterior, current: int, aim: float) -> Verdict:
        sensitivity, ample = posterior.sensitivity, aim + self.goal.tolerance
        today, furthest = sensitivity.best[current], highest(sensitivity.best >= aim)
        # The threshold is right unless the next one that spares anybody also meets the goal.
        following = lowest(posterior.share_referred < posterior.share_referred[current])
        room = following is not None and following <= furthest
        beyond = sensitivity.lower(TOLERANCE_ALPHA)[current] > ample
        if room and beyond and self._surely(sensitivity, aim)[following]:
            # Each change is a request to the vendor, so wait for one that nearly finishes the job.
            nearly = max(aim + (today - aim) * LEFT_OVER, self.least + PRECISION / 2)
            nearly += self.margin(posterior)
            enough = min(furthest, highest(sensitivity.best > nearly) + 1)
            return self._raise(posterior, current, furthest, "beyond", enough)
        close = self.least <= today and (today <= ample or not room)
        sure = sensitivity.precision[current] <= PRECISION and not self.rationed
        return Verdict("hold", "met") if close and sure else Verdict("collect", "unclear")

    def _for_workload(self, posterior: Posterior, current: int) -> Verdict:
        """Each of these goals favours a higher threshold, so the lowest that meets it is best."""
        share, goal = self._measure(posterior), self.goal.share
        best, under_floor = lowest(share.best >= goal), self._ruled_out(posterior, self.least)
        short = share.upper(self._alpha(RAISE_ALPHA)) < goal
        short &= share.upper(TOLERANCE_ALPHA) < goal - self.goal.margin
        safest = highest(self.safe(posterior))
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
            halfway = (goal - share.best[current]) / 2 * posterior.extrapolated
            enough = lowest(share.best >= goal - max(self.goal.margin, halfway))
            return self._raise(posterior, current, wanted, "short", enough or 0)
        if current < self.within_cap:
            return self._raise(posterior, current, wanted, "over_cap", self.within_cap)
        return self._hold_or_cut(posterior, current, wanted)

    def _hold_or_cut(self, posterior: Posterior, current: int, wanted: int) -> Verdict:
        share, goal, margin = self._measure(posterior), self.goal.share, self.goal.margin
        beyond = self._surely(share, goal) & (share.lower(TOLERANCE_ALPHA) > goal + margin)
        if wanted < current and beyond[current]:
            return Verdict("change", "beyond", wanted)
        alpha = TAIL if posterior.extrapolated else TOLERANCE_ALPHA
        above_floor = posterior.sensitivity.lower(alpha)[current] >= self.least
        if share.best[current] >= goal - margin and above_floor:
            return Verdict("hold", "met")
        return Verdict("collect", "unclear")

    def _raise(
        self, posterior: Posterior, current: int, wanted: int, ground: Ground, enough: int
    ) -> Verdict:
        """As far toward the wanted step as is safe, provided that is far enough to be worth it."""
        step = min(wanted, highest(self.safe(posterior, self.margin(posterior))))
        if self.bar:
            return Verdict("collect", "raise_barred")
        if step < enough or step <= current:
            return Verdict("collect", "raise_unproven")
        return Verdict("change", ground, step)

    def _ruled_out(self, posterior: Posterior, sensitivity: float) -> Flags:
        if posterior.extrapolated:
            return posterior.reported.high < sensitivity
        drawn = posterior.sensitivity.upper(self._alpha(CUT_ALPHA, cut=True)) < sensitivity
        # Draws lean on a model, which must not condemn a threshold that has missed no known case.
        return drawn & (posterior.reported.high < 1)

    def _alpha(self, usual: float, *, cut: bool = False) -> float:
        relaxed = self.refining or (self.declined and cut)
        return min(usual * self.alpha_scale * (REFINING if relaxed else 1), LARGEST_ALPHA)

    def _surely(self, share: PosteriorShare, goal: float) -> Flags:
        return share.lower(self._alpha(RAISE_ALPHA)) > goal
