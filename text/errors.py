"""Failures that no file or setting accounts for."""

from itsc.text.catalogue import Entry
from itsc.text.language import N_

WORDING: dict[str, Entry] = {
    "system": N_("{path}: {cause}."),
    "unexpected": N_(
        "itsc met an unexpected {kind}. What was already stored is safe. The details are in "
        "{details}; they may quote a person's record, so read them before you report the fault."
    ),
    "broken_contract": N_(
        "A table broke its contract ({rule}, {column}). This is a fault in itsc: please report it."
    ),
}
