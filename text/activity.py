"""What the programme did, what that cost, and what to audit."""

from itsc.schemas.settings import Costs
from itsc.text.catalogue import Entry
from itsc.text.formats import fill
from itsc.text.language import N_, Plural


def _cost(prices: Costs, cost: float, cost_per_case: float | None) -> str:
    sentence = {
        (False, False): N_("Cartridges cost {cost:count} {currency}."),
        (True, False): N_("X-rays and cartridges cost {cost:count} {currency}."),
        (False, True): N_(
            "Cartridges cost {cost:count} {currency}, or {each:count} {currency} for each person "
            "found."
        ),
        (True, True): N_(
            "X-rays and cartridges cost {cost:count} {currency}, or {each:count} {currency} "
            "for each "
            "person found."
        ),
    }[bool(prices.screen), bool(cost_per_case)]
    return fill(sentence, cost=cost, each=cost_per_case, currency=prices.currency)


WORDING: dict[str, Entry] = {
    # From X-ray to diagnosis.
    "nns": N_("Number needed to screen: {nns:decimal} for each person found."),
    "rifampicin": N_(
        "Rifampicin resistance: {rif_resistant:count} of the {rif_known:count} with a result for "
        "it ({rif_share:1%})."
    ),
    "cost": _cost,
    # Trends.
    "no_trends_yet": N_(
        "Trends appear once two months have each screened at least {minimum:count} people."
    ),
    "trend.flagged_share": N_("Of people screened."),
    "trend.follow_through": N_("The latest month may still be filling in."),
    "trend.positivity": N_("Of flagged people with a valid result."),
    "new_version": N_("{month:month}: {version} came into use."),
    "new_threshold": N_("{month:month}: {version} moved to {threshold:exact}."),
    # Workload and cost.
    "workload": N_("Cartridges each month"),
    "workload_key": N_("By month of X-ray, with repeated runs."),
    "capacity": N_("Capacity"),
    "over_capacity": Plural(
        "Capacity is {capacity:count} a month, and was exceeded in {over:count} of {count:count} "
        "month.",
        "Capacity is {capacity:count} a month, and was exceeded in {over:count} of {count:count} "
        "months.",
    ),
    "within_capacity": N_("Capacity is {capacity:count} a month, and was exceeded in no month."),
    "no_capacity": N_("No monthly capacity is on record."),
    "use.flagged_cartridges": N_("Flagged"),
    "use.audit_cartridges": N_("Audit"),
    "use.other_cartridges": N_("Other reasons"),
    "use.flagged_untested": N_("Flagged, not tested"),
    "by_month": N_("Month by month"),
    "by_month_with_cost": N_("Month by month (cost in {currency})"),
    "costs": N_("A typical month at each threshold (cost in {currency})"),
    "costs_caveat": N_(
        "These figures rest on the same people as the advice, with one threshold for all and the "
        "audit that the plan asks for. Cost includes any X-rays."
    ),
    "audit": N_(
        "Only tests of people below the threshold, picked at random, can show how much TB is "
        'missed. Pick them as follows, and record their referral as "audit".'
    ),
    "audit_after_change": N_("This is for the thresholds advised, from the day they change."),
    "audit_size": N_("That is about {tests:rough} tests a month."),
    "audit_by_id": N_(
        'People can also be picked by the last digits of their ID, with no tally. "itsc plan '
        'audit" gives the digits.'
    ),
    "months_withheld": N_("A month with very few people is left out, and so is the next smallest."),
}
