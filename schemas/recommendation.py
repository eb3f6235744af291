"""What a round of calibration concludes. These are stored, so a new field needs a default."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Literal, Self

from itsc.schemas.counts import EVERYONE
from itsc.schemas.doubts import Doubt
from itsc.schemas.goals import Goal, Limits
from itsc.schemas.messages import Message

Decision = Literal["hold", "change", "collect", "conflict", "fix_data"]
Strength = Literal["firm", "provisional"]
Ground = Literal[
    "met",
    "short",  # of the goal
    "beyond",  # the goal, at a needless cost
    "under_floor",
    "over_cap",
    "few_cases",
    "few_people",  # for any figure to be shown
    "implausible",  # the counts are
    "flagged_only",
    "no_audit",
    "unclear",
    "results_missing",  # too many of them, to trust the estimate
    "false_positives",  # Xpert's may account for the shortfall
    "other_threshold",  # than the recorded one is in use
    "symptom_referral",  # makes up the shortfall, but is not in the settings
    "raise_unproven",
    "raise_barred",
    "goal_or_cap",
    "goal_or_floor",
    "cap_or_floor",
    "out_of_reach",
    "best_use",
    "better_use",
    "follows",  # everyone's change, for want of evidence of its own
]


@dataclass(frozen=True)
class Interval:
    """An estimate with 95% limits. With no estimate, the limits are only a range."""

    estimate: float | None
    low: float | None
    high: float | None

    def spanning(self, *others: Interval) -> Interval:
        """The same estimate, with limits that hold the others' too."""
        ends = [end for each in (self, *others) for end in (each.low, each.high) if end is not None]
        return self if self.low is None else Interval(self.estimate, min(ends), max(ends))


@dataclass(frozen=True)
class Forecast:
    """A typical recent month at one threshold."""

    threshold: float
    sensitivity: Interval
    tests_saved: float
    positivity: float
    tests: float  # cartridges for the referred, with audits and clinical referrals
    found: Interval
    missed: Interval
    samples: float | None = None  # people tested, where pools make that more than `tests`
    audit_tests: float = 0  # those of `tests` that the audit takes

    @classmethod
    def unknown(cls, threshold: float) -> Self:
        none = Interval(None, None, None)
        return cls(threshold, none, 0, 0, 0, none, none)


@dataclass(frozen=True)
class PoolingPlan:
    """Low scores go untested, the middle ones are pooled, and high ones are tested singly."""

    pool_size: int
    pool_from: float
    single_from: float | None  # None if no score is tested singly
    pooled: float  # people
    single: float
    cartridges: float  # retests included
    lost: float  # people with TB whom the pools miss
    missed: Interval  # those, and the people with TB who are left untested
    sensitivity: Interval  # after that loss


@dataclass(frozen=True)
class AuditBand:
    """Test every nth person who scores at least `start` and less than `stop`."""

    start: float
    stop: float
    every: int
    tests_per_month: float  # cartridges
    samples_per_month: float | None = None  # where pools make that more


@dataclass(frozen=True)
class PoolingGain:
    """What an audit's cartridges would do in pools."""

    pool_size: int
    speed: float  # times as fast
    months: int | None  # to settle the question, if two years would
    samples_per_month: float


@dataclass(frozen=True)
class AuditPlan:
    bands: tuple[AuditBand, ...]
    tests: int  # cartridges
    months: float
    precision: float | None = None  # half the width of the 95% interval that it should give
    # False if two years of it would not settle the question. Then either of these would:
    settles: bool = True
    share_needed: float | None = None  # of those below the threshold, audited for two years
    study_tests: int | None = None  # below the threshold, in a study that tests everyone
    study_months: int | None = None
    pool_size: int = 1
    if_pooled: PoolingGain | None = None  # where single tests are much slower

    @property
    def tests_per_month(self) -> float:
        return sum(band.tests_per_month for band in self.bands)

    @property
    def samples_per_month(self) -> float:
        return sum(band.samples_per_month or band.tests_per_month for band in self.bands)


@dataclass(frozen=True)
class Instruction:
    """The threshold that some people have, and the one that they are to have."""

    subgroup: str
    level: str
    now: float
    then: float


@dataclass(frozen=True)
class Order:
    """Cartridges for a month, after missing sputum and with repeated runs."""

    use: int  # as expected, at the costliest stage of putting the plan in place
    cartridges: int  # enough for that in nine months of ten
    afterwards: int  # the same, once the plan's thresholds and audit are both in place
    months: int  # of data behind it


@dataclass(frozen=True)
class Plan:
    """What one CAD version is to do. Every report, alert and command shows this one."""

    threshold: float  # for everyone who is not in `own`
    own: tuple[Instruction, ...]  # groups that end at another threshold, or move alone
    month: Forecast  # at those thresholds, with this audit
    audit: AuditPlan | None
    extra_missed: Interval | None = None  # people with TB a month, if any threshold moves
    order: Order | None = None  # None if this version's scores send nobody for a test

    @property
    def highest(self) -> float:
        return max([self.threshold, *(each.then for each in self.own)])


