from dataclasses import replace

import polars as pl
import pytest
from reported import AWKWARD_NAMES, programme, study, version

from itsc.cli.main import main
from itsc.reports.html import page

CHARTS = "figure:visible svg"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser") / "demo"
    table = folder.parent / "indicators.csv"
    assert main(["demo", str(folder)]) == 0
    assert main(["export", str(folder), "indicators", "--format=csv", f"--output={table}"]) == 0
    return (folder / "reports" / "latest.html").read_text(encoding="utf-8"), pl.read_csv(table)


def shown(tab, measure):
    text = " ".join(tab.locator(f'[data-measure="{measure}"] dd').all_inner_texts())
    words = text.replace(",", "").split()
    return [
        float(word[:-1]) / 100 if word.endswith("%") else float(word)
        for word in words
        if word[0].isdigit()
    ]


def overflows(tab):
    return tab.evaluate("document.documentElement.scrollWidth > window.innerWidth")


def test_the_slider_and_picker_give_the_exported_numbers(visit, demo):
    html, exported = demo
    tab = visit(html)
    for label, subgroup, level, threshold in [
        ("Everyone", "all", "all", 0),
        ("Everyone", "all", "all", 70),
        ("Sex: F", "sex", "F", 57),
        ("Age: 60+", "age_band", "60+", 91),
    ]:
        tab.get_by_label("Group").first.select_option(label=label)
        tab.get_by_role("slider").fill(str(threshold))
        row = exported.filter(subgroup=subgroup, level=level, threshold=threshold).row(
            0, named=True
        )
        assert tab.locator("output").inner_text() == str(threshold)
        assert shown(tab, "flagged") == [row["flagged"]]
        for measure in ("sensitivity", "specificity", "ppv", "tests_saved", "nnt"):
            value, *limits = shown(tab, measure)
            wanted = [row[measure], row[f"{measure}_low"], row[f"{measure}_high"]]
            half_a_digit = 0.0501 if measure == "nnt" else 0.000501
            assert [value, *(limits or [value, value])] == pytest.approx(wanted, abs=half_a_digit)


def test_the_keyboard_reaches_and_works_the_controls(visit, demo):
    tab = visit(demo[0])
    for _ in range(tab.locator("nav a").count() + 1):
        tab.keyboard.press("Tab")
    before = tab.locator(".about").inner_text(), tab.locator(CHARTS).first.inner_html()
    for key in ("ArrowDown", "Tab", "ArrowLeft"):
        tab.keyboard.press(key)
    assert tab.locator(".about").inner_text() != before[0]
    assert tab.locator(CHARTS).first.inner_html() != before[1]
    assert tab.get_by_role("slider").get_attribute("aria-valuetext") == "69"
    tab.keyboard.press("Tab")
    assert tab.evaluate("document.activeElement.className") == "scroll"


@pytest.mark.parametrize(("width", "height"), [(390, 750), (1280, 720)])
def test_the_answer_fits_the_first_screen_with_scripts_off(visit, demo, width, height):
    tab = visit(demo[0], width, height, scripts=False)
    assert tab.locator(".answer h2").inner_text().startswith("Lower the threshold from 70 to")
    for label in ("Threshold in force", "Meets the goal", "Cost of tests", "People with TB missed"):
        box = tab.locator(".facts > div", has_text=label).bounding_box()
        assert box["y"] + box["height"] < height
        assert box["x"] + box["width"] < width
    assert not tab.get_by_role("slider").is_visible()


@pytest.mark.parametrize("width", [390, 1280])
def test_awkward_names_stay_text_and_inside_the_screen(visit, width):
    results = programme(version(dict.fromkeys(AWKWARD_NAMES, 300)), name=AWKWARD_NAMES[0])
    tab = visit(page(results), width)
    assert set(AWKWARD_NAMES) <= set(tab.locator("tbody th").all_inner_texts())
    assert tab.locator("h1").inner_text() == AWKWARD_NAMES[0]
    assert tab.locator("img").count() == 0
    assert tab.locator(CHARTS).count() == 9
    assert not overflows(tab)


def test_a_small_group_says_so_in_place_of_figures(visit):
    tab = visit(page(programme(version({"North": 900, "Tiny": 12}))))
    tab.get_by_label("Group").first.select_option(label="Site: Tiny")
    assert "Too few to report" in tab.locator(".about").inner_text()
    assert not tab.locator(".readout").is_visible()


def test_extrapolated_sensitivity_is_hatched_and_has_no_line_or_figure(visit):
    def hatches_and_lines(tab):
        chart = tab.locator(CHARTS).first
        hatches = chart.locator('line[stroke="#a3adb6"]').count()
        return hatches, chart.locator('.mark-line path[d*="L"]').count()

    unaudited = visit(page(programme(version(audit=0, advice="collect"))))
    assert hatches_and_lines(unaudited) == (101, 0)
    assert unaudited.locator('[data-measure="sensitivity"] .value').inner_text() == "Not known"
    assert hatches_and_lines(visit(page(study()))) == (0, 1)


def test_before_any_case_only_tests_saved_is_drawn(visit):
    tab = visit(page(programme(version({"North": 80}, months=1, prevalence=0, advice="collect"))))
    assert tab.locator(".explorer figure:visible b").all_inner_texts() == ["Xpert tests saved"]


def test_a_replaced_version_opens_on_request_with_charts_that_fit(visit):
    old = replace(version(), version="5", in_use=False)
    tab = visit(page(programme(version(), old)), 390)
    assert tab.locator(".explorer").last.locator(CHARTS).count() == 0
    tab.locator(".explorer summary").click()
    assert tab.locator(".explorer").last.locator(CHARTS).count() == 4
    assert not overflows(tab)
