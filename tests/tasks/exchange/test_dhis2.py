import csv
import json
import shutil
from datetime import date, timedelta

import polars as pl
import pytest
from operated import APRIL, MARKER, run_steps, stored
from programmes import CAD, GOAL, Programme
from stand_ins import TOKEN, Dhis2, Server, raw, whole

import itsc
from itsc.flows.pipeline import monitor_job
from itsc.flows.running import Steps, run_job
from itsc.schemas.settings import load_settings
from itsc.tasks.exchange import dhis2, sending
from itsc.tasks.ingest.step import ingest
from itsc.tasks.link.episodes import link
from itsc.text.catalogue import say

HEADER = "person_id,screened_on,score,site,sex,age,result"
# In March at North, 30 women, of whom the first two are flagged and have TB.
PEOPLE = [
    *(f"N{n},2025-03-02,90,North,F,30,Positive" for n in range(2)),
    *(f"N{n},2025-03-02,10,North,F,30," for n in range(2, 30)),
    "A1,2025-02-03,10,North,M,70,",
    "A2,2025-04-02,10,North,F,30,",
    "S1,2025-03-04,10,South,M,70,",
    f"X1,2025-03-04,10,Ms {MARKER},F,30,",
]
MAPPING = """
data_set = "dsCascade"
elements = { screened = "deScreened", confirmed = "deConfirmed", treated = "deTreated" }
org_units = { north = "ouNorth", South = "ouSouth", small_groups = "" }
combos = { "f,25-59" = "women", M = "men" }
"""
EXPECTED = {
    ("deScreened", "202502", "ouNorth", "men"): 1,
    ("deConfirmed", "202502", "ouNorth", "men"): 0,
    ("deScreened", "202503", "ouNorth", "women"): 30,
    ("deConfirmed", "202503", "ouNorth", "women"): 2,
    ("deScreened", "202503", "ouSouth", "men"): 1,
    ("deConfirmed", "202503", "ouSouth", "men"): 0,
}


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    programme = Programme(tmp_path_factory.mktemp("dhis2") / "programme")
    programme.save("register.csv", HEADER, *PEOPLE)
    run_steps(programme.folder, APRIL, ingest, link)
    return programme


@pytest.fixture
def programme(programme, loaded):
    shutil.copytree(loaded.folder, programme.folder, dirs_exist_ok=True)
    return programme


@pytest.fixture
def server(programme, monkeypatch):
    monkeypatch.setenv("DHIS2_TOKEN", TOKEN)
    with Dhis2() as running:
        address(programme, running)
        yield running


def address(programme, server, mapping=MAPPING, path="/dhis/"):
    lines = f'url = "{server.url}{path}"\ntoken_env = "DHIS2_TOKEN"\n{mapping}'
    programme.configure(f"{GOAL}{CAD}[dhis2]\n{lines}")


def scheduled(programme, as_of=APRIL):
    def send_values(opened):
        return dhis2.send_values(opened, link(opened))

    return run_steps(programme.folder, as_of, send_values)


def save(programme, people):
    programme.save("register.csv", HEADER, *people)
    run_steps(programme.folder, APRIL, ingest)


def exported(programme):
    values = itsc.export(programme.folder, "dhis2").drop("attributeOptionCombo")
    return {tuple(key): value for *key, value in values.rows()}


def test_with_no_mapping_everything_goes_by_name_and_adds_up_to_the_cascade(programme, cli):
    done = cli("export", programme.folder, "dhis2")
    body = json.loads(done.out)
    assert (body["dataSet"], body["idScheme"], done.err) == ("itsc cascade", "name", "")
    women = {"period": "202503", "orgUnit": "North", "categoryOptionCombo": "F, 25-59"}
    assert {"dataElement": "screened", **women, "value": "30"} in body["dataValues"]
    # Sites too small to name go under the programme's own name.
    assert {value["orgUnit"] for value in body["dataValues"]} == {"North", "Test"}
    finished = itsc.export(programme.folder, "cascade").filter(pl.col("month") < date(2025, 4, 1))
    sums = itsc.export(programme.folder, "dhis2").group_by("dataElement").agg(pl.sum("value"))
    recorded = [each for each in finished.select(pl.col(pl.Int64)) if not each.has_nulls()]
    assert dict(sums.rows()) == {each.name: each.sum() for each in recorded}