@dataclass(frozen=True)
class Supply:
    """What to order for all the CAD versions in use."""

    orders: tuple[Order, ...]
    unplanned: tuple[str, ...]  # the versions that have no figures to order by
    cap: int | None  # on the programme's tests

    @classmethod
    def of(cls, plans: Mapping[str, Plan | None], cap: int | None) -> Self:
        orders = tuple(plan.order for plan in plans.values() if plan and plan.order)
        return cls(orders, tuple(name for name, plan in plans.items() if plan is None), cap)

    @property
    def versions(self) -> int:
        return len(self.orders) + len(self.unplanned)

    @property
    def cartridges(self) -> int:
        """Versions are busy in the same months, so their margins add up too."""
        return sum(order.cartridges for order in self.orders)


@dataclass(frozen=True)
class Recommendation:
    decision: Decision
    ground: Ground
    goal: Goal
    limits: Limits
    now: Forecast  # at the threshold in force
    then: Forecast | None = None  # at the recommended one: the same for hold, none for collect
    extra_missed: Interval | None = None  # people with TB a month; negative after a cut
    share_lost: float | None = None  # of the cases found today, by a raise
    sides: tuple[Forecast, ...] = ()  # in a conflict, the best for the goal and for the limits
    cases_needed: int | None = None  # on the ground `few_cases`
    people_needed: int | None = None  # on the ground `few_people`
    raise_bar: Message | None = None  # what stands in the way, on the ground `raise_barred`
    audit: AuditPlan | None = None
    subgroup: str = EVERYONE
    level: str = EVERYONE
    doubts: tuple[Doubt, ...] = ()  # the causes of `fix_data`
    strength: Strength | None = None  # of a change or a hold
    # Where sites or groups differ, all the thresholds in force. `now` is then their joint effect.
    thresholds_in_force: tuple[float, ...] = ()
    false_positives: float | None = None  # the rate taken out of the figures, if itsc chose one
    recheck: bool = False  # the answer turns on them, so second samples are asked for
    recent_only: bool = False  # sensitivity has fallen, so earlier data is set aside
    symptoms_counted: bool = False  # as a reason for referral, though the settings do not say so
    # A month that eases a conflict with the cap. Its cartridges include audits and referrals.
    way_out: PoolingPlan | None = None
    # Cases in other regions that the figures draw on: 0 if this one proved unlike them.
    borrowed: int | None = None
    plan: Plan | None = None  # on everyone's recommendation, unless there are no figures

    @property
    def current_threshold(self) -> float:
        return self.now.threshold

    @property
    def recommended_threshold(self) -> float | None:
        return self.then.threshold if self.then else None

    @property
    def new_threshold(self) -> float | None:
        """Where to move to, if anywhere. A conflict too may call for a cut meanwhile."""
        moves = self.recommended_threshold != self.current_threshold
        # Sites that differ may all be brought to the usual threshold.
        return self.recommended_threshold if moves or self.decision == "change" else None

    @property
    def on_balance(self) -> bool:
        """A provisional cut can answer a shortfall that is plain: only its size is then unsure."""
        plainly_short = (self.now.sensitivity.high or 1) < (self.goal.sensitivity or 0)
        return self.strength == "provisional" and not plainly_short

    @property
    def lowers(self) -> bool:
        """Whether the new threshold sends more people for a test."""
        if self.then and self.thresholds_in_force:
            return self.share_lost is None and self.new_threshold is not None
        return self.new_threshold is not None and self.new_threshold < self.current_threshold

    @property
    def instructions(self) -> list[Instruction]:
        """What to set, and in that order, as a threshold for everyone replaces each group's."""
        own = self.plan.own if self.plan else ()
        if self.new_threshold is None:
            return [each for each in own if each.then != each.now]
        first = Instruction(self.subgroup, self.level, self.current_threshold, self.new_threshold)
        return [first, *own]

    @property
    def by_group(self) -> bool:
        """Whether the plan takes more than one instruction for everyone."""
        return any(each.subgroup != self.subgroup for each in self.instructions)

    def threshold_for(self, subgroup: str, level: str, now: float) -> float:
        """What the plan gives a group whose threshold is `now`."""
        reaching = (each for each in self.instructions if each.subgroup in (EVERYONE, subgroup))
        found = [each.then for each in reaching if each.subgroup == EVERYONE or each.level == level]
        return found[-1] if found else now

    @property
    def planned(self) -> Forecast:
        return self.plan.month if self.plan else self.then or self.now

    @property
    def extra_tests(self) -> float:
        """A month, for the change of threshold and not of the audit. Negative if it saves tests."""
        now, then = self.now, self.then or self.now
        return (then.tests - then.audit_tests) - (now.tests - now.audit_tests)


@dataclass(frozen=True)
class Drift:
    """Scores at these sites have followed another distribution since this month."""

    since: date
    sites: tuple[str, ...]  # none means the programme as a whole
    shift: float  # the most that any threshold's flagged share has moved; negative if it fell
    explained: bool


@dataclass(frozen=True)
class Shortfall:
    """A group whose sensitivity is clearly under the goal, or under the minimum."""

    subgroup: str
    level: str
    sensitivity: Interval

    @property
    def at_best(self) -> float:
        found = self.sensitivity
        return (found.high or 0) if found.estimate is None else found.estimate
