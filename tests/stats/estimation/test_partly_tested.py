"""Whom each result may speak for."""

import polars as pl
import pytest
from tallies import (
    at,
    audit,
    below,
    both_tables,
    flagged,
    frame,
    holds,
    people,
    width,
    with_subgroups,
)

from itsc.stats.estimation.evidence import SECOND_READ

AUDITED = flagged(), audit(8_000, 100), below(72_000)
UNAUDITED = flagged(), below(80_000)


def unstated(*parts):
    return frame(*parts).with_columns(flagged=pl.lit(None, pl.Boolean))


def is_range_only(row):
    return (row["basis"], row["sensitivity"], row["with_tb"]) == ("extrapolated", None, None)


def test_an_audit_stands_for_the_untested():
    # 100 cases in a one-in-ten audit stand for 1,000 missed: 4,000 / 5,000.
    row = at(frame(*AUDITED))
    assert row["basis"] == "estimated"
    assert row["sensitivity"] == pytest.approx(0.8, abs=0.01)
    # The weighted estimate has a standard error of 0.8 * 0.2 / sqrt(100).
    assert width(row) == pytest.approx(2 * 1.96 * 0.016, rel=0.15)


def test_a_large_audit_overrules_the_typical_shape():
    # Risk is highest at the lowest scores: 3,000 cases in the audit stand for 30,000.
    odd = people(range(10), 20_000, confirmed=3_000, flagged=False, referral="audit")
    rest = people(range(10, 50), 80_000, confirmed=400, flagged=False, referral="audit")
    row = at(frame(flagged(), odd, rest, below(900_000)))
    assert row["sensitivity"] == pytest.approx(4_000 / 38_000, rel=0.01)


def test_an_audit_that_favours_higher_scores_is_weighted_band_by_band():
    # 400 cases at one in two stand for 800, and 20 at one in fifty for 1,000.
    near = people(range(40, 50), 8_000, confirmed=400, flagged=False, referral="audit")
    far = people(range(40), 2_000, confirmed=20, flagged=False, referral="audit")
    rest = (
        people(range(40, 50), 8_000, 0, flagged=False),
        people(range(40), 98_000, 0, flagged=False),
    )
    assert at(frame(flagged(), near, far, *rest))["sensitivity"] == pytest.approx(4 / 5.8, abs=0.03)


@pytest.mark.parametrize("parts", [AUDITED, UNAUDITED])
def test_with_all_the_flagged_verified_their_figures_are_exact(parts):
    row, exact = at(frame(*parts)), at(frame(flagged(), below(80_000, 80_000)))
    for name in "nnt", "nnt_low", "ppv_high", "tests_saved":
        assert row[name] == exact[name]
    assert (row["nnt"], row["tests_saved"]) == pytest.approx((5, 0.8))


def test_without_an_audit_there_is_only_a_range():
    table, summary = both_tables(frame(*UNAUDITED))
    assert table["sensitivity"].null_count() == table["npv"].null_count() == len(table)
    assert table["extrapolated"].to_list() == [True] * 50 + [False] * 51
    assert table["nnt"].is_null().head(100).equals(table["extrapolated"].head(100))
    assert summary["auc"].item() is None
    row = at(frame(*UNAUDITED))
    assert width(row) > 0.2
    assert row["note"] == "notes.no_audit"


@pytest.mark.parametrize("referral", ["clinical", None])
def test_people_picked_for_a_test_do_not_stand_for_the_rest(referral):
    # Taken as random, no cases in 3,000 tests would put sensitivity above 97%.
    row = at(frame(flagged(), below(3_000, 3_000, 0, referral=referral), below(77_000)))
    assert is_range_only(row)
    assert row["sensitivity_low"] < 0.7


def test_clinical_referrals_stand_for_themselves_and_for_each_other():
    # 500 cases in the half who came stand for 1,000, beside the audit's 1,000: 4,000 / 6,000.
    cells = frame(*AUDITED, below(4_000, 2_000, 500, referral="clinical"))
    assert at(cells)["sensitivity"] == pytest.approx(4 / 6, abs=0.015)


def test_a_setting_declares_unmarked_tests_random():
    cells = frame(flagged(), below(80_000, 8_000, 100))
    assert is_range_only(at(cells))
    assert at(cells, unmarked_tests_are_random=True)["sensitivity"] == pytest.approx(0.8, abs=0.01)


@pytest.mark.parametrize("build", [frame, unstated])
@pytest.mark.parametrize("tested", [0.98, 0.75])
def test_a_study_that_lost_results_at_random_is_estimated(build, tested):
    parts = flagged(1_000, round(1_000 * tested), 180), below(4_000, round(4_000 * tested), 20)
    row = at(build(*parts, people([0], 1, 0, flagged=False)))
    assert row["basis"] == "estimated"
    assert row["sensitivity"] == pytest.approx(0.9, abs=0.02)


