"""Words that came ready made: from a library, or from a store of format 2 or earlier."""

from itsc.text.catalogue import Entry

WORDING: dict[str, Entry] = {
    "text": "{text}",
    "alert.title": "{title}",
    "alert.body": "{body}",
}
