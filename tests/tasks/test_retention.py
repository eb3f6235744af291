from dataclasses import replace
from datetime import date, timedelta

from operated import run_without_reports, too_high

from itsc.tasks.context import open_programme
from itsc.tasks.files import replace_file
from itsc.tasks.retention import supersede


def test_each_months_last_stays_with_what_mattered_and_all_that_a_user_touched(programme):
    first, reports = date(2025, 4, 5), too_high(programme).folder / "reports"
    run_without_reports(programme.folder, first)  # which advises a change
    for own in ("2025-04-01.html", "2025-04-07.docx", "notes.txt"):
        replace_file(reports / own, "The user's")
    with open_programme(programme.folder) as opened:
        for day in (first + timedelta(days) for days in (0, 1, 2, 3, 4, 25, 26, 27)):
            replace_file(path := reports / f"{day}.html", str(day))
            supersede(replace(opened, as_of=day), [path])
            if day == date(2025, 4, 8):
                path.write_text("Edited")
            if day == date(2025, 4, 9):
                opened.store.run("checkpoints.keep_reports", inputs="", as_of=day)
                opened.store.run("checkpoints.keep_standings", as_of=day, standings="[]")
                opened.store.run("checkpoints.report_sent")
    kept = [f"2025-{day}.html" for day in ("04-01", "04-05", "04-08", "04-09", "04-30", "05-02")]
    assert {path.name for path in reports.iterdir()} == {*kept, "2025-04-07.docx", "notes.txt"}
