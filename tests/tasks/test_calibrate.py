"""What the method finds reaches the tables, the alerts and the page."""

from datetime import date

import polars as pl
import pytest
from mistakes import AS_OF, Exports, results, screened, screenings
from programmes import CAD, GOAL

import itsc
from itsc.tasks.programme.counted import decision_inputs

FLAGGED = pl.col("score") >= 70


@pytest.fixture
def exports(tmp_path):
    return Exports(tmp_path / "programme")


def kinds(exports):
    return [alert.kind for alert in exports.outcome.alerts]


def test_a_community_cut_is_recorded_and_announced_as_provisional(exports):
    people = screened(each=5000, sensitivity=0.55, prevalence=0.008)
    exports.put(cad=screenings(people), lab=results(people)).run()
    assert (exports.advice["decision"], exports.advice["strength"]) == ("change", "provisional")
    assert "(provisional)" in exports.outcome.alerts[0].body


def test_a_stock_out_is_announced_once_and_ends_when_it_is_excluded(exports):
    people = screened(sensitivity=0.98)
    short = (pl.col("site") == "East") & (pl.col("month") == 3) & (pl.col("number") > 800)
    exports.put(cad=screenings(people), lab=results(people.filter(~short))).run()
    assert (kinds(exports), exports.advice["decision"]) == (["stock_out"], "collect")
    exports.add_settings("[costs]\ntest = 1\n")
    assert kinds(exports.run()) == []
    exports.add_settings('[[exclude]]\nfrom = 2025-03-01\nto = 2025-03-31\nsites = ["East"]\n')
    assert exports.run().advice["recommended_threshold"] > 70


def test_devices_at_another_threshold_are_announced_and_not_held(exports):
    people = screened(sensitivity=0.9)
    unflagged_there = (pl.col("site") == "East") & pl.col("score").is_between(70, 84)
    exports.put(cad=screenings(people), lab=results(people.filter(~unflagged_there))).run()
    assert "other_threshold" in kinds(exports)
    assert exports.advice["decision"] != "hold"


def test_sites_are_judged_together_each_at_its_own_threshold(exports, cli):
    own = {"North": 60, "South": 70, "East": 85}
    flagged = pl.col("score") >= pl.col("site").replace_strict(own)
    people = screened(sensitivity=0.9).with_columns(
        referral=pl.when(~flagged & (pl.col("number") % 5 == 0)).then(pl.lit("audit")),
        tested=flagged | (pl.col("number") % 5 == 0),
    )
    tables = (f'{CAD.replace("70", str(t))}sites = ["{site}"]\n' for site, t in own.items())
    exports.configure(GOAL + "".join(tables))
    exports.put(cad=screenings(people), lab=results(people)).run()
    advice = exports.outcome.alerts[0].message.figures["news"][0]
    truth = people.filter("tb").select(flagged.mean()).item()
    assert advice["now"]["sensitivity"]["estimate"] == pytest.approx(truth, abs=0.025)
    new = advice["then"]["threshold"]
    assert f"to {new:g} for everyone, at every site" in exports.outcome.alerts[0].title
    assert cli("apply", exports.folder, "--threshold", new, "--from", AS_OF).code == 0
    in_force = itsc.export(exports.folder, "thresholds").filter(pl.col("to").is_null())
    assert in_force["threshold"].to_list() == [new]


def test_the_audit_plan_stands_from_run_to_run_and_can_be_pasted(exports, cli):
    people, plans = screened(each=2000, sensitivity=0.9, prevalence=0.01), set()
    for month in range(3, 7):
        so_far = people.filter(pl.col("month") <= month)
        exports.put(cad=screenings(so_far), lab=results(so_far)).run(date(2025, month, 28))
        plan = itsc.plan_audit(exports.folder)
        plans.add(tuple(plan.select("start", "stop", "every").rows()))
        assert plan["months"].max() <= 24
    assert len(plans) == 1
    sheet = cli("plan", "audit", exports.folder).out
    assert "will not settle the question" in sheet
    exports.add_settings(sheet[sheet.index("[[audit]]") :].replace(str(date.today()), "2025-01-01"))
    picked = exports.load().counted["6"].timeline.filter(~pl.col("flagged"), referral="audit")
    assert picked["screened"].sum() / 6 == pytest.approx(plan["tests_per_month"].sum(), rel=0.15)


