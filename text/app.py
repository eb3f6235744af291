"""The app's frame, its first page, and what its forms share."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_

# Each in its own language, whichever is in use.
LANGUAGES = {"en": "English", "fr": "Français", "pt": "Português"}

WORDING: dict[str, Entry] = {
    "serving": N_(
        "If your browser has not opened itsc, paste the link above into it. Keep this "
        "window open while you work, and close it to stop."
    ),
    "no_link": N_(
        "This page needs the link that itsc showed when it started. Start itsc again, or paste "
        "that link here."
    ),
    "astray": N_("itsc cannot show this page. Go back, and try again."),
    "tab.start": N_("Programmes"),
    "tab.setup": N_("Set up"),
    "tab.files": N_("Add files"),
    "tab.fix": N_("Fix"),
    "tab.decide": N_("Decide"),
    "tab.keep": N_("Keep"),
    "running": N_("Bringing the figures up to date."),
    "other_run": N_(
        "A scheduled run or a command is using this programme. The page will catch up when it ends."
    ),
    "look_again": N_("Show the latest"),
    "no_data": N_("There is nothing to show until some files have been added."),
    # The first page.
    "welcome": N_(
        "itsc reads your X-ray scores and Xpert results, and says whether the CAD threshold "
        "should change. It works offline, on this computer."
    ),
    "open": N_("Open"),
    "new": N_("Start a programme"),
    "new_about": N_("One short form, and then your own files. It is kept in {folder}."),
    "demo": N_("Try it first"),
    "demo_about": N_(
        "A year of made-up screening, with a threshold that is too high and a few rows to fix."
    ),
    "open_demo": N_("Open the demo"),
    "elsewhere": N_("A programme from another folder or computer"),
    "its_folder": N_("The path of its folder"),
    "its_backup": N_("A backup file"),
    "restore": N_("Restore"),
    # Places that several screens lead to.
    "backups": N_("Backups"),
    "match_columns": N_("Match columns"),
    "wordings": N_("Result wordings"),
    # Forms.
    "save": N_("Save"),
    "saved": N_("The settings are saved."),
    "add": N_("Add"),
    "remove": N_("Remove"),
    "print": N_("Print"),
    "back": N_("Back"),
    "first_day": N_("First day"),
    "last_day": N_("Last day"),
    "all_sites": N_("All sites"),
    "only_at": N_("Only at these sites (tick none for all)"),
    "needed": N_("Fill this in."),
    "not_a_number": N_("Write a number."),
    "not_whole": N_("Write a whole number."),
    "not_a_percentage": N_(
        "Write a percentage from 1 to 100, such as 90. For less than 1, add the % sign."
    ),
    "not_a_day": N_("Choose a day, with all four digits of its year."),
    "none_ticked": N_("Tick at least one row first."),
    "no_file": N_("Choose a file first."),
    "out_of_date": N_(
        "Something changed while this page was open, so nothing was done. Check the page, and "
        "try again."
    ),
    "cut_off": N_("That did not arrive whole, so nothing was changed. Try again."),
    "too_large": N_(
        "That is more than {limit:count} MB at once, so nothing was added. Add fewer files at a "
        "time, or split a large one."
    ),
    "choose": N_("Choose…"),
}
