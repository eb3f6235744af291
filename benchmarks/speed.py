"""Times itsc beside the baselines, as whole processes on synthetic data. Needs Linux or macOS.

python benchmarks/speed.py SCRATCH_FOLDER [analyse] [run] [saves] [ratios] [calls] [screens]
    [flows] [shapes] [huge] [regions]
"""

import os
import shutil
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from statistics import median
from threading import Thread
from typing import NamedTuple
from unittest.mock import patch

import httpx
import numpy as np
import polars as pl

import itsc
from itsc.app.server import AppServer
from itsc.flows.server import local_server
from itsc.tasks.context import open_programme
from itsc.tasks.ingest.step import ingest
from itsc.tasks.link.episodes import link
from itsc.tasks.programme.synthetic import cohort, exports
from itsc.text.settings_files import settings_file

HERE = Path(__file__).parent
ITSC = [sys.executable, "-m", "itsc.cli"]
BASELINE = [sys.executable, HERE / "baseline.py"]
BY = [word for name in ("sex", "age_band", "prior_tb", "site") for word in ("--by", name)]
REPEATS, AS_OF = 3, "2026-03-05"
# A child's peak memory starts at its parent's, so a small process does the measuring.
STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def measure(
    command: Sequence[object], prepare: Callable[[], object] = tuple, repeats: int = REPEATS
) -> Cost:
    costs = []
    for _ in range(repeats):
        prepare()
        os.sync()  # or the timed run would pay for writing out its own set-up
        printed = subprocess.check_output([sys.executable, "-c", STOPWATCH, *map(str, command)])
        seconds, peak = map(float, printed.split())
        costs.append((seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)))
    return Cost(*map(median, zip(*costs, strict=True)))


def show(work: str, ours: Cost, **peers: Cost) -> None:
    against = [
        f"{name} {peer}: {peer.seconds / ours.seconds:.1f}x the speed, "
        f"{ours.megabytes / peer.megabytes:.2f}x the memory"
        for name, peer in peers.items()
    ]
    print(" | ".join([work, str(ours), *against]), flush=True)


def people(size: int, sites: int, rng: np.random.Generator) -> pl.DataFrame:
    site = "Site " + pl.lit(rng.integers(1, sites + 1, size)).cast(pl.String)
    return cohort(size, rng).with_columns(site=site)


def write_month(
    folder: Path, number: int, size: int, sites: int = 20, files: int = 1, region: int = 0
) -> None:
    rng = np.random.default_rng(number + 1000 * region)
    month = date(2024 + number // 12, number % 12 + 1, 1)
    tables = exports(people(size, sites, rng), month, rng)
    for kind, table in zip(("cad", "xpert"), tables, strict=True):
        for part in range(files):
            path = folder / "inbox" / f"{kind}_{month:%Y-%m}_{part}.csv"
            table.gather_every(files, part).write_csv(path)


def write_programme(folder: Path, months: int, size: int, **shape: int) -> list[object]:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "inbox").mkdir(parents=True)
    (folder / "programme.toml").write_text(settings_file("demo").replace("tests_per_month", "# "))
    for number in range(months):
        write_month(folder, number, size, **shape)
    return [*ITSC, "run", folder, "--as-of", AS_OF]


def forget(folder: Path) -> None:
    for name in "store", "reports":
        shutil.rmtree(folder / name, ignore_errors=True)


def analyse(scratch: Path) -> None:
    path = scratch / "study.csv"
    has_proc = shutil.which("Rscript") and not subprocess.call(
        ["Rscript", "-e", "library(pROC); library(data.table)"], stderr=subprocess.DEVNULL
    )
    for rows in 24_000, 1_000_000, 10_000_000:
        table = people(rows, 20, np.random.default_rng(rows))
        for kind, score in ("whole", "score_v1"), ("decimal", "score_v2"):
            table.select("xpert", *BY[1::2], score=score).write_csv(path)
            peers = {"pandas": measure([*BASELINE, path])}
            if has_proc:
                peers["pROC"] = measure(["Rscript", HERE / "baseline.R", path])
            options = ["--score", "score", "--result", "xpert", *BY, "--format", "csv"]
            ours = measure([*ITSC, "analyse", path, *options])
            show(f"analyse, {rows:,} rows, {kind} scores", ours, **peers)


