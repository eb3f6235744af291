"""What is said of changing a programme's settings and its inbox."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_, Plural

WORDING: dict[str, Entry] = {
    "no_such_place": N_("programme.toml has no place for {place}."),
    "not_a_programme": N_("{folder} is not a programme's folder, as it has no programme.toml."),
    "not_a_backup": N_("That file is damaged, or is not an itsc backup. Nothing was changed."),
    "unsafe_name": N_(
        'Nothing was added, as "{name:name}" cannot be a file\'s name on every computer. Rename '
        "it, with letters, digits and dashes."
    ),
    "temporary_file": N_(
        'Nothing was added, as "{name:name}" is a hidden or temporary file. Choose the export '
        "itself."
    ),
    "same_name": N_("Nothing was added, as two of the files have the same name. Rename one."),
    "added": Plural("{count:count} file was added.", "{count:count} files were added."),
    "saved_again": N_("Taken as a later save of the file with the same name: {names:and}."),
    "taken_out": N_("{name} is out of the inbox. It is kept in {folder}."),
    "reports_moved": N_("The earlier reports are now in {folder}."),
    "matched_twice": N_(
        "One result was matched to two people, so nothing was changed. Choose one of them."
    ),
    "not_an_address": N_("That is not an address that alerts can be sent to."),
}
