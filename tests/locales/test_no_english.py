"""What a French or Portuguese programme's manager and data officer read has no English in it."""

import json
import re
import shutil
from html import unescape

import pytest
from catalogues import TRANSLATED, english, forms, read
from openpyxl import load_workbook
from operated import APRIL, plant_marker, too_high
from programmes import CAD, GOAL, Programme
from pypdf import PdfReader

import itsc

SETTINGS = (
    'algorithm = "cad"\n'
    + GOAL.replace('"sex"', '"sex", "age_band", "prior_tb"')
    + CAD
    + "[costs]\ntest = 10.5\n[limits]\ntests_per_month = 9000\nmin_sensitivity = 0.8\n"
)
# English in any language: commands, options, settings, and the names of files and columns.
AS_TYPED = re.compile(
    r"{\w+}|itsc [a-z-]+( [a-z]+)?|--\S+|\S*\w[_./]\w\S*|\[+\w+\]+|(?:Clé.|Chave): \S+"
)
NAMES = {"central", "clinic", "harbour", "hill", "district", "prison", "van", "test"}


def words(text):
    return set(re.findall(r"[^\W\d_]{3,}", text.lower()))


def vocabulary(texts):
    sentences = " ".join(form for text in texts for form in forms(text))
    return words(AS_TYPED.sub(" ", re.sub("{.*?}", " ", sentences)))


def page_text(path):
    page = path.read_text(encoding="utf-8")
    data = re.findall(r'(?s)<script type="application/json">(.*?)</script>', page)
    specs = map(unescape, re.findall(r"data-(?:chart|curve)=\'(.*?)\'", page))
    shown = []

    def note_labels(fields):
        labels = ("title", "text", "label", "about", "likely", "roughly", "unknown")
        shown.extend(fields[key] for key in labels if isinstance(fields.get(key), str))

    for each in [*data, *specs]:
        json.loads(each, object_hook=note_labels)
    assert len(shown) > 20
    shown.append(unescape(re.sub(r"(?s)<script.*?</script>|<style.*?</style>|<[^>]*>", " ", page)))
    return " ".join(shown)


def workbook_text(path):
    """Without the headings, or the columns that hold codes, files and other columns' names."""
    shown = []
    for place, sheet in enumerate(load_workbook(path)):
        shown.append(sheet.title)
        if sheet["B1"].value == "meaning":  # which may name the column that this one comes from
            for column, meaning in sheet.iter_rows(min_row=2, max_col=2):
                prose = words(AS_TYPED.sub(" ", meaning.value or ""))
                meaning.value = " ".join(prose - words(column.value))
        for heading, *cells in sheet.iter_cols(values_only=True):
            worded = ("note", "reason", "title", "meaning", "verdict", "expected", "referred")
            if heading in worded or (place == 0 and sheet.max_column == 1):
                shown += filter(None, cells)
    return " ".join(shown)


@pytest.fixture(scope="module")
def in_english(tmp_path_factory):
    programme = too_high(Programme(tmp_path_factory.mktemp("locales") / "programme", SETTINGS))
    programme.screen(2, people=3000)
    plant_marker(programme)
    itsc.run(programme.folder, APRIL)
    return programme.folder


def outputs(folder, cli):
    reports = folder / "reports"
    shutil.rmtree(reports / "alerts")
    run = cli("run", folder, "--as-of", APRIL)
    listed = cli("lists", folder)
    # The tables of `status` are headed by their columns' names, and hold codes.
    status = re.sub(
        r"(?m)^ *(\w+  +)+\w+$|\b(refused|true|True|False)\b", "", cli("status", folder).out
    )
    return {
        "run": run.out + listed.out,
        "status": status,
        "page": page_text(reports / "latest.html"),
        "brief": " ".join(page.extract_text() for page in PdfReader(reports / "latest.pdf").pages),
        "workbook": workbook_text(reports / "latest.xlsx"),
        "lists": workbook_text(folder / "store" / "lists.xlsx"),
        "alerts": " ".join(path.read_text("utf-8") for path in (reports / "alerts").iterdir()),
    }


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_english_is_left(code, in_english, cli, tmp_path):
    folder = shutil.copytree(in_english, tmp_path / "programme")
    settings = folder / "programme.toml"
    settings.write_text(f'language = "{code}"\n{SETTINGS}', encoding="utf-8")
    theirs = vocabulary(message.string for message in read(code) if message.id)
    only_english = vocabulary(english()) - theirs - NAMES
    assert {"threshold", "people", "the", "yes", "tested"} <= only_english
    shown = outputs(folder, cli)
    assert all(len(words(text)) > 30 for text in shown.values())
    left = {name: words(AS_TYPED.sub(" ", text)) & only_english for name, text in shown.items()}
    assert {name: found for name, found in left.items() if found} == {}
    assert f'<html lang="{code}' in (folder / "reports" / "latest.html").read_text("utf-8")
    assert len(PdfReader(folder / "reports" / "latest.pdf").pages) <= 3
