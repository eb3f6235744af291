"""Pools in the records. A to D share a negative pool, and E to H a positive one."""

import duckdb
import pytest
from programmes import CAD, GOAL, RESULTS, SCREENINGS

from itsc.sql.opening import store_path
from itsc.tasks.programme.lists import private_lists

POOLS = {"X1": ("ABCD", "Negative"), "X2": ("EFGH", "Positive")}
MEMBERS = [(each, pool, result) for pool, (ids, result) in POOLS.items() for each in ids]


@pytest.fixture
def programme(programme):
    programme.save("cad.csv", SCREENINGS, *(f"{each},2026-03-01,30" for each in "ABCDEFGH"))
    return programme


def in_a_column(programme):
    rows = (f"{each},2026-03-02,{result},{pool}" for each, pool, result in MEMBERS)
    programme.save("lab.csv", f"{RESULTS},pool", *rows)


def in_a_worksheet(programme):
    programme.save("sheet.csv", "person_id,pool", *(f"{each},{pool}" for each, pool, _ in MEMBERS))
    programme.save("lab.csv", RESULTS, "X1,2026-03-02,Negative", "X2,2026-03-02,Positive")


def by_cartridge(programme, size=4):
    programme.configure(f"{GOAL}{CAD}[xpert]\npool_size = {size}\n")
    rows = (f"{each},2026-03-02,{result},{pool}" for each, pool, result in MEMBERS)
    programme.save("lab.csv", f"{RESULTS},cartridge", *rows)


def retest(programme, **results):
    programme.save("retests.csv", RESULTS, *(f"{k},2026-03-03,{v}" for k, v in results.items()))


def episodes(programme):
    """Outcomes in order of ID, all cartridges, and the cases that positive pools still hold."""
    with duckdb.connect(store_path(programme.load().folder)) as store:
        return store.sql(
            "SELECT string_agg(coalesce(left(outcome::VARCHAR, 1), '-'), '' ORDER BY person_id), "
            "sum(cartridges) + coalesce(sum(pool_cartridges), 0), coalesce(sum(pool_case), 0) "
            "FROM episodes"
        ).fetchall()[0]


def followed_up(programme):
    return "".join(private_lists(programme.folder)["lists.awaiting"]["person_id"])


@pytest.mark.parametrize("recorded", [in_a_column, in_a_worksheet, by_cartridge])
def test_a_positive_pool_verifies_nobody_until_the_retests(programme, recorded):
    recorded(programme)
    assert (episodes(programme), followed_up(programme)) == (("nnnn----", 2, 1), "EFGH")
    assert programme.problems.is_empty()
    retest(programme, E=0, F=0)
    assert (episodes(programme), followed_up(programme)) == (("nnnnnn--", 4, 1), "EFGH")
    retest(programme, E=0, F=0, G=1)
    assert (episodes(programme), followed_up(programme)) == (("nnnnnnd-", 5, 0), "H")
    retest(programme, E=0, F=0, G=0, H=0)
    assert (episodes(programme), followed_up(programme)) == (("nnnnnnnn", 6, 0), "EFGH")


@pytest.mark.parametrize("recorded", [in_a_column, in_a_worksheet, by_cartridge])
def test_copies_of_the_files_add_no_cartridge(programme, recorded):
    recorded(programme)
    for path in list((programme.folder / "inbox").iterdir()):
        path.with_stem(f"{path.stem} copy").write_bytes(path.read_bytes())
    assert episodes(programme) == ("nnnn----", 2, 1)
    assert programme.problems.is_empty()


def test_a_shared_cartridge_is_no_pool_until_the_programme_says_it_pools(programme):
    by_cartridge(programme, size=1)
    assert episodes(programme) == ("--------", 0, 0)
    assert set(programme.problems["code"]) == {"rows.shared_cartridge"}


def test_a_failed_pool_and_its_repeat_are_two_cartridges(programme):
    in_a_worksheet(programme)
    programme.save(
        "lab.csv", RESULTS, "X1,2026-03-02,ERROR", "X1,2026-03-03,0", "X2,2026-03-02,ERROR"
    )
    assert episodes(programme) == ("nnnnffff", 3, 0)


def test_pools_numbered_afresh_each_day_stay_apart(programme):
    rows = (f"{each},2026-03-0{pool[1]},{result},1" for each, pool, result in MEMBERS)
    programme.save("lab.csv", f"{RESULTS},pool", *rows)
    assert episodes(programme) == ("nnnn----", 2, 1)


def test_rows_of_one_pool_that_differ_are_the_members_own_results(programme):
    rows = (f"{each},2026-03-02,{int(each == 'G')},{pool}" for each, pool, _ in MEMBERS)
    programme.save("lab.csv", f"{RESULTS},pool", *rows)
    assert episodes(programme) == ("nnnnnndn", 6, 0)


@pytest.mark.parametrize(
    ("file", "lines"),
    [("lab2.csv", [RESULTS, "X1,2026-03-09,1"]), ("cad2.csv", [SCREENINGS, "X1,2026-03-01,90"])],
)
def test_a_worksheet_is_not_guessed_at(programme, file, lines):
    in_a_worksheet(programme)
    programme.save(file, *lines)
    assert episodes(programme)[0].strip("-") == ""
    assert set(programme.problems["code"]) == {"rows.unclear_pool"}
