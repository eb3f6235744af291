"""Data quality leads to the rows, and managers meet no codes or settings."""

from dataclasses import replace
from io import BytesIO

import pypdf
import pytest
from operated import APRIL, MARKER, run_without_reports
from programmes import RESULTS, SCREENINGS
from reported import programme as reported
from reported import version

from itsc.reports.pdf import brief
from itsc.reports.views import records as views
from itsc.reports.views.results import Results
from itsc.schemas.messages import Message
from itsc.tasks.programme.redaction import for_reports
from itsc.tasks.programme.reopening import reopen_programme
from itsc.tasks.programme.tables import records
from itsc.text.audience import without_settings


def rows_of(table):
    return [[value for value, _ in row] for row in table.rows]


def test_problems_lead_to_their_lines_and_harmless_rows_stand_apart(programme, cli):
    good = [f"P{n},2025-03-02,50" for n in range(40)]
    programme.save("march.csv", SCREENINGS, *good, *(f"Q{n},2025-03-02,{MARKER}" for n in range(7)))
    programme.save("april.csv", SCREENINGS, "R1,2025-04-02,high", "R2,2025-04-02,5")
    programme.save(f"{MARKER}.csv", SCREENINGS, "S1,2025-04-02,")
    programme.save("lab.csv", RESULTS, *(f"LAB/{n},2025-03-02,Negative" for n in range(60)))
    run_without_reports(programme.folder, APRIL)
    with reopen_programme(programme.folder) as opened:
        blocks = views.quality(Results("Test", ()), for_reports(opened, records(opened)))
    to_fix = next(block for block in blocks if getattr(block, "title", "") == "Rows to fix")
    where = "march.csv (lines 42, 43, 44, 45, 46, …) and april.csv (line 2)"
    assert rows_of(to_fix)[0][1:] == ["score", "8", where]
    assert "other patients" not in str(to_fix)
    assert '"itsc lists". 60 rows are noted, and need nothing.' in blocks[1].text
    assert MARKER not in str(blocks)
    faults, harmless = cli("status", programme.folder).out.split("Rows that need nothing")
    assert "42, 43, 44, 45, 46, …" in faults
    assert f"itsc lists {programme.folder}" in faults
    assert (
        "other patients" in faults.split("Rows that need a look")[1],
        "other patients" in harmless,
    ) == (False, True)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("It takes 1.5 months. If so, write pool_size = 4 under [xpert].", "It takes 1.5 months."),
        ("Laissez ces dates sous [[exclude]]. Rien ne presse.", "Rien ne presse."),
        ("Say so under [xpert.wording] in programme.toml.", ""),
        ("St. Mary [north] falls short (p = 0.01).", "St. Mary [north] falls short (p = 0.01)."),
    ],
)
def test_only_sentences_that_name_a_setting_are_left_out(text, plain):
    assert without_settings(text) == plain


def test_the_brief_and_the_history_have_no_codes_or_settings():
    note = Message(
        "verbatim.text",
        text='Some are being referred on symptoms. Write algorithm = "symptom_or_cad".',
    )
    results = reported(replace(version(), notes=(note,)))
    pages = pypdf.PdfReader(BytesIO(brief(results))).pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert "are being referred on symptoms" in text
    assert "symptom_or_cad" not in text
    assert 'the data officer will find with "itsc status"' in text
    advice = results.records.recommendations
    advice[0, "reason"] = 'Too many are missed. Write algorithm = "symptom_or_cad".'
    (row,) = rows_of(views.history(results.records)[1])
    assert row[2:] == [
        "Change the threshold",
        "Firm evidence",
        "60",
        "45",
        "Still stands",
        "Too many are missed.",
    ]
