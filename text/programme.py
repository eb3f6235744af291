"""What is said of a programme's folder: starting it, correcting it, and asking about it."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_, Plural

WORDING: dict[str, Entry] = {
    "exists": N_("{path} already exists, and was left as it is."),
    "not_empty": N_("{folder} is not empty. Name a new folder: itsc demo FOLDER"),
    "started": N_(
        "1. Edit {settings}: the goal, and your CAD product and threshold.\n"
        "2. Put CAD and Xpert exports in {inbox}. Blank forms are in {templates}.\n"
        "3. Run: itsc run {folder:typed}"
    ),
    "no_inbox": N_("{inbox} does not exist. Make that folder and put the exports in it."),
    "never_run": N_("{folder} has not been run yet. First do: itsc run {folder:typed}"),
    "run_again": N_("To bring the reports up to date: itsc run {folder:typed}"),
    "unwritable": N_(
        "{path} cannot be written: {cause}. Close it if it is open, and check that the folder can "
        "be written to. The data is safely stored, so running again will make the reports."
    ),
    "diverted": N_(
        "{name} is open in another program, or read-only, so it was not brought up to date. The "
        "new one is {path}"
    ),
    "synced": N_(
        "{folder} is in {service}, which copies people's IDs off this computer and can damage the "
        "store. Move the programme to a folder that is not synced."
    ),
    # Choosing a version, a group or a period.
    "which_version": N_(
        "Name one CAD version with --product and --version. There are: {versions:commas}."
    ),
    "no_screenings": N_("{product} {version} has no screenings yet."),
    "all_excluded": N_(
        "Everyone screened with {version} is in an excluded period, so there is nothing to work "
        "from. Check [[exclude]] in programme.toml, and the notes of `itsc status`."
    ),
    "no_such_subgroup": N_('"{subgroup}" is not among the subgroups in programme.toml.'),
    "misspelt_level": N_(
        'No screening has "{level}" as its {subgroup}. Did you mean "{near:commas}"?'
    ),
    "no_such_level": N_('No screening has "{level}" as its {subgroup}. Load its screenings first.'),
    "no_such_site_to_check": N_('[[quality.expect]] names the site "{site}", which no file has.'),
    "period_runs_backward": N_("--to comes before --from."),
    # Recording a change of threshold.
    "site_or_group": N_("Give either --site NAME or --group COLUMN=LEVEL."),
    "change_in_future": N_("{start} is in the future. Record the change once the devices have it."),
    "recorded": N_("Recorded: {product} {version} at {threshold:exact} from {start}."),
    "ids_not_serial": N_(
        "Too many of your IDs end in the same digit, as when they end in the year, so they cannot "
        "pick people at random. Pick with the card's tally."
    ),
    "recorded_for_group": N_(
        "Recorded: {product} {version} at {threshold:exact} from {start} where {subgroup} is "
        "{level}."
    ),
    # Withdrawing a file.
    "never_loaded": N_(
        "{file} was never loaded. To list the files: itsc export {folder:typed} intake"
    ),
    "withdrawn": N_("{name} is withdrawn. It stays out under any name, even if left in the inbox."),
    "latest_withdrawn": Plural(
        "The latest save of {name} is withdrawn. {count:count} earlier save of it still counts; "
        "add --every-save to withdraw that too.",
        "The latest save of {name} is withdrawn. {count:count} earlier saves of it still count; "
        "add --every-save to withdraw those too.",
    ),
    "already_withdrawn": N_("{name} is already withdrawn."),
    "not_withdrawn": N_("{name} is not withdrawn."),
    "reinstated": N_("{name} counts again."),
}