def run(scratch: Path) -> None:
    folder, saved = scratch / "programme", scratch / "saved"
    command = write_programme(folder, 25, 200_000)

    def rewind() -> None:
        forget(folder)
        shutil.copytree(saved, folder / "store")

    first = measure(command, partial(forget, folder))
    show("run, first load of 5M", first, pandas=measure([*BASELINE, folder]))
    shutil.rmtree(saved, ignore_errors=True)
    shutil.copytree(folder / "store", saved)
    write_month(folder, 25, 20_000)
    baseline = measure([*BASELINE, folder])
    show("run, 20,000 more", measure(command, rewind), pandas=baseline)
    show("run, nothing new", measure(command), pandas=baseline)


def saves(scratch: Path, days: int = 60) -> None:
    """A register of 0.7 MB is saved each day, with twenty more people and three scores mended."""
    folder, rng = scratch / "programme", np.random.default_rng(days)
    command = write_programme(folder, 12, 1200)
    screenings, results = (pl.read_csv(folder / "inbox" / f"{kind}_*") for kind in ("cad", "xpert"))
    register = screenings.join(results, "person_id", "left").sort("screened_on", "person_id")
    write_programme(folder, 0, 0)
    path = folder / "inbox" / "register.csv"

    def rewind(day: int) -> None:
        shutil.rmtree(folder)
        shutil.copytree(scratch / f"day {day}", folder)

    def megabytes() -> float:
        return sum(file.stat().st_size for file in (folder / "store").rglob("*")) / 2**20

    for day in range(1, days + 1):
        register[rng.integers(8000, size=3), "score"] = rng.integers(100)
        register.head(register.height - 20 * (days - day)).write_csv(path)
        if day in (2, days):
            shutil.rmtree(scratch / f"day {day}", ignore_errors=True)
            shutil.copytree(folder, scratch / f"day {day}")
        itsc.run(folder, AS_OF)
    used = megabytes()
    # In turn, so that both meet the same machine.
    runs = [[measure(command, partial(rewind, day), 1) for day in (2, days)] for _ in range(5)]
    second, last = (sorted(costs)[2] for costs in zip(*runs, strict=True))
    show(f"run, save {days} of {path.stat().st_size / 1e6:.2f} MB", last, second=second)
    shutil.rmtree(folder / "store")
    itsc.run(folder, AS_OF)
    print(f"store after {days} saves | {used:.1f} MB | fresh {megabytes():.1f} MB")


def ratios(scratch: Path) -> None:
    """First loads of the same people, in a plain shape and in an awkward one."""
    folder = scratch / "programme"

    def first_load(command: Sequence[object]) -> Cost:
        return measure(command, partial(forget, folder))

    def compare(work: str, awkward: Cost, plain: Cost) -> None:
        print(f"{work} | {awkward} | {plain} | {awkward.seconds / plain.seconds:.2f} times as long")

    many, few = (first_load(write_programme(folder, 10, 20_000, files=n)) for n in (50, 1))
    compare("run, 200,000 people in 1,000 files against 20", many, few)
    for size in 8_000, 40_000, 200_000:
        once = first_load(command := write_programme(folder, 25, size))
        for path in list(folder.glob("inbox/*")):
            shutil.copy(path, path.with_name(f"again_{path.name}"))
        compare(f"run, {25 * size:,} people sent twice against once", first_load(command), once)


def small_and_large(folder: Path) -> Iterator[int]:
    """Writes a year of 2,000 a month, and then ten times that. Gives the number of people."""
    for size in 2_000, 20_000:
        write_programme(folder, 12, size, sites=5)
        yield 12 * size


def show_call(work: str, call: Callable[[], object], repeats: int = REPEATS) -> None:
    print(f"{work} | {median(timeit.repeat(call, number=1, repeat=repeats)):.2f} s", flush=True)


def calls(scratch: Path) -> None:
    """With the libraries already loaded."""
    for size in small_and_large(folder := scratch / "programme"):
        frame = people(size, 5, np.random.default_rng(size))
        for name, call in _calls(folder, frame, scratch).items():
            call()
            show_call(f"itsc.{name}, {size:,} people", call)


