import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from html import unescape
from io import BytesIO
from itertools import combinations

import numpy as np
import openpyxl
import pypdf
import pytest
from reported import AWKWARD_NAMES, programme, study, version

from itsc.reports.charts import theme as charts
from itsc.reports.charts.monthly import USES
from itsc.reports.html import notebook_html, page
from itsc.reports.pdf import brief
from itsc.reports.views.explorer import everyones_graphs
from itsc.reports.xlsx import workbook
from itsc.schemas.messages import Message


def pdf_pages(results):
    return [each.extract_text() for each in pypdf.PdfReader(BytesIO(brief(results))).pages]


def opened(results):
    return openpyxl.load_workbook(BytesIO(workbook(results)))


def rows_of(sheet):
    names, *rows = sheet.values
    return [dict(zip(names, row, strict=True)) for row in rows]


def page_text(results):
    return unescape(re.sub(r"(?s)<script.*?</script>|<[^>]*>", " ", page(results)))


def all_text(results):
    """What each report says, with spaces taken out since lines break in different places."""
    cells = [str(cell) for sheet in opened(results) for row in sheet.values for cell in row]
    texts = page_text(results), "".join(pdf_pages(results)), "".join(cells)
    return [squeezed(text) for text in texts]


def squeezed(text):
    return "".join(text.split())


@pytest.fixture(scope="module")
def usual():
    return programme()


@pytest.fixture(scope="module")
def crowded():
    return version({f"Site {number}": 150 for number in range(20)})


def test_equal_results_give_equal_bytes_even_from_threads(usual):
    with ThreadPoolExecutor() as pool:
        made = list(pool.map(lambda make: make(usual), [page, brief, workbook] * 2))
    assert made[:3] == made[3:]


@pytest.mark.parametrize(
    ("results", "phrase"),
    [
        (lambda: replace(programme(), versions=()), "No screenings to report"),
        (lambda: programme(version({"North": 9})), "Too few people to report"),
        (lambda: programme(version({"North": 80}, 1, 0, 0, "collect")), "Stay at 60"),
        (lambda: study(60.0, audit=0), "for a test at 60 is not known"),
    ],
    ids=["no data", "nine people", "first week", "unaudited study"],
)
def test_every_report_opens_with_the_same_answer(results, phrase):
    assert all(squeezed(phrase) in text for text in all_text(results()))


def test_awkward_names_stay_readable_text_everywhere():
    results = programme(version(dict.fromkeys([*AWKWARD_NAMES, "Bell\x07"], 300)))
    for text in all_text(results):
        assert "Lowerthethresholdfrom60to45" in text
        assert [name for name in AWKWARD_NAMES if squeezed(name) not in text] == []
    cells = [cell for sheet in opened(results) for row in sheet.rows for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)


def test_a_small_group_has_no_figures_in_any_report():
    results = programme(version({"North": 900, "Tiny": 23}))
    html, pdf, _ = all_text(results)
    assert "TinyToofewtoreport" in html
    assert "TinyToofewtoreport" in pdf
    data = json.loads(re.search(r'application/json">(.*?)</script>', page(results))[1])
    assert set(data["groups"][-1]) == {"name", "about"}
    rows = [row for sheet in opened(results).worksheets[1:] for row in rows_of(sheet)]
    tiny = [row for row in rows if "Tiny" in row.values()]
    filled = {name for row in tiny for name in row if row[name] is not None}
    assert filled == {"product", "version", "subgroup", "level", "site", "threshold", "note"}


def test_the_page_is_small_and_does_not_grow_with_people(crowded):
    busy = version({f"Site {number}": 5_000 for number in range(20)})
    few, many = (len(page(programme(each)).encode()) for each in (crowded, busy))
    assert many < 2_000_000
    assert many < 1.03 * few  # thirty times the people, and only the counts have more digits


def test_the_brief_keeps_to_three_pages_with_two_versions_and_many_notes(crowded):
    wordy = replace(
        crowded, notes=(Message("verbatim.text", text="A long note about the data. " * 6),) * 4
    )
    pages = pdf_pages(programme(wordy, replace(wordy, version="7")))
    assert len(pages) == 3
    assert "Lumen 7" in pages[0]
    assert "not a medical device" in pages[-1]
    assert "The full report also has: " in pages[-1]
    for title in ("What each threshold does", "By age and sex", "Data quality"):
        assert title in "".join(pages).partition("The full report")[0]


def test_the_workbook_holds_numbers_with_formats_and_explains_every_column(usual):
    book, indicators = opened(usual), usual.versions[0].indicators
    rows = rows_of(book["Indicators"])
    everyone = [row["sensitivity"] for row in rows if row["subgroup"] == "all"]
    assert everyone == pytest.approx(indicators.filter(subgroup="all")["sensitivity"].to_list())
    assert {row["threshold"] for row in rows if row["level"] == "North"} == set(range(0, 101, 5))
    formats = {
        name.value: cell.number_format for name, cell in zip(*book["Months"][1:2], strict=True)
    }
    assert (formats["month"], formats["screened"]) == ("mmm yyyy", "#,##0")
    assert formats["positivity"] == "0.0%"
    explained = {row["column"] for row in rows_of(book["Columns"]) if row["meaning"]}
    assert explained == {cell.value for sheet in book.worksheets[1:-1] for cell in sheet[1]}


def test_both_the_algorithm_and_cad_alone_are_reported():
    both = programme(version(algorithm="symptom_or_cad"), algorithm="symptom_or_cad")
    text = page_text(both)
    row = both.versions[0].indicators.filter(subgroup="all", threshold=60).row(0, named=True)
    assert row["algorithm_nnt"] > row["nnt"] + 0.2
    assert text.count("Tests per person found, CAD alone") == 1
    assert text.count(", CAD alone") == 3
    everyone = re.search(r"(?s)Everyone\s+–.*?Sex", text)[0].split()
    assert f"{row['algorithm_nnt']:.1f}" in everyone
    assert f"{row['nnt']:.1f}" not in everyone
    graph = everyones_graphs(both.versions[0], both)[2].spec
    assert graph["layer"][4]["encoding"]["y"]["field"] == "algorithm_nnt"


def test_a_notebook_gets_four_drawn_charts_and_no_script():
    html = notebook_html(
        replace(study(60.0), notes=(Message("study.assumed_prevalence", prevalence=0.19),))
    )
    assert (html.count("<svg"), html.count("At 60</text>")) == (4, 4)
    assert "assume 19% have TB." in html
    assert html.count("WHO 2025 minimum 90%</text>") == 2
    assert "<script" not in html


# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
COLOUR_BLINDNESS = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


@pytest.mark.parametrize("sight", COLOUR_BLINDNESS)
def test_colours_in_one_chart_stay_apart_for_colour_blind_readers(sight):
    def gap(one, other):
        linear = (np.array([list(bytes.fromhex(c[1:])) for c in (one, other)]) / 255) ** 2.2
        seen = np.clip(linear @ np.transpose(COLOUR_BLINDNESS[sight]), 0, 1) ** (1 / 2.2)
        return np.linalg.norm(seen[0] - seen[1])

    curves = [charts.BLUE, charts.SKY, charts.ORANGE, charts.INK]
    for palette in (curves, USES.values()):
        assert min(gap(*pair) for pair in combinations(palette, 2)) > 0.3
