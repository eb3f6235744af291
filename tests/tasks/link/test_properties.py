"""Small, crowded programmes in which IDs, days and files collide as much as they can."""

import random
from datetime import date, timedelta

import pytest
from programmes import RESULTS, SCREENINGS, Programme, people

from itsc.tasks.link import episodes as link

START = date(2026, 1, 1)


def crowded_files(rng):
    def row(*choices):
        day = START + timedelta(rng.choice([0, 0, 1, 20, 33, 60, 200]))
        return ",".join([f"P{rng.randrange(25)}", str(day), *map(rng.choice, choices)])

    sites = ["North", "north", "South", ""]
    files = {}
    for n in range(4):
        rows = [row(["10", "80", "95", "-2"], sites, ["M", "M", "F", ""]) for _ in range(25)]
        files[f"cad{n}.csv"] = [f"{SCREENINGS},site,sex", *rows]
        rows = [
            row(["1", "0", "ERROR", "?!"], sites, ["", "", f"c{rng.randrange(30)}"])
            for _ in range(15)
        ]
        files[f"lab{n}.csv"] = [f"{RESULTS},site,cartridge", *rows]
    return files


@pytest.mark.parametrize("seed", range(3))
def test_load_order_batches_and_reloading_change_nothing(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    files = crowded_files(rng)
    at_once, bit_by_bit = Programme(tmp_path / "a"), Programme(tmp_path / "b")
    for name, lines in files.items():
        at_once.save(name, *lines)
    expected = at_once.load().state()
    for name, (read, *fates) in at_once.accounts().items():
        assert read == len(files[name]) - 1 == sum(fates)
        assert min(fates) >= 0
    assert at_once.load().state() == expected

    monkeypatch.setattr(link, "BATCH_ROWS", 120)
    for name in rng.sample(sorted(files), len(files)):
        bit_by_bit.save(name, *files[name])
        bit_by_bit.load(START + timedelta(rng.choice([10, 40, 300])))
    assert bit_by_bit.load().state() == expected


def obvious_totals(xrays, tests):
    """The linking rules for one site, a person at a time."""
    episodes = []
    for person, day in sorted(xrays):
        if not (episodes and episodes[-1][0] == person and day <= episodes[-1][1][0] + 30):
            episodes.append((person, [], []))
        episodes[-1][1].append(day)
    for person, day, result in tests:
        reach = [
            (abs(day - image), image, results)
            for owner, images, results in episodes
            for image in images
            if owner == person and -7 <= day - image <= 30
        ]
        if reach:
            min(reach)[2].append(result)
    outcomes = [results for *_, results in episodes]
    return people(
        screened=len(episodes),
        tested=sum(map(bool, outcomes)),
        verified=sum("1" in results or "0" in results for results in outcomes),
        confirmed=sum("1" in results for results in outcomes),
        cartridges=sum(map(len, outcomes)),
    )


@pytest.mark.parametrize("seed", range(3))
def test_linking_agrees_with_its_obvious_twin(programme, seed):
    rng = random.Random(seed)
    xrays = {(rng.randrange(150), rng.randrange(150)) for _ in range(400)}
    days = sorted({(rng.randrange(160), rng.randrange(170)) for _ in range(400)})
    tests = [(*each, rng.choice(["1", "0", "ERROR"])) for each in days]
    programme.save("cad.csv", SCREENINGS, *(f"P{p},{START + timedelta(d)},50" for p, d in xrays))
    programme.save("lab.csv", RESULTS, *(f"P{p},{START + timedelta(d)},{r}" for p, d, r in tests))
    assert programme.load().totals() == obvious_totals(xrays, tests)


def test_subgroups_add_up_to_the_whole(programme):
    programme.screen(1)
    cells = programme.load().counted["6"].counts.cells
    sums = cells.select("subgroup", "screened", "verified", "confirmed").group_by("subgroup").sum()
    assert set(sums["subgroup"]) == {"all", "sex", "site"}
    assert sums.drop("subgroup").unique().height == 1
    assert sums["screened"][0] == 2000
