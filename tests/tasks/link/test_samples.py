"""Missing sputum, second samples, and an audit picked by ID."""

from datetime import date

import polars as pl
import pytest
from programmes import CAD, GOAL, RESULTS, SCREENINGS, people

from itsc.schemas.errors import UsageError
from itsc.schemas.protocol import id_endings
from itsc.tasks.programme.reopening import reopen_programme
from itsc.tasks.quality.site_months import site_months

REGISTER = f"{SCREENINGS},result"
BY_ID = GOAL + CAD + '[[audit]]\nfrom = 2025-03-01\nid_endings = ["0"]\n'


def total(programme, *names):
    return programme.counted["6"].timeline.select(names).sum().row(0)


@pytest.mark.parametrize(
    "words", ["No sputum", "Could not give sputum", "UNABLE TO PRODUCE", "Pas de crachat", "NS"]
)
def test_no_sputum_is_neither_a_test_nor_pending(programme, words):
    programme.configure(GOAL + CAD + '[xpert.wording]\nno_sputum = ["NS"]\n')
    programme.save("register.csv", REGISTER, f"1,2025-03-02,80,{words}", "2,2025-03-02,80,")
    programme.load()
    assert programme.totals() == people(2)
    assert total(programme, "no_sputum", "pending") == (1, 1)
    assert programme.problems.is_empty()


def test_a_sample_given_after_all_counts_and_is_no_conflict(programme):
    programme.save("register.csv", REGISTER, "1,2025-03-02,80,No sputum")
    programme.save("lab.csv", RESULTS, "1,2025-03-02,Positive", "2,,No sputum")
    programme.load()
    assert programme.totals() == people(1, 1, 1, 1, 1)
    assert total(programme, "no_sputum") == (0,)
    assert programme.problems.is_empty()


@pytest.mark.parametrize(
    ("tests", "rechecked", "upheld"),
    [
        (["03,Positive,"], 0, 0),
        (["03,Positive,", "05,Positive,"], 1, 1),
        (["03,Trace,", "05,Negative,"], 1, 0),
        (["03,Negative,", "05,Positive,"], 0, 0),
        (["03,Positive,", "05,Error,"], 0, 0),
        (["03,Positive,", "03,Positive,"], 0, 0),
        (["03,Positive,", "02,Positive,culture"], 1, 1),
        (["03,Positive,", "03,No growth,culture"], 1, 0),
        (["03,Negative,", "03,Positive,culture"], 0, 0),
    ],
)
def test_a_later_test_or_a_culture_rechecks_a_detection(programme, tests, rechecked, upheld):
    programme.save("cad.csv", SCREENINGS, "1,2025-03-02,20")
    programme.save("lab.csv", f"{RESULTS},test", *(f"1,2025-03-{test}" for test in tests))
    assert total(programme.load(), "confirmed", "rechecked", "upheld") == (1, rechecked, upheld)


def audited(programme):
    timeline = programme.load().counted["6"].timeline
    return sorted(timeline.filter(referral="audit")["step"])


def test_the_rule_says_who_was_picked_whatever_the_files_say(programme):
    programme.configure(
        BY_ID + '[[audit]]\nfrom = 2025-03-01\nlowest_score = 50\nid_endings = ["05", 7]\n'
    )
    programme.save(
        "cad.csv",
        f"{SCREENINGS},referral",
        *("P-0040,2025-03-02,1,", "130a,2025-03-02,2,", "41,2025-03-02,3,audit"),
        *("50,2025-02-28,4,", "51,2025-02-28,5,audit", "60,2025-03-02,6,clinical"),
        *("abc,2025-03-02,7,", "105,2025-03-02,49,", "5,2025-03-02,50,", "17,2025-03-02,51,"),
        "115,2025-03-02,52,",
    )
    assert audited(programme) == [1, 2, 5, 50, 51]
    programme.configure(GOAL + CAD)
    assert audited(programme) == [3, 5]


def test_the_site_check_counts_those_who_should_have_been_picked(programme):
    programme.configure(BY_ID)
    results = {0: "Negative", 10: "No sputum"}
    rows = (f"{n},2025-03-02,20,{results.get(n % 50, '')}" for n in range(1000))
    programme.save("register.csv", REGISTER, *rows)
    programme.load(date(2025, 6, 1))
    with reopen_programme(programme.folder) as opened:
        assert site_months(opened).select(pl.max("audit_tested")).item() == 20 / 80


@pytest.mark.parametrize("endings", ['"0"', '["123"]', '["x"]', "[]"])
def test_endings_must_be_one_or_two_digits(programme, endings):
    programme.configure(BY_ID.replace('["0"]', endings))
    with pytest.raises(UsageError, match="id_endings"):
        programme.load()


def test_a_plans_endings_pick_its_share_and_nest():
    picked = {
        every: {n for n in range(100) if f"{n:02}".endswith(tuple(id_endings(every)))}
        for every in (1, 2, 4, 5, 10, 20, 25, 50, 100)
    }
    for every, ids in picked.items():
        assert len(ids) * every == 100
        assert all(ids <= more for fuller, more in picked.items() if fuller < every)
    assert id_endings(200) == []
