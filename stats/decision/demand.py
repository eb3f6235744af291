"""How many people and tests a month brings, at today's thresholds or at another."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from itsc.schemas.protocol import audited, referred
from itsc.schemas.recommendation import Forecast
from itsc.stats.arrays import Floats
from itsc.stats.counts import Assumptions
from itsc.stats.decision.posterior import Posterior
from itsc.stats.decision.savings import NO_POOLS, Savings

LATEST_MONTHS = 3
# The first or last month is probably not a whole one if it is under this part of its neighbour.
UNFINISHED = 0.9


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
        months = [row[1:] for row in monthly(timeline, assumptions).rows()]
        if len(months) > 1 and months[-1][0] < UNFINISHED * months[-2][0]:
            months = months[:-1]
        if len(months) > 1 and months[0][0] < UNFINISHED * months[1][0]:
            months = months[1:]
        recent = months[-LATEST_MONTHS:]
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

    def within(self, cap: int | None, posterior: Posterior) -> int | None:
        """The lowest step that needs no more tests than the cap."""
        fits = self.tests(posterior) <= (cap or np.inf)
        return int(fits.argmax()) if fits.any() else None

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
    if all(subgroup in ("all", "site") for subgroup, _ in in_force):
        steps = {level: int(np.searchsorted(thresholds, t)) for (_, level), t in in_force.items()}
        step = pl.col("site").replace_strict(steps, default=steps["all"], return_dtype=pl.Int32)
        # Those whom a raise has since spared would no longer be tested.
        timeline = timeline.with_columns(
            flagged=pl.col("step") >= step, tested=pl.col("tested") * ~pl.col("flagged")
        )
    months = monthly(timeline, assumptions)
    if months.is_empty():
        return 0.0
    people, sent, picked, others, _ = months.drop("month").to_numpy().T.astype(float)
    below = (picked + others) * month.savings.unreferred
    tests = people * month.savings.for_the_referred(sent / people) + below
    typical = month.people * tests[-LATEST_MONTHS:].sum() / people[-LATEST_MONTHS:].sum()
    return round(float(max(typical, tests[-1])), 6)
