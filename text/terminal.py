"""What commands print around their tables, and while they work."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_, Plural

WORDING: dict[str, Entry] = {
    # Progress.
    "starting": N_("Starting"),
    "reading": N_("Reading {name}"),
    "rehearsing": N_("Rehearsing"),
    "step.download": N_("Downloading"),
    "step.send_values": N_("Sending counts to DHIS2"),
    "step.ingest": N_("Looking in the inbox"),
    "step.link": N_("Linking results to X-rays"),
    "step.watch_feeds": N_("Looking for silent sites"),
    "step.check_quality": N_("Checking each site's month"),
    "step.recompute": N_("Working out the indicators"),
    "step.calibrate": N_("Deciding on the threshold"),
    "step.collect": N_("Reading the regions' counts"),
    "step.advise": N_("Deciding for each region"),
    "step.announce": N_("Looking for news"),
    "step.publish_national": N_("Writing the reports"),
    "step.deliver": N_("Sending alerts"),
    "step.publish": N_("Writing the reports"),
    "step.send_report": N_("Sending the brief"),
    "step.announce_failure": N_("Announcing the failure"),
    # A run.
    "nothing_new": N_("No new files."),
    "none_loaded": N_("No file was loaded."),
    "loaded": Plural(
        "Loaded {count:count} file. {read:count} rows read: {kept:count} kept, {repeated:count} "
        "repeated, {set_aside:count} set aside.",
        "Loaded {count:count} files. {read:count} rows read: {kept:count} kept, {repeated:count} "
        "repeated, {set_aside:count} set aside.",
    ),
    "file_note": N_("{file}: {note}"),
    "refused": N_("Refused: {note}"),
    "problems": Plural(
        "{count:count} row needs a look. For the list: itsc lists {folder:typed}",
        "{count:count} rows need a look. For the list: itsc lists {folder:typed}",
    ),
    "alert": N_("Alert: {title}"),
    "report": N_("Report: {path}"),
    "nothing_to_check": N_("Nothing to check yet: no site has a month with enough people."),
    "checks_failed": Plural(
        "{failed:count} of {count:count} check failed.",
        "{failed:count} of {count:count} checks failed.",
    ),
    "latest_failures": N_("These are the latest. For all of them, add --format csv."),
    "sheet": N_("Table"),
    "table_endings": N_("A table can be saved as .csv, .json, .xlsx or .txt."),
    # Status.
    "noted_files": N_("Files that need a look"),
    "noted_rows": N_("Rows that need a look"),
    "private_list": N_("For every line, with its ID: itsc lists {folder:typed}"),
    "latest_alerts": N_("Latest alerts"),
    "more_rows": N_("and {count:count} more: see itsc export --help"),
    # Studies and plans.
    "whole_table": N_("For the whole table, add --format csv."),
    "all_indicators": N_("For every threshold and group, with all limits, add --format csv."),
    "audit_band": N_("{instruction} (about {samples_per_month:about} a month)"),
    "audit_size": N_(
        "About {total_tests:about} tests over {months:duration}. That should measure "
        "sensitivity to about {precision:points} points either way."
    ),
    "audit_unsized": N_(
        "About {total_tests:about} tests over {months:duration}. There are too few confirmed "
        "cases yet to say how precise it will be."
    ),
    "at_the_van": N_(
        "Keep a tally for each band of the people who would not otherwise be tested. Test the one "
        "whom the\n"
        'tally picks, however well they look, and write "audit" in their referral column.'
    ),
    "rehearsal_key": N_(
        "The first four figures are shares of the repeats; the rest are means for one programme.\n"
        "An unsafe raise lands under {least:1%} true sensitivity. A programme ends safe at or "
        "above that,\n"
        "and ends close within 3 points of {goal:1%}. Tests are cartridges, and extra tests are\n"
        "those below the threshold. Samples are the people tested."
    ),
    "audit_setting": "[[audit]]\nfrom = {day}\nlowest_score = {start:setting}\nid_endings = "
    "{endings}",
    "pick_by_id": N_(
        "Or pick by how each person's ID ends, which needs no tally and no referral column.\n"
        "Add this to programme.toml, with the day on which you start:"
    ),
}
