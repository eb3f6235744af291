import multiprocessing
import shutil
from datetime import date, timedelta
from types import SimpleNamespace

import numpy as np
import pytest
from listeners import Webhook
from operated import (
    APRIL,
    alerting,
    in_process,
    run_on_cue,
    run_steps,
    run_until_killed,
    run_without_reports,
    tables,
    too_high,
    watch_moments,
)
from programmes import Programme

import itsc
from itsc.tasks.freshness import REPORTS
from itsc.tasks.ingest.step import ingest
from itsc.tasks.link.episodes import link
from itsc.tasks.programme import synthetic

KILLS = 20


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """An undisturbed run that raises two alerts, and the moments that it passed through."""
    webhook, moments = Webhook(), []
    programme = Programme(tmp_path_factory.mktemp("clean") / "p", alerting(webhook.url()))
    too_high(programme).save("unknown.csv", "a,b", "1,2")
    unrun = shutil.copytree(programme.folder, programme.folder.with_name("unrun"))
    with pytest.MonkeyPatch.context() as patch:
        watch_moments(patch.setattr, moments.append)
        itsc.run(programme.folder, APRIL)
    assert webhook.kinds() == ["data_quality", "threshold_change"]
    yield SimpleNamespace(
        unrun=unrun,
        webhook=webhook,
        moments=moments,
        keys=webhook.keys(),
        tables=tables(programme.folder),
    )
    webhook.stop()


@pytest.fixture
def folder(clean, tmp_path):
    clean.webhook.received.clear()
    return shutil.copytree(clean.unrun, tmp_path / "p")


@pytest.mark.parametrize("kill", range(KILLS))
def test_the_run_after_a_kill_ends_as_a_clean_run_does(clean, folder, kill):
    # The moments that matter most, and then others spread evenly up to the reports.
    chosen = [clean.moments.index(what) for what in ("sent", "outbox.note_attempt", "latest.pdf")]
    before_reports = [n for n in range(clean.moments.index("outbox.settle")) if n not in chosen]
    chosen += [part[0] for part in np.array_split(before_reports, KILLS - len(chosen))]
    what = clean.moments[chosen[kill]]
    process = in_process(run_until_killed, folder, chosen[kill])
    process.join()
    assert process.exitcode not in (0, 1)
    (itsc.run if what in REPORTS else run_without_reports)(folder, APRIL)
    assert tables(folder) == clean.tables
    keys = clean.webhook.keys()
    assert sorted(set(keys)) == clean.keys
    assert len(keys) == len(clean.keys) + (what == "sent")
    assert what not in REPORTS or all((folder / "reports" / name).exists() for name in REPORTS)


def test_two_runs_at_once_take_turns(clean, folder):
    pipes = [multiprocessing.Pipe() for _ in range(2)]
    processes = [in_process(run_on_cue, folder, cue) for _, cue in pipes]
    for sender, _ in pipes:
        sender.send("go")
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0]
    assert tables(folder) == clean.tables
    assert clean.webhook.keys() == clean.keys


def test_a_mail_server_that_was_down_changes_nothing_in_the_end(clean, folder, mail):
    (folder / "programme.toml").write_text(alerting(mail.url()))
    assert run_without_reports(folder, APRIL).unsent
    mail.start()
    run_without_reports(folder, APRIL)
    assert tables(folder) == clean.tables
    assert mail.keys() == clean.keys


def test_reports_that_cannot_be_written_lose_no_alert(clean, folder, cli):
    # A file in the folder's place stops even a user whom permissions do not.
    (folder / "reports").touch()
    for day in (APRIL, APRIL + timedelta(1)):
        assert cli("run", folder, "--as-of", day).code == 1
    assert clean.webhook.kinds() == ["data_quality", "threshold_change", "run_failed"]
    (folder / "reports").unlink()
    itsc.run(folder, APRIL)
    after = tables(folder)
    assert after["alerts"].pop()[1] == "run_failed"
    assert after == clean.tables
    assert len(clean.webhook.received) == len(list((folder / "reports" / "alerts").iterdir())) == 3


def test_reports_are_never_left_dated_after_the_day_asked_for(programme):
    itsc.run(programme.folder, APRIL + timedelta(400))
    assert "Apr 2025" in itsc.run(programme.folder, APRIL).headline
    assert (programme.folder / "reports" / f"{APRIL}.pdf").exists()


def test_36_months_one_run_at_a_time_equal_one_load(programme, tmp_path):
    rng, inbox = np.random.default_rng(0), programme.folder / "inbox"
    late = None
    for number in range(36):
        month = date(2022 + number // 12, number % 12 + 1, 1)
        screenings, results = synthetic.exports(synthetic.cohort(300, rng), month, rng)
        screenings.write_csv(inbox / f"cad_{month}.csv")
        # Some results come a month late, and the run falls before the month's last records.
        (results[10:] if late is None else results[10:].vstack(late)).write_csv(
            inbox / f"xpert_{month}.csv"
        )
        late, as_of = results[:10], month + timedelta(20)
        # Figures are never carried over, so most months can stop once the records are linked.
        if number % 6 == 5:
            run_without_reports(programme.folder, as_of)
        else:
            run_steps(programme.folder, as_of, ingest, link)
    at_once = shutil.copytree(programme.folder, tmp_path / "all", ignore=lambda *_: ["store"])
    run_without_reports(at_once, as_of)
    indicators = itsc.export(programme.folder, "indicators")
    assert indicators["screened"].max() > 35 * 300
    assert indicators.equals(itsc.export(at_once, "indicators"))
