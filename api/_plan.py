"""Planning a study, a budget, a screening funnel or a trial.

`data` is a file, a Polars or pandas frame, or a programme's folder, and `source` says how to read
it: `score`, `result`, `scale`, `threshold` and `referral` as for `analyse`, or `product` and
`version` for a programme.
"""

from collections.abc import Sequence
from itertools import product
from typing import Any, Unpack

import polars as pl

from itsc import _checks as check
from itsc._answer import Answer
from itsc._cohort import Source, read_cohort
from itsc.reports.charts import planning as charts
from itsc.schemas.errors import UsageError
from itsc.stats.planning.costs import Workload, cost_table
from itsc.stats.planning.funnel import Recruitment, funnel, policies
from itsc.stats.planning.study_size import precision_of, size_for, study_size
from itsc.stats.planning.trial import Trial, trial_table

RANGES_ONLY = "Low scores have no random results, so what depends on them is only a range."


def plan_study(
    *,
    sensitivity: float | Sequence[float],
    precision: float | None = None,
    prevalence: float | Sequence[float] | None = None,
    specificity: float | None = None,
    cases: int | None = None,
) -> Answer:
    """The size of a calibration study, for each sensitivity and prevalence.

    Give the `precision` wanted, or the number of `cases` to hand to learn what they can tell.
    Specificity is taken to equal sensitivity unless it is given.
    """
    check.shares(
        sensitivity=sensitivity, precision=precision, prevalence=prevalence, specificity=specificity
    )
    check.positive(cases=cases)
    check.counts(cases=cases)
    if (precision is None) == (cases is None):
        raise UsageError("Give either the precision wanted, such as 0.05, or the number of cases.")
    if precision is not None and not 0.001 <= precision <= 0.5:
        raise UsageError("Precision is half the interval's width, from 0.001 to 0.5.")
    rows = []
    prevalences: Sequence[float | None] = check.several(prevalence)
    for p, expected in product(prevalences or [None], check.several(sensitivity)):
        shares = expected, specificity or expected
        sick, well = (size_for(s, precision) if precision else int(cases or 0) for s in shares)
        asked = {"sensitivity": expected, "prevalence": p}
        reached = precision or precision_of(expected, sick)
        rows.append(asked | {"precision": reached} | study_size(*shares, sick, well, p))
    empty_at_times = {"prevalence": pl.Float64, "screened": pl.Int64}
    return Answer(pl.DataFrame(rows, schema_overrides=empty_at_times))


def plan_cost(
    data: Any,
    *,
    population: float,
    test_cost: float,
    screen_cost: float = 0,
    prevalence: float | None = None,
    by: str | Sequence[str] = (),
    tested_below: float = 0,
    failure_rate: float = 0,
    days: float = Workload.days,
    tests_per_day: float = Workload.tests_per_day,
    **source: Unpack[Source],
) -> Answer:
    """Cases found and missed, cartridges, instruments and money, by threshold and subgroup."""
    check.positive(population=population, days=days, tests_per_day=tests_per_day)
    check.not_negative(test_cost=test_cost, screen_cost=screen_cost)
    check.any_shares(tested_below=tested_below)
    check.shares_or_none(failure_rate=failure_rate)
    cohort = read_cohort(data, source, by=by, prevalence=prevalence)
    work = Workload(
        population, test_cost, screen_cost, tested_below, failure_rate, days, tests_per_day
    )
    table = cost_table(cohort.indicators, work, prevalence)
    notes = [*cohort.notes, f"Each row is for {population:,.0f} people of its group."]
    notes += [RANGES_ONLY] * ("extrapolated" in table["basis"])
    return Answer(table, notes=notes, draw=lambda: charts.costs(table))


def plan_screening(
    data: Any,
    *,
    enrol: float,
    test_cost: float,
    screen_cost: float,
    rule_out: float | None = None,
    rule_in: float | None = None,
    prevalence: float | None = None,
    screens_per_month: float | None = None,
    tests_per_month: float | None = None,
    **source: Unpack[Source],
) -> Answer:
    """People to screen and test, months and cost, to `enrol` that many people as having TB.

    Below `rule_out` nobody is tested, and from `rule_in` people are enrolled with no test. With
    neither, the table tries every threshold for each.
    """
    check.positive(
        enrol=enrol, screens_per_month=screens_per_month, tests_per_month=tests_per_month
    )
    check.not_negative(test_cost=test_cost, screen_cost=screen_cost)
    check.shares(prevalence=prevalence)
    low, high = check.thresholds(rule_out), check.thresholds(rule_in)
    cohort = read_cohort(data, source, extra=low + high)
    if low and high and low > high:
        raise UsageError("The rule-out threshold cannot lie above the rule-in threshold.")
    distribution = cohort.distribution().at_prevalence(prevalence)
    plan = Recruitment(enrol, test_cost, screen_cost, screens_per_month, tests_per_month)
    grid = distribution.thresholds.tolist()
    curve = funnel(distribution, policies(grid, grid), plan)
    table = funnel(distribution, policies(low, high), plan) if low or high else curve

    cheapest = curve.filter(pl.col("policy") != "rule_in").sort("cost", nulls_last=True)[0]
    finding = f"Testing everyone costs {curve['cost'][0]:,.0f}. "
    if cheapest["cost"][0] < curve["cost"][0]:
        finding += (
            f"Ruling out below {cheapest['rule_out'][0]:g} is cheapest, at "
            f"{cheapest['cost'][0]:,.0f}, and finds {cheapest['sensitivity'][0]:.0%} of the cases."
        )
    else:
        finding += "At these prices no rule-out threshold is cheaper."
    return Answer(table, [finding], cohort.notes, {"curve": curve}, lambda: charts.screening(curve))


def plan_trial(
    data: Any,
    *,
    effect: float,
    effect_without: float,
    variance: float,
    screen_cost: float,
    participant_cost: float,
    prevalence: float | Sequence[float] = (),
    weight: float | Sequence[float] = 0.5,
    alpha: float = Trial.alpha,
    power: float = Trial.power,
    as_published: bool = False,
    **source: Unpack[Source],
) -> Answer:
    """The metric F, with the trial's size and cost, at each cut-off, prevalence and weight.

    `effect` is the treatment's in people with the condition, and `effect_without` in the rest.
    `as_published` screens as the paper does, as though no false positive were enrolled.
    """
    check.numbers(effect=effect, effect_without=effect_without)
    check.positive(variance=variance, size_of_effect=abs(effect), participant_cost=participant_cost)
    check.not_negative(screen_cost=screen_cost)
    check.shares(prevalence=prevalence, alpha=alpha, power=power)
    check.any_shares(weight=weight)
    if power <= alpha:
        raise UsageError("Power must exceed alpha. The usual figures are 0.8 and 0.05.")
    cohort = read_cohort(data, source)
    distribution = cohort.distribution()
    trial = Trial(
        effect, effect_without, variance, screen_cost, participant_cost, alpha, power, as_published
    )
    prevalences = check.several(prevalence) or [distribution.prevalence]
    table = trial_table(distribution, trial, prevalences, check.several(weight) or [0.5])
    comparator = table["threshold"][table["geometric_mean"].arg_max() or 0]
    finding = f"The geometric mean picks {comparator:g}, whatever the prevalence."
    return Answer(table, [finding], cohort.notes, draw=lambda: charts.trial(table))
