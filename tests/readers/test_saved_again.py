"""A programme gives the same indicators, however its files were saved."""

from datetime import date
from io import BytesIO
from itertools import cycle

import numpy as np
import polars as pl
import pytest
from exports import write
from polars.testing import assert_frame_equal
from programmes import CAD, Programme

import itsc
from itsc.tasks.programme import synthetic

SETTINGS = f"""name = "Test"
subgroups = ["sex", "age_band", "site"]
[goal]
sensitivity = 0.9
{CAD}"""
DATES = pl.col(pl.Date)


def as_csv(frame, encoding="utf-8", above="", below="", **options):
    return (above + frame.write_csv(**options) + below).encode(encoding)


def as_workbook(frame):
    frame.write_excel(buffer := BytesIO(), worksheet="Data", position="B3")
    return buffer.getvalue()


def as_parquet(frame):
    frame.write_parquet(buffer := BytesIO())
    return buffer.getvalue()


def with_blank_rows(frame):
    return as_csv(frame).replace(b"\n", b"\n\n,,,\n", 5)


WAYS = {
    "semicolons and decimal commas": lambda f: as_csv(f, separator=";", decimal_comma=True),
    "quoted decimal commas": lambda f: as_csv(f, quote_style="always", decimal_comma=True),
    "unicode text": lambda f: as_csv(f, "utf-16", separator="\t", line_terminator="\r\n"),
    "cp1252": lambda f: as_csv(f, "cp1252", line_terminator="\r\n"),
    "byte-order mark": lambda f: as_csv(f, "utf-8-sig", "sep=;\n", separator=";"),
    "old Mac line ends": lambda f: as_csv(f, line_terminator="\r"),
    "day first": lambda f: as_csv(f, date_format="%d/%m/%y"),
    "month first": lambda f: as_csv(f, date_format="%-m/%-d/%Y"),
    "month names": lambda f: as_csv(f, date_format="%d-%b-%y"),
    "serial dates": lambda f: as_csv(f.with_columns(DATES.cast(pl.Int32) + 25_569)),
    "headers as words": lambda f: as_csv(f.rename(lambda name: name.replace("_", " ").upper())),
    "title and total": lambda f: as_csv(f, above="Monthly export,,\n,,\n", below="Total,,99\n"),
    "blank rows": with_blank_rows,
    "workbook": as_workbook,
    "parquet": as_parquet,
}


def replayed(cohort, months):
    """Monthly exports of a fully tested cohort, with decimal scores and accented sites."""
    rng = np.random.default_rng(0)
    for month, people in enumerate(cohort.iter_slices(-(-cohort.height // months)), 1):
        screenings, results = synthetic.exports(people, date(2025, month, 1), rng)
        yield screenings.with_columns(pl.col("score").cast(float), site="Thiès " + pl.col("site"))
        yield results


def saved(folder, frames, ways):
    """A programme whose files are saved in each of these ways in turn."""
    programme = Programme(folder, SETTINGS)
    for index, (frame, way) in enumerate(zip(frames, cycle(ways))):
        write(folder / "inbox" / f"export {index}", way(frame))
    return programme


@pytest.fixture(scope="module")
def month(tmp_path_factory):
    frames = list(replayed(synthetic.cohort(300, np.random.default_rng(0)), months=1))
    return frames, saved(tmp_path_factory.mktemp("clean"), frames, [as_csv]).load()


@pytest.mark.parametrize("way", WAYS)
def test_each_way_of_saving_gives_the_same_counts(tmp_path, month, way):
    frames, clean = month
    again = saved(tmp_path, frames, [WAYS[way]]).load()
    assert again.totals()["screened"] == 300
    assert again.state()[0] == clean.state()[0]


def test_the_dhaka_programme_saved_every_way_gives_identical_indicators(tmp_path, shared_data):
    cohort = pl.read_csv(shared_data / "dhaka_cohort.csv").rename({"cad4tb_6": "score_v1"})
    frames = list(replayed(cohort.with_columns(site=pl.format("{}", pl.row_index() % 3)), 12))
    tables = []
    for name, ways in {"clean": [as_csv], "mixed": WAYS.values()}.items():
        folder = saved(tmp_path / name, frames, ways).folder
        assert not itsc.run(folder, as_of=date(2026, 3, 1)).refused
        tables.append(itsc.export(folder, "indicators"))
    assert tables[0]["screened"].max() == cohort.height
    assert_frame_equal(*tables, check_exact=True)
