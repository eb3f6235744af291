"""The verdict is about the programme as it is run, and as it is now."""

import polars as pl
import pytest
from streams import USUAL, Population, advice, calibrated, notes, stream

from itsc.schemas.recommendation import Drift
from itsc.text.advice import action
from itsc.text.catalogue import say

OWN = {"A": 50, "B": 60, "C": 75}
APART = pl.concat(stream(threshold, site=site) for site, threshold in OWN.items())
# At 60 this finds 80%, where USUAL finds 90%.
FAINTER = Population(cases_at=72.4)


@pytest.mark.parametrize("subgroups", [[], ["site"]])
def test_each_site_is_counted_at_its_own_threshold(subgroups):
    decided = calibrated(APART, 60, own={"A": 50, "C": 75}, subgroups=subgroups)
    said, truth = decided.recommendations[0], sum(map(USUAL.sensitivity, OWN.values())) / 3
    assert said.now.sensitivity.estimate == pytest.approx(truth, abs=0.015)
    assert decided.weighted_sensitivity.estimate == pytest.approx(truth, abs=0.015)
    assert said.now.tests_saved == pytest.approx(
        1 - sum(map(USUAL.flagged, OWN.values())) / 3, abs=0.005
    )
    assert (said.decision, said.lowers, said.thresholds_in_force) == ("change", True, (50, 60, 75))
    assert USUAL.sensitivity(said.new_threshold) == pytest.approx(0.9, abs=0.02)
    assert action(said).startswith("Set every threshold")
    assert "50, 60, and 75" in say("advice.reason", advice=said).replace("60 and", "60, and")


def test_sites_that_each_meet_the_goal_at_their_own_threshold_hold():
    lower = stream(48, site="B", population=Population(cases_at=67, others_at=33))
    said = advice(pl.concat([stream(60), lower]), 60, own={"B": 48}, subgroups=[])
    assert (said.decision, said.new_threshold) == ("hold", None)


def test_one_threshold_for_all_raises_no_site_while_raises_are_barred():
    drifts = (Drift(APART["month"].min(), (), 0.2, False),)
    assert advice(APART, 60, own={"A": 50, "C": 75}, drifts=drifts).new_threshold == 50


def test_devices_at_another_threshold_prevent_a_hold():
    lately = stream(70, recorded=60, months=[12])
    said = advice(pl.concat([stream(60), lately]), 60)
    assert (said.decision, said.ground) == ("collect", "other_threshold")


def referring_on_symptoms(threshold):
    """Half of the people have symptoms, and all of those are tested."""
    sick = stream(0, recorded=threshold, people=2000, seed=1).with_columns(symptoms=True)
    return pl.concat([stream(threshold, people=2000).with_columns(symptoms=False), sick])


def test_undeclared_referral_on_symptoms_is_named_in_place_of_a_needless_cut():
    # CAD finds 81% at 66, and symptoms find half of the rest.
    decided = calibrated(referring_on_symptoms(66), 66)
    said = decided.recommendations[0]
    assert (said.decision, said.ground) == ("collect", "symptom_referral")
    assert said.now.sensitivity.estimate == pytest.approx(0.905, abs=0.02)
    assert notes(decided)["referred_on_symptoms"]["share"] == 1
    assert advice(referring_on_symptoms(66), 66, algorithm="symptom_or_cad").decision == "hold"


def test_a_cut_that_symptoms_do_not_make_up_for_still_comes():
    said = advice(referring_on_symptoms(78), 78)
    assert (said.decision, said.symptoms_counted) == ("change", True)
    assert said.recommended_threshold == pytest.approx(66, abs=3)


def test_a_decline_is_not_outvoted_by_good_years():
    good = stream(60, months=range(36))
    assert not advice(good, 60).recent_only
    said = advice(pl.concat([good, stream(60, population=FAINTER, months=range(36, 48))]), 60)
    assert (said.decision, said.recent_only) == ("change", True)
    assert FAINTER.sensitivity(said.recommended_threshold) == pytest.approx(0.9, abs=0.03)


def test_a_rise_in_prevalence_is_no_decline():
    later = stream(60, population=Population(prevalence=0.25), months=range(24, 36))
    said = advice(pl.concat([stream(60, months=range(24)), later]), 60)
    assert (said.decision, said.recent_only) == ("hold", False)


def test_old_data_alone_cannot_carry_a_raise():
    old = stream(48, months=range(24))
    unaudited = stream(48, audit=0, people=100, months=range(24, 36))
    assert advice(old, 48).decision == "change"
    assert advice(pl.concat([old, unaudited]), 48).ground == "raise_unproven"
