import io
import json
import socket
from datetime import date

import openpyxl
import polars as pl
import pytest
from operated import alerting, run_steps
from programmes import CAD, GOAL, RESULTS, SCREENINGS

import itsc
from itsc.tasks.ingest.step import ingest
from itsc.tasks.link.episodes import link
from itsc.tasks.programme.queries import latest_checks
from itsc.tasks.quality.checks import check_quality

SEPTEMBER = date(2025, 9, 1)


def month(programme, number, site="A", people=100, invalid=0, tested=40, failed=0, stray=0, wait=2):
    """Two people in five are flagged, and the first ten who are tested have TB."""
    name, day, then = f"{site}{number}", f"2025-{number:02}-05", f"2025-{number:02}-{5 + wait:02}"
    scores = [80] * (people * 2 // 5) + [20] * (people * 3 // 5) + [-2] * invalid
    rows = (f"{name}-{n},{day},{score},{site}" for n, score in enumerate(scores))
    programme.save(f"cad_{name}.csv", f"{SCREENINGS},site", *rows)
    results = [(n, int(n < 10)) for n in range(tested)] + [(n, "ERROR") for n in range(failed)]
    results += [(f"x{n}", 0) for n in range(stray)]
    rows = (f"{name}-{n},{then},{result},{site.lower()}" for n, result in results)
    programme.save(f"lab_{name}.csv", f"{RESULTS},site", *rows)


def check(programme, as_of=SEPTEMBER):
    alerts = run_steps(programme.folder, as_of, ingest, link, check_quality).alerts
    return latest_checks(programme.folder), alerts


def failures(results):
    failed = results.filter(~pl.col("passed"))
    return {(site, day.month, name): value for site, day, name, value, *_ in failed.rows()}


def expecting(*tables):
    return GOAL + CAD + "".join(f"[[quality.expect]]\n{table}\n" for table in tables)


def test_each_default_check_catches_its_own_fault_and_no_other(programme, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: pytest.fail("It went to the network."))
    month(programme, 1, invalid=25)
    month(programme, 2, failed=10)
    month(programme, 3, tested=20)
    month(programme, 4, stray=10)
    month(programme, 6, wait=12, stray=50)  # so many are a laboratory's other patients
    month(programme, 7, people=40, tested=16)
    for copied in ("cad_A1.csv", "lab_A4.csv"):
        text = (programme.folder / "inbox" / copied).read_text()
        programme.save(f"again_{copied}", text)
    results, alerts = check(programme)
    assert failures(results) == {
        ("A", 1, "invalid_images"): 25 / 125,
        ("A", 2, "failed_runs"): 10 / 50,
        ("A", 3, "flagged_tested"): 20 / 40,
        ("A", 4, "results_linked"): 40 / 50,
        ("A", 5, "volume"): 0,
        ("A", 6, "turnaround"): 12,
        ("A", 7, "volume"): 40 / 100,
    }
    assert [alert.kind for alert in alerts] == ["data_quality"] * 6
    [failure] = alerts[2].message.figures["failures"]
    assert (failure["month"], failure["value"]) == ("2025-02-01", 0.2)
    assert "- A, February 2025: 20% (expected at most 10%)" in alerts[2].body


def test_a_failure_is_announced_once_even_when_another_joins_it(programme):
    month(programme, 1, failed=10)
    assert len(check(programme)[1]) == 1
    assert check(programme)[1] == []
    month(programme, 1, "B", failed=10)
    [alert] = check(programme)[1]
    assert [failure["site"] for failure in alert.message.figures["failures"]] == ["B"]


def test_five_hundred_failing_sites_make_one_short_alert(programme):
    rows = (f"{n},2025-01-05,80,Site {n % 500}" for n in range(15_000))
    programme.save("cad.csv", f"{SCREENINGS},site", *rows)
    results, [alert] = check(programme)
    assert len(failures(results)) == 500
    assert "and 480 more" in alert.body


def test_small_and_unfinished_months_are_not_judged(programme):
    for number in (1, 2, 3):
        month(programme, number)
    month(programme, 3, "B", people=20, invalid=5, tested=4, failed=4, stray=4, wait=20)
    month(programme, 4, people=45, tested=0)
    month(programme, 4, "C", tested=0)
    assert failures(check(programme, date(2025, 4, 20))[0]) == {}
    assert failures(check(programme)[0]) == {
        ("A", 4, "volume"): 0.45,
        ("C", 4, "flagged_tested"): 0,
    }


def test_a_declared_stock_out_does_not_fail_the_share_tested(programme):
    programme.configure(f"{GOAL}{CAD}[[exclude]]\nfrom = 2025-02-01\nto = 2025-02-28")
    month(programme, 1, tested=0)
    month(programme, 2, tested=0)
    assert list(failures(check(programme)[0])) == [("A", 1, "flagged_tested")]


def test_an_xray_read_by_two_versions_counts_once(programme):
    second = CAD.replace('"6"', '"7"')
    programme.configure(expecting('check = "screened"\nmax = 0') + second)
    rows = (f"{n},2025-01-05,80,{version}" for n in range(40) for version in (6, 7))
    programme.save("cad.csv", f"{SCREENINGS},version", *rows)
    assert failures(check(programme)[0])["unknown", 1, "screened"] == 40


def test_settings_tighten_add_and_switch_off_checks(programme):
    programme.configure(
        expecting(
            'check = "turnaround"\nmax = 1\nsites = ["b "]',
            'check = "failed_runs"',
            'check = "positivity"\nmin = 0.05\nmax = 0.2\nsites = ["A"]',
            'check = "flagged"\nmax = 0.4',
            'check = "unflagged_tested"\nmin = 0.05\nsites = ["A"]',
        )
    )
    month(programme, 1, "A", failed=20)
    month(programme, 1, "B")
    results, _ = check(programme)
    assert failures(results) == {
        ("A", 1, "positivity"): 10 / 40,
        ("A", 1, "unflagged_tested"): 0,
        ("B", 1, "turnaround"): 2,
    }
    assert results.filter(check="turnaround")["expected"].to_list() == [
        "at most 7 days",
        "at most 1 day",
    ]


def test_every_check_can_be_switched_off(programme):
    month(programme, 1, failed=20)
    names = {*check(programme)[0]["check"], "volume"}
    programme.configure(expecting(*(f'check = "{name}"' for name in names)))
    assert check(programme)[0].is_empty()


def test_a_site_with_no_data_is_mentioned_and_the_others_are_checked(programme):
    programme.configure(expecting('check = "turnaround"\nmax = 1\nsites = ["Nroth", "north"]'))
    month(programme, 1, "North", failed=20)
    outcome = run_steps(programme.folder, SEPTEMBER, ingest, link, check_quality)
    assert [each.figures for each in outcome.warnings] == [{"site": "Nroth"}]
    assert "failed_runs" in latest_checks(programme.folder).filter(passed=False)["check"]


def test_the_command_prints_failures_sends_them_and_renews_the_reports(programme, webhook, cli):
    programme.configure(alerting(webhook.url()))
    assert "Nothing to check yet" in cli("check", programme.folder).out
    month(programme, 1, failed=10)
    done = cli("check", programme.folder, "--as-of", SEPTEMBER)
    assert (done.code, webhook.kinds()) == (0, ["data_quality"])
    assert done.out.split("\n")[::2] == [
        "1 of 5 checks failed.",
        "A     2025-01  failed_runs  20%    at most 10%",
    ]
    assert "at most 10%" in (programme.folder / "reports" / "latest.html").read_text("utf-8")
    # A new limit raises no new alert, and must still reach the reports.
    programme.configure(expecting('check = "failed_runs"\nmax = 0.13'))
    done = cli("check", programme.folder, "--as-of", SEPTEMBER, "--format", "csv")
    assert pl.read_csv(io.StringIO(done.out))["passed"].to_list().count(False) == 1
    book = openpyxl.load_workbook(programme.folder / "reports" / "latest.xlsx", read_only=True)
    assert any("at most 13%" in row for sheet in book for row in sheet.values)


@pytest.mark.parametrize(
    ("trace", "positivity"),
    [("confirmed", 60 / 100), ("negative", 20 / 100), ("unverified", 20 / 60)],
)
def test_trace_counts_alike_in_the_site_check_the_workbook_and_the_indicators(
    programme, trace, positivity
):
    programme.configure(expecting('check = "positivity"\nmax = 0') + f'[xpert]\ntrace = "{trace}"')
    results = ["MTB Trace DETECTED"] * 40 + ["Positive"] * 20 + ["Negative"] * 40
    rows = (f"{n},2025-01-05,80,{result}" for n, result in enumerate(results))
    programme.save("register.csv", f"{SCREENINGS},result", *rows)
    assert failures(check(programme)[0])["unknown", 1, "positivity"] == pytest.approx(positivity)
    itsc.run(programme.folder, SEPTEMBER)
    book = openpyxl.load_workbook(programme.folder / "reports" / "latest.xlsx")
    assert dict(zip(*book["Totals"].values, strict=True))["positivity"] == pytest.approx(positivity)
    everyone = itsc.export(programme.folder, "summary").row(0, named=True)
    assert everyone["confirmed"] / everyone["verified"] == pytest.approx(positivity)


def test_the_suites_own_results_are_kept_with_each_failure_named(programme):
    month(programme, 1, failed=10)
    check(programme)
    [kept] = json.loads((programme.folder / "store/checks/2025-09-01.json").read_text("utf-8"))
    [failed] = (each for each in kept["validation"]["results"] if not each["success"])
    assert failed["expectation_config"]["kwargs"]["column"] == "failed_runs"
    named = {"site": "A", "month": "2025-01-01", "failed_runs": 0.2}
    assert failed["result"]["unexpected_index_list"] == [named]