def test_the_page_has_both_estimates_and_the_flow_of_participants(exports):
    unable = pl.col("number") % 4 == 0
    people = screened().with_columns(
        result=pl.when(unable).then(pl.lit("No sputum")).otherwise("result")
    )
    exports.put(cad=screenings(people), lab=results(people))
    page = itsc.run(exports.folder, AS_OF).report.read_text(encoding="utf-8")
    section = page[page.rindex("For publication") :]
    for words in (
        "24,000 people at 3 sites",
        "the model puts sensitivity at",
        "Weighting each result",
    ):
        assert words in section
    assert f"{people.filter(FLAGGED, unable).height:,}" in section


def test_a_pooled_audit_is_counted_in_cartridges_and_needs_no_retests_to_be_heard(exports):
    people = screened(sensitivity=0.8, prevalence=0.04, audit=0.4)
    members = people.filter(referral="audit").with_columns(pool=pl.int_range(pl.len()) // 4)
    pools = members.select(
        "person_id",
        pl.col("tested_on").max().over("pool"),
        result=pl.col("result").max().over("pool"),
        pool=pl.format("P{}", "pool"),
    )
    retests = results(members.filter(pl.col("tb").any().over("pool")))
    retests = retests.drop("tested_on").join(pools.select("person_id", "tested_on"), on="person_id")
    singles = results(people.filter(FLAGGED))
    exports.add_settings("[xpert]\npool_sensitivity = 1\n")
    waiting = exports.put(cad=screenings(people), lab=singles, pools=pools).run().at_70
    done = exports.put(retests=retests).run().at_70
    assert waiting["cartridges"] == len(singles) + pools["pool"].n_unique()
    assert done["cartridges"] == waiting["cartridges"] + len(retests)
    assert done["verified"] == len(singles) + len(members) == waiting["verified"] + len(retests)
    assert waiting["confirmed"] == people.filter(FLAGGED)["tb"].sum()
    assert waiting["sensitivity"] == pytest.approx(done["sensitivity"], abs=0.01)
    assert done["sensitivity"] == pytest.approx(0.8, abs=0.04)


def test_costs_miss_as_many_people_as_the_decision_does(exports):
    people = screened(each=10_000, sensitivity=0.9, prevalence=0.005, audit=0.2)
    false = pl.col("number") % 199 == 0
    people = people.with_columns(result=pl.when(false).then(pl.lit("Positive")).otherwise("result"))
    exports.put(cad=screenings(people), lab=results(people)).run()
    advice = decision_inputs(exports.folder, None, None)[2]
    costs = itsc.plan_cost(exports.folder, population=10_000, test_cost=1, by="sex").table
    missed = costs.filter(threshold=70)["cases_missed"]
    assert exports.at_70["sensitivity"] < 0.7 < advice.now.sensitivity.estimate
    assert missed[0] == pytest.approx(advice.now.missed.estimate)
    assert missed[1:].mean() == pytest.approx(missed[0], rel=0.5)


def test_too_few_people_to_report_are_too_few_to_advise_on(exports):
    rows = [f"{n},2025-03-02,{4 * n},{'Positive' if n % 5 else 'Negative'}" for n in range(1, 23)]
    exports.save("register.csv", "person_id,screened_on,score,result", *rows)
    exports.add_settings("[[study]]\n")
    assert (exports.run(date(2025, 3, 5)).advice["decision"], kinds(exports)) == ("collect", [])
    assert "%" not in exports.advice["reason"]
    assert "Too few people" in exports.outcome.headline
    exports.add_settings("[[study]]\n[report]\nmin_group = 10\n")
    assert kinds(exports.run(date(2025, 3, 5))) == ["threshold_change"]
