"""Why a row, or one of its cells, was not used. No reason quotes a cell, which may hold a name."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_

WORDING: dict[str, Entry] = {
    # Met in reading.
    "extra_cells": N_(
        "This row has more cells than the header, so they may be in the wrong columns. Remove the "
        "extra separator, or put the cell that holds it in quotes."
    ),
    "uneven": N_(
        "This row does not line up with the header. If it is not a title or a total, give it one "
        "cell for each column."
    ),
    "summary": N_("This row is a total or an average, not a person. Nothing needs doing."),
    "cut_short": N_("The file ends in the middle of this row. Export or copy it again."),
    "broken_block": N_("This test has no assay or no result line. Export it again."),
    "no_id": N_("The person's ID is missing. Fill it in."),
    "no_patient_id": N_(
        "The patient ID is missing. Fill it in or, if the laboratory types it as the sample ID, "
        "map person_id to that column under [sources]."
    ),
    "damaged_id": N_(
        "A spreadsheet has rounded this ID or turned it into a date. Make a fresh export, and do "
        "not save it from a spreadsheet."
    ),
    "no_date": N_("The date is missing. Fill it in."),
    "bad_date": N_(
        "This is not a full, real date from 2000 to 2069. Write it like 2026-03-14. For the "
        "Ethiopian, Nepali, Solar Hijri or Hijri calendar, write the month as a number and set "
        "calendar under [sources]."
    ),
    "no_score": N_("The score is missing. Fill it in."),
    "bad_score": N_("The score is not a number. Correct the cell."),
    "off_scale": N_("The score is outside the range of the declared scale. Correct the cell."),
    "not_a_chest": N_(
        "No score: the CAD software found this is not a chest image. Repeat the X-ray."
    ),
    "rejected_image": N_(
        "No score: the CAD software does not read this image, as the person is too young or the "
        "image type or device is not supported. Another X-ray will not help: ask a clinician to "
        "read this one."
    ),
    "failed_image": N_("No score: the CAD software failed to process the image. Send it again."),
    "undeclared_product": N_(
        "This CAD product is not in programme.toml. Correct the cell, or add a [[cad]] table."
    ),
    "bad_version": N_("This is not a version number. Correct the cell, or add a [[cad]] table."),
    "unknown_result": N_(
        "This wording is not a known result. Correct the cell or, in a programme, add the wording "
        "under [xpert.wording] in programme.toml."
    ),
    "two_results": N_(
        "This cell gives two different results. Keep the one that stands, or give each test its "
        "own row or column."
    ),
    "zero_among_words": N_(
        "This result is 0 where the others are words, and a lookup formula gives 0 for an empty "
        "cell. Empty the cell or write the result in. In a programme, [xpert.wording] can say "
        "what 0 means."
    ),
    "other_test": N_(
        "This test is neither a molecular test nor a culture for TB. If it is one of them, say so "
        "in the source's values table in programme.toml."
    ),
    "reflex_test": N_(
        "This is a test for drug resistance, which follows a positive result. Nothing needs doing."
    ),
    "unknown_test": N_(
        "The name of this test is missing or not known, and it may be for TB. Correct it, or say "
        "whether it is xpert, culture or other in the source's values table in programme.toml."
    ),
    "voided": N_("This row is marked as rejected, cancelled or void. Nothing needs doing."),
    "unapproved": N_(
        "This row is marked as not approved, or as preliminary. It counts once it is approved and "
        "exported again."
    ),
    "unknown_status": N_(
        "This status is not known, so the result may not stand. Correct it, or say whether it is "
        "final or rejected in the source's values table in programme.toml."
    ),
    "left_out": N_("This row is left out by a leave_out rule in programme.toml."),
    "no_pool": N_("The pool's ID is missing. Fill it in on each member's row."),
    "bad_pool": N_(
        "This does not say which pool it was. Write the pool's ID as text, or leave the cell empty "
        "for a single test."
    ),
    "unread_results": N_(
        "This column looks like test results, and was not read. If it holds TB results, list it "
        "as a result under [sources] or, in a study file, put each person's final result in one "
        "column. If not, list it in the source's ignore."
    ),
    "unread_scores": N_(
        "This column looks like CAD scores, but the file was read as having none. Under "
        '[sources.NAME.columns], name it as the score, or write score = "".'
    ),
    "unread_symptoms": N_(
        "This column looks like a symptom, and was not read. Under [sources.NAME.columns], list "
        'those that refer a person, as in symptoms = ["Cough", "Fever"], or write symptoms = "".'
    ),
    "maybe_ethiopian": N_(
        "These dates are seven or eight years old, as they would be in the Ethiopian calendar. "
        'Under [sources], set calendar = "ethiopian" or "gregorian".'
    ),
    "bad_age": N_("This is not an age from 0 to 120, so it was read as unknown. Correct the cell."),
    "bad_symptoms": N_("This is neither yes nor no, so it was read as unknown. Correct the cell."),
    "bad_referral": N_(
        "This is neither audit nor clinical, so it was read as no recorded reason. Correct the "
        "cell."
    ),
    "damaged_cartridge": N_(
        "A spreadsheet has rounded this cartridge number, so it was left out. Make a fresh export."
    ),
    "unread_sheet": N_(
        "This sheet was not read, as its columns are not known. Under [sources], map its columns "
        "or set skip = true."
    ),
    # Met in linking.
    "no_version": N_(
        "No single [[cad]] table fits this date, site and score. Add product and version columns "
        "to the file, or give each [[cad]] its dates and sites in programme.toml."
    ),
    "placeholder": N_(
        "This ID is on more rows than one person could have, so it stands for no ID or for many "
        "people. Give each person their own."
    ),
    "screening_conflict": N_(
        "Conflict: another row gives this X-ray a different score or other details, and that row "
        'is used. Correct the wrong one and save its file again, or use "itsc correct wrong".'
    ),
    "result_conflict": N_(
        "Conflict: another row gives this test a different result, and that row is used. Correct "
        'the wrong one and save its file again, or use "itsc correct wrong".'
    ),
    "result_undecided": N_(
        "Conflict: one row says that this test found TB and another that it did not, so neither is "
        'used. Correct the wrong one, or use "itsc correct wrong". If they are two tests, give '
        "each its date or cartridge number."
    ),
    "screening_changed": N_("A later export gives this X-ray other details, and those are used."),
    "result_changed": N_("A later export gives this test another result, and that one is used."),
    "voided_later": N_("A later export marks this record as void, so it is not used."),
    "other_id": N_("Another export has this cartridge under another ID, and that one is used."),
    "wrong": N_("The programme has marked this row as wrong."),
    "not_ours": N_("The programme has marked this as the record of someone it did not screen."),
    "other_patient": N_(
        "Nobody with this ID was screened, and the same goes for many like it. They may be the "
        "laboratory's other patients. If their X-rays are still to come, they will link by "
        "themselves."
    ),
    "unclear_pool": N_(
        "Not linked: this pool's ID is also another pool's, or a person's. Give each pool its own."
    ),
    "shared_cartridge": N_(
        "Not linked: this cartridge is recorded for more than one person. Correct the ID or the "
        "cartridge number or, if it is a pool, set pool_size under [xpert]."
    ),
    "two_people": N_(
        "Not linked: this ID could be two people, as it was screened at two sites or with another "
        "sex or age. Add the site to the results, or correct the screenings."
    ),
    "other_site": N_(
        "Not linked: this ID was screened at another site. Correct the site or, if IDs are unique "
        'across sites, set key = ["person_id"] under [linkage].'
    ),
    "outside_window": N_(
        "Not linked: this ID has no X-ray near the date of the test. Correct the date, or widen "
        "days_before and days_after under [linkage]."
    ),
    "near_miss": N_(
        "Not linked: a near match was screened, whose ID differs only in leading zeros, case or "
        "punctuation. "
        '"itsc lists" shows who. If it is the same person, use "itsc correct match".'
    ),
    "no_screening": N_(
        "Not linked: no screening with a valid score has this ID. Correct the ID, or add or fix "
        "the screening; the result then links by itself."
    ),
}
