"""Ordinary mistakes end in the right figure or in `fix_data`, and the remedy gives the figure."""

import shutil
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from mistakes import AS_OF, Exports, results, screened, screenings
from programmes import CAD, GOAL

import itsc
from itsc.schemas.errors import UsageError
from itsc.tasks.programme.editing import change_settings
from itsc.tasks.programme.remedies import SETTINGS_FOR

PEOPLE = screened()
FLAGGED = pl.col("score") >= 70


@pytest.fixture
def exports(tmp_path):
    return Exports(tmp_path / "programme")


def assert_refused(exports, cause):
    exports.run()
    assert exports.causes == [cause]
    assert (exports.advice["decision"], exports.advice["recommended_threshold"]) == (
        "fix_data",
        None,
    )
    assert exports.indicators.select(pl.col("^sensitivity.*$").count()).row(0) == (0, 0, 0)
    assert {alert.kind for alert in exports.outcome.alerts} == {"data_quality"}


def assert_right(exports, truth=0.8):
    exports.run()
    assert exports.at_70["sensitivity"] == pytest.approx(truth, abs=0.04)
    assert exports.at_70["sensitivity_low"] < truth < exports.at_70["sensitivity_high"]
    assert exports.advice["decision"] != "fix_data"
    assert (exports.advice["recommended_threshold"] or 70) <= 70


def withdraw(cli, exports, *names):
    for name in names:
        assert cli("withdraw", exports.folder, f"{name}.csv").code == 0


def test_sound_files_raise_no_doubt(exports):
    assert_right(exports.put(cad=screenings(PEOPLE), lab=results(PEOPLE)))
    assert exports.causes == []
    assert exports.advice["decision"] == "change"


@pytest.mark.parametrize("audit", [0.1, 0.4])
@pytest.mark.parametrize("marked", [True, False])
def test_only_the_tested(exports, audit, marked):
    people = screened(audit=audit)
    register = screenings(people.filter("tested"))
    exports.put(register=register if marked else register.drop("referral"), lab=results(people))
    assert_refused(exports, "tested_only")
    assert exports.at_70["nnt"] is not None
    assert exports.at_70["tests_saved"] is None
    assert_right(exports.put(cad=screenings(people)))


@pytest.mark.parametrize("below", [0, 1])
def test_only_the_flagged(exports, below):
    listed = pl.concat([PEOPLE.filter(FLAGGED), PEOPLE.filter(~FLAGGED, "tested").head(below)])
    assert_refused(exports.put(register=screenings(listed), lab=results(listed)), "flagged_only")
    assert_right(exports.put(cad=screenings(PEOPLE), lab=results(PEOPLE)))


def test_only_the_flagged_after_a_threshold_of_0(exports, cli):
    first = pl.col("month") == 1
    people = screened(sensitivity=0.9).with_columns(tested=first | FLAGGED, referral=None)
    exports.configure(GOAL + CAD.replace("70", "0"))
    exports.put(first=screenings(people.filter(first)), lab=results(people)).run(date(2025, 1, 31))
    assert cli("apply", exports.folder, "--threshold", 70, "--from", "2025-02-01").code == 0
    assert_refused(exports.put(later=screenings(people.filter(~first, FLAGGED))), "flagged_only")
    assert_right(exports.put(cad=screenings(people)), 0.9)


def test_a_study_counts_once_it_is_declared(exports):
    people = PEOPLE.with_columns(tested=True, referral=None)
    assert_refused(exports.put(cad=screenings(people), lab=results(people)), "tested_only")
    exports.add_settings("[[study]]\nfrom = 2025-01-01\nto = 2025-06-30\n")
    assert_right(exports)
    assert exports.at_70["basis"] == "measured"


def test_calling_a_register_a_study_does_not_make_it_one(exports):
    exports.add_settings("[[study]]\n")
    exports.put(cad=screenings(PEOPLE.filter("tested")).drop("referral"), lab=results(PEOPLE))
    assert_refused(exports, "low_scores_missing")


def test_one_bad_month_at_one_site_is_left_out_and_announced(exports):
    bad = (pl.col("site") == "East") & (pl.col("month") == 3)
    exports.put(cad=screenings(PEOPLE.filter(~bad | pl.col("tested"))), lab=results(PEOPLE))
    assert_right(exports)
    assert exports.causes == ["tested_only"]
    assert exports.at_70["screened"] == PEOPLE.filter(~bad).height
    assert "March 2025, at East" in exports.outcome.headline


