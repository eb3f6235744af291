import numpy as np
import polars as pl
import pytest
from streams import RARE, USUAL, Population, calibrated, counts_of, stream

from itsc.stats.counts import Assumptions
from itsc.stats.decision.audit import design_audit
from itsc.stats.decision.calibration import posterior_of_everyone
from itsc.stats.decision.demand import TypicalMonth
from itsc.text.qualifiers import unsettled


def plan(**size):
    known = posterior_of_everyone(counts_of(stream(60)), Assumptions())
    return design_audit(known, TypicalMonth(4000), 60, **size)


@pytest.mark.parametrize("budget", [5, 60, 400])
def test_a_plan_covers_every_score_below_the_threshold_within_its_budget(budget):
    bands = plan(budget=budget).bands
    assert [band.stop for band in bands] == [60] + [band.start for band in bands[:-1]]
    assert bands[-1].start == 0
    assert all(100 % band.every == 0 or band.every % 100 == 0 for band in bands)
    assert [band.every for band in bands] == sorted({band.every for band in bands})
    below = [4000 * (USUAL.flagged(band.start) - USUAL.flagged(band.stop)) for band in bands]
    tests = sum(people / band.every for people, band in zip(below, bands, strict=True))
    assert 0.5 * budget < tests < 1.02 * budget


def test_following_a_plan_gives_the_precision_it_promises():
    planned, rng = plan(precision=0.03), np.random.default_rng(0)
    every = np.ones(101)
    for band in planned.bands:
        every[int(band.start) : int(band.stop)] = band.every
    seen = rng.poisson(USUAL.cases * 4000 * planned.months / every, (2000, 101)) * every
    weighted = seen[:, 60:].sum(axis=1) / seen.sum(axis=1)
    assert planned.precision <= 0.03
    assert 1.96 * weighted.std() == pytest.approx(0.03, rel=0.2)


def test_the_standing_plan_keeps_to_the_set_budget_and_to_spare_capacity():
    def monthly(**tables):
        return sum(b.tests_per_month for b in calibrated(stream(60), 60, **tables).audit.bands)

    assert 30 < monthly(calibration={"audit_tests_per_month": 40}) <= 40
    spare = 1400 - 4000 * USUAL.flagged(60)
    assert (
        monthly(limits={"tests_per_month": 1400, "min_sensitivity": 0.5}) < spare + 20 < monthly()
    )


def test_with_everyone_flagged_there_is_nobody_to_audit():
    assert calibrated(stream(0, people=5, months=[0]), 0).audit is None


@pytest.mark.parametrize("start", [48, 68])
def test_the_audit_is_for_the_threshold_advised_and_survives_the_change(start):
    before = calibrated(stream(start), start)
    new = before.recommendations[0].new_threshold
    assert before.audit.bands[0].stop == new != start
    timeline = pl.concat([stream(start), stream(new, months=[12])])
    after = calibrated(timeline, new, audit=before.audit).audit
    assert [(b.start, b.stop, b.every) for b in after.bands] == [
        (b.start, b.stop, b.every) for b in before.audit.bands
    ]


def test_a_plan_that_cannot_settle_the_question_stops_at_two_years_and_says_what_would():
    planned = calibrated(stream(60, population=RARE, people=5000, attend=0.75), 60).audit
    assert (planned.months, planned.settles) == (24, False)
    assert 0.1 < planned.share_needed <= 1
    assert planned.study_months <= 24
    assert f"Auditing {planned.share_needed:.0%}" in " ".join(unsettled(planned))
    assert planned.if_pooled.speed > 2


def test_a_programme_too_small_for_any_audit_is_told_so():
    tiny = stream(60, population=Population(prevalence=0.003), people=600, months=range(24))
    planned = calibrated(tiny, 60).audit
    assert (planned.months, planned.settles, planned.share_needed) == (24, False, None)
    assert "combined with regions" in " ".join(unsettled(planned))


def test_a_plan_stays_the_same_from_run_to_run():
    timeline = stream(60, population=Population(prevalence=0.02), months=range(18))
    fresh, kept, standing = set(), set(), None
    for month in timeline["month"].unique().sort()[3:]:
        so_far = timeline.filter(pl.col("month") <= month)
        standing = calibrated(so_far, 60, audit=standing).audit
        for seen, planned in (kept, standing), (fresh, calibrated(so_far, 60).audit):
            seen.add(tuple((band.start, band.every) for band in planned.bands))
    assert len(kept) == 1 < len(fresh)


def test_a_plan_follows_a_new_threshold_or_budget():
    standing = calibrated(stream(60), 60).audit
    assert calibrated(stream(58), 58, audit=standing).audit.bands[0].stop == 58
    budget = {"audit_tests_per_month": 40}
    assert (
        calibrated(stream(60), 60, audit=standing, calibration=budget).audit.tests_per_month <= 40
    )
