"""What a piece of advice costs and gains each month, as panels of figures."""

from dataclasses import dataclass

from itsc.schemas.recommendation import AuditPlan, Forecast, Interval, PoolingPlan, Recommendation
from itsc.schemas.settings import Costs
from itsc.text.formats import fill, printable, rough
from itsc.text.language import N_
from itsc.text.names import figure_and_range
from itsc.text.pooling import ranges

_TESTS, _MISSED = N_("Xpert tests"), N_("People with TB missed")


@dataclass(frozen=True)
class Fact:
    label: str
    value: str
    detail: str = ""


@dataclass(frozen=True)
class Panel:
    title: str
    facts: list[Fact]


def consequences(advice: Recommendation, costs: Costs | None) -> list[Panel]:
    if advice.sides:
        title = N_("Option: a threshold of {threshold:exact}, each month")
        sides = [Panel(fill(title, threshold=s.threshold), _month(s, costs)) for s in advice.sides]
        return [*sides, _pooled(advice.way_out, costs)] if advice.way_out else sides
    if advice.then and advice.new_threshold is not None:
        title = fill(N_("What {to:exact} would change each month"), to=advice.new_threshold)
        return [Panel(title, _difference(advice, advice.then, costs))]
    if advice.decision == "collect" and advice.audit:
        facts = _audit(advice.audit, advice.now, costs)
        return [Panel(fill(N_("Each month, while you find out")), facts)]
    return [Panel(fill(N_("Each month, as things stand")), _month(advice.now, costs))]


def as_paragraphs(panels: list[Panel]) -> list[list[str]]:
    line = N_("- {label}: {value}. {detail}")
    return [[p.title, *(fill(line, **vars(fact)).strip() for fact in p.facts)] for p in panels]


def as_plain_text(paragraphs: list[list[str]]) -> str:
    return "\n\n".join("\n".join(map(printable, filter(None, lines))) for lines in paragraphs)


def _month(at: Forecast, costs: Costs | None) -> list[Fact]:
    included = N_("With audits and clinical referrals.")
    if at.samples:
        included = N_("For {samples:rough} people, with pools, audits and clinical referrals.")
    tests = Fact(fill(_TESTS), rough(at.tests), fill(included, samples=at.samples))
    return [tests, _cost(at.tests, costs), _missed(at)]


def _pooled(plan: PoolingPlan, costs: Costs | None) -> Panel:
    title = fill(
        N_("Option: pools, and a threshold of {pool_from:exact}, each month"), **vars(plan)
    )
    tests = Fact(fill(_TESTS), rough(plan.cartridges), ranges(plan))
    figure, limits = figure_and_range(plan.missed, rough)
    detail = fill(
        N_("{limits} Dilution loses {lost:rough} of them."), limits=limits, lost=plan.lost
    )
    missed = Fact(fill(_MISSED), figure, detail.strip())
    return Panel(title, [tests, _cost(plan.cartridges, costs), missed])


def _audit(plan: AuditPlan, now: Forecast, costs: Costs | None) -> list[Fact]:
    detail = N_("For about {months:duration}.")
    if plan.pool_size > 1:
        detail = N_("From {samples:rough} sputum samples, in pools. For about {months:duration}.")
    detail = fill(detail, months=plan.months, samples=plan.samples_per_month)
    tests = Fact(fill(N_("Audit tests")), rough(plan.tests_per_month), detail)
    return [tests, _cost(plan.tests_per_month, costs), _missed(now)]


def _missed(at: Forecast) -> Fact:
    return Fact(fill(_MISSED), *figure_and_range(at.missed, rough))


def _difference(advice: Recommendation, then: Forecast, costs: Costs | None) -> list[Fact]:
    cut, extra = advice.lowers, abs(advice.extra_tests)
    more, fewer = N_("{figure} more"), N_("{figure} fewer")
    moves = N_("From {now:rough} to {then:rough}.")
    if then.samples:
        moves = N_("From {now:rough} to {then:rough}, for {samples:rough} people, with pools.")
    moves = fill(moves, now=advice.now.tests, then=then.tests, samples=then.samples)
    facts = [
        Fact(fill(_TESTS), fill(more if cut else fewer, figure=rough(extra)), moves),
        _cost(extra, costs, more if cut else N_("{figure} less")),
    ]
    if missed := advice.extra_missed:
        nearest_first = Interval(missed.estimate, missed.high, missed.low) if cut else missed
        figure, limits = figure_and_range(nearest_first, lambda people: rough(abs(people)))
        facts.append(Fact(fill(_MISSED), fill(fewer if cut else more, figure=figure), limits))
    return facts


def _cost(tests: float, costs: Costs | None, direction: str = "{figure}") -> Fact:
    label = fill(N_("Cost of tests"))
    if costs is None:
        return Fact(label, fill(N_("Not known")), fill(N_("No price for a test is on record.")))
    amount = fill(
        N_("{amount:rough} {currency}"), amount=tests * costs.test, currency=costs.currency
    )
    price = fill(N_("At {test:exact} {currency} a test."), **dict(costs))
    return Fact(label, fill(direction, figure=amount), price)
