import pytest
from hypothesis import given
from hypothesis import strategies as st
from planning_cohorts import COLUMNS, cohort
from polars.testing import assert_frame_equal

import itsc
from itsc.stats.evaluation.psi import contours, with_psi


def test_the_closed_form_is_the_indicators_ppv_plus_npv_less_one():
    columns = "threshold", "psi", "youden", "geometric_mean"
    ours = itsc.evaluate_psi(cohort(), **COLUMNS, prevalence=0.03).table
    analysed = itsc.analyse(cohort(), **COLUMNS, prevalence=0.03).indicators
    assert_frame_equal(ours.select(columns), analysed.select(columns))
    row = analysed.filter(threshold=60).row(0, named=True)
    assert row["psi"] == pytest.approx(row["ppv"] + row["npv"] - 1)


def test_the_approximation_fails_where_tb_is_rare():
    row = itsc.evaluate_psi(prevalence=0.01, sensitivity=0.9, specificity=0.7).table
    assert row.select("psi", "approximation").row(0) == pytest.approx((0.03, 0.95), abs=0.005)


@given(st.floats(0.001, 0.999))
def test_every_point_of_a_contour_has_its_index(prevalence):
    points = contours(prevalence).rename({"psi": "level"})
    # At the corners nobody is flagged, or everyone is, and the index has no value.
    inside = with_psi(points, prevalence).filter(points["sensitivity"].is_between(1e-9, 1 - 1e-9))
    assert inside["psi"].to_numpy() == pytest.approx(inside["level"].to_numpy())
    assert points["specificity"].is_between(-1e-9, 1 + 1e-9).all()