@pytest.mark.parametrize("remedy", ["file", "setting"])
def test_only_positives(exports, remedy):
    exports.put(cad=screenings(PEOPLE), lab=results(PEOPLE.filter("tb")))
    assert_refused(exports, "positives_only")
    if remedy == "file":
        exports.put(negatives=results(PEOPLE.filter(~pl.col("tb"))))
    else:
        exports.add_settings("[xpert]\npositives_only = true\n")
    assert_right(exports)
    assert exports.at_70["verified"] == PEOPLE["tested"].sum()


def test_positives_in_unknown_wording(exports):
    lab = results(PEOPLE).with_columns(pl.col("result").replace("Positive", "T"))
    assert_refused(exports.put(cad=screenings(PEOPLE), lab=lab), "unknown_wording")
    exports.add_settings('[xpert.wording]\ndetected = ["T"]\n')
    assert_right(exports)


def test_rr_is_about_rifampicin(exports):
    worded = pl.col("result").replace("Positive", "MTB detected RR not detected")
    assert_right(exports.put(cad=screenings(PEOPLE), lab=results(PEOPLE).with_columns(worded)))


@pytest.mark.parametrize("dropped", [(), ("sex",), ("sex", "site")])
def test_ids_that_start_again_each_month(exports, cli, dropped):
    people = PEOPLE.with_columns(person_id="number")
    assert_refused(
        exports.put(cad=screenings(people).drop(dropped), lab=results(people)), "ids_reused"
    )
    withdraw(cli, exports, "cad", "lab")
    assert_right(exports.put(cad=screenings(PEOPLE), lab=results(PEOPLE)))


def test_real_repeat_xrays_are_no_fault(exports):
    noise = pl.Series(np.random.default_rng(0).normal(0, 8, PEOPLE.height))
    again = PEOPLE.with_columns(
        score=(pl.col("score") + noise).clip(0, 100).round(),
        screened_on=pl.col("screened_on") + timedelta(2),
    )
    exports.put(
        cad=screenings(PEOPLE), again=screenings(again.filter("tested")), lab=results(PEOPLE)
    )
    assert_right(exports)


