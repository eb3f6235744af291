"""Planning a study, a budget, a screening funnel or a trial."""

from typing import Annotated, Unpack

from pydantic import Field

from itsc._answer import Answer
from itsc._arguments import (
    SMALLEST,
    AtLeastOne,
    By,
    Data,
    DataOptions,
    Fraction,
    Many,
    Positive,
    Prevalence,
    Proportion,
    ScreenCost,
    Signed,
    Symptoms,
    TestCost,
    Threshold,
    checked,
    several,
)
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.stats.decision.savings import NO_POOLS
from itsc.stats.planning.costs import Workload, cost_table
from itsc.stats.planning.funnel import Recruitment, cheapest, funnel, policies
from itsc.stats.planning.study_size import size_table
from itsc.stats.planning.trial import Trial, trial_table
from itsc.tasks.study.cohort import DataSource, read_cohort, read_counts


@checked
def plan_study(
    *,
    sensitivity: Many[Proportion],
    precision: Annotated[float, Field(ge=0.001, le=0.5)] | None = None,
    prevalence: Many[Proportion] = (),
    specificity: Proportion | None = None,
    cases: AtLeastOne | None = None,
) -> Answer:
    """The size of a calibration study, cross-sectional and case-control.

    Parameters
    ----------
    sensitivity
        The sensitivity expected, such as 0.9. Repeat for more.
    precision
        Half the width of its 95% interval, such as 0.05.
    prevalence
        The share with TB among those screened. Repeat for more.
    specificity
        The specificity expected. Default: the same as sensitivity.
    cases
        Instead of a precision: what can this many cases, and as many controls, tell?
    """
    if (precision is None) == (cases is None):
        raise UsageError("arguments.precision_or_cases")
    expected, prevalences = several(sensitivity), several(prevalence)
    return Answer(
        size_table(expected, prevalences, specificity=specificity, precision=precision, cases=cases)
    )


@checked
def plan_cost(
    data: Data,
    *,
    population: Positive,
    test_cost: TestCost,
    screen_cost: ScreenCost = 0,
    prevalence: Prevalence = None,
    by: By = (),
    symptoms: Symptoms = None,
    tested_below: Fraction = 0,
    failure_rate: Annotated[float, Field(ge=0, lt=1)] = 0,
    days: Positive = Workload.days,
    tests_per_day: Positive = Workload.tests_per_day,
    **source: Unpack[DataOptions],
) -> Answer:
    """Cases found and missed, cartridges, instruments and money, by threshold and subgroup.

    Parameters
    ----------
    population
        How many people will be screened.
    tested_below
        The share of those not referred who are tested anyway, by audit or clinical referral.
    failure_rate
        The share of Xpert runs that fail and are repeated.
    days
        The working days over which they are screened.
    tests_per_day
        What one instrument can run in a day.
    """
    counted = read_counts(
        DataSource(data, symptoms=symptoms, **source), by=several(by), decided=True
    )
    cohort = counted.cohort(prevalence)
    savings = counted.month.savings if counted.month else NO_POOLS
    work = Workload(
        population, test_cost, screen_cost, tested_below, failure_rate, days, tests_per_day, savings
    )
    table = cost_table(cohort.indicators, work, prevalence)
    notes = cohort.notes + [Message("pooling.as_run")] * (savings != NO_POOLS)
    notes += [Message("answers.symptoms_too")] * ("algorithm_sensitivity" in cohort.indicators)
    notes.append(Message("answers.each_row", population=population))
    notes += [Message("answers.ranges_only")] * ("extrapolated" in table["basis"])
    return Answer(table, caveats=notes, chart=lambda draw: draw.costs(table))


@checked
def plan_screening(
    data: Data,
    *,
    enrol: Positive,
    test_cost: TestCost,
    screen_cost: ScreenCost,
    rule_out: Threshold | None = None,
    rule_in: Threshold | None = None,
    prevalence: Prevalence = None,
    screens_per_month: Positive | None = None,
    tests_per_month: Positive | None = None,
    **source: Unpack[DataOptions],
) -> Answer:
    """People to screen and test, months and cost, to find some number with TB.

    Parameters
    ----------
    enrol
        How many people with TB are wanted.
    rule_out
        Test nobody below this score. With no rule either way, every threshold is tried.
    rule_in
        From this score, enrol people without a test.
    screens_per_month
        How many people can be screened in a month.
    tests_per_month
        How many can be tested in a month.
    """
    low, high = several(rule_out), several(rule_in)
    cohort = read_cohort(DataSource(data, **source), extra=low + high)
    if low and high and low > high:
        raise UsageError("arguments.rules_crossed")
    distribution = cohort.distribution().at_prevalence(prevalence)
    plan = Recruitment(enrol, test_cost, screen_cost, screens_per_month, tests_per_month)
    grid = distribution.thresholds.tolist()
    curve = funnel(distribution, policies(grid, grid), plan)
    table = funnel(distribution, policies(low, high), plan) if low or high else curve

    everyone, best = curve["cost"][0], cheapest(curve)
    code = "answers.cheapest" if best["cost"] < everyone else "answers.none_cheaper"
    finding = Message(code, everyone=everyone, **best)
    return Answer(
        table, [finding], cohort.notes, {"curve": curve}, lambda draw: draw.screening(curve)
    )


@checked
def plan_trial(
    data: Data,
    *,
    effect: Signed,
    effect_without: Signed,
    variance: Positive,
    screen_cost: ScreenCost,
    participant_cost: Positive,
    prevalence: Many[Proportion] = (),
    weight: Many[Fraction] = (0.5,),
    alpha: Proportion = Trial.alpha,
    power: Proportion = Trial.power,
    as_published: bool = False,
    **source: Unpack[DataOptions],
) -> Answer:
    """The metric F, with the trial's size and cost, at each cut-off, prevalence and weight.

    Parameters
    ----------
    effect
        The treatment effect in people with the condition.
    effect_without
        The effect in people without it.
    variance
        The variance of the outcome.
    participant_cost
        The cost of taking one person through the trial.
    prevalence
        The share with the condition. Repeat for more. Default: as in the data.
    weight
        From 0, for cost alone, to 1, for misclassification alone. Repeat for more.
    alpha
        The two-sided significance level.
    power
        The chance of showing the effect.
    as_published
        Count those screened as the paper does, as though no false positive were enrolled.
    """
    if abs(effect) < SMALLEST:
        raise UsageError("arguments.no_effect")
    if power <= alpha:
        raise UsageError("arguments.power_under_alpha")
    cohort = read_cohort(DataSource(data, **source))
    distribution = cohort.distribution()
    trial = Trial(
        effect, effect_without, variance, screen_cost, participant_cost, alpha, power, as_published
    )
    prevalences = several(prevalence) or [distribution.prevalence]
    table = trial_table(distribution, trial, prevalences, several(weight) or [0.5])
    comparator = table["threshold"][table["geometric_mean"].arg_max() or 0]
    finding = Message("answers.comparator", threshold=comparator)
    return Answer(table, [finding], cohort.notes, chart=lambda draw: draw.trial(table))
