"""Pooled testing: whom to pool, what that takes, and what it loses."""

from itsc.schemas.recommendation import AuditPlan, PoolingPlan
from itsc.text.catalogue import Entry
from itsc.text.formats import fill
from itsc.text.language import N_, Plural


def ranges(plan: PoolingPlan) -> str:
    """As staff would read it."""
    sentence = N_(
        "Test scores from {pool_from:exact} to under {single_from:exact} in pools of "
        "{pool_size:count}, and higher scores singly."
    )
    if plan.single_from is None:
        sentence = N_("Test all scores from {pool_from:exact} in pools of {pool_size:count}.")
    elif not plan.pooled:
        sentence = N_("Test all scores from {pool_from:exact} singly.")
    elif plan.single_from == plan.pool_from:
        sentence = N_(
            "Test scores from {pool_from:exact} singly, and people with symptoms who score lower "
            "in pools of {pool_size:count}."
        )
    return fill(sentence, **vars(plan))


def audit_in_pools(plan: AuditPlan) -> list[str]:
    """What an audit takes in pools or, if it is of single tests, what pools would gain."""
    if plan.pool_size > 1:
        sentence = N_(
            "Test them in pools of {size:count}, and retest each member of a positive pool singly. "
            "Each month that takes about {samples:about} sputum samples and {tests:about} "
            "cartridges, retests included."
        )
        figures = {"samples": plan.samples_per_month, "tests": plan.tests_per_month}
        return [fill(sentence, size=plan.pool_size, **figures)]
    if (gain := plan.if_pooled) is None:
        return []
    sentences = [
        N_(
            "In pools of {pool_size:count}, the same cartridges would test about "
            "{samples_per_month:about} people a month, and settle the question {speed:decimal} "
            "times as fast."
        ),
        *[N_("That would take {months:duration}.")] * bool(gain.months),
        N_("If the lab can pool, have the data officer record the size of its pools."),
    ]
    return [" ".join(fill(each, **vars(gain)) for each in sentences)]


def _guided(plan: PoolingPlan, singly: float) -> str:
    sentence = N_(
        "{ranges} That takes {cartridges:count} cartridges, against {singly:count} with single "
        "tests. Dilution loses about {lost:rough} people with TB."
    )
    return fill(sentence, ranges=ranges(plan), singly=singly, **vars(plan))


def _no_loss(plan: PoolingPlan) -> str:
    sentence = N_("To find as many as single tests do, on {cartridges:count} cartridges: {ranges}")
    return fill(sentence, ranges=ranges(plan), cartridges=plan.cartridges)


WORDING: dict[str, Entry] = {
    "guided": _guided,
    "no_loss": _no_loss,
    "left": N_("Scores under {threshold:exact} are left untested."),
    "left_but_symptoms": N_(
        "Scores under {threshold:exact} are left untested, unless there are symptoms."
    ),
    "assumed": N_(
        "The figures are for {population:count} people, all of whom give sputum if asked, with no "
        "audit and no failed runs. A pool is taken to detect {sensitivity:target} of the TB that "
        "single tests would."
    ),
    "as_run": N_("Cartridges allow for pools, as the programme has lately been running them."),
    "two_thresholds": N_("Give a score to rule out below, or a sensitivity, but not both."),
    "crossed": N_("Single tests must start at or above {threshold:exact}, where testing does."),
    "in_all": N_(
        "Tested in pools: {pooled:count} people, on {pool_cartridges:count} of the "
        "{cartridges:count} cartridges used."
    ),
    "retests_owed": Plural(
        "{count:count} person in a positive pool has no retest yet.",
        "{count:count} people in positive pools have no retest yet.",
    ),
}
