"""The first screen of a report."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_, Plural

WORDING: dict[str, Entry] = {
    "title": N_("{version}: {action}"),
    "period": N_("Screened {first:day} to {last:day}"),
    "as_of": N_("As of {day:day}"),
    "cut_off": N_("Data cut-off {day:day}"),
    "pending": Plural("{count:count} result pending", "{count:count} results pending"),
    "none_pending": N_("No results pending"),
    # With no decision to give.
    "no_screenings": N_("No screenings to report"),
    "no_screenings_why": N_("No X-ray with a valid score was found."),
    "all_excluded": N_("Every screening is in an excluded period"),
    "all_excluded_why": N_(
        "There are no figures and no advice. Have the data officer check the excluded dates."
    ),
    "too_few": N_("Too few people to report"),
    "too_few_why": N_("Figures and advice appear once they can rest on {minimum:count} people."),
    "fix_data": N_("Fix the data before judging the threshold"),
    "keep_meanwhile": N_("Until then, leave the threshold as it is."),
    "no_threshold": N_("These data cannot set a threshold"),
    "finds": N_("A threshold of {threshold:exact} sends {found} of people with TB for a test"),
    "finds_unknown": N_(
        "The share of people with TB sent for a test at {threshold:exact} is not known"
    ),
    "tested": N_("Of {screened:count} people screened, {verified:count} had a valid test result."),
    "programme_goal": N_("The programme's goal is {goal}."),
    "highest_for_who": N_(
        "No threshold above {threshold:exact} reaches WHO's 2025 minimum sensitivity of "
        "{who:target}."
    ),
    # Panels.
    "today": N_("Today"),
    "at_threshold": N_("At a threshold of {threshold:exact}"),
    "in_all": N_("In all"),
    "in_force": N_("Threshold in force"),
    "who_is_tested": N_("People scoring {threshold:exact} or more are tested."),
    "different_sites": Plural(
        "Different at {count:count} site.", "Different at {count:count} sites."
    ),
    "meets_goal": N_("Meets the goal"),
    "goal": N_("Goal: {goal}."),
    "tolerance": N_("A shortfall of up to {margin:points} points is tolerated."),
    "tolerance_of_nnt": N_("Up to {passable:decimal} is tolerated."),
    "met.yes": N_("Yes"),
    "met.no": N_("No"),
    "met.probably": N_("Probably"),
    "met.probably_not": N_("Probably not"),
    "met.unknown": N_("Not known yet"),
    "measure.sensitivity": N_("People with TB sent for a test"),
    "measure.tests_saved": N_("Xpert tests saved"),
    "measure.ppv": N_("Flagged people who have TB"),
    "measure.nnt": N_("Tests for each person found"),
    "screened": N_("People screened"),
    "confirmed": N_("TB confirmed"),
    "nns": N_("Screened for each one found"),
    "auc": N_("Overall accuracy (AUC)"),
    "auc_scale": N_("{limits} 1 is perfect, 0.5 is chance."),
    # Next steps.
    "ask_vendor": N_(
        "Ask the {product} vendor to set the threshold to {threshold:exact}. Nothing changes "
        "until the devices do."
    ),
    "record_change": N_('Then have the data officer record the date with "itsc apply".'),
    "ask_vendor_by_group": N_(
        "Ask the {product} vendor to set the threshold {moves}. Nothing changes until the devices "
        "do."
    ),
    "mark_audit": N_('Record their referral as "audit".'),
    "recheck": N_(
        "Take a second sample, or a culture, from each person whom the audit detects, and load "
        "those results like any others."
    ),
    "over_cap": N_(
        "The goal would need lower thresholds for {groups:and}, but the limit on tests leaves no "
        "room."
    ),
    "as_whole_programme": N_(
        "This site follows the plan for the whole programme, whose figures are these. {reason}"
    ),
    "site_waits": N_("Stay at {now:exact} while the programme chooses between goal and limits"),
}
