"""What is said of the programme's own corrections. No sentence repeats an ID."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_, Plural

WORDING: dict[str, Entry] = {
    "made": Plural(
        "Correction {number:count} is kept. It covers {count:count} record so far, with any "
        "copies.",
        "Correction {number:count} is kept. It covers {count:count} records so far, with any "
        "copies.",
    ),
    "undone": N_("Correction {number:count} is undone."),
    "none": N_("No near match is plain enough to accept unseen."),
    "no_such_correction": N_('There is no such correction to undo. "itsc lists" shows them.'),
    "no_such_id": N_(
        'No result or register line has that ID, or none on that day. Copy it from "itsc lists", '
        "with any leading zeros."
    ),
    "which_day": N_(
        "Someone was screened under that ID too. Say which result is meant, with --on DATE."
    ),
    "no_single_match": N_("That ID has no single near match. Give the ID on the X-ray after it."),
    "no_such_xray": N_(
        "Nobody with that ID was screened near the day of the test. Check the ID and any --site, "
        "or load the screening first."
    ),
    "which_site": N_("That ID was screened at several sites. Say which, with --site NAME."),
    "no_such_line": N_(
        "{name} had no record on line {line} at the last run. For a line of an earlier save, add "
        "--person ID."
    ),
    "which_sheet": N_("Several sheets of {name} have a line {line}. Say which, with --sheet NAME."),
    "has_twin": N_(
        "{name}, line {line}: another line says just the same, and the two already count once. If "
        "both are wrong, delete them from the file."
    ),
}
