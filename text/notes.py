"""Why a figure is missing, and who is missing from the figures."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_, Plural

WORDING: dict[str, Entry] = {
    # On a row of the indicators or the summary.
    "flagged_only": N_(
        "People with low scores are missing from the data, so the cases missed are unknown. Add "
        "everyone who was screened or, if nobody was left out, state a threshold of 0."
    ),
    "fix_data": N_("The data cannot be believed yet. The advice gives the cause and the remedy."),
    "no_results": N_("Nobody in this group has a valid result."),
    "no_cases": N_("Nobody in this group has confirmed TB."),
    "only_cases": N_("Everyone in this group has confirmed TB."),
    "no_audit": N_(
        "Low scores have no random results, so only a range can be given. An audit would help."
    ),
    "none_flagged": N_("Nobody is flagged at this threshold."),
    "none_found": N_("Nobody flagged at this threshold has confirmed TB."),
    "all_flagged": N_("Everyone is flagged at this threshold."),
    "reversed_auc": N_(
        "AUC is under 0.5: people with TB score lower than others. Check the score and result."
    ),
    # On a programme's report.
    "later_records": Plural(
        "{count:count} record dated after {as_of} is stored but not counted yet.",
        "{count:count} records dated after {as_of} are stored but not counted yet.",
    ),
    "excluded": Plural(
        "{count:count} person screened with {version} in an excluded period is left out of the "
        "indicators and the calibration.",
        "{count:count} people screened with {version} in an excluded period are left out of the "
        "indicators and the calibration.",
    ),
    "empty_subgroups": N_(
        "No file has values for {subgroups:and}. Have the data officer check the list of groups."
    ),
    "unknown_sites": N_("The settings name a site that no screening has yet: {sites:and}."),
    "for_whole_programme": N_("For {version} in the whole programme, as of {as_of}: {reason}"),
}