def test_the_file_for_import_by_hand(programme, cli, tmp_path):
    programme.configure(f"{GOAL}{CAD}[dhis2]\n{MAPPING}")
    assert cli("export", programme.folder, "dhis2", "--output", tmp_path / "a.csv").code == 0
    header, *rows = csv.reader((tmp_path / "a.csv").read_text().splitlines())
    assert (
        ",".join(header)
        == "dataelement,period,orgunit,categoryoptioncombo,attributeoptioncombo,value"
    )
    assert {tuple(row[:4]): int(row[5]) for row in rows} == EXPECTED

    save(programme, [each for each in PEOPLE if not each.startswith("S1")])
    assert exported(programme) == EXPECTED | {("deScreened", "202503", "ouSouth", "men"): 0}
    programme.configure(f"{GOAL}{CAD}[dhis2]\n{MAPPING.replace('ouSouth', 'ouMended')}")
    assert {unit for _, _, unit, _ in exported(programme)} == {"ouNorth"}


def test_sites_and_groups_that_share_an_identifier_are_summed(programme, cli):
    mapping = 'org_unit = "ou"\nfrom = 2025-03-01\nelements = { screened = "de", confirmed = "de" }'
    programme.configure(f"{GOAL}{CAD}[dhis2]\n{mapping}")
    assert json.loads(cli("export", programme.folder, "dhis2").out) == {
        "dataSet": "itsc cascade",
        "idScheme": "uid",
        "dataSetIdScheme": "name",
        "dataValues": [{"dataElement": "de", "period": "202503", "orgUnit": "ou", "value": "34"}],
    }


def test_whoever_is_not_mapped_is_accounted_for_without_a_name(programme, server):
    mapping = MAPPING.replace(', small_groups = ""', "").replace(', M = "men"', "")
    address(programme, server, f'{mapping}totals = ["confirmed"]')
    with pytest.warns(UserWarning, match='"small_groups" .1 screened.*\n.*"M, 60\\+" .2 screened'):
        assert exported(programme)["deConfirmed", "202503", "ouSouth", None] == 0
    [alert] = scheduled(programme).alerts
    assert "small_groups" in alert.body
    assert MARKER not in alert.body


def test_a_run_sends_finished_months_and_then_only_what_changes(programme, server):
    assert scheduled(programme).warnings == []
    assert (server.stored, len(server.received())) == (EXPECTED, 6)
    scheduled(programme, APRIL + timedelta(1))
    assert server.received() == []

    save(programme, [each.replace("Positive", "Negative") for each in PEOPLE if "S1" not in each])
    scheduled(programme, APRIL + timedelta(1))
    assert sorted(
        (each["dataElement"], each["orgUnit"], each["value"]) for each in server.received()
    ) == [
        ("deConfirmed", "ouNorth", "0"),
        ("deScreened", "ouSouth", "0"),
    ]
    scheduled(programme, date(2025, 5, 1))
    assert {each["period"] for each in server.received()} == {"202504"}

    scheduled(programme, date(2025, 3, 1))
    assert server.received() == []
    with pytest.raises(itsc.UsageError, match="DHIS2 has later counts"):
        itsc.send_dhis2(programme.folder)


def test_a_site_moved_to_another_unit_leaves_the_first_and_a_dropped_count_stays(programme, server):
    itsc.send_dhis2(programme.folder)
    moved = MAPPING.replace('"ouSouth"', '"ouNorth"').replace('confirmed = "deConfirmed", ', "")
    address(programme, server, moved, path="/dhis/api/42")
    assert itsc.send_dhis2(programme.folder).accepted == 2
    assert server.stored == EXPECTED | {
        ("deScreened", "202503", "ouSouth", "men"): 0,
        ("deScreened", "202503", "ouNorth", "men"): 1,
    }


def test_a_dry_run_stores_nothing_on_either_side(programme, server, cli):
    server.units.remove("ouSouth")
    done = cli("send-dhis2", programme.folder, "--dry-run")
    assert (done.code, done.out) == (1, "Dry run: DHIS2 would take 4 values. Nothing was stored.\n")
    assert "2 values for Mar 2025: It has no such organisation unit: ouSouth. (E7612)" in done.err
    assert (server.stored, stored(programme, "tables.alerts").height) == ({}, 0)
    server.units.add("ouSouth")
    assert cli("send-dhis2", programme.folder).out == "DHIS2 took 6 values.\n"
    assert cli("send-dhis2", programme.folder).out == "Nothing is due to DHIS2.\n"
    assert cli("send-dhis2", programme.folder, "--everything").out == "DHIS2 took 6 values.\n"


