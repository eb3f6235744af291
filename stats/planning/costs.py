"""What each threshold finds, misses and costs in a population, as in the WHO/TDR calculator."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from itsc.schemas.tables import LIMIT_ENDINGS
from itsc.stats.accuracy.intervals import Intervals
from itsc.stats.arrays import Floats
from itsc.stats.decision.savings import NO_POOLS, Savings

KEYS = ("product", "version", "subgroup", "level", "threshold", "basis")
CELLS = ("cases_found", "cases_missed", "false_positives", "true_negatives")


@dataclass(frozen=True)
class Workload:
    """The people to be screened, and the prices and instruments that serve them."""

    population: float
    test_cost: float  # of one cartridge
    screen_cost: float = 0  # of one X-ray and its reading
    # The share of the unflagged who are tested anyway, in audits and referrals; or one a row.
    tested_below: Floats | float = 0
    failure_rate: float = 0  # share of runs that fail and are repeated
    days: float = 250  # working days in which the population is screened
    tests_per_day: float = 12  # by one instrument
    savings: Savings = NO_POOLS


def cost_table(
    indicators: pl.DataFrame, work: Workload, prevalence: float | None = None
) -> pl.DataFrame:
    """One row for each row of indicators, as if the whole population were of that group.

    `prevalence` is the one that the indicators were adjusted to, if any. The four cells describe
    referral on the score or, if the indicators have it, on symptoms or the score. Cases among
    others who are tested still count as missed.
    """
    runs = 1 / (1 - work.failure_rate)
    flagged = _indicator(indicators, "tests_saved").complement()
    # Per person screened: what everyone costs, and what being flagged adds.
    sent = np.nan_to_num(flagged.estimate, nan=1).clip(min=1e-9)
    each_flagged = runs * work.savings.for_the_referred(sent) / sent
    base_runs = runs * work.tested_below * work.savings.unreferred
    added_runs = each_flagged - base_runs
    base, added = work.screen_cost + base_runs * work.test_cost, added_runs * work.test_cost
    with np.errstate(divide="ignore", invalid="ignore"):
        if prevalence is None:
            cells, per_case = _at_own_prevalence(indicators, flagged, base, added)
        else:
            cells, per_case = _at_prevalence(indicators, prevalence, base, added)
    people = {name: _scaled(each, work.population) for name, each in zip(CELLS, cells, strict=True)}
    cartridges = _scaled(_scaled(flagged, added_runs, base_runs), work.population)
    busy = np.array(cartridges) / (work.days * work.tests_per_day)
    figures = {
        **people,
        "tests": _scaled(flagged, work.population),
        "cartridges": cartridges,
        "instruments": Intervals(*np.ceil(busy.round(9))),
        "total_cost": _scaled(_scaled(flagged, added, base), work.population),
        "cost_per_case": per_case,
        "false_positive_cost": _scaled(people["false_positives"], each_flagged * work.test_cost),
    }
    return indicators.select(
        *(key for key in KEYS if key in indicators.columns),
        population=pl.lit(float(work.population)),
        **{
            name + end: pl.Series(np.where(np.isfinite(part), part, np.nan), nan_to_null=True)
            for name, figure in figures.items()
            for end, part in zip(LIMIT_ENDINGS, figure, strict=True)
        },
    )


def _at_own_prevalence(
    indicators: pl.DataFrame, flagged: Intervals, base: Floats | float, added: Floats
) -> tuple[list[Intervals], Intervals]:
    """From predictive values, so that cases found are known even when cases missed are not."""
    spared = flagged.complement()
    # A share of nobody could be anything. Whatever it is, it counts no people.
    none = np.zeros(len(indicators))
    anything = Intervals(none, none, none + 1)
    ppv = anything.where(flagged.estimate == 0, _indicator(indicators, "ppv"))
    npv = anything.where(spared.estimate == 0, _indicator(indicators, "npv"))
    cells = [
        _product(flagged, ppv),
        _product(spared, npv.complement()),
        _product(flagged, ppv.complement()),
        _product(spared, npv),
    ]
    return cells, _product(_scaled(flagged.reciprocal(), base, added), ppv.reciprocal())


def _at_prevalence(
    indicators: pl.DataFrame, prevalence: float, base: Floats | float, added: Floats
) -> tuple[list[Intervals], Intervals]:
    caught, cleared = _indicator(indicators, "sensitivity"), _indicator(indicators, "specificity")
    found, false = _scaled(caught, prevalence), _scaled(cleared.complement(), 1 - prevalence)
    missed, true = _scaled(caught.complement(), prevalence), _scaled(cleared, 1 - prevalence)
    overhead = _product(_scaled(false, added, base), found.reciprocal())
    return [found, missed, false, true], _scaled(overhead, 1, added)


def _indicator(indicators: pl.DataFrame, name: str) -> Intervals:
    name = f"algorithm_{name}" if "algorithm_sensitivity" in indicators else name
    return Intervals(*(indicators[name + end].to_numpy() for end in LIMIT_ENDINGS))


def _scaled(figure: Intervals, factor: Floats | float, plus: Floats | float = 0) -> Intervals:
    return Intervals(*(part * factor + plus for part in figure))


def _product(first: Intervals, second: Intervals) -> Intervals:
    """Of independent estimates, whose errors on the log scale add in quadrature."""
    value = first.estimate * second.estimate

    def limit(one: Floats, other: Floats, side: int) -> Floats:
        error = np.hypot(np.log(one / first.estimate), np.log(other / second.estimate))
        joint = value * np.exp(side * error)
        # An estimate that is zero or missing has no log, but its limits still multiply.
        return np.where(np.isfinite(joint), joint, one * other)

    return Intervals(value, limit(first.low, second.low, -1), limit(first.high, second.high, 1))