@pytest.mark.parametrize("prevalence", [0.1, 0.01])
def test_a_pools_result_listed_for_each_member(exports, cli, prevalence):
    people = screened(sensitivity=0.9, prevalence=prevalence)
    pools = people.filter(referral="audit").with_columns(pool=pl.int_range(pl.len()) // 4)
    members = pools.with_columns(pl.max("tested_on").over("pool")).filter(pl.any("tb").over("pool"))
    retests = members.with_columns(pl.col("tested_on") + timedelta(1))
    rest = people.join(members, on="person_id", how="anti")
    pooled = members.with_columns(result=pl.lit("Positive"))
    exports.put(
        cad=screenings(people), lab=results(rest), retests=results(retests), pools=results(pooled)
    )
    assert_refused(exports, "pools")
    withdraw(cli, exports, "pools")
    exports.run()
    assert exports.at_70["sensitivity_low"] < 0.9 < exports.at_70["sensitivity_high"]


def test_the_laboratory_in_the_site_column(exports):
    lab = results(PEOPLE, pl.lit("Central lab").alias("site"))
    assert_refused(exports.put(cad=screenings(PEOPLE), lab=lab), "lab_as_site")
    change_settings(exports.folder, SETTINGS_FOR["lab_as_site"])
    assert_right(exports)


def test_ids_written_another_way_but_not_a_laboratorys_other_patients(exports):
    strangers = results(screened(seed=1)).with_columns(person_id="X" + pl.col("person_id"))
    assert_refused(exports.put(cad=screenings(PEOPLE), strangers=strangers), "unlinked")
    assert_right(exports.put(lab=results(PEOPLE)))


def test_low_scores_written_as_words(exports):
    score = pl.when(pl.col("score") < 20).then(pl.lit("<20")).otherwise("score").alias("score")
    exports.put(cad=screenings(PEOPLE).with_columns(score), lab=results(PEOPLE))
    assert_refused(exports, "unread_scores")
    assert_right(exports.put(cad=screenings(PEOPLE)))


@pytest.mark.parametrize("sign", ["follows_a_negative", "has_no_cartridge"])
def test_clinical_diagnoses_entered_as_results(exports, cli, sign):
    diagnosed = PEOPLE.filter(FLAGGED, ~pl.col("tb")).gather_every(2)
    entries = diagnosed.with_columns(pl.col("tested_on") + timedelta(5), result=pl.lit("Positive"))
    tested = (
        PEOPLE
        if sign == "follows_a_negative"
        else PEOPLE.join(diagnosed, on="person_id", how="anti")
    )
    cartridges = [pl.int_range(1, pl.len() + 1).alias("cartridge")] * (sign == "has_no_cartridge")
    exports.put(cad=screenings(PEOPLE), lab=results(tested, *cartridges), clinic=results(entries))
    assert_refused(exports, "clinical_diagnoses")
    withdraw(cli, exports, "clinic")
    assert exports.run().advice["decision"] != "fix_data"


def test_results_that_belong_to_other_people(exports):
    lab = results(PEOPLE).with_columns(pl.col("result").shuffle(0))
    assert_refused(exports.put(cad=screenings(PEOPLE), lab=lab), "results_ignore_scores")


def test_referral_on_symptoms_with_none_recorded(exports):
    exports.configure(f'algorithm = "symptom_or_cad"\n{GOAL}{CAD}')
    assert_refused(exports.put(cad=screenings(PEOPLE), lab=results(PEOPLE)), "no_symptoms")
    assert_right(exports.put(cad=screenings(PEOPLE, pl.lit("no").alias("symptoms"))))


def test_a_file_whose_every_row_is_set_aside_raises_an_alert(exports):
    late = results(PEOPLE.filter(month=6)).with_columns(tested_on=pl.lit("last week"))
    exports.put(cad=screenings(PEOPLE), lab=results(PEOPLE.filter(pl.col("month") < 6)), late=late)
    assert_right(exports)
    assert "alerts.rows_set_aside" in [alert.message.code for alert in exports.outcome.alerts]


def test_a_store_rebuilt_beside_old_reports(exports, cli):
    exports.put(cad=screenings(PEOPLE), lab=results(PEOPLE))
    itsc.run(exports.folder, AS_OF)
    backup = exports.folder.with_name("backup.zip")
    assert cli("backup", exports.folder, backup).code == 0
    for remedy in "restore", "move":
        shutil.rmtree(exports.folder / "store")
        assert_refused(exports, "store_rebuilt")
        assert exports.run().advice["decision"] == "fix_data"
        if remedy == "restore":
            assert cli("restore", exports.folder, backup).code == 0
        else:
            shutil.rmtree(exports.folder / "reports")
        assert_right(exports)


def test_the_first_screen_gives_the_cause_and_the_remedy_and_planning_refuses(exports):
    exports.put(cad=screenings(PEOPLE), lab=results(PEOPLE.filter("tb")))
    outcome = itsc.run(exports.folder, AS_OF)
    page = outcome.report.read_text(encoding="utf-8")
    for words in "Fix the data", "negative ones seem to be missing", "positives_only = true":
        assert words in outcome.headline
        assert words in page
    with pytest.raises(UsageError, match="positives_only"):
        itsc.plan_cost(exports.folder, population=1000, test_cost=1)
    with pytest.raises(UsageError, match="positives_only"):
        itsc.plan_audit(exports.folder)


@pytest.mark.parametrize("day", [date(2024, 1, 9), date(2025, 6, 9)])
def test_a_stray_date_does_not_change_the_monthly_demand(tmp_path, day):
    people, advice = screened(2, 12_000), []
    stray = screenings(people.head(1)).with_columns(person_id=pl.lit("stray"), screened_on=day)
    for name, more in {"clean": {}, "stray": {"stray": stray}}.items():
        exports = Exports(tmp_path / name)
        exports.add_settings("[limits]\ntests_per_month = 2400\nmin_sensitivity = 0.7\n")
        exports.put(cad=screenings(people), lab=results(people), **more).run()
        advice.append((exports.advice["decision"], exports.advice["recommended_threshold"]))
    assert advice[0] == advice[1]
    assert advice[0][0] == "conflict"


def silences(exports):
    return [a.message.code for a in exports.outcome.alerts if a.kind == "feed_silent"]


def test_a_row_dated_ahead_does_not_hide_a_silent_site(exports):
    people = PEOPLE.filter((pl.col("site") != "East") | (pl.col("month") < 4))
    stray = people.filter(site="East").head(1)
    stray = stray.with_columns(person_id=pl.lit("stray"), screened_on=date(2025, 7, 1))
    exports.put(cad=screenings(people), stray=screenings(stray), lab=results(people)).run()
    assert silences(exports) == ["alerts.silent_sites"]
    assert "East: none since 2025-03-28" in exports.outcome.alerts[0].body


def test_a_run_in_the_future_does_not_use_up_the_alert(exports):
    exports.put(cad=screenings(PEOPLE), lab=results(PEOPLE))
    days = date(2026, 6, 1), AS_OF, date(2025, 9, 1), date(2025, 9, 2), date(2026, 7, 1)
    assert [len(silences(exports.run(day))) for day in days] == [1, 0, 1, 0, 0]
