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

import itsc
from itsc.flows.pipeline import monitor_job
from itsc.flows.running import Steps, run_job
from itsc.schemas.alerts import Alert
from itsc.schemas.messages import Message
from itsc.sql.store import Store
from itsc.tasks.alerts.delivery import Delivered, deliver
from itsc.tasks.alerts.outbox import raise_alert
from itsc.tasks.alerts.recipients import Recipient
from itsc.tasks.context import open_programme
from itsc.tasks.ingest.step import Ingested
from itsc.tasks.programme.reopening import reopen_programme
from itsc.tasks.programme.tables import worded_table

MARKER = "ZQXMARKER"
APRIL = date(2025, 4, 5)
TABLES = ("indicators", "summary", "recommendations", "alerts", "intake", "problems", "thresholds")


class WithoutReports(Steps):
    """Writing the reports takes most of a run's time."""

    def run(self, step, *inputs, after=()):
        return None if step.__name__ == "publish" else super().run(step, *inputs, after=after)


def run_without_reports(folder, as_of):
    return run_job(monitor_job, folder, as_of, runner=WithoutReports)


def run_steps(folder, as_of, *chosen):
    """A run of these steps alone."""

    def job(steps):
        last = [steps.run(step) for step in chosen][-1]
        return Ingested(()), last if isinstance(last, Delivered) else Delivered(())

    return run_job(job, folder, as_of)


def alerting(*addresses, more=""):
    return f"{GOAL}{CAD}[alerts]\nto = {json.dumps(addresses)}\n{more}"


def too_high(programme):
    """Enough screenings to show that the threshold should come down."""
    programme.screen(3, people=20_000)
    return programme


def post(programme, *titles, on=APRIL, body="Body."):
    """Raises an alert for each title, and empties the outbox."""

    def announce(opened):
        for title in titles:
            message = Message("verbatim.alert", title=title, body=body)
            raise_alert(opened, Alert("capacity", (title.split()[0],), message))

    return run_steps(programme.folder, on, announce, deliver)


def stored(programme, query):
    with open_programme(programme.folder) as run:
        return run.store.frame(query)


def tables(folder):
    with reopen_programme(folder) as run:
        return {name: worded_table(run, name).rows() for name in TABLES}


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


def plant_names(programme):
    """In the columns that reports group by, and as the names of files that are not data."""
    rows = (f"N{n},2025-01-02,5,Ms {MARKER} {n},{MARKER} {n}" for n in range(5))
    programme.save("names.csv", "person_id,screened_on,score,site,sex", *rows)
    programme.save(f"{MARKER} letter.csv", "Dear doctor", "Please see this patient")
    programme.save(f"{MARKER} row.csv", "person_id,screened_on,score", "1,soon,50")


def in_process(target, *arguments):
    """Starts a process that, where the system allows, has the libraries already loaded."""
    method = "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
    context = multiprocessing.get_context(method)
    tasks = ("ingest.saves", "calibrate", "recompute", "publish", "alerts.sending")
    context.set_forkserver_preload(["itsc.flows.pipeline", *(f"itsc.tasks.{n}" for n in tasks)])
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
    itsc.run(folder, APRIL)


def run_on_cue(folder, cue):
    cue.recv()
    run_without_reports(folder, APRIL)
