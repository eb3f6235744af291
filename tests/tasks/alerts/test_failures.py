import shutil
import traceback
from datetime import timedelta

import polars as pl
import pytest
from operated import APRIL, MARKER, alerting, post, run_steps
from programmes import CAD, GOAL

from itsc import ItscError, UsageError
from itsc.sql.opening import store_path
from itsc.tasks.alerts import failures
from itsc.tasks.alerts.delivery import deliver


def misread(run):
    pl.Series([MARKER]).cast(pl.Int64)


def fail(programme, days_later=0, error=ItscError):
    with pytest.raises(error) as caught:
        run_steps(programme.folder, APRIL + timedelta(days_later), misread)
    return caught.value


def test_an_unexpected_error_quotes_no_cell_outside_the_store(programme, webhook):
    programme.configure(alerting(webhook.url()))
    error = fail(programme)
    assert error.__context__ is None
    assert MARKER not in f"{traceback.format_exception(error)}{webhook.received}"
    assert "InvalidOperationError" in webhook.received[0]["message"]
    assert MARKER in (programme.folder / "store" / "last-failure.txt").read_text()


def test_a_failure_is_announced_once_and_again_after_a_recovery(programme, webhook):
    programme.configure(alerting(webhook.url()))
    fail(programme)
    fail(programme, 1)
    assert webhook.kinds() == ["run_failed"]
    post(programme)
    fail(programme, 2)
    assert len(set(webhook.keys())) == len(webhook.keys()) == 2


@pytest.mark.parametrize("slip", ["sensitivty = 0.9", "sensitivity = 0,9"])
def test_wrong_settings_are_announced_once_without_touching_the_store(programme, webhook, slip):
    right = alerting(webhook.url(), more="[quality]\nmin_count = 5")
    for times in (1, 2):
        programme.configure(right)
        post(programme)
        before = store_path(programme.folder).read_bytes()
        programme.configure(right.replace("sensitivity = 0.9", slip))
        fail(programme, error=UsageError)
        fail(programme, 1, error=UsageError)
        assert webhook.kinds() == ["run_failed"] * times
        assert store_path(programme.folder).read_bytes() == before


def test_a_damaged_store_is_announced_as_soon_as_the_recipient_is_up(programme, webhook):
    programme.configure(f'alerts.to = "{webhook.url()}"\n{GOAL}{CAD}')  # with no [alerts] heading
    post(programme)
    store_path(programme.folder).write_bytes(b"damaged" * 9000)
    webhook.refuses = lambda path, message: True
    fail(programme)
    webhook.refuses = lambda path, message: False
    fail(programme)
    fail(programme)
    [message] = webhook.received
    assert "itsc restore" in message["message"]


def test_a_folder_that_is_no_programme_is_left_alone(tmp_path, cli):
    assert cli("run", tmp_path).code == cli("serve", tmp_path).code == 2
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("setting", "hint"),
    [
        ('[schedule]\nmonitor = "daily"', "0 6 * * *"),
        ('[schedule]\nmonitor = "0 25 * * *"', "0 6 * * *"),
        ('[schedule]\nreport = "0 6 31 2 *"', "0 6 * * *"),
        ('[schedule]\ncheck = "0 0 6 * * *"', "0 6 * * *"),
        ('[schedule]\ntimezone = "Dhaka"', "Asia/Dhaka"),
        ('[schedule]\ntimezone = "Asia"', "Asia/Dhaka"),
        ('[[quality.expect]]\ncheck = "failed_runs"\nmax = 5', "0.05, not 5"),
        ('[[quality.expect]]\ncheck = "turnaround"\nmin = 5\nmax = 2', "min is above max"),
        ('[[quality.expect]]\ncheck = "failures"', "failed_runs"),
    ],
)
def test_a_wrong_setting_is_refused_with_the_remedy(programme, cli, setting, hint):
    programme.configure(alerting(more=setting))
    done = cli("run", programme.folder)
    assert done.code == 2
    assert hint in done.err


def test_a_disk_that_takes_nothing_is_announced_once(programme, webhook, monkeypatch, tmp_path):
    monkeypatch.setattr(failures, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    programme.configure(alerting(webhook.url()))
    store = programme.folder / "store"
    for _ in range(2):
        store.touch()  # so that nothing can be made in it
        for _ in range(2):
            with pytest.raises(ItscError):
                run_steps(programme.folder, APRIL, deliver)
        store.unlink()
        run_steps(programme.folder, APRIL, deliver)
        shutil.rmtree(store)
    assert webhook.kinds() == ["run_failed"] * 2
