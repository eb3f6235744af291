"""`itsc plan`: the size and cost of a study, a programme, a screening funnel or a trial."""

import itsc
from itsc.cli.answers import (
    NO_SOURCE,
    ON_SCREEN,
    By,
    Data,
    Display,
    Prevalence,
    ScreenCost,
    Source,
    TestCost,
    tenths,
)
from itsc.cli.output import Format, Output


def study(
    *,
    sensitivity: tuple[float, ...],
    precision: float | None = None,
    prevalence: tuple[float, ...] = (),
    specificity: float | None = None,
    cases: int | None = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Size a calibration study, cross-sectional and case-control.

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
    answer = itsc.plan_study(
        sensitivity=sensitivity,
        precision=precision,
        prevalence=prevalence,
        specificity=specificity,
        cases=cases,
    )
    Display(format=format, output=output).show(answer, lambda: answer.table.drop("^specificity.*$"))


def cost(
    data: Data,
    /,
    *,
    population: float,
    test_cost: TestCost,
    screen_cost: ScreenCost = 0,
    prevalence: Prevalence = None,
    by: By = (),
    tested_below: float = 0,
    failure_rate: float = 0,
    days: float = 250,
    tests_per_day: float = 12,
    source: Source = NO_SOURCE,
    display: Display = ON_SCREEN,
) -> None:
    """Give cases found and missed, cartridges, instruments and cost at each threshold.

    Parameters
    ----------
    population
        How many people will be screened.
    tested_below
        The share of the unflagged who are tested anyway, by audit or clinical referral.
    failure_rate
        The share of Xpert runs that fail and are repeated.
    days
        The working days over which they are screened.
    tests_per_day
        What one instrument can run in a day.
    """
    answer = itsc.plan_cost(
        data,
        population=population,
        test_cost=test_cost,
        screen_cost=screen_cost,
        prevalence=prevalence,
        by=by,
        tested_below=tested_below,
        failure_rate=failure_rate,
        days=days,
        tests_per_day=tests_per_day,
        **vars(source),
    )
    table = answer.table
    rows = table.filter(tenths(table) | table["threshold"].eq_missing(source.threshold))
    display.show(
        answer,
        lambda: rows.select(
            *["subgroup", "level"] * bool(by),
            "threshold",
            "^cases_found$|^cases_missed.*$",
            "^(cartridges|instruments|total_cost|cost_per_case)$",
        ),
    )


def screening(
    data: Data,
    /,
    *,
    enrol: float,
    test_cost: TestCost,
    screen_cost: ScreenCost,
    rule_out: float | None = None,
    rule_in: float | None = None,
    prevalence: Prevalence = None,
    screens_per_month: float | None = None,
    tests_per_month: float | None = None,
    source: Source = NO_SOURCE,
    display: Display = ON_SCREEN,
) -> None:
    """Give the people, months and cost needed to find some number with TB, under each policy.

    Parameters
    ----------
    enrol
        How many people with TB are wanted.
    rule_out
        Test nobody below this score. With neither this nor --rule-in, try every threshold.
    rule_in
        From this score, enrol people without a test.
    screens_per_month
        How many people can be screened in a month.
    tests_per_month
        How many can be tested in a month.
    """
    answer = itsc.plan_screening(
        data,
        enrol=enrol,
        test_cost=test_cost,
        screen_cost=screen_cost,
        rule_out=rule_out,
        rule_in=rule_in,
        prevalence=prevalence,
        screens_per_month=screens_per_month,
        tests_per_month=tests_per_month,
        **vars(source),
    )
    rows = answer.table
    if rule_out is None and rule_in is None:
        everyone = rows["policy"] == "test_everyone"
        rows = rows.filter(tenths(rows, "rule_out") | tenths(rows, "rule_in") | everyone)
    display.show(answer, lambda: rows.drop("ruled_out", "ruled_in"))


def trial(
    data: Data,
    /,
    *,
    effect: float,
    effect_without: float,
    variance: float,
    screen_cost: ScreenCost,
    participant_cost: float,
    prevalence: tuple[float, ...] = (),
    weight: tuple[float, ...] = (0.5,),
    alpha: float = 0.05,
    power: float = 0.8,
    as_published: bool = False,
    source: Source = NO_SOURCE,
    display: Display = ON_SCREEN,
) -> None:
    """Choose the cut-off for enrolling a trial, by the model selection metric F.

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
    answer = itsc.plan_trial(
        data,
        effect=effect,
        effect_without=effect_without,
        variance=variance,
        screen_cost=screen_cost,
        participant_cost=participant_cost,
        prevalence=prevalence,
        weight=weight,
        alpha=alpha,
        power=power,
        as_published=as_published,
        **vars(source),
    )
    hidden = "best", "ppv", "npv", "geometric_mean", "standardised_effect"
    display.show(answer, lambda: answer.table.filter("best").drop(hidden))
