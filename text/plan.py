"""A plan's instructions, in the words that the reports and the alert share."""

from collections.abc import Iterable

from itsc.schemas.counts import EVERYONE
from itsc.schemas.recommendation import AuditBand, AuditPlan, Instruction, Recommendation, Supply
from itsc.text.formats import fill, listed, ordinal_form
from itsc.text.language import N_
from itsc.text.names import group_name
from itsc.text.pooling import audit_in_pools

# The order under the whole plan is worth a word when it is under this part of today's.
MUCH_LESS = 0.95


def instruction(band: AuditBand) -> str:
    """One band of an audit, as staff would read it."""
    sentence = {
        "one": N_("Scores {start:exact} to under {stop:exact}: every {every:count}st person"),
        "two": N_("Scores {start:exact} to under {stop:exact}: every {every:count}nd person"),
        "few": N_("Scores {start:exact} to under {stop:exact}: every {every:count}rd person"),
    }.get(
        ordinal_form(band.every),
        N_("Scores {start:exact} to under {stop:exact}: every {every:count}th person"),
    )
    everyone = N_("Scores {start:exact} to under {stop:exact}: everyone")
    return fill(everyone if band.every == 1 else sentence, **vars(band))


def move(step: Instruction, *, among_others: bool = False) -> str:
    """To follow "set the threshold"."""
    if step.subgroup != EVERYONE:
        kept = step.now == step.then
        sentence = N_("to {then:exact} for {group}, from {now:exact}")
        sentence = N_("to {then:exact} for {group}, as it is now") if kept else sentence
    elif among_others:
        sentence = N_("to {then:exact} for everyone else")
    else:
        sentence = N_("from {now:exact} to {then:exact}")
    return fill(sentence, group=group_name(step.subgroup, step.level), **vars(step))


def moves(advice: Recommendation) -> list[str]:
    """Each group's, and then everyone's."""
    if advice.thresholds_in_force and advice.instructions and not advice.by_group:
        return [fill(N_("to {then:exact} for everyone, at every site"), then=advice.new_threshold)]
    steps = sorted(advice.instructions, key=lambda step: step.subgroup == EVERYONE)
    return [move(step, among_others=advice.by_group) for step in steps]


def own_thresholds(advice: Recommendation, most: int) -> str:
    """The groups that have an instruction of their own, each with its threshold."""
    names = [
        fill(N_("{group} ({then:exact})"), group=group_name(s.subgroup, s.level), then=s.then)
        for s in advice.instructions
        if s.subgroup != EVERYONE
    ]
    return listed(names, most)


def audit_steps(audit: AuditPlan, advice: Recommendation) -> list[str]:
    step = audit_step(audit.bands, after_change=bool(advice.instructions))
    if advice.plan and any(each.then != advice.plan.threshold for each in advice.plan.own):
        step += " " + fill(N_("Each site or group stops at its own threshold."))
    # What pools would gain matters only while a question is open.
    pools = audit.pool_size > 1 or advice.decision == "collect"
    return [step, *(audit_in_pools(audit) if pools else [])]


def audit_step(bands: Iterable[AuditBand], *, after_change: bool) -> str:
    sentence = N_("Test a random sample of people below the threshold. {bands}.")
    if after_change:
        sentence = N_(
            "From the day of the change, test a random sample of people below the threshold. "
            "{bands}."
        )
    return fill(sentence, bands=". ".join(map(instruction, bands)))


def order_steps(supply: Supply) -> list[str]:
    if not supply.orders:
        return []
    afterwards = sum(order.afterwards for order in supply.orders)
    sentences = {
        N_("Order about {cartridges:count} cartridges a month."): True,
        N_("That is for all CAD versions together."): supply.versions > 1 and not supply.unplanned,
        N_("That leaves out {unplanned:and}, with no plan yet."): supply.unplanned,
        N_("That is over the limit of {cap:count} tests."): (
            supply.cap and sum(order.use for order in supply.orders) > supply.cap
        ),
        N_("Once the whole plan is in place, about {afterwards:count} will do."): (
            afterwards < MUCH_LESS * supply.cartridges
        ),
        N_("This rests on one month of data: order more if that was not a full month."): (
            any(order.months < 2 for order in supply.orders)
        ),
    }
    figures = {"cartridges": supply.cartridges, "unplanned": supply.unplanned, "cap": supply.cap}
    return [" ".join(fill(s, afterwards=afterwards, **figures) for s in sentences if sentences[s])]
