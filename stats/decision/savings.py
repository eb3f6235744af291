"""What a programme's pools save and lose, as it has lately been running them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from itsc.schemas.protocol import FLAGGED, LARGEST_POOL, Algorithm, referred
from itsc.stats.arrays import Floats
from itsc.stats.estimation.estimate import Estimate

# Fewer months than a typical month is the mean of, so that a start of pooling shows soon.
MONTHS = 2
# People whom a cut would add are taken to be tested as this lowest share of the flagged are.
LOWEST_FLAGGED = 0.25
FEWEST_POOLED = 20


@dataclass(frozen=True)
class Savings:
    """Cartridges for each person tested, retests included. One stands for no pooling."""

    pool_size: int = 1
    unreferred: float = 1.0
    referred: float = 1.0
    lowest_flagged: float = 1.0
    share_referred: float = 0.0  # of the people, in those months
    pooled_by_step: tuple[tuple[int, float], ...] = ()  # the share of the referred who were pooled

    @classmethod
    def of(cls, timeline: pl.DataFrame, algorithm: Algorithm) -> Self:
        if not timeline["pooled"].sum():
            return cls()
        months = timeline.filter(pl.col("tested") > 0)["month"].unique().top_k(MONTHS)
        rows = timeline.filter(pl.col("month").is_in(months.implode())).sort("step")
        pooled, pools = rows["pooled"].sum(), rows["pool_cartridges"].sum()
        if pooled < FEWEST_POOLED:
            return cls()
        sent, step, flagged = referred(algorithm), pl.col("step"), pl.col("screened") * FLAGGED
        lowest = step <= step.filter(flagged.cum_sum() >= LOWEST_FLAGGED * flagged.sum()).min()

        def rate(who: pl.Expr) -> pl.Expr:
            used, tested, some = (
                (pl.col(name) * who).sum() for name in ("cartridges", "tested", "pooled")
            )
            return pl.when(some > 0).then((used / tested).clip(upper_bound=1)).otherwise(1.0)

        figures = rows.select(
            unreferred=rate(~sent),
            referred=rate(sent),
            lowest_flagged=rate(FLAGGED & lowest),
            share_referred=(pl.col("screened") * sent).sum() / pl.col("screened").sum(),
        )
        size = min(round(float(pooled) / float(pools)), LARGEST_POOL)
        by_step = rows.filter(sent & (pl.col("tested") > 0)).group_by(step, maintain_order=True)
        shares = by_step.agg(pl.sum("pooled") / pl.sum("tested")).rows()
        return cls(size, **figures.row(0, named=True), pooled_by_step=tuple(shares))

    def for_the_referred(self, sent: Floats) -> Floats:
        """Cartridges for each person screened, if the algorithm refers these shares of them."""
        if self.referred == 1:
            return sent
        moved = (sent - self.share_referred) * self.lowest_flagged
        needed = self.share_referred * self.referred + moved
        return np.clip(needed, sent * min(self.referred, self.lowest_flagged), sent)

    def diluted(self, estimate: Estimate, step: int) -> float:
        """The share of all cases that would be referred at a step, and then missed by a pool."""
        evidence, cases = estimate.evidence, estimate.completed.imputation.best
        if not (self.pooled_by_step and cases.any()):
            return 0.0
        pooled = np.interp(evidence.step, *np.transpose(self.pooled_by_step))
        sent = (evidence.step >= step) | evidence.on_symptoms
        return float((1 - evidence.pool_sensitivity) * (cases * pooled)[sent].sum() / cases.sum())


NO_POOLS = Savings()
