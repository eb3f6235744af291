"""Looking never blocks a run in another process, nor the other way round."""

import subprocess
import sys
from threading import Event, Thread

from itsc.app.desks import Desk
from itsc.tasks.programme import snapshots

# It never waits for the store, and holds it from its first step until it is told to go on.
RUN = """
import os, sys
from pathlib import Path
os.environ["ITSC_WAIT_SECONDS"] = "0"
from itsc.flows.running import run_job
from itsc.tasks.alerts.delivery import Delivered
from itsc.tasks.ingest.step import ingest
from itsc.tasks.link.episodes import link

def job(steps):
    input("holding\\n")
    ingested = steps.run(ingest)
    steps.run(link)
    return ingested, Delivered(())

run_job(job, Path(sys.argv[1]))
"""


def test_a_run_and_a_look_pass_each_other(folder, open_app, monkeypatch):
    officer = open_app(folder)
    officer.go("Fix")
    (folder / "inbox" / "late.csv").write_text("person_id,screened_on,score\nL8,2025-03-02,999\n")

    # A second snapshot is kept with its store open for as long as the run lasts.
    inside, ended, snapshot = Event(), Event(), snapshots._snapshot

    def slowly(*arguments):
        if not inside.is_set():
            inside.set()
            ended.wait(120)
        return snapshot(*arguments)

    monkeypatch.setattr(snapshots, "_snapshot", slowly)
    reader = Thread(target=Desk(folder).snapshot)
    reader.start()
    assert inside.wait(60)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", RUN, folder], **pipes) as run:
        try:
            assert run.stdout.readline() == "holding\n"
        finally:
            ended.set()
            reader.join()
        (folder / "programme.toml").touch()  # so that the app wants a new snapshot
        officer.tab.reload()
        assert "is using this programme" in officer.text
        assert "25030007" in officer.text
        assert "L8" not in officer.text
        assert Desk(folder).snapshot() == (None, True)
        run.communicate("\n")
    assert run.returncode == 0
    officer.wait()
    assert "L8" in officer.text
    assert not (folder / "store" / "snapshot").exists()
