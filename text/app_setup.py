"""The app's Set up screen."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_

WORDING: dict[str, Entry] = {
    "name": N_("Name of the programme"),
    "language": N_("Language"),
    "product": N_("CAD product"),
    "version": N_("Version"),
    "scale": N_("Its scores"),
    "first_threshold": N_("Threshold at the start"),
    "first_threshold_hint": N_(
        "Give the threshold that the devices had on the first day in your files. You can record "
        "later changes afterwards."
    ),
    "threshold_hint": N_(
        "If the devices have since been given another threshold, leave this as it is and use "
        '"itsc apply".'
    ),
    "algorithm": N_("Who is sent for a test?"),
    "algorithm.cad": N_("People who score at or above the threshold"),
    "algorithm.symptom_or_cad": N_("Those people, and anyone with symptoms"),
    "goal": N_("Goal"),
    "goal.sensitivity": N_("Send this % of people with TB for a test (sensitivity)"),
    "goal.tests_saved": N_("Save this % of tests"),
    "goal.testing_rate": N_("Test at most this % of people"),
    "goal.positivity": N_("Confirm TB in this % of tests"),
    "goal.nnt": N_("Use at most this many tests for each person found"),
    "target": N_("Target"),
    "tests_per_month": N_("Most tests a month"),
    "min_sensitivity": N_("Lowest sensitivity (%)"),
    "cost": N_("Cost of one test"),
    "currency": N_("Currency"),
    "optional": N_("The limits and the cost may be left empty."),
    "no_floor": N_(
        "With a limit on tests, or a goal other than sensitivity, give the lowest sensitivity "
        "that you accept, such as 85."
    ),
    "subgroups": N_("Give figures by"),
    "more": N_("Linking and the laboratory"),
    "unique_ids": N_("No two sites use the same ID"),
    "positives_only": N_("Negative results are never recorded"),
    "days_before": N_("Days that a test may come before its X-ray"),
    "days_after": N_("Days that it may come after"),
    "pool_size": N_("Most people in one cartridge"),
    "trace": N_("A trace result counts as"),
    "trace.confirmed": N_("TB confirmed"),
    "trace.negative": N_("TB not detected"),
    "trace.unverified": N_("No valid result"),
    "subgroup": N_("Another column to give figures by"),
    "create": N_("Create the programme"),
    "started": N_("The programme is ready, in {folder}. Now add its files."),
    "another_cad": N_("Another CAD product or version"),
    "periods": N_("Stock-outs and studies"),
    "period": N_("What happened"),
    "period.exclude": N_("A stock-out, or other days to leave out"),
    "period.study": N_("A study: everyone was meant to be tested"),
    "ends_first": N_("The last day comes before the first."),
    "all_settings": N_("All settings"),
    "all_settings_about": N_(
        "This is programme.toml, for settings that have no form. It is checked before it is saved."
    ),
    "other_programme": N_("Open the demo, or another programme"),
}
