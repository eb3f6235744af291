import numpy as np
import polars as pl
import pytest
from streams import advice, calibrated, counts_of, month, notes, stream

from itsc.schemas.goals import Goal, Limits
from itsc.stats.counts import Assumptions
from itsc.stats.decision.calibration import posterior_of_everyone
from itsc.stats.decision.rule import SAFETY_ALPHA, Rule
from itsc.text.catalogue import say

SENT = pl.col("flagged") | pl.col("referral").is_not_null()
ABSENT = (pl.col("screened") - pl.col("verified")) * SENT


def thinned(timeline, who, share):
    """As if only this share of some of the tested had been."""
    rng, chance = np.random.default_rng(0), np.where(timeline.select(who).to_series(), share, 1)
    confirmed = rng.binomial(timeline["confirmed"], chance)
    verified = confirmed + rng.binomial(timeline["verified"] - timeline["confirmed"], chance)
    return timeline.with_columns(confirmed=confirmed, verified=verified, tested=verified)


@pytest.mark.parametrize("attend", [0.81, 0.79, 0.7, 0.6])
def test_missing_sputum_stops_no_decision(attend):
    rounds = [calibrated(stream(start, attend=attend), start) for start in (48, 60, 67)]
    raised, held, cut = (each.recommendations[0] for each in rounds)
    assert raised.new_threshold > 48
    assert (held.decision, held.strength) == ("hold", "firm")
    assert cut.new_threshold < 67
    assert not any(each.notes for each in rounds)


def test_a_latest_month_of_pending_absentees_bars_nothing():
    timeline = stream(48, attend=0.7).with_columns(pending=ABSENT * (pl.col("month") == month(11)))
    assert advice(timeline, 48).decision == "change"


def test_with_under_half_tested_a_raise_waits_unless_the_rest_could_give_no_sputum():
    timeline = stream(48, attend=0.45, people=12_000)
    decided = calibrated(timeline, 48)
    assert decided.recommendations[0].raise_bar.code == "advice.results_missing"
    assert notes(decided)["low_follow_through"]["share"] == pytest.approx(0.55, abs=0.01)
    assert advice(timeline.with_columns(no_sputum=ABSENT), 48).decision == "change"


@pytest.mark.parametrize(
    ("who", "passed_over"),
    [
        ("lower_scores", pl.col("step") < 70),
        ("no_symptoms", ~pl.col("symptoms")),
        ("referred", pl.col("flagged")),
    ],
)
def test_rationing_stops_a_raise_and_a_hold(who, passed_over):
    for start in 48, 60:
        halves = (stream(start, seed=n).with_columns(symptoms=n == 1) for n in range(2))
        decided = calibrated(thinned(pl.concat(halves), passed_over, 0.55), start)
        assert decided.recommendations[0].decision == "collect"
        assert notes(decided)["rationing"]["who"] == who
        assert all(say(note) for note in decided.notes)


@pytest.mark.parametrize("when", [5, 11])
def test_an_undeclared_stock_out_is_named_and_stops_a_raise_until_it_is_excluded(when):
    short = (pl.col("site") == "B") & (pl.col("month") == month(when))
    timeline = thinned(pl.concat(stream(48, site=s, attend=0.75) for s in "AB"), short, 0.3)
    decided = calibrated(timeline, 48)
    note = notes(decided)["stock_out"]
    assert (note["sites"], note["since"]) == (["B"], month(when))
    assert decided.recommendations[0].raise_bar.code == "advice.stock_out"
    assert "B" in say(decided.notes[0])
    declared = calibrated(timeline.with_columns(excluded=short), 48)
    assert (declared.recommendations[0].decision, declared.notes) == ("change", ())


def test_chance_at_many_small_sites_is_no_stock_out():
    sites = (stream(60, site=f"{n}", people=100, attend=0.75) for n in range(60))
    assert "stock_out" not in notes(calibrated(pl.concat(sites), 60, subgroups=[]))


def test_a_raise_keeps_a_margin_for_the_absent():
    # With 30% absent, 12% missed may be 1.1 times what the audit shows: 1 - 0.12 / 1.1.
    posterior = posterior_of_everyone(counts_of(stream(48, attend=0.7)), Assumptions())
    rule = Rule(Goal(sensitivity=0.9), Limits())
    assert rule.least + rule.margin(posterior) == pytest.approx(0.891, abs=0.001)
    landing = rule.decide(posterior, 48).step
    assert posterior.sensitivity.lower(SAFETY_ALPHA)[landing] >= 0.89
