import os
import shlex
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from xml.etree import ElementTree

import pytest
from crontabs import stand_in_for_crontab
from operated import alerting

from itsc import ItscError
from itsc.flows import pipeline
from itsc.tasks.programme import daily, schedulers

SUNDAY = datetime(2025, 3, 9, 12, tzinfo=UTC)
IN_UTC = '[schedule]\ntimezone = "UTC"\n'


@pytest.fixture
def table(tmp_path, monkeypatch):
    """The file behind a stand-in for crontab, which is the only program on the PATH."""
    if os.name == "nt":
        pytest.skip("there is no cron")
    stand_in_for_crontab(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path / "crontab.table"


def run_due(folder, now):
    jobs = daily.jobs_due(folder, now)
    for job in jobs:
        daily.note_done(folder, job, now)
    return jobs


def test_each_job_runs_at_its_time_in_the_programmes_zone(programme):
    programme.configure(alerting(more='[schedule]\ntimezone = "Asia/Dhaka"'))
    hours = (SUNDAY + timedelta(hours=n) for n in range(40))
    ran = [(f"{now:%d %H}", job) for now in hours for job in run_due(programme.folder, now)]
    # Dhaka is six hours ahead, and 10 March is a Monday.
    assert ran == [
        ("09 12", "monitor"),
        ("10 00", "monitor"),
        ("10 01", "check"),
        ("10 02", "report"),
        ("11 00", "monitor"),
    ]


@pytest.mark.parametrize("days", [90, -3650], ids=["switched off", "clock put right"])
def test_missed_times_are_made_up_for_once(programme, days):
    programme.configure(alerting(more=f'{IN_UTC}check = "off"'))
    run_due(programme.folder, SUNDAY)
    later = SUNDAY + timedelta(days)
    assert run_due(programme.folder, later) == ["monitor", "report"]
    assert run_due(programme.folder, later + timedelta(hours=1)) == []


def test_a_failed_job_stays_due_and_an_unsent_report_is_tried_again(
    programme, cli, mail, monkeypatch
):
    folder = programme.folder
    monkeypatch.setattr("itsc.flows.pipeline.reports_are_due", lambda *_: False)
    monkeypatch.setitem(pipeline.JOBS, "check", pipeline.monitor_job)
    (folder / "reports").mkdir()
    (folder / "reports" / "latest.pdf").write_bytes(b"%PDF")
    run_due(folder, SUNDAY)
    programme.configure("name = ")
    assert cli("daily", "run", folder).code == 2
    assert daily.jobs_due(folder, datetime.now(UTC)) == ["monitor", "check", "report"]

    programme.configure(alerting(mail.url()))
    assert cli("daily", "run", folder).code == 0
    assert daily.jobs_due(folder, datetime.now(UTC)) == ["monitor"]
    mail.start()
    assert cli("daily", "run", folder).code == 0
    assert [key.partition(":")[0] for key in mail.keys()] == ["report"]  # noqa: SIM118
    assert daily.jobs_due(folder, datetime.now(UTC)) == []


def test_a_programme_that_is_gone_is_not_made_again(tmp_path, cli):
    assert cli("daily", "run", tmp_path / "gone").code == 2
    assert list(tmp_path.iterdir()) == []


def test_cron_gets_one_line_and_keeps_the_users_own(programme, table, cli):
    folder = programme.folder.rename(programme.folder.with_name("Côte d'Ivoire"))
    assert "is on" in cli("daily", "on", folder).out
    own = b"# caf\xe9\n5 4 * * * backup\n"
    table.write_bytes(own + table.read_bytes())
    daily.turn_on(folder)
    [line] = table.read_bytes().removeprefix(own).decode().splitlines()
    assert line.startswith("0 * * * * ")
    assert shlex.split(line)[5:12] == [
        sys.executable,
        "-P",
        "-m",
        "itsc.cli",
        "daily",
        "run",
        str(folder),
    ]
    assert daily.jobs_due(folder, datetime.now(UTC)) == ["monitor"]
    cli("daily", "off", folder)
    assert (table.read_bytes(), daily.is_on(folder)) == (own, False)


def test_it_is_off_once_the_task_leads_nowhere(programme, table, monkeypatch):
    daily.turn_on(programme.folder)
    monkeypatch.setattr(sys, "executable", "/moved/python")
    assert not daily.is_on(programme.folder)
    daily.turn_on(programme.folder)
    assert daily.is_on(programme.folder)
    table.write_text(f"#{table.read_text()}")
    assert not daily.is_on(programme.folder)


def test_a_crontab_that_cannot_be_read_or_is_absent_is_refused(programme, table):
    table.write_text("5 4 * * * backup\n")
    table.with_suffix(".broken").touch()
    with pytest.raises(ItscError, match="cannot read"):
        daily.turn_on(programme.folder)
    table.with_suffix("").unlink()
    with pytest.raises(ItscError, match=r"no crontab.*itsc serve"):
        daily.turn_on(programme.folder)
    assert (table.read_text(), daily.is_on(programme.folder)) == ("5 4 * * * backup\n", False)


def test_the_windows_task_outlasts_unplugging_and_three_days(monkeypatch):
    tasks = []

    def schtasks(*command):
        tasks.append(ElementTree.fromstring(Path(command[command.index("/XML") + 1]).read_bytes()))
        return subprocess.CompletedProcess(command, 0, b"", b"")

    monkeypatch.setattr(schedulers, "_call", schtasks)
    schedulers.TaskScheduler().add("itsc-1", [r"C:\R&D\pythonw.exe", "run", r"C:\Région {1}"])
    wanted = {
        "Command": [r'"C:\R&D\pythonw.exe"'],
        "Arguments": [r'run "C:\Région {1}"'],
        "Interval": ["PT1H"],
        "ExecutionTimeLimit": ["PT0S", "PT0S"],  # the trigger has a limit of its own
        "DisallowStartIfOnBatteries": ["false"],
        "StopIfGoingOnBatteries": ["false"],
        "StartWhenAvailable": ["true"],
        "RunLevel": ["LeastPrivilege"],
    }
    found = {name: [each.text for each in tasks[0].findall(f".//{{*}}{name}")] for name in wanted}
    assert found == wanted
