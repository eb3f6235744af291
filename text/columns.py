"""Each column's heading and meaning, for the page, the brief and the workbook."""

from typing import NamedTuple

from itsc.text.formats import fill
from itsc.text.language import N_


class Gloss(NamedTuple):
    heading: str
    meaning: str
    blank: str = "–"  # printed for no value


def gloss(name: str) -> Gloss:
    """In the language in use. A name ending in _low or _high is explained by its stem."""
    stem, _, end = name.rpartition("_")
    if end in _LIMITS:
        return Gloss(name, fill(_LIMITS[end], stem=stem))
    if (step := name.removeprefix("presumptive_")) != name:
        return Gloss(name, fill(N_("As {stem}, among the presumptive alone."), stem=step))
    if (measure := name.removeprefix("algorithm_")) != name:
        meaning = N_("As {stem}, when either symptoms or CAD lead to a test.")
        return Gloss(gloss(measure).heading, fill(meaning, stem=measure))
    return Gloss(*map(fill, _GLOSSES[name])) if name in _GLOSSES else Gloss(name, "")


_LIMITS = {
    "low": N_("The lower 95% limit of {stem}, or that end of its range when extrapolated."),
    "high": N_("The upper 95% limit of {stem}, or that end of its range when extrapolated."),
}
_GLOSSES = {
    "product": Gloss(N_("Product"), N_("The CAD software.")),
    "version": Gloss(
        N_("Version"), N_("Its version. Scores of different versions are never pooled.")
    ),
    "subgroup": Gloss(N_("Subgroup"), N_("What people are grouped by; all means everyone.")),
    "level": Gloss(N_("Level"), N_("The group within that subgroup.")),
    "group": Gloss(N_("Group"), N_("The subgroup and its level.")),
    "programme": Gloss(N_("Region"), ""),
    "goal": Gloss(N_("Goal"), ""),
    "advice": Gloss(N_("Advice"), ""),
    "latest_month": Gloss(N_("Latest screening"), ""),
    "sources": Gloss(N_("Read from"), ""),
    "audit_gain": Gloss(N_("Range narrows by"), ""),
    "site": Gloss(N_("Site"), N_("Where the X-ray was taken.")),
    "month": Gloss(
        N_("Month"), N_("The month of the X-ray. Results count in the month of their X-ray.")
    ),
    "threshold": Gloss(N_("Threshold"), N_("People who score this or more are flagged.")),
    "choice": Gloss(N_("Threshold"), N_("A threshold, marked if it is in force or advised.")),
    "note": Gloss(
        N_("Note"), N_("Why a figure is missing, or anything else to know about the row.")
    ),
    "screened": Gloss(N_("Screened"), N_("People whose X-ray has a valid score.")),
    "flagged": Gloss(N_("Flagged"), N_("People who scored at or above the threshold.")),
    "tested": Gloss(N_("Tested"), N_("People for whom a test was run, flagged or not.")),
    "verified": Gloss(N_("Valid results"), N_("People with a valid test result, flagged or not.")),
    "confirmed": Gloss(
        N_("TB confirmed"), N_("People in whom the test detected TB, flagged or not.")
    ),
    "sex": Gloss(N_("Sex"), N_("F, M or unknown.")),
    "age_band": Gloss(N_("Age"), N_("The age band, in years.")),
    "presumptive": Gloss(
        N_("Presumptive"), N_("People flagged or, where symptoms lead to a test, with symptoms.")
    ),
    "sample_given": Gloss(N_("Gave a sample"), N_("People who gave sputum, presumptive or not.")),
    "clinically_diagnosed": Gloss(
        N_("Clinically diagnosed"), N_("People diagnosed with TB that no test confirmed.")
    ),
    "treated": Gloss(N_("Treated"), N_("People who started treatment for TB.")),
    "confirmed_treated": Gloss(
        N_("Confirmed and treated"), N_("People with confirmed TB who started treatment.")
    ),
    "pending": Gloss(
        N_("Pending"), N_("People referred so lately that their result may still come.")
    ),
    "cartridges": Gloss(
        N_("Cartridges"),
        N_(
            "Cartridges used, with failed and repeated runs. A pool takes one. In Costs, those "
            "needed in a month with no failures."
        ),
    ),
    "pooled": Gloss(N_("Tested in pools"), N_("People whose sputum shared a cartridge.")),
    "pool_cartridges": Gloss(
        N_("Cartridges for pools"), N_("Cartridges that held a pool. Retests are not among them.")
    ),
    "unresolved": Gloss(
        N_("Retest owed"), N_("People not yet retested, in a positive pool with no case found.")
    ),
    "flagged_tested": Gloss(N_("Flagged and tested"), N_("Flagged people who were tested.")),
    "flagged_verified": Gloss(
        N_("Flagged, valid result"), N_("Flagged people with a valid result.")
    ),
    "flagged_confirmed": Gloss(
        N_("Flagged, TB confirmed"), N_("Flagged people with confirmed TB.")
    ),
    "flagged_cartridges": Gloss(
        N_("Cartridges for the flagged"), N_("Cartridges used for flagged people.")
    ),
    "flagged_untested": Gloss(
        N_("Flagged, not tested"), N_("Flagged people with no test on record.")
    ),
    "audit_tested": Gloss(
        N_("Audit tests"), N_("People below the threshold, picked at random and tested.")
    ),
    "audit_verified": Gloss(N_("Audit, valid result"), N_("Audited people with a valid result.")),
    "audit_confirmed": Gloss(N_("Audit, TB confirmed"), N_("Audited people with confirmed TB.")),
    "audit_cartridges": Gloss(N_("Cartridges for the audit"), N_("Cartridges used for the audit.")),
    "other_tested": Gloss(
        N_("Other tests"),
        N_("People below the threshold, tested for a clinical or unrecorded reason."),
    ),
    "other_verified": Gloss(N_("Other, valid result"), N_("Those of them with a valid result.")),
    "other_confirmed": Gloss(N_("Other, TB confirmed"), N_("Those of them with confirmed TB.")),
    "other_cartridges": Gloss(N_("Cartridges for others"), N_("Cartridges used for them.")),
    "flagged_share": Gloss(N_("Share flagged"), N_("Flagged people as a share of those screened.")),
    "follow_through": Gloss(
        N_("Flagged who were tested"), N_("The share of flagged people who were tested.")
    ),
    "positivity": Gloss(
        N_("Flagged with TB"), N_("The share confirmed, among flagged people with a valid result.")
    ),
    "nns": Gloss(
        N_("Screened per case"),
        N_("Number needed to screen: people screened for each one confirmed."),
    ),
    "rif_known": Gloss(
        N_("Rifampicin result"), N_("Confirmed people with resistance either found or ruled out.")
    ),
    "rif_resistant": Gloss(
        N_("Rifampicin resistant"), N_("Confirmed people with rifampicin resistance.")
    ),
    "rif_share": Gloss(
        N_("Share resistant"), N_("The resistant as a share of those with a rifampicin result.")
    ),
    "cost": Gloss(
        N_("Cost"), N_("Cartridges and X-rays at the programme's prices, in its currency.")
    ),
    "cost_per_case": Gloss(N_("Cost per case"), N_("That cost for each person with confirmed TB.")),
    "population": Gloss(N_("Screened a month"), N_("People screened in a typical recent month.")),
    "cases_found": Gloss(
        N_("People with TB sent for a test"),
        N_("People with TB whom CAD would flag in that month."),
    ),
    "cases_missed": Gloss(N_("People with TB missed"), N_("People with TB whom it would not.")),
    "false_positives": Gloss(
        N_("Flagged without TB"), N_("People without TB whom CAD would flag in that month.")
    ),
    "true_negatives": Gloss(N_("Cleared without TB"), N_("People without TB whom it would not.")),
    "tests": Gloss(N_("Tests"), N_("People flagged for a test in that month.")),
    "instruments": Gloss(
        N_("Instruments"), N_("Instruments needed, at 12 tests a day for 21 days.")
    ),
    "total_cost": Gloss(
        N_("Cost"), N_("Cartridges and X-rays in that month, in the programme's currency.")
    ),
    "false_positive_cost": Gloss(
        N_("Cost of false alarms"), N_("The part spent on flagged people without TB.")
    ),
    "basis": Gloss(
        N_("Basis"),
        N_(
            "measured: everyone was tested. estimated: the untested are filled in from comparable "
            "tested people. extrapolated: nobody below the threshold was tested at random."
        ),
    ),
    "extrapolated": Gloss(
        N_("Extrapolated"),
        N_("Whether this row rests on scores at which nobody was tested at random."),
    ),
    "sensitivity": Gloss(
        N_("People with TB sent for a test"),
        N_("Sensitivity: the share of people with Xpert-confirmed TB whom CAD flags."),
    ),
    "specificity": Gloss(
        N_("People without TB cleared"),
        N_("Specificity: the share of people without TB whom CAD does not flag."),
    ),
    "ppv": Gloss(
        N_("Flagged who have TB"),
        N_("Positive predictive value: the share of flagged people who have TB."),
    ),
    "npv": Gloss(
        N_("Cleared people without TB"),
        N_("Negative predictive value: the share of unflagged people who do not have TB."),
    ),
    "nnt": Gloss(
        N_("Tests per person found"),
        N_("Number needed to test: flagged people for each one who has TB."),
    ),
    "tests_saved": Gloss(
        N_("Xpert tests saved"), N_("The share of people screened whom CAD does not flag.")
    ),
    "psi": Gloss(N_("Predictive summary index"), N_("ppv + npv - 1.")),
    "youden": Gloss(N_("Youden's index"), N_("sensitivity + specificity - 1.")),
    "geometric_mean": Gloss(
        N_("Geometric mean"), N_("The square root of sensitivity times specificity.")
    ),
    "with_tb": Gloss(
        N_("People with TB"),
        N_("People with TB in the group, counted or estimated, tested or not."),
    ),
    "auc": Gloss(
        N_("AUC"),
        N_("Area under the ROC curve: the chance that a person with TB outscores one without."),
    ),
    "verdict": Gloss(
        N_("Against the goal"),
        N_(
            "falls short: the whole interval is under the goal, and the estimate is outside its "
            "tolerance. meets the goal: the whole interval is within the tolerance or better."
        ),
    ),
    "as_of": Gloss(N_("Date"), N_("The day of the run.")),
    "decision": Gloss(
        N_("Decision"),
        N_(
            "hold, change, collect (too little evidence), conflict (goal against limits) or "
            "fix_data."
        ),
    ),
    "current_threshold": Gloss(N_("In force"), N_("The threshold in force on that day.")),
    "route": Gloss(N_("People"), N_("How they came to be asked for a sample, if they were.")),
    "no_sputum": Gloss(N_("Could not give sputum"), N_("People recorded as unable to.")),
    "strength": Gloss(
        N_("Strength"), N_("firm, or provisional where it rests on the balance of evidence.")
    ),
    "recommended_threshold": Gloss(N_("Advised"), N_("The threshold recommended.")),
    "planned_threshold": Gloss(N_("Planned"), N_("The threshold that the plan gives.")),
    "tests_today": Gloss(
        N_("Tests today"), N_("Tests needed in a typical month, if everyone referred gives sputum.")
    ),
    "planned_tests": Gloss(
        N_("Planned tests"), N_("Tests needed with the plan's thresholds and audit.")
    ),
    "planned_audit_tests": Gloss(N_("Audit tests"), N_("Those of them that the audit takes.")),
    "pool_size": Gloss(N_("Pool size"), N_("People to a cartridge in the plan's audit.")),
    "tests_limit": Gloss(N_("Limit"), N_("The limit on tests a month, or this version's share.")),
    "expected_use": Gloss(
        N_("Expected use"),
        N_("Cartridges a month while the plan is put in place, with repeats and missing sputum."),
    ),
    "order": Gloss(N_("Order"), N_("Cartridges to order a month: enough for nine months in ten.")),
    "order_afterwards": Gloss(
        N_("Order afterwards"), N_("The order once the plan's thresholds and audit are in place.")
    ),
    "order_in_all": Gloss(N_("Order in all"), N_("The order for all versions together.")),
    "cost_today": Gloss(N_("Cost today"), N_("The cost of the tests needed today.")),
    "planned_cost": Gloss(N_("Planned cost"), N_("The cost of the tests needed under the plan.")),
    "order_cost": Gloss(N_("Cost of the order"), N_("The cost of this version's order.")),
    "missed_today": Gloss(
        N_("Missed today"), N_("People with TB a month who are not sent for a test.")
    ),
    "planned_missed": Gloss(
        N_("Missed under the plan"), N_("People with TB a month whom the plan would not send.")
    ),
    "missed_in_all": Gloss(
        N_("Missed in all"),
        N_("People with TB a month who go unconfirmed today: not sent, no sputum or no result."),
    ),
    "reason": Gloss(N_("Reason"), N_("Why.")),
    "status": Gloss(
        N_("Status"),
        N_(
            "Of a recommendation: open, applied, superseded or retired. Of a file: loaded, "
            "refused, "
            "waiting or withdrawn."
        ),
    ),
    "from": Gloss(
        N_("From"),
        N_("The first day in force; empty if it was so from the start."),
        N_("the start"),
    ),
    "to": Gloss(N_("To"), N_("The last day in force; empty while it still is."), N_("now")),
    "source": Gloss(N_("Source"), N_("Where the threshold was recorded.")),
    "key": Gloss(N_("Key"), N_("Identifies the alert, so that it is raised only once.")),
    "kind": Gloss(N_("Kind"), N_("What the alert is about.")),
    "raised_on": Gloss(N_("Date"), N_("The day the alert was raised.")),
    "title": Gloss(N_("Alert"), N_("What the alert said.")),
    "delivered": Gloss(N_("Delivered"), N_("Whether it has reached its recipients.")),
    "file": Gloss(N_("File"), N_("A file in the inbox.")),
    "read": Gloss(N_("Rows read"), N_("Rows in the file: kept + repeated + set_aside.")),
    "kept": Gloss(N_("Kept"), N_("Rows used.")),
    "repeated": Gloss(N_("Repeated"), N_("Rows that had been loaded before.")),
    "set_aside": Gloss(N_("Set aside"), N_("Rows that could not be used.")),
    "column": Gloss(N_("Column"), N_("The column at fault.")),
    "rows": Gloss(N_("Rows"), N_("Rows with this problem.")),
    "to_fix": Gloss(N_("To fix"), N_("Whether anyone needs to do anything about these rows.")),
    "lines": Gloss(N_("Lines"), N_("The first lines of the file that have this problem.")),
    "where": Gloss(N_("Where"), N_("The files and lines that have this problem.")),
    "check": Gloss(N_("Check"), N_("A monthly check of one site's data.")),
    "value": Gloss(
        N_("Found"),
        N_(
            "What the check measured, as a fraction, days or people; empty where too few "
            "people were "
            "screened to report it."
        ),
        N_("too few to report"),
    ),
    "expected": Gloss(N_("Expected"), N_("What it should have been.")),
    "start": Gloss(N_("Scores from"), N_("The lowest score of an audit band.")),
    "stop": Gloss(N_("To below"), N_("The score at which the next band starts.")),
    "every": Gloss(N_("Test one person in"), N_("Test every nth person in this band.")),
    "tests_per_month": Gloss(N_("Tests a month"), N_("Cartridges that the band needs each month.")),
    "samples_per_month": Gloss(
        N_("Samples a month"), N_("People in the band who are asked for sputum each month.")
    ),
    "meaning": Gloss(N_("Meaning"), N_("What a column holds.")),
    "sheets": Gloss(N_("Sheets"), N_("Where it appears.")),
}
