"""Brings each catalogue up to date with the English, and lists what is left to translate.

python tests/support/catalogues.py
"""

import re
from collections import Counter
from functools import cache
from io import BytesIO
from pathlib import Path
from string import Formatter

from babel.messages import Message, pofile
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir

from itsc.text.language import LOCALES

TEXT = Path(__file__).parents[2] / "text"
TRANSLATED = [code for code in LOCALES if code != "en"]
# Commands, options, headings of settings, and names with an underscore or an ending.
AS_TYPED = re.compile(
    r"(?<=[`\"])itsc [a-z -]+(?=[`\"])|--[a-z][a-z-]+|\[[a-z.]+\]|\b\w+_\w+|\b\w+\.toml"
)


@cache
def english():
    """Each sentence, or pair of singular and plural, in the order of the source."""
    found = extract_from_dir(TEXT, keywords=DEFAULT_KEYWORDS | {"Plural": (1, 2)})
    return list(dict.fromkeys(text for _, _, text, *_ in found))


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def gaps(sentence):
    return {(name, style) for _, name, style, _ in Formatter().parse(sentence) if name}


def path_of(code):
    return TEXT / "locales" / f"{code}.po"


def read(code):
    with path_of(code).open("rb") as source:
        return pofile.read_po(source)


def faults(catalogue):
    """What is wrong with a catalogue, as pairs of a fault and the English."""
    wanted, held = english(), {message.id: message for message in catalogue if message.id}
    found = [("obsolete", text) for text in [*held.keys() - set(wanted), *catalogue.obsolete]]
    found += [(fault, text) for text in wanted if (fault := _fault(held.get(text)))]
    # A catalogue can hold a sentence only once, with a plural or without.
    firsts = Counter(forms(text)[0] for text in wanted)
    return found + [("repeated", text) for text, times in firsts.items() if times > 1]


def _fault(message):
    if message is None or not all(forms(message.string)):
        return "missing"
    if message.fuzzy:
        return "fuzzy"
    sources = forms(message.id)
    for place, translation in enumerate(forms(message.string)):
        source = sources[min(place, len(sources) - 1)]
        # French says "1,5 mois" where English says "a month".
        count = {gap for gap in gaps(sources[-1]) if gap[0] == "count"}
        if not gaps(source) <= gaps(translation) <= gaps(source) | count:
            return "other gaps"
        if not all(word in translation for word in AS_TYPED.findall(source)):
            return "a command or setting is changed"
    return None


def update(code):
    """A reworded sentence starts afresh, so that no stale translation can pass for current."""
    catalogue = read(code)
    held = {message.id: message for message in catalogue if message.id}
    for text in held:
        catalogue.delete(forms(text)[0])
    for text in english():
        blank = "" if isinstance(text, str) else ("",) * catalogue.num_plurals
        catalogue[text] = held.get(text) or Message(text, blank)
    return catalogue


def write(code, catalogue):
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes "95% limits" for a printf format
    # Babel's own header would change with the clock.
    header = path_of(code).read_bytes().partition(b"\n\n")[0].rstrip()
    entries = BytesIO()
    pofile.write_po(entries, catalogue, width=0, omit_header=True, ignore_obsolete=True)
    path_of(code).write_bytes(b"\n\n".join([header, entries.getvalue().strip()]) + b"\n")


if __name__ == "__main__":
    left = 0
    for code in TRANSLATED:
        write(code, catalogue := update(code))
        for fault, text in faults(catalogue):
            print(f"{code}.po, {fault}: {text!r}")
            left += 1
    raise SystemExit(bool(left))
