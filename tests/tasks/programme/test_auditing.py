from datetime import date

import pytest
from programmes import SCREENINGS

from itsc import UsageError
from itsc.schemas.settings import load_settings
from itsc.tasks.programme.auditing import start_audit_by_id

RULES, START = [(0.0, ["0"])], date(2025, 4, 1)


def screened(programme, form):
    rows = (f"{form.format(number)},2025-03-02,{number % 90}" for number in range(120))
    programme.save("cad.csv", SCREENINGS, *rows)
    programme.load()
    return programme.folder


def test_serial_ids_can_pick_the_audit(programme):
    start_audit_by_id(folder := screened(programme, "25/{:04}-N"), RULES, START)
    assert [rule.id_endings for rule in load_settings(folder).audit] == [("0",)]


def test_ids_that_end_in_the_year_cannot(programme):
    folder = screened(programme, "N{:04}/25")
    with pytest.raises(UsageError, match="end in the year"):
        start_audit_by_id(folder, RULES, START)
    assert not load_settings(folder).audit
