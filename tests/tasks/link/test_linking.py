from datetime import date

import pytest
from programmes import CAD, GOAL, RESULTS, SCREENINGS, people


def only_finding(programme):
    [code] = programme.problems["code"].unique()
    return code.removeprefix("rows.")


def test_an_error_then_a_detection_is_one_person_and_two_cartridges(programme):
    programme.save("cad.csv", SCREENINGS, "A,2026-03-01,80")
    programme.save("lab.csv", RESULTS, "A,2026-03-02,ERROR", "A,2026-03-02,MTB DETECTED LOW")
    assert programme.load().totals() == people(1, 1, 1, 1, cartridges=2)


def test_a_failed_run_verifies_nobody(programme):
    programme.save("cad.csv", SCREENINGS, "A,2026-03-01,80")
    programme.save("lab.csv", RESULTS, "A,2026-03-02,INVALID")
    assert programme.load().totals() == people(1, tested=1, cartridges=1)


def test_any_detection_confirms_and_culture_uses_no_cartridge(programme):
    programme.save("cad.csv", SCREENINGS, "A,2026-03-01,80")
    programme.save(
        "lab.csv", f"{RESULTS},test", "A,2026-03-02,Negative,Xpert", "A,2026-03-02,Positive,culture"
    )
    assert programme.load().totals() == people(1, 1, 1, 1, cartridges=1)


@pytest.mark.parametrize(
    ("tested_on", "linked"),
    [("2026-03-02", 0), ("2026-03-03", 1), ("2026-04-09", 1), ("2026-04-10", 0)],
)
def test_a_result_links_from_7_days_before_to_30_after(programme, tested_on, linked):
    programme.save("cad.csv", SCREENINGS, "A,2026-03-10,80")
    programme.save("lab.csv", RESULTS, f"A,{tested_on},Positive")
    assert programme.load().totals()["confirmed"] == linked
    assert programme.problems.height == 1 - linked


def test_a_wider_window_relinks_files_that_have_left_the_inbox(programme):
    programme.save("cad.csv", SCREENINGS, "A,2026-03-10,80")
    programme.save("lab.csv", RESULTS, "A,2026-05-01,Positive")
    assert only_finding(programme.load()) == "outside_window"
    (programme.folder / "inbox" / "lab.csv").unlink()
    programme.configure(GOAL + CAD + "[linkage]\ndays_after = 60\n")
    assert programme.load().totals()["confirmed"] == 1


def test_repeat_xrays_are_one_episode_scored_by_the_first_valid_image(programme):
    images = ["A,2026-03-05,90", "A,2026-03-01,-2", "A,2026-03-02,40", "A,2026-03-02,75"]
    programme.save("cad.csv", SCREENINGS, *images, "A,2025-03-01,10")
    programme.save("lab.csv", RESULTS, "A,2026-04-03,Positive")  # in reach of the last image only
    assert programme.load().scores() == [10, 40]
    assert programme.totals(step=40)["confirmed"] == 1
    assert programme.accounts()["cad.csv"] == (5, 4, 0, 1)


def test_frequent_xrays_do_not_chain_into_one_endless_episode(programme):
    programme.save("cad.csv", SCREENINGS, "A,2026-01-01,1", "A,2026-01-26,2", "A,2026-02-20,3")
    assert programme.load().scores() == [1, 3]


def test_a_result_joins_the_nearest_xray(programme):
    programme.save("cad.csv", SCREENINGS, "A,2026-03-01,20", "A,2026-04-02,85")
    programme.save("lab.csv", RESULTS, "A,2026-03-30,Positive")
    assert programme.load().totals(step=85)["confirmed"] == 1


def test_a_result_waits_for_its_screening(programme):
    programme.save("lab.csv", RESULTS, "A,2026-03-02,Positive")
    assert only_finding(programme.load()) == "no_screening"
    programme.save("cad.csv", SCREENINGS, "A,2026-03-01,80")
    assert programme.load().totals()["confirmed"] == 1
    assert programme.problems.is_empty()


def test_ids_are_text(programme):
    ids = ["0042", "042", "42", "26-03-11", "12E3"]
    programme.save("cad.csv", SCREENINGS, *(f"{each},2026-03-01,80" for each in ids))
    assert programme.load().totals()["screened"] == 5


@pytest.mark.parametrize(
    ("screened", "tested"), [("0042", "42"), ("TB-0042", "tb 42"), ("26-007", "26007")]
)
def test_a_near_match_is_reported_and_not_linked(programme, screened, tested):
    programme.save("lab.csv", RESULTS, f"{tested},2026-03-02,Positive")
    programme.save("other.csv", SCREENINGS, *(f"X{n},2025-01-01,5" for n in range(9)))
    programme.load()
    programme.save("cad.csv", SCREENINGS, f"{screened},2026-03-01,80")
    assert programme.load().totals()["verified"] == 0
    assert only_finding(programme) == "near_miss"


