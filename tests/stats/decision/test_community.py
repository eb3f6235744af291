"""Where TB is rare: false positives, provisional cuts, and second samples."""

import polars as pl
import pytest
from streams import RARE, USUAL, Population, advice, calibrated, notes, stream

from itsc.text.advice import reason
from itsc.text.catalogue import say

COMMUNITY = {"population": RARE, "people": 5000, "attend": 0.75}


class Hidden(Population):
    """A fifth of the people with TB have a clean X-ray."""

    @property
    def cases(self):
        return 0.8 * super().cases + 0.2 * self.prevalence * self.others / self.others.sum()


def test_false_positives_do_not_cut_a_threshold_that_is_right():
    timeline = stream(58, population=RARE, people=50_000, specificity=0.995)
    decided = calibrated(timeline, 58)
    said, note = decided.recommendations[0], notes(decided)["false_positives"]
    assert (said.decision, said.ground, said.recheck) == ("collect", "false_positives", True)
    assert said.false_positives == pytest.approx(0.005, rel=0.15)
    assert said.now.sensitivity.low < RARE.sensitivity(58) < said.now.sensitivity.high
    assert note["face_value"].estimate < 0.6 < note["corrected"].estimate


def test_second_samples_that_refute_the_audit_confirm_the_threshold():
    timeline = stream(60, population=RARE, people=100_000, specificity=0.995, rechecked=True)
    said = advice(timeline, 60)
    assert (said.decision, said.recheck) == ("hold", False)
    assert said.now.sensitivity.estimate == pytest.approx(0.9, abs=0.025)


def test_second_samples_that_uphold_the_audit_bring_a_cut():
    hidden = Hidden(prevalence=0.005)
    unchecked, checked = (
        advice(stream(52, population=hidden, people=100_000, rechecked=again), 52)
        for again in (False, True)
    )
    assert (unchecked.ground, unchecked.recheck) == ("false_positives", True)
    assert (checked.decision, checked.lowers) == ("change", True)
    assert checked.now.sensitivity.estimate == pytest.approx(hidden.sensitivity(52), abs=0.04)


def test_a_raise_takes_every_detection_as_true_until_second_samples_say_otherwise():
    design = {"population": RARE, "people": 200_000, "specificity": 0.995}
    assert advice(stream(48, **design), 48).decision == "collect"
    raised = advice(stream(48, rechecked=True, **design), 48)
    assert 0.88 <= RARE.sensitivity(raised.recommended_threshold) < RARE.sensitivity(48)


def test_a_stated_specificity_is_taken_as_stated():
    timeline = stream(60, population=RARE, people=200_000, audit=0.5, specificity=0.995)
    said = advice(timeline, 60, xpert={"specificity": 0.995})
    assert (said.false_positives, said.recheck) == (None, False)
    assert said.now.sensitivity.estimate == pytest.approx(0.9, abs=0.03)


def test_where_false_positives_are_minor_the_figures_stay_against_xpert():
    decided = calibrated(stream(68), 68)
    said = decided.recommendations[0]
    assert (said.strength, said.false_positives, said.recheck) == ("firm", None, False)
    assert said.now.sensitivity.estimate == pytest.approx(USUAL.sensitivity(68), abs=0.02)


@pytest.mark.parametrize("specificity", [1, 0.995])
def test_a_community_programme_set_too_high_gets_a_provisional_cut(specificity):
    timelines = (stream(74, specificity=specificity, seed=n, **COMMUNITY) for n in range(10))
    cuts = [said for each in timelines if (said := advice(each, 74)).decision == "change"]
    assert len(cuts) >= 8
    for cut in cuts:
        assert (cut.strength, cut.lowers) == ("provisional", True)
        # With the audit at today's one in ten, which covered a tenth of those added.
        assert 0.9 * cut.extra_tests <= cut.now.tests


def test_a_provisional_cut_is_refined_from_its_own_results():
    first = stream(84, **COMMUNITY)
    halfway = advice(first, 84).recommended_threshold
    later = pl.concat([first, stream(halfway, months=range(12, 18), **COMMUNITY)])
    refined = advice(later, halfway, followed=[("all", "all")])
    assert RARE.sensitivity(halfway) < 0.88
    assert refined.recommended_threshold < halfway


def test_the_balance_of_evidence_never_raises():
    said = [advice(stream(45, seed=seed, **COMMUNITY), 45) for seed in range(10)]
    assert {(each.decision, each.strength) for each in said} <= {
        ("hold", "provisional"),
        ("collect", None),
    }


def test_a_busy_programme_gets_no_provisional_cut_in_its_first_days():
    days = (stream(61, people=500, months=[0], seed=seed) for seed in range(30))
    assert {advice(each, 61).decision for each in days} == {"collect"}


@pytest.mark.parametrize("specificity", [1, 0.995])
@pytest.mark.parametrize("start", [45, 60, 74])
def test_all_of_it_can_be_put_in_words(start, specificity):
    decided = calibrated(stream(start, specificity=specificity, **COMMUNITY), start)
    said = decided.recommendations[0]
    reason = say("advice.reason", advice=said)
    assert ("provisional" in reason) == (said.strength == "provisional")
    assert ("second sputum sample" in reason) == said.recheck
    assert all(say(note) for note in decided.notes)


def test_an_open_provisional_cut_does_not_flicker():
    timelines = [stream(64, seed=seed, **COMMUNITY) for seed in range(12)]
    fresh, standing = (
        sum(advice(each, 64, previous=previous).decision == "change" for each in timelines)
        for previous in (None, {("all", "all"): ("change", 64, 58)})
    )
    assert fresh < standing


def test_the_reason_to_wait_is_short_and_still_says_what_to_do():
    said = advice(stream(60, population=RARE, people=5000, attend=0.75, specificity=0.995), 60)
    assert (said.decision, said.recheck, said.audit.settles) == ("collect", True, False)
    assert len(reason(said).split()) < 90
    assert all(words in reason(said) for words in ("audit 1 in", "not settle", "second sputum"))
