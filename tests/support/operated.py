"""Programmes that send alerts, and ways to run or interrupt them."""

import json
import multiprocessing
import os
import signal
from datetime import date
from itertools import count
from pathlib import Path

import polars as pl
from programmes import CAD, GOAL

from itsc.flows.pipeline import STEPS, run_programme
from itsc.schemas.alerts import Alert
from itsc.sql.store import Store
from itsc.tasks.alerts.delivery import deliver
from itsc.tasks.alerts.recipients import Recipient
from itsc.tasks.context import resume_run, start_run
from itsc.tasks.programme.tables import table

MARKER = "ZQXMARKER"
APRIL = date(2025, 4, 5)
TABLES = ("indicators", "summary", "recommendations", "alerts", "intake", "problems", "thresholds")
# Drawing the reports takes most of a run's time.
WITHOUT_REPORTS = STEPS[:-1]


def alerting(*addresses, more=""):
    return f"{GOAL}{CAD}[alerts]\nto = {json.dumps(addresses)}\n{more}"


def too_high(programme):
    """Enough screenings to show that the threshold should come down."""
    programme.screen(3, people=20_000)
    return programme


def post(programme, *titles, on=APRIL, body="Body."):
    """Raises an alert for each title, and empties the outbox."""

    def announce(run):
        for title in titles:
            run.raise_alert(Alert("capacity", (title.split()[0],), title, body))

    return run_programme(programme.folder, on, steps=(announce, deliver))


def stored(programme, query):
    with start_run(programme.folder) as run:
        return run.store.frame(query)


def tables(folder):
    with resume_run(folder) as run:
        return {name: table(run, name).rows() for name in TABLES}


def plant_marker(programme):
    """In IDs, in a column of names, in bad cells, and in a file that has lost its header."""
    inbox = programme.folder / "inbox"
    for path in inbox.glob("*.csv"):
        rows = pl.read_csv(path, infer_schema=False)
        rows.with_columns(person_id=MARKER + pl.col("person_id"), name=pl.lit(MARKER)).write_csv(
            path
        )
    bad = [f"{MARKER}1,{MARKER},5,", f"{MARKER}2,2025-03-02,{MARKER},", f"3,2025-03-02,5,{MARKER}"]
    programme.save("slips.csv", "person_id,screened_on,score,age", *bad)
    results = [f"{MARKER}4,2025-03-02,{MARKER}", f"{MARKER}5,2025-03-02,Negative"]
    programme.save("strays.csv", "person_id,tested_on,result", *results)
    programme.save("headless.csv", *(f"{MARKER}{n},Ms {MARKER},2025-03-02,55" for n in range(9)))


def in_process(target, *arguments):
    """Starts a process that, where the system allows, has the libraries already loaded."""
    method = "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
    context = multiprocessing.get_context(method)
    tasks = ("pipeline", "calibrate", "recompute", "publish")
    libraries = ["pandera.polars", "apprise", "itsc.tasks.queries"]
    context.set_forkserver_preload([*libraries, *(f"itsc.tasks.{name}" for name in tasks)])
    process = context.Process(target=target, args=arguments)
    process.start()
    return process


def watch_moments(patch, notice):
    """Calls `notice(what)` after each statement, message sent and file put in place."""

    def watched(function, what):
        def call(*arguments, **named):
            result = function(*arguments, **named)
            notice(what(*arguments))
            return result

        return call

    patch(Store, "run", watched(Store.run, lambda store, query: query))
    patch(Recipient, "send", watched(Recipient.send, lambda *_: "sent"))
    patch(Path, "replace", watched(Path.replace, lambda draft, path: path.name))


def run_until_killed(folder, moment):
    moments = count()

    def notice(_):
        if next(moments) == moment:
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

    watch_moments(setattr, notice)
    run_programme(folder, APRIL)


def run_on_cue(folder, cue):
    cue.recv()
    run_programme(folder, APRIL, steps=WITHOUT_REPORTS)
