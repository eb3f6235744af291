"""The app's Fix screen, and the follow-up list."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_, Plural

WORDING: dict[str, Entry] = {
    "workbook": N_("All lists (Excel)"),
    "some_left_out": N_("Some data is left out until it is fixed"),
    # What to do about each cause of doubt.
    "remedy.store_rebuilt": N_(
        "Restore a backup. If there is none, add every export again and record each change of "
        "threshold again. Then say that the programme is whole."
    ),
    "remedy.unknown_wording": N_("Say below what each wording means."),
    "remedy.lab_as_site": N_(
        "If no two sites use the same ID, say so here. Otherwise, open the laboratory file's "
        "Columns, and use the column that names the screening site."
    ),
    "remedy.ids_reused": N_(
        "In Excel, make each ID unique in both the screenings and the results, for example with "
        "the month in front. Withdraw the faulty files, and add the corrected ones."
    ),
    "remedy.unlinked": N_(
        "Accept any near matches. Open each file's Columns, to check that they all use the same "
        "ID and that their dates are read rightly. If tests come long after the X-ray, allow more "
        "days."
    ),
    "remedy.unread_scores": N_(
        "In Excel, give each of those rows a score that is a number, and add the file again."
    ),
    "remedy.flagged_only": N_(
        "Add an export of every X-ray, whether or not the person was tested."
    ),
    "remedy.tested_only": N_(
        "Add an export of every X-ray, whether or not the person was tested. Or, if everyone "
        "screened on those days was meant to be tested, say so here."
    ),
    "remedy.low_scores_missing": N_(
        "Add an export of every X-ray, whether or not the person was tested."
    ),
    "remedy.positives_only": N_(
        "Add the negative results too. If they are never recorded, say so here."
    ),
    "remedy.pools": N_(
        "Give each pooled result the ID of its pool, in a column of its own, and add the file "
        "again. If it has such a column, choose it under the file's Columns."
    ),
    "remedy.clinical_diagnoses": N_(
        "Keep only the results of Xpert or culture. Under the file's Columns, choose the column "
        "with the kind of test, or set the code for a clinical diagnosis to Not tested."
    ),
    "remedy.results_ignore_scores": N_(
        "Open each file's Columns, and check which is read as the ID, the score and the result, "
        "and what the codes mean."
    ),
    "remedy.no_symptoms": N_(
        "Add the register, and choose its symptoms under Columns. If the score alone decides "
        "who is tested, say so here."
    ),
    "setting.lab_as_site": N_("No two sites use the same ID"),
    "setting.positives_only": N_("Negative results are never recorded"),
    "setting.no_symptoms": N_("The score alone decides"),
    "afresh": N_("Everything is back in"),
    "was_a_study": N_("Everyone was meant to be tested"),
    "wordings_about": N_(
        "A meaning holds for every file. Give one only to a wording that always means the same."
    ),
    "no_meaning": N_("No fixed meaning"),
    "save_wordings": N_("Save the meanings"),
    # Rows.
    "near_about": N_(
        "Each of these has an ID that is close to one on an X-ray. Tick those that are the same "
        "person."
    ),
    "lab_id": N_("ID on the result"),
    "xray_id": N_("ID on the X-ray"),
    "day": N_("Dated"),
    "cell": N_("Cell"),
    "line": N_("line {line}"),
    "accept": N_("Accept those ticked"),
    "accept_plain": N_("Accept all that differ only in zeros, case or punctuation"),
    "unlinked": N_("Records with no X-ray"),
    "others": N_("Probably the laboratory's other patients"),
    "dismiss": N_("Those ticked are not our people"),
    "rows_about": N_("Correct these in Excel, and add the file again under the same name."),
    "leave_out": N_("Leave out those ticked"),
    "by_hand": N_("Match or dismiss by ID"),
    "only_day": N_("Day of the test, if needed"),
    "same_person": N_("Same person"),
    "pattern": N_("An ID that is not ours, or many, such as OPD-*"),
    "dismiss_like": N_("Not our people"),
    "made": Plural("{count:count} correction is kept.", "{count:count} corrections are kept."),
    "undo": N_("Undo"),
    "showing": N_("{first:count} to {last:count} of {of:count}"),
    "previous": N_("Previous page"),
    "following": N_("Next page"),
    "withdraw": N_("Withdraw a file"),
    "withdraw_about": N_("Its rows stop counting. Nothing is deleted, and you can put it back."),
    "every_save": N_("With its earlier saves"),
    "withdraw_button": N_("Withdraw"),
    # The follow-up list.
    "follow_up": N_("Follow-up list"),
    "nobody_waits": N_("Nobody is waiting for a result."),
    "since": N_("Screened since"),
    "show": N_("Show"),
    "private": N_("This list identifies people. Keep it safe."),
    "waiting": Plural(
        "{count:count} person screened since {since:day} still needs a result.",
        "{count:count} people screened since {since:day} still need a result.",
    ),
    "earlier": Plural(
        "So does {count:count} person screened earlier, who is not listed.",
        "So do {count:count} people screened earlier, who are not listed.",
    ),
    "waits_for": N_("So far"),
    "notes": N_("Follow-up notes"),
}
