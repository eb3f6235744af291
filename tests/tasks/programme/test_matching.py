"""What a person says of a file is what is read, of that file and of no other kind."""

from pathlib import Path

import pytest
from exports import workbook
from openpyxl import Workbook

from itsc import ItscError
from itsc.readers.programme import read_export
from itsc.readers.suggestion import wide_pattern
from itsc.schemas.settings import load_settings
from itsc.tasks.programme.matching import Matching, save_matching, skip_sheets, try_matching
from itsc.tasks.programme.previews import preview_of

LAB = {0: "person_id", 1: "tested_on", 2: "result"}
XRAYS = {0: "person_id", 1: "screened_on", 2: "score"}


def preview(programme, name, kind=None):
    return preview_of(programme.folder / "inbox" / name, load_settings(programme.folder), kind)


def match(programme, name, *said, kind=None, **more):
    save_matching(programme.folder, preview(programme, name, kind), Matching(*said, **more))
    return load_settings(programme.folder).sources


def read(programme, name):
    return read_export(programme.folder / "inbox" / name, load_settings(programme.folder))


@pytest.mark.parametrize(
    ("name", "wide", "of_one_site"),
    [
        ("van2_2026-03.csv", "van*.csv", "van2_*.csv"),
        ("Registre février 2026.xlsx", "Registre *.xlsx", "Registre *.xlsx"),
        ("lab [1].csv", "lab [[]*].csv", "lab [[]1].csv"),
        ("March 2026.csv", "March 2026.csv", "March 2026.csv"),
    ],
)
def test_a_pattern_takes_in_next_months_name(name, wide, of_one_site):
    assert (wide_pattern(Path(name)), wide_pattern(Path(name), dates_only=True)) == (
        wide,
        of_one_site,
    )


def test_numbered_codes_are_never_guessed(programme):
    programme.save("lab.csv", "Who,When,What", *(f"P{n},2026-03-14,{n % 3}" for n in range(6)))
    with pytest.raises(ItscError, match="codes mean: 0, 1 and 2"):
        match(programme, "lab.csv", LAB)
    meanings = {"0": "not_tested", "1": "not_detected", "2": "resistant"}
    match(programme, "lab.csv", LAB, {("result", cell): each for cell, each in meanings.items()})
    rows = read(programme, "lab.csv").results["outcome", "rif"].rows()
    assert rows == [("not_detected", None), ("detected", "resistant")] * 2


def test_a_trial_shows_the_order_of_dates_and_changes_nothing(programme):
    programme.save("cad.csv", "Who,When,Shade", "P1,03/04/2026,5", "P2,03/05/2026,50")
    before, seen = load_settings(programme.folder), preview(programme, "cad.csv")
    with pytest.raises(ItscError, match="day or the month first"):
        try_matching(programme.folder, seen, Matching(XRAYS))
    with pytest.raises(ItscError, match="holds: Day of the X-ray"):
        try_matching(programme.folder, seen, Matching({0: "person_id", 2: "score"}))
    trial = try_matching(programme.folder, seen, Matching(XRAYS, options={"date_order": "mdy"}))
    assert (trial.xrays, str(trial.first), str(trial.last)) == (2, "2026-03-04", "2026-03-05")
    assert load_settings(programme.folder) == before


def test_a_column_that_is_not_used_is_not_read_whatever_its_name(programme):
    lines = ["Patient ID,Date,Result,Site,Date", "P1,2026-03-14,Positive,Lab,2020-01-01"]
    programme.save("lab.csv", *lines, lines[1].replace("P1", "P2"))
    for roles, site in ((LAB | {3: "site"}, "Lab"), (LAB, None)):
        assert len(match(programme, "lab.csv", roles)) == 1
        [row, _] = read(programme, "lab.csv").results.to_dicts()
        assert (row["site"], row["tested_on"].year) == (site, 2026)
    assert [each.role for each in preview(programme, "lab.csv").columns] == [*LAB.values(), "", ""]


def test_a_mapping_spares_other_kinds_of_file_and_other_sites(programme):
    for name in ("export1.csv", "van1 2026-03.csv", "other.csv"):
        programme.save(name, "Who,When,Shade", "P1,2026-03-14,5", "P2,2026-03-14,50")
    programme.save("export2.csv", "person_id,tested_on,result", "P1,2026-03-14,Positive")
    match(programme, "export1.csv", XRAYS)
    sources = match(programme, "van1 2026-03.csv", XRAYS, options={"site": "One"})
    assert [each.pattern for each in sources.values()] == ["export1.csv", "van1 *.csv"]
    # The same headers under another name are offered the same choices, but not the site.
    other = preview(programme, "other.csv")
    assert ([each.role for each in other.columns], other.source.site) == ([*XRAYS.values()], None)


def test_each_kind_of_sheet_is_matched_alone(programme):
    book = Workbook()
    sheets = {
        "People": (["Who", "When", "Kontak"], "yes"),
        "Scores": (["Who", "When", "Shade"], 55),
        "Stock": (["Patient ID", "Screening date", "Gloves"], 12),
    }
    for title, (header, last) in sheets.items():
        sheet = book.create_sheet(title)
        for row in (header, *([f"P{n}", "2026-03-14", last] for n in range(3))):
            sheet.append(row)
    book.save(programme.folder / "inbox" / "all.xlsx")
    match(programme, "all.xlsx", {0: "person_id", 1: "screened_on", 2: "symptoms"}, kind=0)
    assert preview(programme, "all.xlsx").table.sheet == "Scores"
    match(programme, "all.xlsx", XRAYS)
    skip_sheets(programme.folder, preview(programme, "all.xlsx", 2))
    rows = read(programme, "all.xlsx").screenings
    assert (rows.height, rows["score"].count(), rows["symptoms"].sum()) == (6, 3, 3)


def test_a_sheet_of_totals_is_not_taken_for_one_to_match(programme):
    lab = [["Who", "Run", "Found"], ["P1", "2026-03-14", "Negative"]]
    content = workbook(Summary=[["Month", "Tests"], [3, 1]], March=lab)
    (programme.folder / "inbox" / "lab.xlsx").write_bytes(content)
    with pytest.raises(ItscError, match="the day of the test or"):
        match(programme, "lab.xlsx", LAB | {1: "screened_on"})
    match(programme, "lab.xlsx", LAB)
    assert preview(programme, "lab.xlsx").table.sheet == "March"


def test_a_rare_code_must_be_explained_but_not_a_stray_remark(programme):
    cells = ["N"] * 98 + ["T", "see notes"]
    programme.save(
        "lab.csv", "Who,When,What", *(f"P{n},2026-03-14,{c}" for n, c in enumerate(cells))
    )
    with pytest.raises(ItscError, match=r"codes mean: N and T\."):
        match(programme, "lab.csv", LAB)
