"""What a piece of advice costs and gains each month, as panels of figures."""

from dataclasses import dataclass

from itsc.schemas.recommendation import (
    AuditPlan,
    Forecast,
    Interval,
    Order,
    PoolingPlan,
    Recommendation,
)
from itsc.schemas.settings import Costs
from itsc.text.advice import sides, under_minimum
from itsc.text.formats import count, fill, printable, rough, rounded, share
from itsc.text.language import N_
from itsc.text.names import figure_and_range
from itsc.text.pooling import ranges

_TESTS, _MISSED = N_("Xpert tests"), N_("People with TB missed below the threshold")
_OPTIONS = {
    "goal": N_("Option that meets the goal: a threshold of {threshold:exact}, each month"),
    "cap": N_("Option that fits the limit on tests: a threshold of {threshold:exact}, each month"),
    "floor": N_("Option that keeps the minimum: a threshold of {threshold:exact}, each month"),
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


def consequences(
    advice: Recommendation,
    costs: Costs | None,
    *,
    unconfirmed: Interval | None = None,
    shared: bool = False,
) -> list[Panel]:
    """A month as it is today, and then under the plan or under each option.

    `unconfirmed` is the people missed in all. `shared` says that other versions are in use too.
    """
    today = [_need(advice, shared), _missed(advice.now)]
    if unconfirmed:
        figure, limits = figure_and_range(unconfirmed, rough)
        detail = fill(N_("{limits} With those who give no sputum or get no result."), limits=limits)
        today.append(Fact(fill(N_("People with TB missed in all")), figure, detail.strip()))
    plan, title = advice.plan, fill(N_("Each month, today"))
    order = [_order(plan.order, shared)] if plan and plan.order else []
    options = [_option(advice, *side, costs) for side in sides(advice)] if advice.sides else []
    options += [_pooled(advice, advice.way_out, costs)] if advice.way_out else []
    if advice.instructions:
        change = N_("What {to:exact} would change each month")
        change = N_("What the plan would change each month") if advice.by_group else change
        planned = Panel(fill(change, to=advice.new_threshold), _difference(advice, costs) + order)
    elif options:
        return [Panel(title, today + order), *options]
    else:
        at, audit = advice.planned, plan.audit if plan else advice.audit
        facts = [_tests(at), *([_audit(audit, advice)] if audit else []), _cost(at.tests, costs)]
        planned = Panel(fill(N_("Each month, under the plan")), facts + order)
    return [Panel(title, today), planned, *options]


def unpriced(panels: list[Panel]) -> list[Panel]:
    """For a reader who was never asked for prices."""
    unknown = _priced(0, None)
    return [Panel(each.title, [fact for fact in each.facts if fact != unknown]) for each in panels]


def as_paragraphs(panels: list[Panel]) -> list[list[str]]:
    line = N_("- {label}: {value}. {detail}")
    return [[p.title, *(fill(line, **vars(fact)).strip() for fact in p.facts)] for p in panels]


def as_plain_text(paragraphs: list[list[str]]) -> str:
    return "\n\n".join("\n".join(map(printable, filter(None, lines))) for lines in paragraphs)


def _need(advice: Recommendation, shared: bool) -> Fact:
    now, cap = advice.now, advice.limits.tests_per_month
    sentences = [N_("If everyone referred gives sputum.")]
    if cap:
        limit = {
            (False, False): N_("Within the limit of {cap:count}."),
            (False, True): N_("Over the limit of {cap:count}."),
            (True, False): N_("Within this version's share of the limit, {cap:count}."),
            (True, True): N_("Over this version's share of the limit, {cap:count}."),
        }
        sentences.insert(0, limit[shared, now.tests > cap])
    detail = " ".join(fill(each, cap=cap) for each in sentences)
    return Fact(fill(N_("Xpert tests needed")), count(rounded(now.tests)), detail)


def _order(order: Order, shared: bool) -> Fact:
    label = N_("This version's part of the order") if shared else N_("Cartridges to order")
    detail = N_("Expect to use {use:count}, with repeats and missing sputum.")
    return Fact(fill(label), count(order.cartridges), fill(detail, use=order.use))


def _tests(at: Forecast) -> Fact:
    included = N_("With clinical referrals, and {audit:rough} for the audit.")
    if at.samples:
        included = N_("For {samples:rough} people, with pools, audits and clinical referrals.")
    elif not at.audit_tests:
        included = N_("With audits and clinical referrals.")
    detail = fill(included, samples=at.samples, audit=at.audit_tests)
    return Fact(fill(_TESTS), count(rounded(at.tests)), detail)


def _option(advice: Recommendation, aim: str, at: Forecast, costs: Costs | None) -> Panel:
    figure, limits = figure_and_range(at.sensitivity, share)
    warning = under_minimum(advice, at.sensitivity)
    sent = Fact(fill(N_("People with TB sent for a test")), figure, warning or limits)
    facts = [_tests(at), _cost(at.tests, costs), sent, _missed(at)]
    return Panel(fill(_OPTIONS[aim], threshold=at.threshold), facts)


def _pooled(advice: Recommendation, plan: PoolingPlan, costs: Costs | None) -> Panel:
    title = fill(
        N_("Option: pools, and a threshold of {pool_from:exact}, each month"), **vars(plan)
    )
    tests = Fact(fill(_TESTS), count(rounded(plan.cartridges)), ranges(plan))
    figure, limits = figure_and_range(plan.sensitivity, share)
    warning = under_minimum(advice, plan.sensitivity)
    reached = Fact(fill(N_("People with TB whom tests could detect")), figure, warning or limits)
    figure, limits = figure_and_range(plan.missed, rough)
    detail = fill(
        N_("{limits} Dilution loses {lost:rough} of them."), limits=limits, lost=plan.lost
    )
    missed = Fact(fill(N_("People with TB missed")), figure, detail.strip())
    return Panel(title, [tests, _cost(plan.cartridges, costs), reached, missed])


def _audit(plan: AuditPlan, advice: Recommendation) -> Fact:
    sentences = {
        N_("From {samples:rough} sputum samples, in pools."): plan.pool_size > 1,
        N_("For about {months:duration}."): advice.decision == "collect",
        N_("Today's audit takes {today:rough}."): advice.plan,
    }
    figures = {"samples": plan.samples_per_month, "today": advice.now.audit_tests}
    detail = " ".join(fill(s, months=plan.months, **figures) for s in sentences if sentences[s])
    return Fact(fill(N_("Audit tests")), rough(plan.tests_per_month), detail)


def _missed(at: Forecast) -> Fact:
    return Fact(fill(_MISSED), *figure_and_range(at.missed, rough))


def _difference(advice: Recommendation, costs: Costs | None) -> list[Fact]:
    now, then = advice.now, advice.planned
    extra = rounded(then.tests) - rounded(now.tests)
    more, fewer = N_("{figure} more"), N_("{figure} fewer")
    moves = N_("From {now:count} to {then:count}.")
    if then.samples:
        moves = N_("From {now:count} to {then:count}, for {samples:rough} people, with pools.")
    moves = fill(moves, now=rounded(now.tests), then=rounded(then.tests), samples=then.samples)
    if rough(now.audit_tests) != rough(then.audit_tests):
        audit = N_("The audit's part goes from {now:rough} to {then:rough}.")
        moves += " " + fill(audit, now=now.audit_tests, then=then.audit_tests)
    facts = [
        Fact(fill(_TESTS), fill(fewer if extra < 0 else more, figure=count(abs(extra))), moves),
        _priced(abs(extra), costs, N_("{figure} less") if extra < 0 else more),
    ]
    if missed := advice.plan.extra_missed if advice.plan else advice.extra_missed:
        facts.append(_change_in_missed(missed))
    return facts


def _change_in_missed(extra: Interval) -> Fact:
    """With some thresholds up and others down, the range may cross zero, and keeps its signs."""
    low, high = extra.low or 0, extra.high or 0
    sign = -1 if (low + high if extra.estimate is None else extra.estimate) < 0 else 1
    ends = sorted((sign * low + 0, sign * high + 0))
    size = (
        Interval(extra.estimate and abs(extra.estimate), *ends) if extra.high is not None else extra
    )
    figure, limits = figure_and_range(size, rough)
    direction = N_("{figure} fewer") if sign < 0 else N_("{figure} more")
    return Fact(fill(_MISSED), fill(direction, figure=figure), limits)


def _cost(tests: float, costs: Costs | None) -> Fact:
    return _priced(rounded(tests), costs)


def _priced(tests: int, costs: Costs | None, direction: str = "{figure}") -> Fact:
    label = fill(N_("Cost of tests"))
    if costs is None:
        return Fact(label, fill(N_("Not known")), fill(N_("No price for a test is on record.")))
    amount = fill(
        N_("{amount:count} {currency}"), amount=tests * costs.test, currency=costs.currency
    )
    price = fill(N_("At {test:exact} {currency} a test."), **dict(costs))
    return Fact(label, fill(direction, figure=amount), price)
