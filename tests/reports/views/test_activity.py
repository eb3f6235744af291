from dataclasses import replace
from datetime import date

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reported import programme, settings, timeline, version

from itsc.reports.views.activity import (
    activity,
    calendar,
    failed_checks,
    milestones,
    monthly_costs,
    programme_activity,
)
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import aims, standing, weakest

JANUARY, FEBRUARY, MARCH = (date(2025, month, 1) for month in (1, 2, 3))
CELLS = [
    {"screened": 200, "tested": 180, "verified": 160, "confirmed": 40, "cartridges": 190}
    | {"trace": 8, "pending": 15, "rif_known": 30, "rif_resistant": 3},
    {"screened": 80, "flagged": False, "referral": "audit", "pending": 5}
    | {"tested": 60, "verified": 60, "confirmed": 10, "cartridges": 60},
    {"screened": 720, "flagged": False},
]


def read_by(*cells, name="6"):
    return VersionResults("Lumen", name, 100, 60, None, None, timeline(*cells))


def totals(*cells, **changed):
    return activity(read_by(*cells), settings(**changed)).row(0, named=True)


def test_the_cascade_and_its_rates():
    row = totals(*CELLS)
    assert (row["screened"], row["flagged"], row["flagged_untested"]) == (1000, 200, 20)
    assert (row["follow_through"], row["positivity"], row["rif_share"]) == (0.9, 0.25, 0.1)
    assert row["nns"] == 1000 / 50
    assert (row["cost"], row["cost_per_case"]) == (250 * 8 + 1000, 60)


@pytest.mark.parametrize(("trace", "wanted"), [("negative", (220, 42)), ("unverified", (212, 42))])
def test_trace_counts_as_the_settings_say(trace, wanted):
    row = totals(*CELLS, xpert={"trace": trace})
    assert (row["verified"], row["confirmed"]) == wanted


def test_with_no_case_there_is_no_number_needed_to_screen():
    assert totals({"screened": 50})["nns"] is None


def test_an_x_ray_read_by_two_versions_counts_once():
    second = read_by(*(cell | {"decided": False} for cell in CELLS), name="7")
    assert programme_activity((read_by(*CELLS), second), settings())["cartridges"].item() == 250


@given(st.lists(st.tuples(st.sampled_from("ABC"), st.booleans(), st.integers(1, 40)), min_size=1))
def test_sites_match_a_plain_tally_and_small_ones_are_blank(cells):
    made = read_by(*({"site": s, "flagged": f, "screened": n} for s, f, n in cells))
    for row in activity(made, settings(), "site").iter_rows(named=True):
        here = [(flagged, n) for site, flagged, n in cells if site == row["site"]]
        screened = sum(n for _, n in here)
        if screened < 30:
            assert {name for name in row if row[name] is not None} == {
                "site",
                "too_small",
                "rounded",
            }
        elif not row["rounded"]:
            assert (row["screened"], row["flagged"]) == (screened, sum(n for f, n in here if f))


def test_new_thresholds_and_versions_are_dated():
    old = read_by({}, {"month": FEBRUARY}, {"month": FEBRUARY, "threshold": 0})
    new = read_by({"month": MARCH}, name="7")
    found = [(c.month, c.version.version, c.threshold) for c in milestones((new, old))]
    assert found == [(FEBRUARY, "6", 0), (MARCH, "7", None)]


def test_a_month_with_no_screening_keeps_its_place():
    assert calendar(pl.Series([MARCH, JANUARY])) == [JANUARY, FEBRUARY, MARCH]


def test_a_failed_check_hides_its_figure_for_a_small_month_and_keeps_to_the_reports_site():
    results = programme(read_by({"screened": 7}))
    failed, made = failed_checks(results, results.records)
    assert (failed["value"].to_list(), made) == ([None], 1)
    assert failed_checks(replace(results, site="South"), results.records)[1] == 0


@pytest.fixture(scope="module")
def usual():
    return version()


@pytest.mark.parametrize(
    ("goal", "verdict"),
    [
        ({"sensitivity": 0.97}, "falls_short"),
        ({"sensitivity": 0.8}, "unclear"),
        ({"sensitivity": 0.5}, "meets_goal"),
        ({"nnt": 1.5}, "falls_short"),
        ({"nnt": 5}, "meets_goal"),
        ({"testing_rate": 0.1}, "falls_short"),
        ({"testing_rate": 0.5}, "meets_goal"),
    ],
)
def test_groups_are_judged_in_the_direction_of_the_goal(usual, goal, verdict):
    # At 60, about 80% of cases are found and 26% of people tested, at 2.6 tests a case.
    results = programme(usual, goal=goal, limits={"min_sensitivity": 0.3})
    assert set(standing(usual, results)["verdict"]) == {verdict}


def test_a_site_is_judged_at_its_own_threshold(usual):
    lowered = replace(usual, site_thresholds={"South": 10.0})
    sites = standing(lowered, programme(lowered)).filter(subgroup="site")
    assert sites.select("threshold", "verdict").rows() == [
        (60, "falls_short"),
        (10, "meets_goal"),
    ]


def test_testing_everyone_costs_a_cartridge_and_an_x_ray_each(usual):
    results = programme(usual)
    everyone_tested = monthly_costs(usual, results).row(0, named=True)
    assert everyone_tested["population"] == pytest.approx(6500 / 6, rel=0.05)
    assert everyone_tested["total_cost"] == pytest.approx(everyone_tested["population"] * (8 + 1))
    assert monthly_costs(usual, programme(usual, costs=None)).is_empty()


def test_of_many_sites_the_weakest_are_kept_with_every_other_group():
    subgroups = ["all", "sex", "sex", *["site"] * 8]
    best_case = [0.99, 0.99, 0.99, 0.9, 0.6, 0.9, 0.9, 0.9, 0.7, 0.9, 0.9]
    groups = pl.DataFrame({"subgroup": subgroups, "sensitivity_high": best_case})
    kept = weakest(groups, aims(Results("", (), settings=settings()))[0], 5)
    assert kept["sensitivity_high"].to_list() == [0.99, 0.99, 0.99, 0.6, 0.7]