def _calls(folder: Path, frame: pl.DataFrame, scratch: Path) -> dict[str, Callable[[], object]]:
    study = {"score": "score_v1", "result": "xpert"}
    return {
        "run, first load": lambda: (forget(folder), itsc.run(folder, AS_OF)),
        "run, nothing new": partial(itsc.run, folder, AS_OF),
        "export, indicators": partial(itsc.export, folder, "indicators"),
        "export, cascade": partial(itsc.export, folder, "cascade"),
        "share": partial(itsc.share, folder, scratch),
        "plan_audit": partial(itsc.plan_audit, folder),
        "plan_cost": partial(itsc.plan_cost, folder, population=10_000, test_cost=10),
        "analyse": partial(itsc.analyse, frame, **study, by=BY[1::2]),
        "compare": partial(itsc.compare, frame, score=["score_v1", "score_v2"], result="xpert"),
    }


def screens(scratch: Path) -> None:
    """The first page after a run works out what all of them show."""
    for size in small_and_large(folder := scratch / "programme"):
        itsc.run(folder, AS_OF)
        server = AppServer(folder)
        Thread(target=server.serve_until_stopped, daemon=True).start()
        with httpx.Client(follow_redirects=True, timeout=None, trust_env=False) as browser:
            enter = partial(browser.get, server.launch.link)
            show_call(f"app, first page, {size:,} people", enter, repeats=1)
            first = enter().url
            for name in "setup", "files", "fix", "follow-up", "lists", "decide", "report", "keep":
                browser.get(address := first.join(name)).raise_for_status()
                show_call(f"app, {name}, {size:,} people", partial(browser.get, address))
        server.should_exit = True


def flows(scratch: Path) -> None:
    """Each in its own process, as a worker runs it, and recorded on a local Prefect server."""
    with patch.dict(os.environ), local_server(scratch, port=0):
        for size in small_and_large(folder := scratch / "programme"):
            for name, work, prepare in (
                ("monitor", "first load", partial(forget, folder)),
                ("monitor", "nothing new", tuple),
                ("check", "nothing new", tuple),
                ("report", "nothing new", tuple),
            ):
                flow = f"from itsc.flows.monitor import {name}; {name}({str(folder)!r}, {AS_OF!r})"
                cost = measure([sys.executable, "-c", flow], prepare, repeats=1)
                show(f"{name} flow, {work}, {size:,} people", cost)


def shapes(scratch: Path) -> None:
    folder = scratch / "programme"
    command = write_programme(folder, 25, 40_000, sites=500)
    show("run, 1M screenings at 500 sites", measure(command, repeats=1))
    command = write_programme(folder, 1, 200_000)
    [path] = folder.glob("inbox/cad_*")
    pl.read_csv(path, try_parse_dates=True).write_excel(path.with_suffix(".xlsx"))
    path.unlink()
    show("run, a workbook of 200,000 rows", measure(command, repeats=1))


def huge(scratch: Path) -> None:
    folder = scratch / "programme"
    command = write_programme(folder, 25, 2_000_000)
    show("run, first load of 50M", measure(command, repeats=1))
    write_month(folder, 25, 20_000)
    show("run, 20,000 more", measure(command, repeats=1))


def regions(scratch: Path) -> None:
    """Each has screened 2,000 a month for a year, at five sites."""
    for count in 20, 200:
        folders, files = scratch / f"{count} folders", scratch / f"{count} files"
        files.mkdir(exist_ok=True)
        for number in range(count):
            folder = folders / f"region {number}"
            write_programme(folder, 12, 2000, sites=5, region=number)
            with open_programme(folder, date.fromisoformat(AS_OF)) as programme:
                ingest(programme)
                link(programme)
            itsc.share(folder, files / f"{folder.name}.json")
        for country in folders, files:
            command = [*ITSC, "national", country]
            show(f"national, {country.name}", measure(command, partial(forget, country), 1))
        show(f"national, {folders.name} again", measure([*ITSC, "national", folders], repeats=1))


if __name__ == "__main__":
    every = analyse, run, saves, ratios, calls, screens, flows, shapes, huge, regions
    parts = {part.__name__: part for part in every}
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]))
