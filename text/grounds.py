"""The sentence for each ground that a decision may have."""

from itsc.schemas.recommendation import Ground
from itsc.text.language import N_

STANDINGS: dict[Ground, str] = {
    "met": N_("At a threshold of {at:exact}, screening {does}, in line with the goal of {goal}."),
    "short": N_(
        "At a threshold of {at:exact}, screening {does}, clearly short of the goal of {goal}."
    ),
    "beyond": N_(
        "At a threshold of {at:exact}, screening {does}, which goes clearly beyond the goal of "
        "{goal}."
    ),
    "under_floor": N_(
        "At a threshold of {at:exact}, screening {does}, clearly under the minimum sensitivity of "
        "{min_sensitivity:target}."
    ),
    "over_cap": N_(
        "At a threshold of {at:exact}, screening {does}, but needs more than the limit of "
        "{tests_per_month:count} tests a month."
    ),
    "best_use": N_(
        "At a threshold of {at:exact}, screening {does}, and no other sharing of the cartridges "
        "would clearly find more."
    ),
    "better_use": N_(
        "At a threshold of {at:exact}, screening {does}, but the groups could share the "
        "cartridges better."
    ),
}
PROVISIONAL: dict[Ground, str] = {
    "met": N_(
        "At a threshold of {at:exact}, screening {does}, which probably meets the goal of {goal}."
    ),
    "short": N_(
        "At a threshold of {at:exact}, screening {does}, probably short of the goal of {goal}."
    ),
}
UNJUDGED = N_("At a threshold of {at:exact}, screening {does}, against the goal of {goal}.")
CONFLICTS: dict[Ground, str] = {
    "goal_or_cap": N_(
        "No threshold meets the goal of {goal} within the limit of {tests_per_month:count} tests "
        "a month."
    ),
    "goal_or_floor": N_(
        "No threshold meets the goal of {goal} and keeps the minimum sensitivity of "
        "{min_sensitivity:target}."
    ),
    "cap_or_floor": N_(
        "No threshold keeps both the limit of {tests_per_month:count} tests a month and the "
        "minimum sensitivity of {min_sensitivity:target}."
    ),
    "out_of_reach": N_("No threshold meets the goal of {goal}."),
}
OBSTACLES: dict[Ground, str] = {
    "no_audit": N_("Too few people below it are tested at random to know how many it misses."),
    "results_missing": N_(
        "That cannot be relied on, as tests seem to go to the sickest, or too few of those sent "
        "have a result."
    ),
    "false_positives": N_("Xpert's false positives could account for what the audit detects."),
    "other_threshold": N_(
        "That cannot be confirmed, as who was tested shows that some devices are at another "
        "threshold."
    ),
    "symptom_referral": N_(
        "No cut is advised until the data officer records how people are referred."
    ),
    "raise_unproven": N_("A higher threshold may suit, but it is not yet shown to be safe."),
    "unclear": N_("That is too unsure to act on."),
}
EFFECTS = {
    "sensitivity": N_("sends {found} of people with TB for a test"),
    "tests_saved": N_("saves {saved:0%} of tests and sends {found} of people with TB for a test"),
    "testing_rate": N_(
        "sends {tested:0%} of people for a test, including {found} of people with TB"
    ),
    "positivity": N_(
        "confirms TB in about {positivity:1%} of tests and sends {found} of people with TB for a "
        "test"
    ),
    "nnt": N_(
        "needs about {nnt:decimal} tests for each person found, and sends {found} of people with "
        "TB for a test"
    ),
}
# What each side of a conflict is best for, in order.
SIDES: dict[Ground, tuple[str, ...]] = {
    "goal_or_cap": ("goal", "cap"),
    "goal_or_floor": ("goal", "floor"),
    "cap_or_floor": ("cap", "floor"),
    "out_of_reach": ("floor",),
}