@pytest.mark.parametrize("style", ["wrapped", "bare", "strict"])
def test_rejected_values_are_alerted_once_and_hold_up_no_others(programme, server, style, cli):
    server.style, server.units = style, {"ouNorth"}
    [alert] = scheduled(programme).alerts
    assert (alert.kind, "2 values for Mar 2025" in alert.body) == ("dhis2", True)
    assert server.stored == {key: n for key, n in EXPECTED.items() if "ouNorth" in key}
    server.received()
    assert TOKEN not in alert.body + cli("send-dhis2", programme.folder).err
    assert scheduled(programme).alerts == []
    assert {each["orgUnit"] for each in server.received()} == {"ouSouth"}
    server.units.add("ouSouth")
    assert (scheduled(programme).warnings, server.stored) == ([], EXPECTED)


def test_a_locked_month_is_tried_again_weekly(programme, server):
    server.locked = {"202502"}
    assert "locked or approved" in scheduled(programme).alerts[0].body
    server.locked = set()
    server.received()
    assert (len(scheduled(programme, APRIL + timedelta(6)).warnings), server.received()) == (1, [])
    assert (scheduled(programme, APRIL + timedelta(7)).warnings, server.stored) == ([], EXPECTED)


def test_an_expired_token_stops_no_report_and_its_alert_goes_out_at_once(
    programme, server, webhook
):
    address(programme, server, f'{MAPPING}[alerts]\nto = "{webhook.url()}"')
    server.token = "another"
    steps = []

    class Noting(Steps):
        def run(self, step, *inputs, after=()):
            steps.append(step.__name__)
            is_slow = step.__name__ in ("recompute", "calibrate", "publish")
            return None if is_slow else super().run(step, *inputs, after=after)

    outcome = run_job(monitor_job, programme.folder, APRIL, runner=Noting)
    assert steps.index("deliver") < steps.index("publish") < steps.index("send_values")
    assert webhook.kinds() == ["dhis2"]
    assert "token in DHIS2_TOKEN (HTTP 401). It may have expired" in outcome.alerts[-1].body
    assert len(server.requests) == 1
    server.token = TOKEN
    assert (scheduled(programme).warnings, server.stored) == ([], EXPECTED)


def test_a_reply_that_is_cut_off_late_or_redirected_counts_for_nothing(programme, server):
    address(programme, server, f"timeout = 1{MAPPING}")
    with Server() as other:
        for answer, words in [
            (raw(b'{"status": "SUCC', **{"Content-Length": 99}), "cut off"),
            (server.dripping(raw(b"")), "No whole answer"),
            (whole("", 307, Location=other.url), "redirected"),
        ]:
            server.answer = answer
            with pytest.raises(itsc.ItscError, match=words):
                itsc.send_dhis2(programme.folder)
    server.answer = server.import_values
    assert (itsc.send_dhis2(programme.folder).accepted, other.requests) == (6, [])


def test_a_value_whose_answer_was_lost_is_still_cleared_when_it_vanishes(programme, server):
    server.answer = lambda request: server.import_values(request)[:-20]
    assert "cut off" in scheduled(programme).alerts[0].body
    assert server.stored["deScreened", "202503", "ouSouth", "men"] == 1
    server.answer = server.import_values
    save(programme, [each for each in PEOPLE if "S1" not in each])
    scheduled(programme)
    assert server.stored == EXPECTED | {("deScreened", "202503", "ouSouth", "men"): 0}


def test_small_batches_go_newest_first_and_the_next_run_goes_on(programme, server, monkeypatch):
    monkeypatch.setattr(sending, "BATCH", 3)
    monkeypatch.setattr(sending, "monotonic", lambda: 400 * len(server.requests))
    scheduled(programme)
    assert [len(json.loads(each.body)["dataValues"]) for each in server.requests] == [3, 1]
    assert {each["period"] for each in server.received()} == {"202503"}
    scheduled(programme)
    assert (len(server.received()), server.stored) == (2, EXPECTED)


def test_counts_that_cannot_be_believed_are_held_back(programme, server):
    itsc.send_dhis2(programme.folder)
    save(programme, [*PEOPLE, *(f"U{n},2025-03-05,90,North,F,30,Reactif" for n in range(20))])
    [trouble] = scheduled(programme).warnings
    assert "Mar 2025 are not sent to DHIS2" in say(trouble)
    assert server.stored == EXPECTED
    with pytest.warns(UserWarning, match="Fix it before you import"):
        exported(programme)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (
            'url = "https://example.org"',
            "url also needs token_env, data_set, elements and org_units",
        ),
        ('elements = { sensitivity = "de" }', '"sensitivity" is not a count'),
    ],
)
def test_settings_that_cannot_work_are_refused(programme, lines, words):
    programme.configure(f"{GOAL}{CAD}[dhis2]\n{lines}")
    with pytest.raises(itsc.UsageError, match=words):
        load_settings(programme.folder)
