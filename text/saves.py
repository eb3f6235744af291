"""What is said of a file that has been saved again."""

from itsc.text.catalogue import Entry
from itsc.text.formats import fill
from itsc.text.language import N_, Plural

_STILL_COUNT = Plural(
    "{count:count} row from before is not in it, and still counts.",
    "{count:count} rows from before are not in it, and still count.",
)


def _query(cause: str, remedy: str) -> Entry:
    def words(count: int) -> str:
        return " ".join([fill(cause), fill(_STILL_COUNT, count=count), fill(remedy)])

    return words


WORDING: dict[str, Entry] = {
    # Notes on a file.
    "latest_withdrawn": N_("The latest save is withdrawn. These counts are from the one before."),
    "retained": Plural(
        "{count:count} record from earlier saves is no longer in this file. It is kept.",
        "{count:count} records from earlier saves are no longer in this file. They are kept.",
    ),
    "deleted": Plural(
        '{count:count} row has been deleted from this file, and no longer counts. "itsc correct '
        'keep" brings it back.',
        '{count:count} rows have been deleted from this file, and no longer count. "itsc correct '
        'keep" brings them back.',
    ),
    "many": _query(
        N_("Was this saved with a filter on?"),
        N_(
            'Save it again whole, or say what was meant with "itsc correct drop" or "itsc correct '
            'keep".'
        ),
    ),
    "cut_short": _query(
        N_("This file seems to have been cut off while it was copied."),
        N_('Copy it again or, if they were meant to go, say so with "itsc correct drop".'),
    ),
    "misdated": _query(
        N_("This file's dates now read differently, so its earlier saves may have been misread."),
        N_(
            'Put those exports in the inbox under other names, then use "itsc correct drop". If '
            'their dates were right, use "itsc correct keep".'
        ),
    ),
    "placeholder": Plural(
        "{count:count} row is set aside, as its ID is shared by more rows than one person could "
        "have.",
        "{count:count} rows are set aside, as their ID is shared by more rows than one person "
        "could have.",
    ),
    # The alert.
    "queried.title": N_("A file was saved again without many of its rows"),
    "queried.body": Plural(
        "{count:count} row is missing from it, and still counts until someone says otherwise. "
        "`itsc status` gives its name and what to do.",
        "{count:count} rows are missing from it, and still count until someone says otherwise. "
        "`itsc status` gives its name and what to do.",
    ),
    # Answers.
    "nothing_left_out": N_("{name} has no rows in question."),
    "kept": Plural(
        "{count:count} row that {name} no longer holds is kept.",
        "{count:count} rows that {name} no longer holds are kept.",
    ),
    "dropped": Plural(
        "{count:count} row that {name} no longer holds is dropped.",
        "{count:count} rows that {name} no longer holds are dropped.",
    ),
}
