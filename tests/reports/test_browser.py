from base64 import b64encode
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from reported import AWKWARD_NAMES, programme, study, version

from itsc.cli.main import main
from itsc.reports.html import page

CHARTS = "figure:visible .chart svg"
LAYOUT_FAULTS = (Path(__file__).parent / "layout.js").read_text(encoding="utf-8")
LONG_NAMES = [f"District Hospital Mobile Unit {end}" for end in ("North 1", "North 2", "South 1")]
DRAWN = """new Promise(function wait(done) {
    document.querySelector('.chart:empty, .about:empty') ? setTimeout(wait, 20, done) : done()
})"""
# Where the slider's mark stands on each graph, at each of two thresholds.
CURSORS = """(async () => {
    const slider = document.querySelector('input'), places = [];
    for (slider.value of [30, 80]) {
        slider.dispatchEvent(new Event('input'));
        await new Promise(requestAnimationFrame);
        places.push([...document.querySelectorAll('[data-curve]')].map((chart) => {
            const mark = chart.querySelector('.mark-symbol path, line[stroke-width="5"]');
            return mark && mark.getBoundingClientRect().x;
        }));
    }
    return places;
})()"""
# WCAG's ratio between the darkest and lightest pixels of each label, in a picture of its chart.
CONTRASTS = """async (chart, png) => {
    const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
    const picture = await createImageBitmap(new Blob([bytes]));
    const whole = chart.getBoundingClientRect();
    const canvas = new OffscreenCanvas(picture.width, picture.height)
        .getContext('2d', {willReadFrequently: true});
    canvas.drawImage(picture, 0, 0);
    const linear = (v) => v > 10 ? ((v / 255 + 0.055) / 1.055) ** 2.4 : v / 3294.6;
    return [...chart.querySelectorAll('text:not([opacity="0"])')].map((label) => {
        const {x, y, width, height} = label.getBoundingClientRect(), light = [];
        const box = [x - whole.x, y - whole.y, width, height].map((n) => n * devicePixelRatio);
        const {data} = canvas.getImageData(...box);
        for (let at = 0; at < data.length; at += 4) {
            const [r, g, b, opacity] = data.slice(at, at + 4);
            if (opacity) light.push(0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b));
        }
        return (Math.max(...light) + 0.05) / (Math.min(...light) + 0.05);
    });
}"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser") / "demo"
    table = folder.parent / "indicators.csv"
    assert main(["demo", str(folder)]) == 0
    assert main(["export", str(folder), "indicators", "--format=csv", f"--output={table}"]) == 0
    return (folder / "reports" / "latest.html").read_text(encoding="utf-8"), pl.read_csv(table)


@pytest.fixture(scope="module")
def unaudited():
    """With long names that differ at the end, a small site, and costs in hundreds of millions."""
    sites = version(
        dict.fromkeys(LONG_NAMES, 2000) | {"Tiny": 9, "West": 40}, audit=0, advice="collect"
    )
    return page(programme(sites, costs={"test": 136_500, "screen": 50_000, "currency": "UGX"}))


def moves_on_every_graph(tab):
    before, after = tab.evaluate(CURSORS)
    return [None not in (a, b) and b > a + 20 for a, b in zip(before, after, strict=True)] == [
        True
    ] * 4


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
        box = tab.locator(".facts > div", has_text=label).last.bounding_box()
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


def test_extrapolated_sensitivity_is_hatched_and_has_no_line_or_figure(visit, unaudited):
    def hatches_and_lines(tab):
        chart = tab.locator(CHARTS).first
        hatches = chart.locator('line[stroke="#a3adb6"]').count()
        return hatches, chart.locator('.mark-line path[d*="L"]').count()

    unaudited = visit(unaudited)
    assert hatches_and_lines(unaudited) == (101, 0)
    assert unaudited.locator('[data-measure="sensitivity"] .value').inner_text() == "Not known"
    assert hatches_and_lines(visit(page(study()))) == (0, 1)


def test_before_any_case_only_tests_saved_is_drawn(visit):
    tab = visit(page(programme(version({"North": 80}, months=1, prevalence=0, advice="collect"))))
    assert tab.locator(".explorer figure:visible b").all_inner_texts() == ["Xpert tests saved"]


def test_a_graph_with_nothing_to_show_is_left_out(visit):
    usual = version()
    blank = pl.when(False).then(pl.col("^(sensitivity|nnt).*$")).name.keep()
    results = programme(replace(usual, indicators=usual.indicators.with_columns(blank)))
    tab = visit(page(results))
    assert tab.locator(".explorer figure:visible b").all_inner_texts() == ["Xpert tests saved"]


def test_a_replaced_version_opens_on_request_with_charts_that_fit(visit):
    old = replace(version(), version="5", in_use=False)
    tab = visit(page(programme(version(), old)), 390)
    assert tab.locator(".explorer").last.locator(CHARTS).count() == 0
    tab.locator(".explorer summary").click()
    assert tab.locator(".explorer").last.locator(CHARTS).count() == 4
    assert not overflows(tab)


@pytest.mark.parametrize("width", [320, 390, 768])
def test_on_a_small_screen_no_number_is_cut_and_rows_keep_their_names(
    visit, demo, unaudited, width
):
    assert visit(unaudited, width).evaluate(LAYOUT_FAULTS) == []
    if width == 320:
        assert visit(demo[0], width).evaluate(LAYOUT_FAULTS) == []


def test_the_check_of_layout_sees_what_it_is_for(visit, unaudited):
    spoilt = "*{position:static!important;scroll-snap-type:none!important;word-break:break-all}"
    tab = visit(unaudited.replace("</style>", spoilt + "h1{width:900px}</style>", 1), 320)
    kinds = {fault.partition(":")[0] for fault in tab.evaluate(LAYOUT_FAULTS)}
    assert kinds >= {"split", "cut", "row names lost", "the page overflows"}


def test_long_names_are_whole_in_tables_charts_and_the_picker(visit, unaudited):
    tab = visit(unaudited, 320)
    labels = tab.locator(".chart text").evaluate_all(
        "all => all.map((text) => [...text.children].map((line) => line.textContent).join(' '))"
    )
    unclipped = "at => at.scrollWidth <= at.clientWidth && at.scrollHeight <= at.clientHeight + 1"
    for name in LONG_NAMES:
        assert f"Site: {name}" in labels
        assert tab.get_by_role("rowheader", name=name).first.evaluate(unclipped)
        tab.get_by_role("combobox").select_option(label=f"Site: {name}")
        assert tab.locator(".picked").inner_text() == f"Site: {name}"
        assert tab.locator(".picked").evaluate(unclipped)


def test_with_no_audit_the_slider_still_moves_on_every_graph(visit, unaudited):
    assert moves_on_every_graph(visit(unaudited))


@pytest.mark.parametrize(
    ("scheme", "colours", "darkened"),
    [
        ("light", "none", True),
        ("dark", "none", True),
        ("dark", "none", False),
        ("dark", "active", False),
    ],
    ids=["forced dark", "forced dark on a dark system", "dark", "forced colours"],
)
def test_chart_labels_stay_legible_in_the_dark(visit, demo, scheme, colours, darkened):
    tab = visit(demo[0], 390, color_scheme=scheme, forced_colors=colours, device_scale_factor=2)
    tools = tab.context.new_cdp_session(tab)
    tools.send("Emulation.setAutoDarkModeOverride", {"enabled": darkened})
    for chart in tab.locator("[data-curve]").first, tab.locator("[data-chart]").first:
        ratios = chart.evaluate(CONTRASTS, b64encode(chart.screenshot()).decode())
        assert len(ratios) > 8
        assert min(ratios) >= 4.5


def test_firefox_draws_the_same_page_on_a_phone(firefox, unaudited, tmp_path):
    (path := tmp_path / "report.html").write_text(unaudited, encoding="utf-8")
    firefox.open(path, 320)
    firefox.evaluate(DRAWN)
    assert moves_on_every_graph(firefox)
    assert firefox.evaluate(LAYOUT_FAULTS) == []
