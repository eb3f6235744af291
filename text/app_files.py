"""The app's Add files screen, and matching a file."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_, Plural

WORDING: dict[str, Entry] = {
    "drop": N_("Drop files here, or click to choose them"),
    "drop_about": N_(
        "CAD exports, laboratory results and registers, as Excel or CSV. Add the same file "
        "again whenever it has changed."
    ),
    "not_the_demo": N_("This is the demo. Your own files would be mixed with made-up people here."),
    "see_plan": N_("See today's plan"),
    "file": N_("File"),
    "read": N_("Rows"),
    "kept": N_("Kept"),
    "repeated": N_("Repeated"),
    "set_aside": N_("Set aside"),
    "status.loaded": N_("Loaded"),
    "status.matchable": N_("Needs matching"),
    "status.refused": N_("Could not be used"),
    "status.waiting": N_("Not yet read"),
    "status.withdrawn": N_("Withdrawn"),
    "columns": N_("Columns"),
    "take_out": N_("Take out"),
    "put_back": N_("Put back"),
    "keep_rows": N_("Keep those rows"),
    "drop_rows": N_("They were meant to go"),
    "rows": Plural("{count:count} row", "{count:count} rows"),
    "lines": Plural("{count:count} row (line {lines})", "{count:count} rows (lines {lines})"),
    "inbox": N_("Files can also be copied into {folder}"),
    "read_inbox": N_("Read that folder now"),
    # Matching.
    "sheets": N_("Sheets:"),
    "which_columns": N_("What does each column hold?"),
    "which_columns_about": N_(
        "Check each guess. Leave names and phone numbers as not used. Several columns may be "
        "symptoms, or results."
    ),
    "like_earlier": N_(
        "This file has the columns of one that you matched before, so those choices are filled "
        "in. Check that they hold for this one too."
    ),
    "column": N_("Column in your file"),
    "cells": N_("Some of its cells"),
    "holds": N_("It holds"),
    "not_used": N_("Not used"),
    "doubt.unread_results": N_("This looks like test results."),
    "doubt.unread_scores": N_("This looks like CAD scores."),
    "doubt.unread_symptoms": N_("This looks like a symptom."),
    "date_order": N_("03/04/2026 means"),
    "from_dates": N_("Tell from the dates"),
    "order.dmy": N_("3 April (day first)"),
    "order.mdy": N_("4 March (month first)"),
    "order.ymd": N_("The year comes first"),
    "calendar": N_("Calendar"),
    "calendar.gregorian": N_("Gregorian"),
    "calendar.ethiopian": N_("Ethiopian"),
    "calendar.nepali": N_("Nepali"),
    "calendar.solar_hijri": N_("Solar Hijri"),
    "calendar.hijri": N_("Hijri"),
    "calendar.buddhist": N_("Buddhist"),
    "site": N_("Site, if the whole file is from one"),
    "from_file": N_("Tell from the file"),
    "sheet_is_site": N_("Each sheet is named after its site"),
    "which_codes": N_("What do the codes mean?"),
    "is_it_right": N_("Does this look right?"),
    "trial.rows": N_("Rows"),
    "trial.xrays": N_("X-rays with a score"),
    "trial.register_lines": N_("Register lines"),
    "trial.results": N_("Test results"),
    "trial.positive": N_("TB detected"),
    "pattern": N_("From now on, every file named like {pattern} is read this way."),
    "same_name_only": N_("From now on, every file with this name is read this way."),
    "alone": N_("Only a file with exactly this name"),
    "next": N_("Next"),
    "check_again": N_("Check again"),
    "save": N_("Save and load"),
    "skip": N_("Do not read these sheets"),
}
