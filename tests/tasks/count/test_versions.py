from datetime import date

import polars as pl
import pytest
from programmes import CAD, GOAL, RESULTS, SCREENINGS

import itsc
from itsc.tasks.programme.applying import apply_threshold

SEVEN = CAD.replace('"6"', '"7"').replace("70", "40")


def alerts(programme, kind):
    return [
        alert for alert in itsc.run(programme.folder, "2025-07-05").alerts if alert.kind == kind
    ]


def test_a_version_reaches_each_site_on_its_own_day(programme):
    rows = [f"{site}{day},2026-03-{day},{day},{site}" for site in "NS" for day in (10, 20, 30)]
    programme.save("cad.csv", f"{SCREENINGS},site", *rows)
    programme.load()
    (programme.folder / "inbox" / "cad.csv").unlink()
    north, south = 'from = 2026-03-15\nsites = ["n"]\n', 'from = 2026-03-30\nsites = ["S"]\n'
    programme.configure(GOAL + CAD + SEVEN + north + SEVEN + south)
    assert programme.load().scores("6") == [10, 10, 20]
    assert programme.scores("7") == [20, 30, 30]


def test_rows_that_two_versions_could_have_read_are_set_aside(programme):
    programme.configure(GOAL + CAD + SEVEN)
    programme.save("cad.csv", SCREENINGS, "A,2026-03-01,50")
    assert programme.load().accounts() == {"cad.csv": (1, 0, 0, 1)}
    assert programme.problems["code"].item() == "rows.no_version"


def test_with_paired_reads_the_deciding_version_says_who_was_flagged(programme):
    programme.configure(GOAL + CAD + SEVEN)
    reads = "A,2026-03-01,80,6", "A,2026-03-01,10,7", "B,2026-03-01,20,6", "B,2026-03-01,90,7"
    programme.save("cad.csv", f"{SCREENINGS},version", *reads)
    programme.save("lab.csv", RESULTS, "A,2026-03-02,1")
    timeline = programme.load().counted["7"].timeline
    assert timeline.select("step", "flagged", "decided", "confirmed").sort("step").rows() == [
        (10, True, False, 1),
        (90, False, False, 0),
    ]


def test_an_undeclared_version_starts_its_own_calibration(programme):
    apply_threshold(programme.folder, 65, date(2025, 1, 20), groups=[])
    programme.screen(1)
    programme.screen(6, change=lambda rows: rows.with_columns(version=7))
    [alert] = alerts(programme, "new_version")
    figures = alert.message.figures
    assert (figures["version"], figures["assumed_threshold"]) == ("CAD4TB 7", 65)
    summary = itsc.export(programme.folder, "summary").filter(subgroup="all")
    assert summary.select("version", "screened").rows() == [("7", 2000), ("6", 2000)]
    statuses = itsc.export(programme.folder, "recommendations").select("version", "status")
    assert statuses.rows() == [("7", "open"), ("6", "retired")]


def test_paired_reads_give_a_provisional_threshold(programme):
    def read_twice(rows):
        halved = rows.with_columns(pl.col("score") / 2, version=7)
        return pl.concat([rows.with_columns(version=6), halved], how="vertical_relaxed")

    programme.configure(GOAL + CAD + SEVEN)
    programme.screen(6, change=read_twice)
    [alert] = alerts(programme, "new_version")
    match = {"pairs": 2000, "threshold": 35, "old": "CAD4TB 6", "old_threshold": 70}
    assert alert.message.figures["match"]["figures"] == match


@pytest.mark.parametrize(("factor", "raised"), [(1, 0), (0.7, 1)])
def test_an_unannounced_shift_in_scores_raises_one_alert(programme, factor, raised):
    for month in range(1, 6):
        programme.screen(month)
    programme.screen(6, change=lambda rows: rows.with_columns((pl.col("score") * factor).round()))
    assert len(alerts(programme, "score_drift")) == raised
    counted = programme.load().counted["6"]
    assert counted.current.cells.filter(subgroup="all")["screened"].sum() == (
        2000 if raised else 12000
    )


def test_demand_above_the_limit_raises_capacity(programme):
    programme.configure(GOAL + CAD + "[limits]\ntests_per_month = 100\nmin_sensitivity = 0.8\n")
    programme.screen(5)
    programme.screen(6)
    [alert] = alerts(programme, "capacity")
    assert alert.message.figures["limit"] == 100


def test_versions_at_different_sites_share_the_limit(programme):
    # They need about 380 tests a month between them, and either alone is within the limit.
    seven = SEVEN.replace("40", "70") + 'sites = ["Harbour van", "Prison"]\n'
    limits = "[limits]\ntests_per_month = 300\nmin_sensitivity = 0.8\n"
    programme.configure(GOAL + CAD + seven + limits)
    programme.screen(5)
    programme.screen(6)
    raised = alerts(programme, "capacity")
    assert sorted(alert.message.figures["version"] for alert in raised) == ["CAD4TB 6", "CAD4TB 7"]


def test_children_are_reported_apart_and_left_out_of_calibration(programme):
    programme.save("cad.csv", f"{SCREENINGS},age", "A,2026-03-01,80,14", "B,2026-03-01,80,15")
    counted = programme.load().counted["6"]
    assert counted.counts.cells.filter(level="0-14")["screened"].sum() == 1
    assert counted.counts.cells.filter(level="all")["screened"].sum() == 2
    assert counted.current.cells.filter(level="all")["screened"].sum() == 1


def test_a_stock_out_is_left_out_of_the_estimates(programme):
    programme.configure(
        GOAL + CAD + '[[exclude]]\nfrom = 2026-03-02\nto = 2026-03-03\nsites = ["N"]\n'
    )
    programme.name_every_group()
    rows = [f"{site}{day},2026-03-0{day},80,{site}" for site in "NS" for day in range(1, 5)]
    programme.save("cad.csv", f"{SCREENINGS},site", *rows)
    assert programme.load().counted["6"].counts.cells.filter(level="all")["screened"].sum() == 6
    assert programme.totals(excluded=True, site="N")["screened"] == 2


def test_a_new_version_is_matched_to_the_one_it_replaced_at_its_sites(programme):
    # 7 is the newer, but runs only in the South.
    spells = {("6", "North"): (1, 4), ("7", "South"): (3, 7), ("8", "North"): (4, 7)}
    programme.configure(GOAL + CAD + SEVEN + SEVEN.replace('"7"', '"8"'))
    rows = [
        f"{site}{month}-{n},2025-0{month}-02,{n},{site},{version}"
        for (version, site), months in spells.items()
        for month in range(*months)
        for n in range(40)
    ]
    programme.save("cad.csv", f"{SCREENINGS},site,version", *rows)
    raised = alerts(programme, "new_version")
    matches = {each.message.figures["version"]: each.message.figures["match"] for each in raised}
    assert matches["CAD4TB 8"]["figures"] == {"old": "CAD4TB 6"}
    assert matches["CAD4TB 7"] is None