def test_an_unstated_threshold_is_read_from_who_was_tested():
    for parts in AUDITED, UNAUDITED, (flagged(), below(80_000, 8_000, 100)):
        assert at(unstated(*parts)) == at(frame(*parts))


def test_even_a_few_untested_low_scores_rule_out_a_crude_figure():
    assert is_range_only(at(unstated(people([10, 20, 30], 3, 0), people([60, 80], 5, confirmed=2))))
    rare = people(range(5), 500, 0), people(range(5, 100), 9_500, confirmed=900)
    assert is_range_only(at(unstated(*rare)))


@pytest.mark.parametrize("build", [frame, unstated])
def test_a_file_of_the_flagged_alone_says_nothing_of_those_missed(build):
    row = at(build(flagged()))
    assert is_range_only(row)
    assert row["sensitivity_low"] < 0.1
    assert (row["tests_saved"], row["specificity"], row["nnt"]) == (None, None, 5)


def test_at_a_threshold_of_zero_everyone_is_flagged_and_nobody_is_missing():
    row = at(frame(flagged()), 0, zero_threshold=True)
    assert (row["basis"], row["sensitivity"], row["tests_saved"]) == ("measured", 1, 0)


def test_a_lower_threshold_in_the_past_speaks_for_the_scores_it_flagged():
    def history(lowest):
        past = people(
            range(lowest, 50), 160 * (50 - lowest), confirmed=2 * (50 - lowest), flagged=True
        )
        return frame(flagged(), past, below(72_000))

    assert at(history(0))["sensitivity"] == pytest.approx(0.8, abs=0.01)
    assert is_range_only(at(history(30)))
    assert [at(history(30), each)["extrapolated"] for each in (29, 30)] == [True, False]


def test_a_flagged_person_with_no_result_is_not_counted_as_well():
    row = at(frame(flagged(20_000, 10_000, 2_000), *AUDITED[1:]))
    assert (row["sensitivity"], row["nnt"]) == pytest.approx((0.8, 5), rel=0.015)


def test_testing_only_the_sickest_is_undone_by_recorded_symptoms():
    # Risk is four times as high with symptoms. By score alone, 4,000 found would read as 6,400.
    sick = flagged(10_000, confirmed=3_200, symptoms=True)
    sample = audit(4_000, 80, symptoms=True), audit(4_000, 20, symptoms=False)
    rest = below(36_000, symptoms=True), below(36_000, symptoms=False)
    row = at(frame(sick, flagged(10_000, 0, 0, symptoms=False), *sample, *rest))
    assert row["sensitivity"] == pytest.approx(0.8, abs=0.025)


def test_testing_only_the_sickest_widens_the_interval_when_symptoms_are_not_recorded():
    assert holds(at(frame(flagged(20_000, 10_000, 3_200), *AUDITED[1:])), 0.8)


def test_referral_on_symptoms_or_cad_reports_both():
    # Of 6,000 cases CAD flags 4,000, and symptoms bring in 1,000 more.
    sick = below(20_000, 20_000, 1_000, symptoms=True)
    well = audit(6_000, 100, symptoms=False), below(54_000, symptoms=False)
    row = at(frame(flagged(symptoms=False), sick, *well), algorithm="symptom_or_cad")
    assert (row["sensitivity"], row["algorithm_sensitivity"]) == pytest.approx(
        (4 / 6, 5 / 6), abs=0.01
    )
    assert (row["tests_saved"], row["algorithm_tests_saved"]) == pytest.approx((0.8, 0.6))
    assert holds(row, 5 / 6, "algorithm_sensitivity")


@pytest.mark.parametrize("algorithm", ["cad", "symptom_or_cad"])
def test_the_symptomatic_do_not_stand_for_those_without_symptoms(algorithm):
    sick = below(20_000, 20_000, 1_000, symptoms=True)
    cells = frame(flagged(symptoms=False), sick, below(60_000, symptoms=False))
    assert is_range_only(at(cells, algorithm=algorithm))


@pytest.mark.parametrize("algorithm", ["cad", "symptom_or_cad"])
@pytest.mark.parametrize("mark", [{"symptoms": True}, {"referral": "clinical"}])
def test_the_symptomatic_do_not_stand_for_those_with_a_blank(algorithm, mark):
    cells = frame(*UNAUDITED, below(20_000, 20_000, 1_000, **mark))
    assert is_range_only(at(cells, algorithm=algorithm))


def test_one_person_tested_in_a_stratum_of_their_own_is_no_audit():
    assert is_range_only(at(frame(*UNAUDITED, people([0], 1, flagged=False, stratum=1))))


