"""Against one real server, which `itsc serve` starts."""

import os
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import httpx
import pytest
from listeners import Webhook
from operated import (
    APRIL,
    MARKER,
    alerting,
    plant_marker,
    plant_names,
    run_without_reports,
    tables,
    too_high,
)
from programmes import Programme
from pypdf import PdfReader
from regions import send
from served import Machine, wait_for

from itsc import ItscError
from itsc.flows.server import local_server

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C to a single process")
# Scheduled runs are as of today, and the made-up data is older.
NEVER_SILENT = "silent_days = 99999\n"
EACH_MINUTE = '[schedule]\nmonitor = "* * * * *"\ncheck = "off"\nreport = "off"\n'
FAULTY_RUN = f"""
import sys, polars
from itsc.cli.main import main
from itsc.tasks import publish

def locked_once(programme, folder, tries=[]):
    tries.append(1)
    if len(tries) == 1:
        raise PermissionError(13, "In use")
    polars.Series(["{MARKER[:3]}" + "{MARKER[3:]}"]).cast(int)

publish.write_alerts = locked_once
sys.exit(main(sys.argv[1:]))
"""
# Prefect refuses one programme's time zone, and the first three polls fail.
TROUBLED_SERVE = """
import sys, httpx
from prefect.client.orchestration import PrefectClient
from itsc.cli.main import main
from itsc.flows import serving

def poll(*ordered, failures=[httpx.ConnectError("down")] * 3, **named):
    if failures:
        raise failures.pop()
    return real(*ordered, **named)

real = PrefectClient.get_scheduled_flow_runs_for_deployments
PrefectClient.get_scheduled_flow_runs_for_deployments = poll
serving.POLL_SECONDS = serving.RETRY_SECONDS = 0.5
serving.get_localzone_name = lambda: "Nowhere/Known"
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    machine, webhook = Machine(tmp_path_factory.mktemp("home")), Webhook()
    settings = alerting(webhook.url("host"), more=NEVER_SILENT + EACH_MINUTE)
    host = Programme(machine.home / "host", settings)
    try:
        server = machine.serve(host.folder)
        address = server.wait_to_say(r"Dashboard: (\S+)")[1]
        password = Path(server.wait_to_say("the text in (.+)")[1]).read_text()
        machine.join(address, password)
        yield SimpleNamespace(**locals())
    finally:
        machine.stop()
        webhook.stop()


def assert_no_marker(world):
    home = world.machine.home
    database = list((world.host.folder / "store" / "prefect").glob("prefect.db*"))
    reports = [path for path in home.glob("**/reports/**/*") if path.is_file()]
    assert database
    assert reports
    for path in (*database, *reports, *home.glob("*.log")):
        content = path.read_bytes()
        if path.suffix == ".xlsx":
            with ZipFile(path) as book:
                content = b"".join(map(book.read, book.namelist()))
        elif path.suffix == ".pdf":
            content = "".join(page.extract_text() for page in PdfReader(path).pages).encode()
        assert MARKER.lower().encode() not in content.lower(), path
    assert MARKER not in str(world.webhook.received).upper()


def bring_forward(machine, deployment):
    """Moves a daily schedule to a few seconds from now, and says if the server saw it in time."""
    soon = datetime.now(UTC) + timedelta(seconds=10)
    path = f"/deployments/{deployment['id']}/schedules/{deployment['schedules'][0]['id']}"
    daily = {"interval": 86_400, "anchor_date": soon.isoformat()}
    machine.ask(path, "PATCH", schedule=daily)

    def on_this_schedule():
        runs = machine.runs(deployment, "SCHEDULED", "PENDING", "RUNNING", "COMPLETED")
        starts = (datetime.fromisoformat(run["expected_start_time"]) for run in runs)
        return [start for start in starts if start.time() == soon.time()]

    return soon in wait_for(on_this_schedule)


def test_serve_loads_a_new_file_on_schedule_and_delivers_one_alert(world):
    machine, webhook = world.machine, world.webhook
    monitor = machine.deployment("itsc-monitor", "host")
    wait_for(
        lambda: [run for run in machine.runs(monitor, "COMPLETED") if "catch-up" in run["tags"]]
    )
    staged = too_high(Programme(machine.home / "staged"))
    (staged.folder / "inbox").rename(world.host.folder / "inbox" / "march")

    resource = {"id_prefix": ["itsc.programme.host"]}
    [event] = wait_for(
        lambda: machine.ask("/events/filter", filter={"resource": resource})["events"]
    )
    machine.ask(f"/deployments/{monitor['id']}/pause_deployment")

    def with_the_news():
        return [a for a in machine.ask("/artifacts/filter") if "2 files loaded" in a["data"]]

    [artifact] = wait_for(with_the_news)
    assert webhook.kinds("host") == ["threshold_change"]
    assert event["event"] == "itsc.alert.threshold_change"
    assert [event["payload"]["key"]] == webhook.keys("host")
    assert "Lower the threshold from 70" in artifact["data"]
    assert machine.ask(f"/flow_runs/{artifact['flow_run_id']}", "GET")["auto_scheduled"]

    def graph():
        of_run = {"id": {"any_": [artifact["flow_run_id"]]}}
        tasks = machine.ask("/task_runs/filter", flow_runs=of_run, sort="EXPECTED_START_TIME_ASC")
        names = {task["id"]: task["name"].rpartition("-")[0] for task in tasks}
        return {
            names[task["id"]]: {
                names.get(each["id"]) for given in task["task_inputs"].values() for each in given
            }
            for task in tasks
        }

    wait_for(lambda: len(graph()) >= 7)
    needs = {
        "ingest": set(),
        "link": {"ingest"},
        "watch_feeds": {"link"},
        "recompute": {"link"},
        "calibrate": {"recompute"},
        "deliver": {"watch_feeds", "calibrate"},
        "publish": {"calibrate", "deliver"},
    }
    # Prefect also draws an edge for an earlier result that a later one holds.
    shown = [(step, inputs & needs[step]) for step, inputs in graph().items()]
    assert shown == list(needs.items())


def test_a_second_serve_of_the_programme_or_the_port_is_refused(world, programme, monkeypatch):
    monkeypatch.delenv("PREFECT_HOME", raising=False)
    port = httpx.URL(world.address).port
    for folder, cause in ((world.host.folder, "Another"), (programme.folder, "is in use")):
        with pytest.raises(ItscError, match=cause), local_server(folder, port):
            pass


def test_the_server_forgets_old_runs(world):
    settings = world.machine.ask("/admin/settings", "GET")
    assert "flow_runs" in settings["server"]["services"]["db_vacuum"]["enabled"]


def test_the_server_is_private_and_reports_to_nobody(world):
    assert world.address.startswith("http://127.0.0.1:")
    assert httpx.get(f"{world.address}/api/hello", trust_env=False).status_code == 401
    assert world.password.partition(":")[2] not in world.server.output
    server = world.machine.ask("/admin/settings", "GET")["server"]
    assert server["analytics_enabled"] is False
    assert server["api"]["cors_allowed_origins"] == world.address
    assert not (world.machine.home / ".prefect").exists()


def test_names_in_a_site_column_or_on_a_stray_file_reach_no_log_or_prefect_table(world):
    # In French, on a server whose other programmes are in English.
    settings = 'language = "fr"\n' + alerting(world.webhook.url("names"))
    programme = Programme(world.machine.home / "names", settings)
    plant_names(too_high(programme))
    flow = "from itsc.flows.monitor import *; import sys; run_in_flow(Path(sys.argv[1]), None)"
    run = world.machine.start("-c", flow, programme.folder)
    assert run.finish() == 0, run.output
    assert "1 fichier a été refusé" in run.output
    assert "Un fichier déposé a été refusé" in str(world.webhook.received)
    assert "Abaisser le seuil" in (programme.folder / "reports" / "latest.html").read_text("utf-8")
    assert_no_marker(world)


def test_a_run_through_the_flow_gives_the_same_tables_and_leaks_nothing(world):
    programme = too_high(
        Programme(world.machine.home / "flow", alerting(world.webhook.url("flow")))
    )
    plant_marker(programme)
    direct = shutil.copytree(programme.folder, programme.folder.with_name("direct"))
    run = world.machine.start("-m", "itsc.cli", "run", programme.folder, "--as-of", APRIL)
    assert run.finish() == 3, run.output
    assert "Flow run" in run.output
    run_without_reports(direct, APRIL)
    assert tables(programme.folder) == tables(direct)
    assert len(tables(direct)["problems"]) >= 5
    assert_no_marker(world)


def test_a_step_is_retried_only_while_that_can_help_and_its_error_leaks_nothing(world):
    programme = Programme(world.machine.home / "faulty", alerting(world.webhook.url("faulty")))
    run = world.machine.start("-c", FAULTY_RUN, "run", programme.folder)
    assert run.finish() == 1
    assert "Retry 1/2" in run.output
    assert "Retry 2/2" not in run.output
    assert "unexpected InvalidOperationError" in run.output
    assert "Traceback" not in run.output
    assert world.webhook.kinds("faulty") == ["run_failed"]
    assert_no_marker(world)


def test_two_workers_run_three_programmes_although_a_fourth_fails(world, mail):
    machine, nation = world.machine, world.machine.home / "nation"
    mail.start()
    for seed, name in enumerate("abcd"):
        settings = alerting(mail.url(f"{name}@example.org"), more=NEVER_SILENT)
        programme = Programme(nation / name, settings if name != "a" else f"oops\n{settings}")
        programme.screen(3, people=80_000, seed=seed)
    start = ("-m", "prefect", "worker", "start", "--pool", "itsc", "--type", "process")
    workers = []
    for _ in range(2):
        workers.append(machine.start(*start, "--limit", 1))
        workers[-1].wait_to_say("started!")
        wait_for(lambda: machine.ask("/work_pools/filter"))
    shutil.copy(Path(__file__).parents[2] / "prefect.yaml", machine.home)
    deploy = machine.start("-m", "prefect", "deploy", "--all", ITSC_PROGRAMMES=str(nation))
    assert deploy.finish() == 0, deploy.output
    for flow, name in {"check": "weekly", "report": "monthly", "national": "national"}.items():
        other = machine.deployment(f"itsc-{flow}", name)
        assert other["schedules"][0]["active"]
        machine.ask(f"/deployments/{other['id']}/pause_deployment")

    daily = machine.deployment("itsc-monitor", "daily")
    wait_for(lambda: bring_forward(machine, daily))
    wait_for(lambda: len(machine.runs(daily, "COMPLETED", "FAILED", "CRASHED")) == 5)
    states = {
        Path(run["parameters"]["folder"]).name: run["state_type"]
        for run in machine.runs(daily, "COMPLETED", "FAILED")
    }
    assert states == dict.fromkeys(["nation", *"bcd"], "COMPLETED") | {"a": "FAILED"}
    kinds = [[key.partition(":")[0] for key in mail.keys(f"{name}@example.org")] for name in "abcd"]
    assert kinds == [["run_failed"], *[["threshold_change"]] * 3]

    national = machine.deployment("itsc-national", "national")
    machine.ask(f"/deployments/{national['id']}/create_flow_run", state={"type": "SCHEDULED"})
    [run] = wait_for(lambda: machine.runs(national, "COMPLETED", "FAILED", "CRASHED"))
    assert run["state_type"] == "COMPLETED"
    assert "a could not be read" in (nation / "reports" / "national.html").read_text("utf-8")
    for worker in workers:
        assert "Beginning flow run" in worker.output
        worker.stop()


def test_serve_uses_an_existing_server_and_makes_up_once_for_what_it_missed(world):
    machine, webhook = world.machine, world.webhook
    schedule = '[schedule]\nmonitor = "off"\ntimezone = "Asia/Dhaka"\ncheck = "0 3 29 2 *"\n'
    settings = alerting(webhook.url("laptop"), more=schedule + 'report = "0 4 29 2 *"')
    folder = Programme(machine.home / "laptop", settings).folder
    assert machine.serve(folder).interrupt() == 0
    report, check = (machine.deployment(flow, "laptop") for flow in ("itsc-report", "itsc-check"))
    [kept] = (each["schedule"] for each in report["schedules"])
    assert (kept["cron"], kept["timezone"], report["paused"]) == ("0 4 29 2 *", "Asia/Dhaka", False)
    assert machine.deployment("itsc-monitor", "laptop")["schedules"] == []
    missed = set()
    for days, kind in ((30, "SCHEDULED"), (60, "SCHEDULED"), (90, "RUNNING")):
        due = {"scheduled_time": (datetime.now(UTC) - timedelta(days)).isoformat()}
        state = {"type": kind, "state_details": due}
        missed.add(machine.ask(f"/deployments/{report['id']}/create_flow_run", state=state)["id"])

    refused = Programme(machine.home / "refused").folder
    again = machine.start("-c", TROUBLED_SERVE, "serve", refused, folder)
    again.wait_to_say("(?s)will not run.*not answering.*Serving")
    wait_for(lambda: machine.runs(report, "COMPLETED"))
    assert again.interrupt() == 0
    [run] = machine.runs(report, "COMPLETED", "RUNNING", "PENDING")
    assert not missed & {each["id"] for each in (run, *machine.runs(report, "SCHEDULED"))}
    assert len(machine.runs(report, "CRASHED")) == 1
    assert machine.runs(check, "COMPLETED", "RUNNING", "PENDING") == []
    assert webhook.kinds("laptop") == ["report"]
    assert webhook.received[-1]["attachments"][0]["filename"] == "latest.pdf"
    assert not (folder / "store" / "prefect").exists()


def test_serve_runs_a_national_folder_and_sends_its_alerts(world):
    machine, webhook, folder = world.machine, world.webhook, world.machine.home / "ministry"
    for seed in range(3):
        send(folder, f"Region {seed}", 70, seed, people=5000)
    schedule = '[schedule]\nnational = "0 5 29 2 *"\n'
    (folder / "national.toml").write_text(f'{schedule}[alerts]\nto = "{webhook.url("ntp")}"')
    server, served = machine.serve(folder), machine.deployment("itsc-national", "ministry")
    assert served["schedules"][0]["schedule"]["cron"] == "0 5 29 2 *"
    [run] = wait_for(lambda: machine.runs(served, "COMPLETED"))
    assert server.interrupt() == 0
    assert webhook.kinds("ntp") == ["threshold_change", "feed_silent"]
    [artifact] = (a for a in machine.ask("/artifacts/filter") if a["flow_run_id"] == run["id"])
    assert "3 regions of 3 should lower" in artifact["data"]


def test_ctrl_c_stops_the_server_cleanly(world):
    """Last, as the others need the server."""
    assert world.server.interrupt() == 0
    assert world.server.output.endswith("Stopped.\n")
    assert "Traceback" not in world.server.output
    with pytest.raises(httpx.ConnectError):
        world.machine.api.get("/hello")
