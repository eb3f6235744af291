"""Saving a file again gives what a fresh load of the true records would."""

import random
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache
from itertools import count
from pathlib import Path

import pytest
from programmes import CAD, GOAL, RESULTS, SCREENINGS, Programme

import itsc
from itsc.sql.opening import store_path
from itsc.tasks.programme.lists import private_lists
from itsc.tasks.programme.saves import answer, withdraw

START = date(2026, 1, 1)
HEADER = "person_id,screened_on,site,sex,age,result,tested_on,score"
FILE = Path("register.csv")


@dataclass(frozen=True)
class Person:
    id: str
    day: date
    site: str
    sex: str
    age: int
    result: str
    tested_on: date
    score: int

    def line(self, spell=str):
        tested_on = spell(self.tested_on) if self.result else ""
        cells = self.id, spell(self.day), self.site, self.sex, self.age, self.result, tested_on
        return ",".join(map(str, (*cells, self.score)))


def screened(rng, days, ids=None, each_day=10):
    ids = ids or count()
    people = []
    for day in (START + timedelta(n) for n in days for _ in range(each_day)):
        score = rng.randrange(10, 100)
        result = rng.choice(["Positive", "Negative", "Negative"]) if score >= 70 else ""
        facts = rng.choice(["North", "South"]), rng.choice("MF"), rng.randrange(15, 80)
        people.append(Person(f"P{next(ids):04}", day, *facts, result, day + timedelta(1), score))
    return people


def save(programme, people, spell=str):
    programme.save(FILE.name, HEADER, *(each.line(spell) for each in people))
    return programme.load()


def figures(programme):
    return programme.state()[0]


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    @cache
    def load(people):
        return figures(save(Programme(tmp_path_factory.mktemp("fresh")), people))

    return lambda people: load(tuple(people))


@pytest.fixture
def people():
    return screened(random.Random(1), range(60))


def note(programme):
    return programme.intake["code"].item()


def changed(people, which, change):
    chosen = set(which)
    return [replace(each, **change(each)) if each in chosen else each for each in people]


def a_year_early(each):
    return {"day": each.day.replace(2025), "tested_on": each.tested_on.replace(2025)}


def positive_a_day_later(each):
    return {"result": "Positive", "tested_on": each.tested_on + timedelta(1)}


