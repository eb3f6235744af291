import polars as pl
import pytest
from streams import RARE, USUAL, Population, calibrated, notes, stream

from itsc.schemas.recommendation import Drift

# Everyone scores 12 points lower, so 48 does here what 60 does elsewhere.
LOWER = Population(cases_at=67, others_at=33)
UNLIKE = pl.concat([stream(60), stream(60, site="B", population=LOWER)])
ALIKE = pl.concat([stream(60, site=site) for site in "ABC"])


def by_site(timeline, threshold, aim, **more):
    calibration = {"thresholds_by": "site", "subgroup_aim": aim}
    decided = calibrated(timeline, threshold, calibration=calibration, **more)
    assert decided.recommendations[0].level == "all"
    return {advice.level: advice for advice in decided.recommendations}


def test_a_group_that_falls_short_is_named_without_being_asked_for():
    decided = calibrated(UNLIKE, 60)
    assert len(decided.recommendations) == 1
    [short] = notes(decided)["groups_fall_short"]["groups"]
    assert (short.subgroup, short.level) == ("site", "B")
    assert calibrated(ALIKE, 60).notes == ()


def test_no_group_falls_short_on_extrapolation_alone():
    timeline = pl.concat(stream(75, site=site, audit=0) for site in "AB")
    assert calibrated(timeline, 75).notes == ()


def test_each_group_can_be_brought_to_the_goal():
    advice = by_site(UNLIKE, 60, "goal_in_each")
    assert advice["A"].decision == "hold"
    assert LOWER.sensitivity(advice["B"].recommended_threshold) == pytest.approx(0.905, abs=0.025)


def test_cuts_that_together_exceed_the_cap_are_conflicts():
    limits = {"tests_per_month": 2500, "min_sensitivity": 0.5}
    assert by_site(UNLIKE, 60, "goal_in_each", limits=limits)["B"].decision == "conflict"


@pytest.mark.parametrize("aim", ["goal_in_each", "most_cases"])
def test_groups_that_do_not_differ_keep_one_threshold(aim):
    assert {advice.recommended_threshold for advice in by_site(ALIKE, 60, aim).values()} <= {
        60,
        None,
    }


def test_sharing_the_cartridges_finds_nearly_as_many_as_the_best_pair_of_thresholds():
    populations = {"A": Population(0.3), "B": Population(0.03, cases_at=85, others_at=58)}
    timeline = pl.concat(
        stream(62, site=site, population=each, audit=0.3) for site, each in populations.items()
    )

    def totals(*thresholds):
        pairs = list(zip(populations.values(), thresholds, strict=True))
        found = sum(each.prevalence * each.sensitivity(t) for each, t in pairs)
        return found / 0.33, sum(each.flagged(t) for each, t in pairs)

    advice = by_site(timeline, 62, "most_cases")
    single = advice["all"].recommended_threshold or 62
    found, tests = totals(advice["A"].recommended_threshold, advice["B"].recommended_threshold)
    found_alike, budget = totals(single, single)
    every_pair = (totals(a, b) for a in range(101) for b in range(101))
    assert tests <= budget * 1.02
    assert found > found_alike + 0.02
    assert found > max(f for f, t in every_pair if t <= budget) - 0.01

    drifting = by_site(timeline, 62, "most_cases", drifts=(Drift(None, (), 0.2, False),))
    assert drifting["B"].recommended_threshold <= 62
    floored = by_site(timeline, 62, "most_cases", limits={"min_sensitivity": 0.85})
    assert populations["B"].sensitivity(floored["B"].recommended_threshold) >= 0.85


def test_a_small_site_on_a_wrong_threshold_of_its_own_gets_its_own_change():
    timeline = pl.concat([stream(60, people=40_000), stream(75, site="B", people=1500)])
    everyone, site = calibrated(timeline, 60, own={"B": 75}).recommendations
    assert everyone.decision == "hold"
    assert (site.level, site.decision, site.current_threshold) == ("B", "change", 75)
    assert USUAL.sensitivity(site.recommended_threshold) > 0.88


def test_false_positives_do_not_make_a_group_fall_short():
    rare = {"population": RARE, "people": 40_000, "specificity": 0.995}
    timeline = pl.concat(stream(58, site=site, **rare) for site in "AB")
    assert "groups_fall_short" not in notes(calibrated(timeline, 58))
    assert "change" not in {
        each.decision for each in by_site(timeline, 58, "goal_in_each").values()
    }


@pytest.mark.parametrize("used", [50, 70])
def test_testing_that_contradicts_the_record_is_noted_by_site(used):
    lately = stream(used, recorded=60, site="B", months=[12])
    timeline = pl.concat([stream(60, months=range(13)), stream(60, site="B"), lately])
    note = notes(calibrated(timeline, 60))["other_threshold_in_use"]
    assert note == {"recorded": 60, "sites": ["B"], "low": used, "high": used}


@pytest.mark.parametrize(
    "timeline",
    [
        stream(60, attend=0.5),
        stream(60, audit=0.3, referral=None),
        stream(60, audit=1, referral=None),
        stream(60, people=40),
        stream(50, recorded=60).with_columns(decided=False),
        pl.concat([stream(50), stream(60, months=[12])]),
    ],
    ids=["absentees", "unmarked audit", "a study", "small", "paired read", "recorded change"],
)
def test_ordinary_practice_contradicts_nothing(timeline):
    assert "other_threshold_in_use" not in notes(calibrated(timeline, 60))
