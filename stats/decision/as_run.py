"""The programme as it is run, where sites or groups have thresholds of their own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from itsc.schemas.counts import ALL, EVERYONE, Group, is_recent
from itsc.schemas.recommendation import Drift, Forecast, Interval
from itsc.stats.accuracy.intervals import percentile_interval
from itsc.stats.arrays import Flags, Floats, divide
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.decision.demand import TypicalMonth
from itsc.stats.decision.posterior import ROUNDING_ERROR, Posterior, lowest
from itsc.stats.estimation.strata import KEY, strata
from itsc.stats.estimation.tallies import Tallies
from itsc.stats.monitoring.drift import superseded


def everyone_in(timeline: pl.DataFrame, assumptions: Assumptions) -> pl.DataFrame:
    """A TIMELINE's rows, with the further columns that make them everyone's COUNTS."""
    return timeline.join(strata(timeline, assumptions), on=KEY, nulls_equal=True).with_columns(
        subgroup=pl.lit(EVERYONE),
        level=pl.lit(EVERYONE),
        recent=is_recent(pl.max("month")),
    )


def at_own_thresholds(
    counts: Counts,
    timeline: pl.DataFrame,
    assumptions: Assumptions,
    in_force: Mapping[Group, float],
    drifts: tuple[Drift, ...],
    include_children: bool,
) -> Tallies:
    """Everyone, marked by whether the threshold of their own site, or else group, flags them."""
    subgroups = {subgroup for subgroup, _ in in_force} - {EVERYONE}
    by = "site" if "site" in subgroups else min(subgroups)
    cells = counts.cells.filter(subgroup=by)
    if cells.is_empty() and by == "site":
        adult = pl.col("child").ne_missing(True) | include_children
        cells = everyone_in(timeline.filter(~pl.col("excluded")), assumptions).filter(adult)
        cells = cells.join(superseded(timeline, drifts), on=["site", "month"], how="anti")
        cells = cells.with_columns(level="site")
    elif cells.is_empty():
        cells = counts.cells.filter(subgroup=EVERYONE)
    steps = {group: int(np.searchsorted(counts.thresholds, t)) for group, t in in_force.items()}
    own = {level: step for (subgroup, level), step in steps.items() if subgroup == by}
    today = pl.col("level").replace_strict(own, default=steps[ALL], return_dtype=pl.Int32)
    return Tallies.of(cells, assumptions.algorithm, today)


@dataclass(frozen=True)
class AsRun:
    """What several thresholds do together, from an estimate on `at_own_thresholds`."""

    posterior: Posterior
    month: TypicalMonth
    usual: float  # the threshold that most sites have

    @cached_property
    def referred(self) -> Flags:
        evidence = self.posterior.estimate.evidence
        return evidence.flagged_today | evidence.on_symptoms

    @property
    def share_referred(self) -> float:
        estimate = self.posterior.estimate
        return float(estimate.evidence.screened[self.referred].sum() / max(estimate.screened, 1))

    @property
    def tests(self) -> float:
        return float(self.month.tests_for(np.array(self.share_referred)))

    @property
    def found(self) -> float:
        return self._cases(self.referred)

    def equivalent_step(self, *, by_sensitivity: bool) -> int:
        """The single step that finds, or else refers, as many people: the rule judges that one."""
        posterior = self.posterior
        if by_sensitivity:
            step = lowest(posterior.yields.found <= self.found + ROUNDING_ERROR)
        else:
            step = lowest(posterior.share_referred <= self.share_referred + ROUNDING_ERROR)
        return len(posterior.thresholds) - 1 if step is None else step

    def forecast(self) -> Forecast:
        own = self._forecast()
        rivals = [replace(self, posterior=each).forecast() for each in self.posterior.rivals]
        return replace(
            own,
            sensitivity=own.sensitivity.spanning(*(each.sensitivity for each in rivals)),
            found=own.found.spanning(*(each.found for each in rivals)),
            missed=own.missed.spanning(*(each.missed for each in rivals)),
        )

    def _forecast(self) -> Forecast:
        completed, scale = self.posterior.estimate.completed, self.month.scale(self.posterior)
        found, missed = self.found, self._cases(~self.referred)
        finds, misses = completed.total(self.referred, 0), completed.total(~self.referred, 1)
        sent = self.share_referred * self.posterior.estimate.screened
        return Forecast(
            threshold=self.usual,
            sensitivity=self._shown(divide(found, found + missed), divide(finds, finds + misses)),
            tests_saved=1 - self.share_referred,
            positivity=found / max(sent, 1),
            tests=self.tests,
            found=self._shown(np.array(scale * found), scale * finds, guessed=False),
            missed=self._shown(np.array(scale * missed), scale * misses),
            samples=self.month.samples_for(self.share_referred),
            audit_tests=self.month.audit_tests(self.share_referred),
        )

    def _cases(self, rows: Flags) -> float:
        return float(self.posterior.estimate.completed.imputation.best[rows].sum())

    def _shown(self, best: Floats, draws: Floats, *, guessed: bool = True) -> Interval:
        value, low, high = map(float, percentile_interval(best, draws))
        guessed &= self.posterior.extrapolated
        return self.posterior.shown(value, low, high, guessed=guessed)