def test_each_stratum_is_weighted_by_its_own_audit():
    # 900 cases at one in two stand for 1,800, and 10 at one in twenty for 200. Pooled: 3,309.
    risky = flagged(10_000, confirmed=3_600), audit(20_000, 900), below(20_000)
    calm = flagged(10_000, confirmed=400, stratum=1), audit(2_000, 10, stratum=1)
    cells = frame(*risky, *calm, below(38_000, stratum=1))
    assert at(cells)["sensitivity"] == pytest.approx(4 / 6, abs=0.01)


def test_a_stratum_with_no_audit_adds_doubt():
    apart = frame(*AUDITED, flagged(stratum=1), below(80_000, stratum=1))
    assert width(at(apart)) > 1.5 * width(at(frame(*AUDITED, *UNAUDITED)))


def test_people_flagged_by_another_read_do_not_stand_for_the_unflagged():
    tested = people(range(100), 20_000, confirmed=4_000, flagged=True, stratum=SECOND_READ)
    assert is_range_only(at(frame(tested, below(80_000, stratum=SECOND_READ))))


def test_a_second_read_with_nobody_at_its_lowest_score_is_not_a_file_of_the_flagged():
    def read(screened, verified, confirmed, **columns):
        return people(range(1, 100), screened, verified, confirmed, stratum=SECOND_READ, **columns)

    sample = read(8_000, 8_000, 100, flagged=False, referral="audit")
    rest = read(20_000, 20_000, 4_000, flagged=True), read(72_000, 0, 0, flagged=False)
    assert at(frame(sample, *rest))["basis"] == "estimated"


def test_false_xpert_results_are_taken_out():
    # One in 1,000 well people reads as confirmed: 20 above the threshold and 180 below.
    cells = frame(flagged(20_900, confirmed=920), below(180_100, 180_100, 280))
    assert at(cells)["sensitivity"] == pytest.approx(920 / 1_200)
    assert at(cells, xpert_specificity=0.999)["sensitivity"] == pytest.approx(0.9, abs=0.015)


@pytest.mark.parametrize(
    ("trace", "basis", "verified", "expected"),
    [
        ("confirmed", "measured", 10_000, 900 / 1_000),
        ("negative", "measured", 10_000, 800 / 850),
        ("unverified", "estimated", 9_850, 828 / 878),
    ],
)
def test_trace_is_read_as_the_programme_reads_it(trace, basis, verified, expected):
    cells = frame(flagged(3_000, confirmed=900, trace=100), below(7_000, 7_000, 100, trace=50))
    row = at(cells, trace=trace)
    assert (row["basis"], row["verified"]) == (basis, verified)
    assert row["sensitivity"] == pytest.approx(expected, abs=0.002)


def test_missing_sputum_shared_by_the_flagged_and_the_audit_mostly_cancels():
    # The same results, from programmes in which everyone, or 70%, gave a sample.
    partial = flagged(28_570, 20_000), below(11_430, 8_000, 100, referral="audit"), below(102_860)
    row = at(frame(*partial))
    assert row["sensitivity"] == pytest.approx(0.8, abs=0.01)
    assert width(row) < 1.5 * width(at(frame(*AUDITED)))


@pytest.mark.parametrize("low", [below(50, 50), below(50), audit(50, 0) + below(450)])
def test_a_group_with_no_confirmed_tb_has_no_sensitivity(low):
    cells = with_subgroups("site", large=AUDITED, small=[flagged(50, confirmed=0), low])
    for threshold in 20, 50:
        row = at(cells, threshold, "small")
        assert [row[name] for name in ("sensitivity", "sensitivity_low", "nnt")] == [None] * 3
        assert row["note"] == "notes.no_cases"


def test_auc_counts_the_untested():
    whole = frame(flagged(), below(80_000, 80_000, 1_000))
    estimated, true = (both_tables(each)[1]["auc"].item() for each in (frame(*AUDITED), whole))
    assert estimated == pytest.approx(true, abs=0.015)


def test_a_small_subgroup_borrows_strength():
    small = flagged(400, confirmed=80), audit(50, 0), below(1_550)
    borrowed = at(with_subgroups("site", large=AUDITED, small=small), level="small")
    alone = at(frame(*small))
    assert abs(borrowed["sensitivity"] - 0.8) < abs(alone["sensitivity"] - 0.8)
    assert holds(borrowed, 0.8)


def test_borrowing_does_not_hide_a_real_difference():
    # 30 cases in a one-in-ten audit stand for 300, against 200 found.
    unlike = flagged(1_000, confirmed=200), audit(400, 30), below(3_600)
    row = at(with_subgroups("hiv", no=AUDITED, yes=unlike), level="yes")
    assert row["sensitivity"] == pytest.approx(0.4, abs=0.04)
    assert row["sensitivity_high"] < 0.6