MISTAKES = {
    "ids": lambda p: changed(p, p[::30], lambda each: {"id": f"X{each.id}"}),
    "every id": lambda p: changed(p, p, lambda each: {"id": each.id[1:]}),
    "years": lambda p: changed(p, p[::30], a_year_early),
    "every year": lambda p: changed(p, p, a_year_early),
    "a site": lambda p: changed(p, p, lambda each: {"site": each.site.replace("or", "ro")}),
    "duplicates": lambda p: p + p[:100],
    "duplicates with new ids": lambda p: p + [replace(e, id=f"D{e.id}") for e in p[::30]],
    "the first rows": lambda p: (
        [replace(e, id=f"D{e.id}", day=date(2025, 12, 30)) for e in p[:20]] + p
    ),
    "results with their dates": lambda p: changed(
        p, [each for each in p if each.result == "Negative"][:40], positive_a_day_later
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mended_register_equals_a_fresh_load(programme, people, fresh, mistake):
    save(programme, MISTAKES[mistake](people))
    assert figures(save(programme, people)) == fresh(people)
    assert programme.accounts() == {FILE.name: (600, 600, 0, 0)}
    assert programme.problems.is_empty()


def test_the_next_month_keeps_the_last_even_with_the_same_ids(programme, fresh):
    rng = random.Random(2)
    months = [screened(rng, range(start, start + 20)) for start in (0, 60, 120)]
    for month in months:
        save(programme, month)
    assert figures(programme) == fresh([each for month in months for each in month])
    assert note(programme) == "saves.retained"


WINDOWS = {
    "by months": ([(0, 300), (100, 400), (300, 600)], 1),
    "by days, one idle": ([(0, 580), (10, 590), (20, 590), (30, 600)], -1),
    "the last rows": ([(0, 590), (3, 593), (10, 600)], 1),
    "the last rows, newest first": ([(0, 590), (3, 593), (10, 600)], -1),
    "from mid-day": ([(0, 500), (15, 533), (47, 600)], 1),
}


@pytest.mark.parametrize(("windows", "order"), WINDOWS.values(), ids=WINDOWS)
def test_a_rolling_window_keeps_what_rolled_off(programme, people, fresh, windows, order):
    for first, last in windows:
        save(programme, people[first:last][::order])
    assert figures(programme) == fresh(people)
    assert note(programme) == "saves.retained"


def test_a_window_by_another_date_than_ours_loses_nothing_at_its_edge(programme, people, fresh):
    rng = random.Random(5)
    entered = {each: (each.day - START).days + rng.randrange(4) for each in people}
    for last in (58, 59, 60, 63):
        save(
            programme,
            [
                each
                for each in sorted(people, key=entered.get)
                if last - 58 <= entered[each] <= last
            ],
        )
    assert figures(programme) == fresh(people)


FILTERS = {
    "positives": lambda each: each.result == "Positive",
    "one site": lambda each: each.site == "North",
    "one fortnight": lambda each: 20 <= (each.day - START).days < 34,
    "all but the positives": lambda each: each.result != "Positive" or each.score < 75,
}


@pytest.mark.parametrize("shown", FILTERS)
def test_a_save_with_a_filter_on_is_queried_and_loses_nothing(programme, people, fresh, shown):
    save(programme, people)
    assert figures(save(programme, filter(FILTERS[shown], people))) == fresh(people)
    assert note(programme) == "saves.many"
    save(programme, reversed(list(filter(FILTERS[shown], people))))
    alerts = itsc.export(programme.folder, "alerts")
    assert alerts["kind"].to_list() == ["data_quality"]
    assert figures(save(programme, people[:-3])) == fresh(people[:-3])
    assert note(programme) == "saves.deleted"


@pytest.mark.parametrize(("choice", "left"), [("drop", 400), ("keep", 600)])
def test_a_query_is_answered_once(programme, people, fresh, choice, left):
    save(programme, people)
    save(programme, people[:400])
    assert answer(programme.folder, FILE, choice).figures["count"] == 200
    assert figures(save(programme, people[:400][::-1])) == fresh(people[:left])
    assert note(programme) == {"drop": None, "keep": "saves.retained"}[choice]


def test_what_was_replaced_is_listed_and_can_be_brought_back(programme, people, fresh):
    edited = changed(people, people[300:301], lambda each: {"score": 1})
    save(programme, people)
    save(programme, edited[:100] + edited[102:])
    listed = private_lists(programme.folder)["lists.replaced"].drop_nulls("score")
    assert listed.select("person_id", "score").rows() == [
        (each.id, each.score) for each in (people[100], people[101], people[300])
    ]
    answer(programme.folder, FILE, "keep")
    assert figures(programme.load()) == fresh(edited)
    withdraw(programme.folder, FILE)
    assert figures(programme.load()) == fresh(people)
    withdraw(programme.folder, FILE, undo=True)
    assert figures(programme.load()) == fresh(edited)


@pytest.mark.parametrize("rows", [300, 590])
def test_a_half_copied_file_loses_nothing_and_adds_nobody(programme, people, fresh, rows):
    path = programme.folder / "inbox" / FILE
    save(programme, people[: rows + 1])
    half = path.read_bytes()[:-2]  # the last score has lost a digit
    save(programme, people)
    path.write_bytes(half)
    assert figures(programme.load()) == fresh(people)
    assert note(programme) == "saves.cut_short"
    assert programme.accounts()[FILE.name] == (rows + 1, rows, 0, 1)
    assert figures(save(programme, people)) == fresh(people)
    assert note(programme) is None


def test_two_vans_may_take_turns_under_one_name(programme, people, fresh):
    north, south = ([each for each in people if each.site == s] for s in ("North", "South"))
    for van in north[:200], south[:200], north[:50] + north[52:], south:
        save(programme, van)
    assert figures(programme) == fresh(north[:50] + north[52:] + south)


def test_another_vans_busy_day_is_not_taken_for_new_ids(programme):
    rng = random.Random(6)
    for van in "AB":
        rows = (f"{van}{n},2026-03-01,{rng.randrange(10)}" for n in range(1000))
        programme.save("export.csv", SCREENINGS, *rows)
        programme.load()
    assert programme.totals()["screened"] == 2000


def test_the_next_export_may_repeat_an_old_row(programme, people, fresh):
    save(programme, people[:300])
    assert figures(save(programme, [people[150], *people[300:]])) == fresh(people)
    assert note(programme) == "saves.retained"


def read_as(programme, order):
    programme.configure(f'{GOAL}{CAD}[sources.all]\npattern = "*"\ndate_order = "{order}"\n')


def day_first(day):
    return f"{day:%d/%m/%Y}"


def test_a_corrected_date_order_replaces_every_save(programme, fresh):
    people = screened(random.Random(3), [*range(11), *range(31, 42)])
    read_as(programme, "mdy")
    save(programme, people[:150], day_first)
    save(programme, people, day_first)
    read_as(programme, "dmy")
    assert figures(programme.load()) == fresh(people)
    assert note(programme) is None


def test_misdated_saves_that_cannot_be_read_again_are_queried(programme, fresh):
    people = screened(random.Random(3), [*range(11), *range(31, 42)])
    read_as(programme, "mdy")
    save(programme, people[:110], day_first)
    save(programme, people[110:], day_first)
    read_as(programme, "dmy")
    assert note(programme.load()) == "saves.misdated"
    answer(programme.folder, FILE, "drop")
    assert figures(programme.load()) == fresh(people[110:])


def test_a_labs_list_is_mended_like_a_register(programme):
    days = [START + timedelta(n // 2) for n in range(60)]
    programme.save("cad.csv", SCREENINGS, *(f"P{n},{day},80" for n, day in enumerate(days)))
    wrong = [f"P{n},{day},{'Positive' if n % 6 == 0 else 'Negative'}" for n, day in enumerate(days)]
    programme.save("lab.csv", RESULTS, *wrong)
    assert programme.load().totals()["confirmed"] == 10
    right = [f"P{n},{day + timedelta(n % 6 == 0)},Negative" for n, day in enumerate(days)]
    programme.save("lab.csv", RESULTS, *reversed(right))
    totals = programme.load().totals()
    assert (totals["confirmed"], totals["cartridges"]) == (0, 60)


@pytest.mark.parametrize("seed", [2, 6, 20])
def test_any_history_gives_the_figures_of_the_true_records(programme, fresh, seed):
    rng, ids, days = random.Random(seed), count(), count()

    def more(span):
        return screened(rng, [next(days) for _ in range(span)], ids, each_day=rng.randrange(4, 12))

    def some(most):
        return rng.sample(shown, rng.randint(1, most))

    earlier, shown = [], more(30)
    save(programme, shown)
    for _ in range(8):
        # The window moves first, since a change to a row that it then leaves is never seen.
        steps = ["roll", "add", "mend", "delete"]
        for step in sorted(rng.sample(steps, rng.randint(1, 2)), key=steps.index):
            if step == "add":
                shown += more(rng.randint(1, 5))
            elif step == "mend":
                shown = changed(shown, some(9), lambda each: {"id": f"Q{next(ids)}"})
                shown = changed(shown, some(9), lambda each: {"score": rng.randrange(100)})
                shown = changed(shown, some(9), lambda each: {"result": "Negative"})
            elif step == "delete":
                # The oldest rows, deleted as new ones come, would look just like a moving window.
                gone = {each for each in some(8) if (each.day - shown[0].day).days > 10}
                shown = [each for each in shown if each not in gone]
            else:
                start = shown[0].day + timedelta(rng.choice([1, 3, 9, 1000]))
                earlier += [each for each in shown if each.day < start]
                shown = [each for each in shown if each.day >= start]
                shown += more(10 if shown else 30)
        if mishap := rng.choice([None, None, "cut", "filter"]):
            path = programme.folder / "inbox" / FILE
            part = filter(FILTERS["one site"], shown) if mishap == "filter" else shown
            programme.save(FILE.name, HEADER, *(each.line() for each in part))
            if mishap == "cut":
                path.write_bytes(path.read_bytes()[: rng.randrange(200, path.stat().st_size)])
            programme.load()
        save(programme, shown)
    assert figures(programme) == fresh(earlier + shown)


def test_the_store_grows_with_the_data_and_not_with_the_saves(programme):
    people = screened(random.Random(4), range(200), each_day=250)
    first = store_path(save(programme, people).folder).stat().st_size
    for day in 1, 2:
        save(programme, people[:-day])
        assert store_path(programme.folder).stat().st_size < 1.5 * first
    assert programme.load().totals()["screened"] == len(people) - 2