def test_an_id_is_local_to_a_site_that_both_files_name(programme):
    programme.name_every_group()
    programme.save(
        "cad.csv", f"{SCREENINGS},site", "1,2026-03-01,80,Van 1", "1,2026-03-01,90,Van 2"
    )
    programme.save(
        "lab.csv", f"{RESULTS},site", "1,2026-03-02,Positive,van 2 ", "1,2026-03-02,0,Van 1"
    )
    programme.load()
    assert programme.totals(site="Van 1") == people(1, 1, 1, 0, 1)
    assert programme.totals(site="Van 2") == people(1, 1, 1, 1, 1)


@pytest.mark.parametrize(
    ("column", "one", "other"), [("site", "North", "South"), ("sex", "M", "F"), ("age", 30, 55)]
)
def test_an_id_that_could_be_two_people_is_not_linked(programme, column, one, other):
    rows = f"1,2026-03-01,80,{one}", f"1,2026-03-03,90,{other}"
    programme.save("cad.csv", f"{SCREENINGS},{column}", *rows)
    programme.save("lab.csv", RESULTS, "1,2026-03-04,Positive")
    assert programme.load().totals() == people(2)
    assert only_finding(programme) == "two_people"


def test_the_key_can_leave_out_the_site(programme):
    programme.save("cad.csv", f"{SCREENINGS},site", "A,2026-03-01,80,Van")
    programme.save("lab.csv", f"{RESULTS},site", "A,2026-03-02,Positive,District lab")
    assert only_finding(programme.load()) == "other_site"
    programme.configure(GOAL + CAD + '[linkage]\nkey = ["person_id"]\n')
    assert programme.load().totals()["confirmed"] == 1


def test_a_cartridge_identifies_a_test(programme):
    programme.save("cad.csv", SCREENINGS, "A,2026-03-01,80")
    runs = "A,2026-03-02,0,111", "A,2026-03-02,0,222", "A,2026-03-03,0,111"
    programme.save("device.csv", f"{RESULTS},cartridge", *runs)
    programme.save("register.csv", RESULTS, "A,2026-03-02,Negative")
    assert programme.load().totals()["cartridges"] == 2
    assert programme.accounts()["register.csv"] == (1, 0, 1, 0)


def test_a_cartridge_claimed_twice_waits_for_a_correction(programme):
    header = f"{RESULTS},cartridge"
    programme.save(
        "cad.csv", SCREENINGS, *(f"{name},2026-03-01,8{n}" for n, name in enumerate("ABCDEFGH"))
    )
    programme.save("a.csv", header, "A,2026-03-02,1,111")
    programme.load()
    programme.save("b.csv", header, "B,2026-03-02,1,111")
    assert programme.load().totals()["verified"] == 0
    programme.save("a.csv", header, "B,2026-03-02,1,111")
    assert programme.load().totals(step=81) == people(1, 1, 1, 1, 1)
    assert programme.totals()["verified"] == 1
    assert programme.problems.is_empty()


def test_as_of_looks_back_and_comes_forward_again(programme):
    programme.save("cad.csv", SCREENINGS, "A,2026-03-01,80", "B,2026-03-09,80")
    programme.save("lab.csv", RESULTS, "A,2026-03-02,ERROR", "A,2026-03-05,Positive")
    whole = programme.load().totals()
    assert programme.load(date(2026, 3, 4)).totals() == people(1, tested=1, cartridges=1)
    assert programme.load().totals() == whole == people(2, 1, 1, 1, 2)


def test_a_register_adds_the_referral_that_the_device_export_lacks(programme):
    programme.save("cad.csv", f"{SCREENINGS},sex", "A,2026-03-01,20,F")
    programme.save(
        "register.csv",
        f"{SCREENINGS},referral,tested_on,result",
        "A,2026-03-01,20,audit,2026-03-02,0",
    )
    assert programme.load().totals(referral="audit") == people(1, 1, 1, 0, 1)
    assert programme.accounts()["register.csv"] == (1, 1, 0, 0)
    assert programme.problems.is_empty()


def test_an_id_with_a_zero_more_in_its_middle_is_no_near_match(programme):
    programme.save("cad.csv", SCREENINGS, "402,2026-03-01,80")
    programme.save("lab.csv", RESULTS, "42,2026-03-02,Positive")
    assert only_finding(programme.load()) == "no_screening"
