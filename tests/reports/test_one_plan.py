"""Every output of a run gives the same instructions and figures, whatever the programme."""

import re
from datetime import date
from html import unescape
from typing import NamedTuple

import numpy as np
import openpyxl
import polars as pl
import pypdf
import pytest
from mistakes import AS_OF, Exports, results, screened, screenings
from programmes import CAD

import itsc
from itsc.tasks.programme.scoped_report import write_scoped_report

FLOOR = "[limits]\nmin_sensitivity = 0.6\n"
BY_SITE = '[calibration]\nthresholds_by = "site"\n'
SEVEN = CAD.replace('"6"', '"7"')


class Case(NamedTuple):
    decision: str
    goal: str = "sensitivity = 0.9"
    tables: str = ""
    top: str = ""
    cad: str = CAD
    change: object = None
    people: dict = {}  # noqa: RUF012


def retested(people):
    return people.with_columns(tested=(pl.col("score") >= 70) | pl.col("referral").is_not_null())


def unlike_sites(people):
    """Everyone with TB scores 70 or more at North, bar a tenth. East is small."""
    other = screened(each=3000, sensitivity=0.905, audit=0.3, seed=0)
    site = pl.when(pl.col("number") % 30 == 0).then(pl.lit("East"))
    site = site.when(pl.col("number") % 2 == 0).then(pl.lit("North")).otherwise(pl.lit("South"))
    people, other = (each.with_columns(site=site) for each in (people, other))
    return pl.concat([people.filter(pl.col("site") != "North"), other.filter(site="North")])


def with_symptoms(people):
    sick = pl.Series(np.random.default_rng(1).random(len(people)) < 0.1)
    referral = pl.when(~sick).then("referral")
    return people.with_columns(symptoms=sick, tested=pl.col("tested") | sick, referral=referral)


def two_versions(people):
    return people.with_columns(version=pl.when(site="East").then(7).otherwise(6))


CASES = {
    "cut": Case("change", people={"sensitivity": 0.65}),
    "hold, in pools": Case(
        "hold", tables="[xpert]\npool_size = 4\n", people={"sensitivity": 0.895, "audit": 0.3}
    ),
    "no audit": Case("collect", people={"audit": 0, "sensitivity": 0.97}),
    "cap": Case("conflict", tables="[limits]\ntests_per_month = 420\nmin_sensitivity = 0.8\n"),
    "tests saved": Case("change", "tests_saved = 0.88", FLOOR),
    "testing rate": Case("conflict", "testing_rate = 0.02", FLOOR),
    "positivity": Case("change", "positivity = 0.3", FLOOR),
    "nnt, on symptoms": Case(
        "change", "nnt = 5", FLOOR, 'algorithm = "symptom_or_cad"\n', change=with_symptoms
    ),
    "two versions": Case(
        "change",
        tables="[limits]\ntests_per_month = 2000\nmin_sensitivity = 0.6\n",
        cad=CAD + SEVEN,
        change=two_versions,
        people={"sensitivity": 0.65},
    ),
    "by site": Case(
        "change", tables=BY_SITE, change=unlike_sites, people={"sensitivity": 0.7, "audit": 0.3}
    ),
}


def made(folder, case):
    people = screened(**{"each": 3000} | case.people)
    people = case.change(people) if case.change else people
    settings = f'name = "Test"\nsubgroups = ["sex", "site"]\n{case.top}[goal]\n{case.goal}\n'
    programme = Exports(folder, f"{settings}{case.cad}{case.tables}[costs]\ntest = 7.97\n")
    more = [name for name in ("symptoms", "version") if name in people.columns]
    programme.put(cad=screenings(people, *more), lab=results(people))
    programme.outcome = itsc.run(folder, AS_OF)
    return programme


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    done = {}

    def once(name):
        if name not in done:
            done[name] = made(tmp_path_factory.mktemp("plan") / "programme", CASES[name])
        return done[name]

    return once


def squeezed(text):
    return "".join(text.split())


def sheets(path):
    book = openpyxl.load_workbook(path, read_only=True)
    wanted = {"Overview", "Plan", "Audit plan", "Costs", "Groups"} & set(book.sheetnames)
    rows = {name: list(book[name].values) for name in wanted}
    overview = "\n".join(row[0] or "" for row in rows.pop("Overview") if row)
    tables = {
        name: [dict(zip(names, row, strict=False)) for row in rest]
        for name, (names, *rest) in rows.items()
    }
    return overview, tables


