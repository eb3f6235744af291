from datetime import date
from itertools import product

import numpy as np
import polars as pl
import pytest

from itsc.schemas.counts import TIMELINE
from itsc.stats.counts import Assumptions
from itsc.stats.estimation.evidence import SECOND_READ
from itsc.stats.estimation.strata import MOST_STRATA, strata


def timeline(sites=6, people=500, audit=None, attend=None, threshold=None, second_read=None):
    """A year of screening. Each setting is a function of the site's number and the month's."""
    rng, rows = np.random.default_rng(1), []
    for site, month in product(range(sites), range(1, 13)):
        high = rng.binomial(people, 0.3)
        audited = rng.binomial(people - high, audit(site, month) if audit else 0.1)
        came = rng.binomial(high, attend(site, month) if attend else 0.95)
        step = 5 if second_read and second_read(site, month) else 90
        place = {"site": f"{site:03}", "month": date(2024, month, 1), "pending": 0}
        place["threshold"] = threshold(site, month) if threshold else 50
        low = {"step": 10, "flagged": False}
        rows += [
            place | {"step": step, "flagged": True, "screened": high, "verified": came},
            place | low | {"referral": "audit", "screened": audited, "verified": audited},
            place | low | {"screened": people - high - audited, "verified": 0},
        ]
    return pl.DataFrame(rows, TIMELINE)


def numbers(counts):
    return strata(counts, Assumptions())["stratum"].to_list()


@pytest.mark.parametrize(("sites", "people"), [(1, 2_000), (6, 500), (300, 15), (3, 500_000)])
def test_chance_alone_makes_no_strata(sites, people):
    assert numbers(timeline(sites, people)) == [0] * sites * 12


@pytest.mark.parametrize(
    "differs",
    [lambda site, month: site >= 4, lambda site, month: month > 8],
    ids=["by site", "by month"],
)
@pytest.mark.parametrize(
    ("setting", "usual", "other"),
    [("audit", 0.1, 0), ("audit", 0.1, 0.15), ("attend", 0.95, 0.6), ("threshold", 50, 70)],
)
def test_places_and_times_that_test_differently_are_kept_apart(differs, setting, usual, other):
    counts = timeline(**{setting: lambda *unit: other if differs(*unit) else usual})
    assert numbers(counts) == [differs(*unit) for unit in product(range(6), range(1, 13))]


def test_one_stock_out_at_one_site_is_kept_apart():
    counts = timeline(attend=lambda *unit: 0.1 if unit == (5, 12) else 0.95)
    assert numbers(counts) == [0] * 71 + [1]


def test_months_flagged_on_another_read_are_marked():
    counts = timeline(sites=1, second_read=lambda site, month: month <= 2)
    assert numbers(counts) == [SECOND_READ] * 2 + [1] * 10


def test_strata_are_few_and_the_same_in_any_row_order():
    counts = timeline(sites=40, people=5_000, audit=lambda site, month: site / 50)
    assert set(numbers(counts)) == set(range(MOST_STRATA))
    assert numbers(counts.sample(fraction=1, shuffle=True, seed=1)) == numbers(counts)


def test_no_data_gives_no_strata():
    assert numbers(pl.DataFrame(schema=TIMELINE)) == []
