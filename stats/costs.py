"""What each threshold finds, misses and costs in a population, as in the WHO/TDR calculator."""

from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

KEYS = ("product", "version", "subgroup", "level", "threshold", "basis")


@dataclass(frozen=True)
class Workload:
    """The people to be screened, and the prices and instruments that serve them."""

    population: float
    test_cost: float  # of one cartridge
    screen_cost: float = 0  # of one X-ray and its reading
    tested_below: float = 0  # share of the unflagged who are tested anyway: audits and referrals
    failure_rate: float = 0  # share of runs that fail and are repeated
    days: float = 250  # working days in which the population is screened
    tests_per_day: float = 12  # by one instrument


class _Range(NamedTuple):
    """An estimate and its 95% limits."""

    value: pl.Expr
    low: pl.Expr
    high: pl.Expr

    def scaled(self, factor: float, plus: float = 0) -> "_Range":
        return _Range(*(part * factor + plus for part in self))

    def complement(self) -> "_Range":
        return _Range(1 - self.value, 1 - self.high, 1 - self.low)

    def inverse(self) -> "_Range":
        return _Range(1 / self.value, 1 / self.high, 1 / self.low)

    def times(self, other: "_Range") -> "_Range":
        """The product of independent estimates, whose log-scale errors add in quadrature."""

        def limit(mine: pl.Expr, theirs: pl.Expr, side: int) -> pl.Expr:
            error = ((mine / self.value).log() ** 2 + (theirs / other.value).log() ** 2).sqrt()
            joint = self.value * other.value * (side * error).exp()
            # An estimate that is zero or missing has no log, but its limits still multiply.
            return pl.when(joint.is_finite()).then(joint).otherwise(mine * theirs)

        low, high = limit(self.low, other.low, -1), limit(self.high, other.high, 1)
        return _Range(self.value * other.value, low, high)


def cost_table(
    indicators: pl.DataFrame, work: Workload, prevalence: float | None = None
) -> pl.DataFrame:
    """One row for each row of indicators, as if the whole population were of that group.

    `prevalence` is the one that the indicators were adjusted to, if any. The four cells describe
    the score alone, so cases among those tested below the threshold still count as missed.
    """
    runs = 1 / (1 - work.failure_rate)
    flagged = _indicator("tests_saved").complement()
    # Per person screened: what everyone costs, and what being flagged adds.
    base_runs, added_runs = runs * work.tested_below, runs * (1 - work.tested_below)
    base, added = work.screen_cost + base_runs * work.test_cost, added_runs * work.test_cost
    cells, per_case = (
        _at_own_prevalence(flagged, base, added)
        if prevalence is None
        else _at_prevalence(prevalence, base, added)
    )
    people = {name: share.scaled(work.population) for name, share in cells.items()}
    cartridges = flagged.scaled(added_runs, base_runs).scaled(work.population)
    busy = cartridges.scaled(1 / (work.days * work.tests_per_day))
    figures = {
        **people,
        "tests": flagged.scaled(work.population),
        "cartridges": cartridges,
        "instruments": _Range(*(part.round(9).ceil() for part in busy)),
        "total_cost": flagged.scaled(added, base).scaled(work.population),
        "cost_per_case": per_case,
        "false_positive_cost": people["false_positives"].scaled(runs * work.test_cost),
    }
    return indicators.select(
        *(key for key in KEYS if key in indicators.columns),
        population=pl.lit(float(work.population)),
        **{
            name + end: pl.when(part.is_finite()).then(part)
            for name, figure in figures.items()
            for end, part in zip(("", "_low", "_high"), figure, strict=True)
        },
    )


def _at_own_prevalence(
    flagged: _Range, base: float, added: float
) -> tuple[dict[str, _Range], _Range]:
    """From predictive values, so that cases found are known even when cases missed are not."""
    ppv = _indicator("ppv", among=pl.col("tests_saved") < 1)
    npv = _indicator("npv", among=pl.col("tests_saved") > 0)
    cells = {
        "cases_found": flagged.times(ppv),
        "cases_missed": flagged.complement().times(npv.complement()),
        "false_positives": flagged.times(ppv.complement()),
        "true_negatives": flagged.complement().times(npv),
    }
    return cells, flagged.inverse().scaled(base, added).times(ppv.inverse())


def _at_prevalence(
    prevalence: float, base: float, added: float
) -> tuple[dict[str, _Range], _Range]:
    sensitivity, specificity = _indicator("sensitivity"), _indicator("specificity")
    found, false = sensitivity.scaled(prevalence), specificity.complement().scaled(1 - prevalence)
    cells = {
        "cases_found": found,
        "cases_missed": sensitivity.complement().scaled(prevalence),
        "false_positives": false,
        "true_negatives": specificity.scaled(1 - prevalence),
    }
    return cells, false.scaled(added, base).times(found.inverse()).scaled(1, added)


def _indicator(name: str, among: pl.Expr | None = None) -> _Range:
    parts = pl.col(name), pl.col(f"{name}_low"), pl.col(f"{name}_high")
    if among is None:
        return _Range(*parts)
    # A share of nobody could be anything. Whatever it is, it counts no people.
    anything = zip(parts, (0.0, 0.0, 1.0), strict=True)
    return _Range(*(pl.when(among).then(part).otherwise(stand_in) for part, stand_in in anything))
