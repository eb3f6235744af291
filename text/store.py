"""What can go wrong with a programme's store, and what is said of its backups."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_

WORDING: dict[str, Entry] = {
    "wait_not_a_number": N_("Set {variable} to a number of seconds."),
    "in_use": N_(
        "Another itsc command is still using {folder} after {seconds:exact} seconds. Nothing was "
        "changed. Try again when it has finished."
    ),
    "unusable": N_(
        "{path} cannot be used: {cause}\n"
        "Close any program that has it open and check the free disk space. If it is damaged, put "
        "back a backup with `itsc restore`."
    ),
    "too_much_to_link": N_(
        "Linking was stopped, as it needed far more room than these files should. Nothing was "
        "lost. {details} names the new files, largest first. Look in them for an ID or a cartridge "
        "number on very many rows, and take that file out with `itsc withdraw`."
    ),
    "foreign": N_("{path} is not an itsc store. Move it out of the way."),
    "too_new": N_(
        "{path} was written by a newer itsc (store format {format}). It has not been touched. "
        "Upgrade itsc to use it."
    ),
    "nothing_to_back_up": N_("{folder} has no store to back up. First do: itsc run {folder:typed}"),
    "back_up_elsewhere": N_(
        "{folder} cannot be written to. Name a folder on another disk for the backup."
    ),
    "write_elsewhere": N_("{folder} cannot be written to. Name another place with --output."),
    "backup_exists": N_("{path} already exists, and was left as it is. Give a new name."),
    "backed_up": N_("Written to {path}. It holds people's IDs, so keep it as safe as the store."),
    "no_such_backup": N_("{path} does not exist. Name a file that `itsc backup` made."),
    "damaged_backup": N_("{path} is damaged, or is not an itsc backup. Nothing was changed."),
    "restored": N_("Restored the store of {folder}."),
    "moved_aside": N_("The store that was there is now {path}."),
    "settings_kept": N_("{path} differs from the one in the backup, and was left as it is."),
    "run_after_restoring": N_(
        "To load newer files and bring the reports up to date: itsc run {folder:typed}"
    ),
}
