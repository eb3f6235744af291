"""How many people and tests a month brings, at today's thresholds or at another."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from itsc.schemas.protocol import audited, referred
from itsc.schemas.recommendation import Forecast
from itsc.stats.arrays import Flags, Floats
from itsc.stats.counts import Assumptions
from itsc.stats.decision.posterior import Posterior, lowest
from itsc.stats.decision.savings import NO_POOLS, Savings

LATEST_MONTHS = 3
# The first or last month is probably not a whole one if it is under this part of its neighbour.
UNFINISHED = 0.9
# Of the people below the threshold: the default audit, and the least that a cap may leave.
USUAL_SHARE, SMALLEST_SHARE = 0.1, 0.02


@dataclass(frozen=True)
class Allowance:
    """The cartridges that an audit may take each month."""

    cap: int | None = None  # on all tests
    budget: int | None = None  # as set for the audit

    def least(self, below: Floats) -> Floats:
        """For this many people below the threshold, however tight the cap."""
        return np.minimum(self.budget, below) if self.budget else SMALLEST_SHARE * below

    def room(self, below: Floats, committed: Floats) -> Floats:
        """What the cap leaves once other tests are `committed`."""
        return np.maximum((self.cap or np.inf) - committed, self.least(below))

    def usual(self, below: Floats, committed: Floats) -> Floats:
        if self.budget:
            return self.least(below)
        return np.minimum(USUAL_SHARE * below, self.room(below, committed))


@dataclass(frozen=True)
class TypicalMonth:
    """A typical recent month."""

    people: float
    # Shares of those whom the algorithm does not refer.
    audited: float = 0.0
    otherwise_tested: float = 0.0
    follow_through: float = 1.0  # the share of the referred who have a result
    months: int = LATEST_MONTHS  # that it is the mean of
    savings: Savings = NO_POOLS

    @classmethod
    def of(cls, timeline: pl.DataFrame, assumptions: Assumptions) -> Self:
        recent = whole_months(monthly(timeline, assumptions)).drop("month").rows()[-LATEST_MONTHS:]
        people, sent, picked, others, verified = np.reshape(recent, (-1, 5)).sum(axis=0).tolist()
        rest = max(people - sent, 1)
        followed = verified / sent if verified else 1.0
        count = max(len(recent), 1)
        savings = Savings.of(timeline, assumptions.algorithm)
        return cls(people / count, picked / rest, others / rest, followed, count, savings)

    def tests(self, posterior: Posterior) -> Floats:
        """Cartridges at every threshold, with audits, clinical referrals and pools as now."""
        return self.tests_for(posterior.share_referred)

    def tests_for(self, sent: Floats) -> Floats:
        """If the algorithm refers these shares of the people."""
        below = (1 - sent) * (self.audited + self.otherwise_tested) * self.savings.unreferred
        return self.people * (self.savings.for_the_referred(sent) + below)

    def samples_for(self, sent: float) -> float | None:
        """The people tested, if pools make that more than the cartridges."""
        singly = replace(self, savings=NO_POOLS)
        return None if self == singly else float(singly.tests_for(np.array(sent)))

    def below(self, sent: Floats) -> Floats:
        """The people whom the algorithm does not refer."""
        return self.people * (1 - sent)

    def committed(self, sent: Floats) -> Floats:
        """Cartridges for all but the audit."""
        return replace(self, audited=0).tests_for(sent)

    def audit_tests(self, sent: float) -> float:
        return self.people * (1 - sent) * self.audited * self.savings.unreferred

    def fits(self, allowance: Allowance, sent: Floats) -> Flags:
        """Whether the cap leaves room for the smallest audit that a plan would ask for."""
        needed = self.committed(sent) + allowance.least(self.below(sent))
        return needed <= (allowance.cap or np.inf)

    def within(self, allowance: Allowance, posterior: Posterior) -> int | None:
        """The lowest step that fits the cap."""
        return lowest(self.fits(allowance, posterior.share_referred))

    def with_audit(self, at: Forecast, tests: float, samples: float) -> Forecast:
        """A forecast with an audit of this size in place of the present one."""
        sent = np.array(1 - at.tests_saved)
        people = float(replace(self, savings=NO_POOLS).committed(sent)) + samples
        needed = float(self.committed(sent)) + tests
        pooled = people if people > needed + 0.5 else None
        return replace(at, tests=needed, audit_tests=tests, samples=pooled)

    def scale(self, posterior: Posterior) -> float:
        """Turns a count in the data into a count for a month."""
        return self.people / max(posterior.estimate.screened, 1)

    def forecast(self, posterior: Posterior, step: int) -> Forecast:
        return Forecast(
            threshold=float(posterior.thresholds[step]),
            sensitivity=posterior.sensitivity_at(step),
            tests_saved=float(1 - posterior.share_referred[step]),
            positivity=float(
                posterior.yields.found[step] / max(posterior.yields.referred[step], 1)
            ),
            tests=float(self.tests(posterior)[step]),
            found=posterior.cases_between(step, None, self.scale(posterior)),
            missed=posterior.cases_between(0, step, self.scale(posterior)),
            samples=self.samples_for(posterior.share_referred[step]),
            audit_tests=self.audit_tests(float(posterior.share_referred[step])),
        )


def monthly(timeline: pl.DataFrame, assumptions: Assumptions) -> pl.DataFrame:
    """People, and those of them who needed a test, whether or not they got one."""
    sent, audit = referred(assumptions.algorithm), audited(assumptions.algorithm)
    due = pl.when(pl.col("referral").is_null()).then("tested").otherwise("screened")
    return (
        timeline.group_by("month")
        .agg(
            people=pl.col("screened").sum(),
            referred=(pl.col("screened") * sent).sum(),
            audited=(due * audit).sum(),
            others=(due * (~sent & ~audit)).sum(),
            verified=(pl.col("verified") * sent).sum(),
        )
        .sort("month")
    )


def whole_months(months: pl.DataFrame) -> pl.DataFrame:
    """Rows of `monthly`, without a first or last month that looks unfinished."""
    people, start, stop = months["people"], 0, len(months)
    if stop > 1 and people[-1] < UNFINISHED * people[-2]:
        stop -= 1
    if stop > 1 and people[0] < UNFINISHED * people[1]:
        start = 1
    return months[start:stop]


def as_flagged_today(
    timeline: pl.DataFrame, thresholds: Floats, in_force: Mapping[tuple[str, str], float]
) -> pl.DataFrame:
    """Past months at the thresholds now in force, where a timeline can tell who has which."""
    if not all(subgroup in ("all", "site") for subgroup, _ in in_force):
        return timeline
    steps = {level: int(np.searchsorted(thresholds, t)) for (_, level), t in in_force.items()}
    step = pl.col("site").replace_strict(steps, default=steps["all"], return_dtype=pl.Int32)
    # Those whom a raise has since spared would no longer be tested.
    return timeline.with_columns(
        flagged=pl.col("step") >= step, tested=pl.col("tested") * ~pl.col("flagged")
    )


def present_demand(
    timeline: pl.DataFrame,
    assumptions: Assumptions,
    thresholds: Floats,
    in_force: Mapping[tuple[str, str], float],
) -> float:
    """Tests a month at the thresholds now in force: a typical month's, or the latest if more."""
    # A paired read that decided nothing causes no tests.
    timeline = timeline.filter("decided")
    month = TypicalMonth.of(timeline, assumptions)
    months = monthly(as_flagged_today(timeline, thresholds, in_force), assumptions)
    if months.is_empty():
        return 0.0
    people, sent, picked, others, _ = months.drop("month").to_numpy().T.astype(float)
    below = (picked + others) * month.savings.unreferred
    tests = people * month.savings.for_the_referred(sent / people) + below
    typical = month.people * tests[-LATEST_MONTHS:].sum() / people[-LATEST_MONTHS:].sum()
    return round(float(max(typical, tests[-1])), 6)
