"""The figures of the first screen: where things stand, and what the advice costs and gains."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from itsc.reports import wording as say
from itsc.reports.views.activity import activity, audit_pace, price
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import Target, aims, governed, new_threshold
from itsc.schemas.recommendation import AuditPlan, Interval, Forecast, Recommendation
from itsc.schemas.settings import Costs, Settings
from itsc.stats.counts import EVERYONE
from itsc.stats.decision.advice import goal_in_words
from itsc.stats.wording import duration

MEASURES: dict[str, tuple[str, Callable[[float], str]]] = {
    "sensitivity": ("People with TB found", say.percent),
    "tests_saved": ("Xpert tests saved", say.percent),
    "ppv": ("Flagged people who have TB", say.percent),
    "nnt": ("Tests for each person found", say.decimal),
}


@dataclass(frozen=True)
class Fact:
    label: str
    value: str
    detail: str = ""


@dataclass(frozen=True)
class Panel:
    title: str
    facts: list[Fact]


def interval(row: dict[str, Any], measure: str) -> Interval:
    return Interval(row[measure], row[f"{measure}_low"], row[f"{measure}_high"])


def measured(measure: str, value: Interval) -> Fact:
    label, write = MEASURES[measure.removeprefix("algorithm_")]
    figure, doubt = say.estimate(value, write)
    if doubt and measure.endswith("sensitivity"):
        doubt = f"{doubt[:-1]}, against Xpert."
    return Fact(label, figure, doubt)


def in_force(version: VersionResults) -> Fact:
    detail = f"People scoring {version.threshold:g} or more are tested."
    if others := sum(own != version.threshold for own in version.site_thresholds.values()):
        detail = f"Different at {say.plural(others, 'site')}."
    return Fact("Threshold in force", f"{version.threshold:g}", detail)


def today(
    version: VersionResults, advice: Recommendation, settings: Settings, everyone: dict[str, Any]
) -> Panel:
    aim = aims(settings)[0]
    known = {each.measure: interval(everyone, each.measure) for each in aims(settings)}
    # The advice's own figures come first, so that the first screen agrees with its reason.
    if advice.now and everyone["confirmed"]:
        known[governed("sensitivity", settings)] = advice.now.sensitivity
    if advice.now and aim.measure.endswith("tests_saved"):
        known[aim.measure] = Interval(*[advice.now.tests_saved] * 3)
    verdict = _verdict(advice, aim, known[aim.measure])
    meeting = Fact("Meets the goal", verdict, f"Goal: {goal_in_words(settings.goal)}.")
    return Panel("Today", [in_force(version), meeting, *map(measured, known, known.values())])


def totals(version: VersionResults, results: Results) -> Panel:
    """Who the findings rest on, with what a donor asks first or, of a study, its AUC."""
    if results.settings:
        row = activity(version, results.settings).row(0, named=True)
        nns = Interval(row["nns"], None, None)
        last = Fact("Screened for each one found", say.estimate(nns, say.decimal)[0])
    else:
        row = version.summary.filter(subgroup=EVERYONE).row(0, named=True)
        figure, doubt = say.estimate(interval(row, "auc"), "{:.3f}".format)
        last = Fact(
            "Overall accuracy (AUC)", figure, f"{doubt} 1 is perfect, 0.5 is chance.".strip()
        )
    counts = {"People screened": row["screened"], "TB confirmed": row["confirmed"]}
    facts = [
        Fact(label, say.count(number)) for label, number in counts.items() if number is not None
    ]
    return Panel("In all", [*facts, last])


def consequences(advice: Recommendation, costs: Costs | None) -> list[Panel]:
    if advice.sides:
        return [
            Panel(f"Option: a threshold of {side.threshold:g}, each month", _month(side, costs))
            for side in advice.sides
        ]
    if advice.now is None:
        return []
    if advice.then and new_threshold(advice) is not None:
        facts = _difference(advice, advice.now, advice.then, costs)
        return [Panel(f"What {advice.then.threshold:g} would change each month", facts)]
    if advice.decision == "collect" and advice.audit:
        return [Panel("Each month, while you find out", _audit(advice.audit, advice.now, costs))]
    return [Panel("Each month, as things stand", _month(advice.now, costs))]


def _verdict(advice: Recommendation, aim: Target, value: Interval) -> str:
    if advice.decision == "hold":
        return "Yes"
    # While evidence is gathered the goal may be all but settled, as when a raise has to wait.
    unsure = advice.decision == "collect"
    met = aim.settled_by(value) if unsure or value.estimate is None else aim.met_by(value.estimate)
    if met is None:
        return "Not known yet"
    yes, no = ("Probably", "Probably not") if unsure else ("Yes", "No")
    return yes if met else no


def _month(outlook: Forecast, costs: Costs | None) -> list[Fact]:
    tests = Fact("Xpert tests", say.rough(outlook.tests), "With audits and clinical referrals.")
    return [tests, _cost(outlook.tests, costs), _missed(outlook)]


def _audit(plan: AuditPlan, now: Forecast, costs: Costs | None) -> list[Fact]:
    pace = audit_pace(plan)
    tests = Fact("Audit tests", say.rough(pace), f"For about {duration(plan.months)}.")
    return [tests, _cost(pace, costs), _missed(now)]


def _missed(outlook: Forecast) -> Fact:
    return Fact("People with TB missed", *say.estimate(outlook.missed, say.rough))


def _difference(
    advice: Recommendation, now: Forecast, then: Forecast, costs: Costs | None
) -> list[Fact]:
    cut = then.threshold < now.threshold
    extra = abs(advice.extra_tests or 0)
    moves = f"From {say.rough(now.tests)} to {say.rough(then.tests)}."
    tests = Fact("Xpert tests", f"{say.rough(extra)} {'more' if cut else 'fewer'}", moves)
    facts = [tests, _cost(extra, costs, " more" if cut else " less")]
    if missed := advice.extra_missed:
        nearest_first = Interval(missed.estimate, missed.high, missed.low) if cut else missed
        figure, doubt = say.estimate(nearest_first, lambda people: say.rough(abs(people)))
        facts.append(Fact("People with TB missed", f"{figure} {'fewer' if cut else 'more'}", doubt))
    return facts


def _cost(tests: float, costs: Costs | None, direction: str = "") -> Fact:
    if costs is None:
        return Fact("Cost of tests", "Not known", "No price for a test is on record.")
    amount = f"{say.rough(price(tests, costs))} {costs.currency}{direction}"
    return Fact("Cost of tests", amount, f"At {costs.test:,.10g} {costs.currency} a test.")
