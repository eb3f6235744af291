"""Every code has words, every sentence can be translated, and no figure depends on either."""

import ast
import re
from gettext import NullTranslations
from html import unescape
from importlib import import_module
from typing import get_args

import pytest
from catalogues import english, forms, gaps
from operated import APRIL, plant_marker, too_high
from programmes import Programme
from source import ROOT, TREES, layer_of, strings

import itsc
from itsc.schemas.faults import FINDINGS
from itsc.schemas.tables import TableName
from itsc.text.catalogue import entry_for, figures_of, say
from itsc.text.formats import FORMATS
from itsc.text.language import Language

TOPICS = {
    name.rpartition(".")[2]: wording
    for name in TREES
    if layer_of(name) == "text" and (wording := getattr(import_module(name), "WORDING", None))
}
CODES = {f"{topic}.{name}" for topic, wording in TOPICS.items() for name in wording}
USED = {text for tree in TREES.values() for text in strings(tree)}
for query in (ROOT / "sql").rglob("*.sql"):
    USED |= set(re.findall("'([^' ]*)'", query.read_text(encoding="utf-8")))
for template in (ROOT / "reports" / "templates").glob("*.html"):
    USED |= set(re.findall(r"labels\.\w+", template.read_text(encoding="utf-8")))
for template in (ROOT / "app" / "templates").glob("*.html"):
    codes = re.findall(r"""["']([a-z_]+\.[a-z_.]+)#?["']""", template.read_text(encoding="utf-8"))
    USED |= {f"{code}{{}}" if code.endswith(".") else code for code in codes}
USED |= {f"rows.{finding}" for finding in FINDINGS}


def extracted():
    return {form for text in english() for form in forms(text)}


def test_every_code_in_the_source_has_words():
    named = {text for text in USED if re.fullmatch(rf"({'|'.join(TOPICS)})\.[a-z_0-9.]+", text)}
    assert len(named) > 300
    codes = {text for text in named if not text.endswith((".", ".toml", ".xlsx", ".csv", ".html"))}
    assert {code for code in codes if not {code, f"{code}.title"} & CODES} == set()


def test_no_words_are_left_without_a_use():
    patterns = [
        re.escape(text).replace(r"\{\}", r"[\w.]+") for text in USED if re.match(r"\w+\.", text)
    ]
    used = re.compile(rf"({'|'.join(patterns)})(\.title|\.body)?")
    assert [code for code in CODES if not used.fullmatch(code)] == []


def test_each_message_is_given_the_figures_that_its_sentence_needs():
    calls = [
        (node.args[0].value, {keyword.arg for keyword in node.keywords})
        for tree in TREES.values()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant)
        if re.fullmatch(r"say|tell|warn|Message|\w+Error", ast.unparse(node.func))
    ]
    assert len(calls) > 200
    lacking = []
    for code, given in calls:
        for entry in map(entry_for, {code, f"{code}.title", f"{code}.body"} & CODES):
            if callable(entry):
                needed = figures_of(entry)
            else:
                needed = {
                    name for name, _ in gaps(entry if isinstance(entry, str) else entry.other)
                }
            # None stands for figures that are passed with **.
            lacking += [(code, needed - given)] if None not in given and needed - given else []
    assert lacking == []


def test_every_gap_names_a_format_that_exists():
    assert {style for sentence in extracted() for _, style in gaps(sentence)} <= set(FORMATS)


class Bracketed(NullTranslations):
    """A language in which no English can be recognised, but by the marks around it."""

    def __init__(self):
        super().__init__()
        self.asked = set()

    def gettext(self, message):
        self.asked.add(message)
        # Letters outside the gaps become their full-width forms.
        pieces = re.sub(r"({.*?}+)|[A-Za-z]", lambda m: m[1] or chr(ord(m[0]) + 0xFEE0), message)
        return f"«{pieces}»"

    def ngettext(self, one, other, count):
        return self.gettext(one if count == 1 else other)


def test_another_language_changes_the_words_and_nothing_else(tmp_path, monkeypatch):
    first, other = (too_high(Programme(tmp_path / name)) for name in "ab")
    translations = Bracketed()
    for each in first, other:
        plant_marker(each)
    itsc.run(first.folder, APRIL)
    with monkeypatch.context() as patch:
        patch.setattr("itsc.text.language._loaded", lambda _: Language("en_GB", translations))
        titles = [alert.title for alert in itsc.run(other.folder, APRIL).alerts]
    assert [title[0] for title in titles] == ["«"] * 3
    assert {text for text in translations.asked if re.search("[a-z] [a-z]", text)} <= extracted()

    page = (other.folder / "reports" / "latest.html").read_text(encoding="utf-8")
    shown = unescape(re.sub(r"(?s)<script.*?</script>|<style.*?</style>|<[^>]*>", "\n", page))
    # Babel joins lists, such as one of files, and here it still speaks English.
    assert re.findall(r"[A-Za-z]+ (?!and )[a-z]+ [a-z]+", shown) == []
    # What was stored while one language was in use reads the same in the other.
    for name in get_args(TableName):
        assert itsc.export(other.folder, name).equals(itsc.export(first.folder, name))


@pytest.mark.parametrize(
    ("code", "figures", "words"),
    [
        ("serving.loaded", {"count": 1}, "1 file loaded."),
        ("serving.loaded", {"count": 1200}, "1,200 files loaded."),
        (
            "notes.unknown_sites",
            {"sites": [*"ABC"]},
            "The settings name a site that no screening has yet: A, B and C.",
        ),
        ("headline.as_of", {"day": "2026-03-04"}, "As of 4 Mar 2026"),
        (
            "files.earlier_save",
            {"name": "{count} {0.__class__}"},
            "{count} {0.__class__} (earlier save)",
        ),
    ],
)
def test_plurals_lists_dates_and_users_text(code, figures, words):
    assert say(code, **figures) == words
