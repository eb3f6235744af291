import shlex
from datetime import date

import polars as pl
import pytest
from programmes import CAD, GOAL, SCREENINGS

import itsc


def test_flagging_follows_the_threshold_in_force_then_and_there(programme, cli):
    programme.name_every_group()
    rows = [f"{site}{day},2026-03-{day},62.5,{site}" for site in "NS" for day in (10, 20, 30)]
    programme.save("cad.csv", f"{SCREENINGS},site", *rows)
    programme.load()
    cli("apply", programme.folder, "--threshold", 50, "--from", "2026-03-30")
    cli("apply", programme.folder, "--threshold", 62.5, "--from", "2026-03-20", "--site", "n")
    programme.load()
    assert programme.totals(flagged=True, site="N")["screened"] == 2
    assert programme.totals(flagged=True, site="S")["screened"] == 1
    assert 62.5 in programme.counted["6"].counts.thresholds
    assert itsc.export(programme.folder, "thresholds")[
        "level", "threshold", "from", "to"
    ].rows() == [
        ("all", 70, None, date(2026, 3, 29)),
        ("N", 62.5, date(2026, 3, 20), date(2026, 3, 29)),
        ("all", 50, date(2026, 3, 30), None),
    ]


def test_a_subgroup_can_have_its_own_threshold(programme, cli):
    programme.save("cad.csv", f"{SCREENINGS},sex", "A,2026-03-10,60,F", "B,2026-03-10,60,M")
    programme.load()
    cli("apply", programme.folder, "--threshold", 55, "--from", "2026-03-01", "--group", "sex=F")
    counted = programme.load().counted["6"]
    assert counted.in_force == {("all", "all"): 70, ("sex", "F"): 55}
    assert counted.counts.cells.filter("flagged", subgroup="sex")["level"].to_list() == ["F"]


def test_a_score_equal_to_a_decimal_threshold_is_flagged(programme):
    programme.configure(GOAL + CAD.replace("100", "1").replace("70", "0.57"))
    programme.save(
        "cad.csv", SCREENINGS, "A,2026-03-10,0.57", "B,2026-03-10,0.5699", "C,2026-03-10,1"
    )
    assert programme.load().scores() == [56, 57, 100]
    assert programme.totals(flagged=True)["screened"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--threshold 170 --from 2026-03-01", "off the scale"),
        ("--threshold 0.6 --from 2026-03-01", "threshold to 60"),
        ("--threshold 60 --from 2999-03-01", "future"),
        ("--threshold 60 --from 03/04/2026", "year-month-day"),
        ("--threshold 60 --from 2026-03-01 --site Nroth", 'Did you mean "North"'),
        ("--threshold 60 --from 2026-03-01 --version 9", "CAD4TB 6"),
    ],
)
def test_a_wrong_change_is_refused(programme, cli, arguments, message):
    programme.save("cad.csv", f"{SCREENINGS},site", "A,2026-03-10,60,North")
    done = cli("apply", programme.load().folder, *arguments.split())
    assert done.code == 2
    assert message in " ".join(done.err.replace("│", " ").split())
    assert itsc.export(programme.folder, "thresholds").height == 1


def test_a_recommendation_is_announced_once_and_closed_by_its_own_command(
    programme, cli, monkeypatch
):
    for month in range(1, 7):
        programme.screen(month, people=5000)
    [alert] = itsc.run(programme.folder, "2025-07-01").alerts
    [written] = (programme.folder / "reports" / "alerts").iterdir()
    assert alert.body in written.read_text(encoding="utf-8")
    programme.screen(7, people=5000)
    assert itsc.run(programme.folder, "2025-08-01").alerts == []

    monkeypatch.chdir(programme.folder)
    [command] = [line for line in alert.body.splitlines() if line.strip().startswith("itsc apply")]
    assert cli(*shlex.split(command.replace("YYYY-MM-DD", "2025-08-02"))[1:]).code == 0
    last = itsc.export(".", "recommendations").row(-1, named=True)
    assert (last["decision"], last["status"]) == ("change", "applied")
    assert last["software"].startswith("itsc ")
    assert "Lower the threshold from 70" not in cli("status", ".").out

    assert itsc.run(".", "2025-08-03").alerts == []
    [(threshold, decision)] = (
        itsc.export(".", "recommendations").filter(pl.col("status") == "open")
    )["current_threshold", "decision"].rows()
    assert threshold == float(shlex.split(command)[4])
    assert decision != "change"
