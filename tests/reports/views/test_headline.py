from dataclasses import replace
from datetime import date

import pytest
from reported import ADVICE, NOW, THEN, programme, settings, study, version

from itsc.reports.views.explorer import key
from itsc.reports.views.headline import headline_text
from itsc.schemas.recommendation import Interval
from itsc.text.changes import change_text


@pytest.fixture(scope="module")
def usual():
    return version()


def advised(usual, advice, **changes):
    return headline_text(programme(replace(usual, recommendations=(advice,)), **changes))


def test_a_cut_says_what_it_costs_and_gains(usual):
    text = advised(usual, ADVICE["change"])
    assert "Lumen 6: Lower the threshold from 60 to 45" in text
    assert "Meets the goal: No." in text
    assert "People with TB sent for a test: 80%. Likely 76% to 84%, against Xpert." in text
    assert "Xpert tests: 300 more." in text
    assert "Cost of tests: 2,400 USD more." in text  # 300 tests at 8 each
    assert "People with TB missed below the threshold: 28 fewer. Likely 21 to 36." in text


@pytest.mark.parametrize(("high", "answer"), [(0.84, "No"), (0.93, "Probably not")])
def test_a_provisional_cut_hedges_only_if_the_goal_may_be_met(usual, high, answer):
    now = replace(NOW, sensitivity=Interval(0.8, 0.6, high))
    advice = replace(ADVICE["change"], now=now, strength="provisional")
    assert f"Meets the goal: {answer}." in advised(usual, advice)


def test_a_raise_says_how_many_more_are_missed():
    advice = replace(
        ADVICE["change"],
        now=THEN,
        then=NOW,
        share_lost=0.002,
        extra_missed=Interval(0.4, 0.2, 1.1),
    )
    text = change_text(advice, settings().costs)
    assert text.startswith("Raise the threshold from 45 to 60")
    assert "300 fewer" in text
    assert "2,400 USD less" in text
    assert "People with TB missed below the threshold: 0.4 more. Likely 0.2 to 1.1." in text


def test_zero_is_a_threshold_to_move_to():
    advice = replace(ADVICE["change"], then=replace(THEN, threshold=0))
    assert change_text(advice, settings().costs).startswith("Lower the threshold from 60 to 0")


@pytest.mark.parametrize(
    ("decision", "phrases"),
    [
        ("hold", ["Keep the threshold at 60", "Meets the goal: Yes", "5,600 USD"]),
        ("collect", ["Stay at 60", "Audit tests: 120", "5,600 USD", "1 in 10 below it"]),
        ("conflict", ["Choose between", "a threshold of 45", "a threshold of 60"]),
    ],
)
def test_every_decision_has_an_action_and_a_price(usual, decision, phrases):
    text = advised(usual, ADVICE[decision])
    assert [phrase for phrase in phrases if phrase not in text] == []


@pytest.mark.parametrize(
    ("low", "high", "answer"),
    [(0.7, 0.97, "Not known yet"), (0.6, 0.85, "Probably not"), (0.92, 0.99, "Not known yet")],
)
def test_a_range_is_never_shown_as_one_figure(usual, low, high, answer):
    now = replace(NOW, sensitivity=Interval(None, low, high))
    text = advised(usual, replace(ADVICE["collect"], now=now))
    assert f"People with TB sent for a test: {low:.0%} to {high:.0%}. Only a rough range" in text
    assert f"Meets the goal: {answer}." in text


def test_another_goal_shows_its_own_measure_beside_sensitivity(usual):
    changes = {"goal": {"testing_rate": 0.2}, "limits": {"min_sensitivity": 0.7}}
    text = advised(usual, ADVICE["change"], **changes)
    assert "Meets the goal: No." in text  # 70% saved is 30% tested
    assert "Xpert tests saved: 70%." in text
    assert "People with TB sent for a test: 80%." in text


def test_a_yes_beside_a_figure_under_the_goal_names_the_tolerance(usual):
    def tolerated(found):
        now = replace(NOW, sensitivity=Interval(found, 0.86, 0.94))
        return "up to 2 points is tolerated" in advised(usual, replace(ADVICE["hold"], now=now))

    assert tolerated(0.89)
    assert not tolerated(0.91)


def test_rounded_figures_add_up():
    now, then = replace(NOW, tests=3666), replace(THEN, tests=4614)
    text = change_text(replace(ADVICE["change"], now=now, then=then), settings().costs)
    assert "940 more. From 3,670 to 4,610." in text
    assert "about 940 more tests" in text
    assert "7,520 USD more" in text  # 940 at 8 each


def test_money_is_not_made_up_without_a_price(usual):
    assert "Cost of tests: Not known" in advised(usual, ADVICE["change"], costs=None)


def test_the_version_that_needs_action_comes_first_and_a_replaced_one_not_at_all(usual):
    steady = replace(usual, version="7", recommendations=(ADVICE["hold"],))
    text = headline_text(programme(steady, usual, replace(usual, version="5", in_use=False)))
    assert text.index("Lumen 6: Lower") < text.index("Lumen 7: Keep")
    assert "Lumen 5" not in text


def test_two_different_sensitivities_are_explained(usual):
    def explained(sensitivity):
        now = replace(NOW, sensitivity=Interval(sensitivity, 0.1, 1))
        one = replace(usual, recommendations=(replace(ADVICE["change"], now=now),))
        return "differ because" in key(one, programme(one))

    everyone = usual.indicators.filter(subgroup="all", threshold=60)["sensitivity"].item()
    assert not explained(everyone)
    assert explained(everyone - 0.03)


def test_a_period_states_its_span_cut_off_and_number_needed_to_screen(usual):
    results = programme(replace(usual, recommendations=()))
    text = headline_text(replace(results, period=(date(2025, 1, 1), date(2025, 3, 31))))
    assert "Screened 1 Jan 2025 to 31 Mar 2025" in text
    assert "Data cut-off 30 Jun 2025 · No results pending" in text
    assert f"Screened for each one found: {6500 / usual.timeline['confirmed'].sum():.1f}." in text


def test_a_study_with_no_threshold_names_the_highest_that_reaches_the_who_minimum():
    results = study()
    curve = results.versions[0].indicators.filter(subgroup="all")["sensitivity"]
    highest = max(step for step, found in enumerate(curve) if found >= 0.9)
    assert f"A threshold of {highest} sends {curve[highest]:.0%}" in headline_text(results)


def test_a_threshold_with_endless_decimals_finds_its_row():
    assert "A threshold of 60 sends" in headline_text(study(60.000000001))


def test_a_study_with_no_audit_names_no_threshold():
    assert "cannot set a threshold" in headline_text(study(audit=0))


def test_a_name_cannot_steer_the_terminal(usual):
    assert "\x1b" not in headline_text(programme(usual, name="Lakeside\x1b[2J"))
