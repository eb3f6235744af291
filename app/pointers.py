"""Where a sentence names a command or a setting, the app shows a link to what does its job."""

import re

from markupsafe import Markup, escape

from itsc.schemas.messages import Message
from itsc.text.app_remedies import in_app_words
from itsc.text.catalogue import say

# By how the command or the heading starts: the address, and the code of its name.
PLACES = {
    "itsc lists": ("fix", "app.tab.fix"),
    "itsc correct": ("fix", "app.tab.fix"),
    "itsc status": ("files", "app.tab.files"),
    "itsc withdraw": ("fix#withdraw", "app_fix.withdraw"),
    "itsc correct keep": ("files", "app.tab.files"),
    "itsc correct drop": ("files", "app.tab.files"),
    "itsc run": ("files", "app.tab.files"),
    "itsc init": ("setup", "app.tab.setup"),
    "itsc apply": ("decide#record", "app_decide.record"),
    "itsc plan audit": ("decide#audit", "app_decide.card"),
    "itsc share": ("keep#share", "app_keep.share"),
    "itsc backup": ("keep#backups", "app.backups"),
    "itsc restore": ("keep#backups", "app.backups"),
    "[sources": ("files", "app.match_columns"),
    "[xpert.wording": ("fix#wordings", "app.wordings"),
    "[alerts": ("keep#alerts", "labels.alerts"),
    "[cad": ("setup", "app.tab.setup"),
    "[limits": ("setup", "app.tab.setup"),
    "[xpert": ("setup#more", "app_setup.more"),
    "[linkage": ("setup#more", "app_setup.more"),
    "[study": ("setup#periods", "app_setup.periods"),
    "[exclude": ("setup#periods", "app_setup.periods"),
    "programme.toml": ("settings", "app_setup.all_settings"),
}
# These are typed alike in every language. "In programme.toml" goes with the heading before it.
_NAMED = re.compile(
    r'(?:[`"]|«\s?)(?P<command>itsc [a-z -]+?)(?:[`"]|\s?»)'
    r"|\[?(?P<heading>\[[a-z]+(?:\.\w+)*)\]\]?(?:,? \w{2,4} programme\.toml)?"
    r"|(?<![/\\])(?P<file>programme\.toml)"
)


def pointing(message: Message | str | None) -> Markup:
    text = in_app_words(message) if isinstance(message, Message) else message or ""
    parts, end = [], 0
    for found in _NAMED.finditer(text):
        named = found["command"] or found["heading"] or found["file"]
        if start := max(filter(named.startswith, PLACES), key=len, default=None):
            address, name = PLACES[start]
            link = Markup('<a href="{}">{}</a>').format(address, say(name))
            parts += [escape(text[end : found.start()]), link]
            end = found.end()
    return Markup().join([*parts, escape(text[end:])])
