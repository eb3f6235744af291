"""What is said of running on the operating system's own scheduler."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_

WORDING: dict[str, Entry] = {
    "is_on": N_("The daily run is on. Every hour, it starts the jobs of [schedule] that are due."),
    "is_off": N_("The daily run is off. To turn it on: itsc daily on {folder:typed}"),
    "no_scheduler": N_("This computer has no {program}. Leave `itsc serve` running instead."),
    "refused": N_(
        "{program} refused: {cause}\n"
        "Ask whoever manages this computer, or leave `itsc serve` running instead."
    ),
    "not_for_cron": N_(
        "Cron cannot be given a path that has a percent sign or a line break. Rename the folder, "
        "or leave `itsc serve` running instead."
    ),
}