def outputs(programme, cli):
    reports = programme.folder / "reports"
    page = (reports / "latest.html").read_text(encoding="utf-8")
    overview, tables = sheets(reports / "latest.xlsx")
    texts = {
        "page": unescape(re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", " ", page)),
        "brief": "".join(p.extract_text() for p in pypdf.PdfReader(reports / "latest.pdf").pages),
        "workbook": overview,
        "terminal": cli("status", programme.folder).out,
    }
    return texts, tables


@pytest.mark.parametrize("name", CASES)
def test_every_output_gives_the_one_plan(run, cli, name):
    programme = run(name)
    texts, tables = outputs(programme, cli)
    recorded = itsc.export(programme.folder, "recommendations").filter(status="open")
    assert recorded.filter(version="6", subgroup="all")["decision"].item() == CASES[name].decision
    wholes = [row for row in tables["Plan"] if row["subgroup"] == "all"]
    total = sum(row["order"] for row in wholes)
    assert {row["order_in_all"] for row in wholes} == {total}
    assert not re.search(r"programme\.toml|\[\[?[a-z]+\]|[a-z]_[a-z]", texts["brief"])
    for plan in wholes:
        version = plan["version"]
        lines = {r["level"]: r for r in tables["Plan"] if r["version"] == version}
        own = recorded.filter(version=version)
        for level, now, then in own.select("level", "^.*_threshold$").rows():
            assert lines[level]["planned_threshold"] == (now if then is None else then)

        bands = itsc.plan_audit(programme.folder, product="CAD4TB", version=version)
        in_book = [b for b in tables["Audit plan"] if b["version"] == version]
        assert bands.select("start", "stop", "every").rows() == [
            (b["start"], b["stop"], b["every"]) for b in in_book
        ]
        assert bands["stop"].max() == max(line["planned_threshold"] for line in lines.values())
        assert bands["tests_per_month"].sum() == pytest.approx(plan["planned_audit_tests"], abs=1)

        said = [own.filter(subgroup="all")["reason"].item(), *bands["instruction"]]
        said += [f"Order about {total:,} cartridges a month", f"{plan['tests_today']:,}"]
        moves = any(r["planned_threshold"] != r["current_threshold"] for r in lines.values())
        if moves:
            extra = abs(plan["planned_tests"] - plan["tests_today"])
            said += [f"From {plan['tests_today']:,} to {plan['planned_tests']:,}"]
            said += [f"{round(extra * 7.97):,} USD"]
        elif plan["decision"] != "conflict":
            said += [f"{plan['planned_tests']:,}", f"{plan['planned_cost']:,} USD"]
        alerts = {
            alert.title: alert.body
            for alert in programme.outcome.alerts
            if alert.kind == "threshold_change" and f"CAD4TB {version}" in alert.title
        }
        assert bool(alerts) == moves
        for output, text in (texts | alerts).items():
            lacking = [words for words in said if squeezed(words) not in squeezed(text)]
            assert (output, lacking) == (output, [])

        if len(lines) == 1:
            costs = {r["threshold"]: r for r in tables["Costs"] if r["version"] == version}
            there = costs[plan["planned_threshold"]]
            assert there["cartridges"] == pytest.approx(plan["planned_tests"], rel=0.005)
            for end in "_low", "_high":
                assert there[f"cases_missed{end}"] == pytest.approx(plan[f"planned_missed{end}"])


def test_with_no_audit_no_group_meets_the_goal(run):
    _, tables = sheets(run("no audit").folder / "reports" / "latest.xlsx")
    assert {row["verdict"] for row in tables["Groups"]} == {"not yet clear"}


def test_a_conflict_labels_its_options_and_shows_todays_need(run):
    headline = run("cap").outcome.headline
    assert "Over the limit of 420" in headline
    meets, fits = headline.split("Option that meets the goal")[1].split("Option that fits the")
    assert "minimum" not in meets
    assert "under the 80% that the programme set as its minimum" in fits


def test_a_sites_own_report_gives_its_line_of_the_plan(run):
    folder = run("by site").folder
    _, main = sheets(folder / "reports" / "latest.xlsx")
    planned = {row["level"]: row["planned_threshold"] for row in main["Plan"]}
    assert planned["South"] < planned["all"] == planned["East"] < planned["North"] == 70
    for site, action in ("North", "Keep the threshold at 70"), ("East", "Lower the threshold"):
        files = write_scoped_report(folder, first=None, last=None, site=site, output=None)
        overview, own = sheets(next(path for path in files if path.suffix == ".xlsx"))
        assert f"CAD4TB 6: {action}" in overview
        assert "Meets the goal: " in overview
        assert [row["planned_threshold"] for row in own["Plan"]] == [planned[site]]
        found = {row["level"]: row for row in own["Groups"]}
        there = next(row for row in main["Groups"] if row["level"] == site)
        for column in "sensitivity", "sensitivity_low", "verdict":
            assert found["all"][column] == there[column]
        halves = sorted(found[sex]["sensitivity"] for sex in "FM")
        assert halves[0] <= there["sensitivity"] <= halves[1]


def test_the_alerts_commands_put_the_plan_in_force(run, cli):
    programme = run("by site")
    _, tables = sheets(programme.folder / "reports" / "latest.xlsx")
    before = itsc.plan_audit(programme.folder).select("start", "stop", "every")
    (alert,) = (each for each in programme.outcome.alerts if each.kind == "threshold_change")
    for options in re.findall(r"itsc apply \. (.*)", alert.body):
        words = options.replace("YYYY-MM-DD", str(AS_OF)).split()
        assert cli("apply", programme.folder, *words).code == 0
    in_force = programme.load(AS_OF).counted["6"].site_thresholds
    assert in_force == {row["level"]: row["planned_threshold"] for row in tables["Plan"][1:]}
    assert itsc.plan_audit(programme.folder).select(before.columns).equals(before)


def test_a_refused_file_and_a_drift_reach_the_first_screen_unnamed(tmp_path, cli):
    shifted = pl.when(pl.col("month") >= 5).then(pl.col("score") + 15).otherwise("score")
    people = retested(screened(each=2000).with_columns(score=shifted.clip(0, 100)))
    programme = Exports(tmp_path / "programme").put(cad=screenings(people), lab=results(people))
    assert "Scores across the programme have been higher" in programme.run().outcome.headline
    programme.save("Ms Okello.csv", "Dear doctor", "Please see this patient")
    headline = programme.run(date(2025, 7, 6)).outcome.headline
    assert "1 file was refused" in headline
    assert not re.search("Okello|drift_explained", headline)
    (programme.folder / "inbox" / "Ms Okello.csv").unlink()
    programme.put(cad=screenings(people.filter(pl.col("number") % 2 == 0))).run(date(2025, 7, 7))
    status = cli("status", programme.folder).out
    assert "1 file was saved again without many of its rows" in status
    assert "1 file was refused" not in status
