"""Why linking did not use a record: the column to look at, and what to do."""

REASONS = {
    "no_version": (
        "version",
        "No single [[cad]] table fits this date, site and score. Add product and version "
        "columns to the file, or give each [[cad]] its dates and sites in programme.toml.",
    ),
    "screening_conflict": (
        "score",
        "Conflict: another row gives this X-ray a different score or other details, and that "
        "row is used. Correct the wrong file and save it again, or withdraw it.",
    ),
    "result_conflict": (
        "result",
        "Conflict: another row gives this test a different result, and that row is used. "
        "Correct the wrong file and save it again, or withdraw it.",
    ),
    "shared_cartridge": (
        "cartridge",
        "Not linked: this cartridge is recorded for more than one person. Correct the ID or "
        "the cartridge number.",
    ),
    "two_people": (
        "person_id",
        "Not linked: this ID could be two people, as it was screened at two sites or with "
        "another sex or age. Add the site to the results, or correct the screenings.",
    ),
    "other_site": (
        "site",
        "Not linked: this ID was screened at another site. Correct the site or, if IDs are "
        'unique across sites, set key = ["person_id"] under [linkage].',
    ),
    "outside_window": (
        "tested_on",
        "Not linked: this ID has no X-ray near the date of the test. Correct the date, or "
        "widen days_before and days_after under [linkage].",
    ),
    "near_miss": (
        "person_id",
        "Not linked: a near match was screened, whose ID differs only in leading zeros, case or "
        "punctuation. If it is the same person, write the ID the same way in both files.",
    ),
    "no_screening": (
        "person_id",
        "Not linked: no screening with a valid score has this ID. Correct the ID, or add or fix "
        "the screening; the result then links by itself.",
    ),
}
