"""CAD-guided pooling: leave low scores untested, pool the middle, and test high scores singly.

The method and its rounding are those of Codlin, Vo, Garg and colleagues (2024,
doi 10.1186/s44263-024-00081-2). The cases that dilution loses are added here.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from itsc.schemas.recommendation import Interval, PoolingPlan
from itsc.stats.arrays import Flags, Floats
from itsc.stats.decision.posterior import ROUNDING_ERROR, Posterior
from itsc.stats.estimation.yields import Yield
from itsc.stats.planning.pools import SINGLY, Pool

Split = tuple[int, int]  # the step from which people are tested, and from which singly


@dataclass(frozen=True)
class Splits:
    """Figures for every split, as arrays. A last column stands for testing nobody singly.

    People who are referred on symptoms are pooled too, unless their score is in the top range.
    """

    posterior: Posterior
    pool: Pool
    population: float
    prevalence: float | None = None

    @cached_property
    def referred(self) -> Floats:
        """People with TB, and people without, at each threshold."""
        return self._scaled(self.posterior.yields)

    @cached_property
    def single(self) -> Floats:
        return np.pad(self._scaled(self.posterior.estimate.cad), [(0, 0), (0, 1)])

    @cached_property
    def pooled(self) -> Floats:
        return np.maximum(self.referred[..., None] - self.single[:, None], 0)

    @cached_property
    def cartridges(self) -> Floats:
        (cases, others), people = self.pooled, self.pooled.sum(axis=0)
        detected = cases + self.posterior.estimate.false_rate * others
        rate = self.pool.cartridges(detected / np.maximum(people, 1e-9)).round(4)
        needed = np.ceil((rate * people).round(6)) + self.single.sum(axis=0)
        start, single_from = np.indices(needed.shape)
        return np.where(start <= single_from, needed, np.inf)

    @cached_property
    def lost(self) -> Floats:
        return np.asarray((1 - self.pool.sensitivity) * self.pooled[0])

    @cached_property
    def sensitivity(self) -> Floats:
        """After dilution."""
        cases = self.referred[0]
        return np.asarray((cases[:, None] - self.lost) / cases[0] + ROUNDING_ERROR)

    def plan(self, split: Split) -> PoolingPlan:
        start, single_from = split
        thresholds = self.posterior.thresholds.tolist()
        kept = float(1 - self.lost[split] / max(self.referred[0, start], 1e-9))
        before = vars(self.posterior.sensitivity_at(start)).values()
        lost, scale = float(self.lost[split]), self.referred[0, 0] / self.posterior.yields.found[0]
        untested = vars(self.posterior.cases_between(0, start, scale)).values()
        return PoolingPlan(
            pool_size=self.pool.size,
            pool_from=thresholds[start],
            single_from=[*thresholds, None][single_from],
            pooled=float(self.pooled[:, start, single_from].sum()),
            single=float(self.single[:, single_from].sum()),
            cartridges=float(self.cartridges[split]),
            lost=lost,
            missed=Interval(*(None if cases is None else cases + lost for cases in untested)),
            sensitivity=Interval(*(share and share * kept for share in before)),
        )

    def curve(self, start: int) -> pl.DataFrame:
        """What each score from which to test singly would take and lose."""
        steps = slice(start, len(self.posterior.thresholds))
        return pl.DataFrame(
            {
                "single_from": self.posterior.thresholds[steps],
                "cartridges": self.cartridges[start, steps],
                "cases_lost": self.lost[start, steps],
            }
        )

    def starting(self, lowest: int, highest: int) -> Flags:
        """The splits that start testing from one of these steps."""
        start = np.indices(self.cartridges.shape)[0]
        return np.asarray((lowest <= start) & (start <= highest) & np.isfinite(self.cartridges))

    def _scaled(self, rule: Yield) -> Floats:
        people = np.array([rule.found, rule.referred - rule.found])
        if self.prevalence is not None:
            people *= [[self.prevalence], [1 - self.prevalence]] / np.maximum(people[:, :1], 1e-9)
        return np.asarray(people * (self.population / people[:, 0].sum()))


def least(cost: Floats, among: Flags) -> Split:
    """Of equal splits this takes the highest, whose cut-offs are scores that people have."""
    flat = np.where(among, cost.round(6), np.inf).ravel()
    return divmod(len(flat) - 1 - int(flat[::-1].argmin()), len(cost.T))


def policies(splits: Splits, start: int, single_from: int | None) -> dict[str, PoolingPlan]:
    """The ways to test the people whom one threshold refers, from the dearest."""
    singly = replace(splits, pool=SINGLY)
    guided = least(splits.cartridges, splits.starting(start, start))
    plans = {
        "test_everyone": singly.plan((0, 0)),
        "cad_alone": singly.plan((start, start)),
        "pool_flagged": splits.plan((start, len(splits.posterior.thresholds))),
        "cad_guided": splits.plan(guided if single_from is None else (start, single_from)),
    }
    as_many = splits.starting(0, start) & (splits.sensitivity >= singly.sensitivity[start, start])
    if as_many.any() and splits.pool.sensitivity < 1 and not splits.posterior.extrapolated:
        plans["no_loss"] = splits.plan(least(splits.cartridges, as_many))
    return plans


def policy_table(
    splits: Splits, plans: dict[str, PoolingPlan], price: float | None
) -> pl.DataFrame:
    posterior, rows = splits.posterior, []
    for policy, plan in plans.items():
        step = posterior.step_of(plan.pool_from)
        cases, pooled = splits.referred[0], plan.pooled * (plan.pool_size > 1)
        rows.append(
            {
                "policy": policy,
                "pool_size": plan.pool_size,
                "rule_out": plan.pool_from,
                "single_from": plan.single_from,
                "untested": max(splits.population - plan.pooled - plan.single, 0),
                "pooled": pooled,
                "single": plan.pooled + plan.single - pooled,
                "cartridges": plan.cartridges,
                "cost": None if price is None else plan.cartridges * price,
                "cases_found": None
                if posterior.estimate.extrapolated[step]
                else cases[step] - plan.lost,
                "cases_untested": None if posterior.extrapolated else cases[0] - cases[step],
                "cases_lost": plan.lost,
                "sensitivity": plan.sensitivity.estimate,
                "sensitivity_low": plan.sensitivity.low,
                "sensitivity_high": plan.sensitivity.high,
            }
        )
    figures = pl.exclude("policy", "pool_size")
    return pl.DataFrame(rows).with_columns(figures.cast(pl.Float64).round(7))
