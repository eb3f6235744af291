"""What a user would do with the zip. `.ci/windows` builds it, and then runs these."""

import json
import shutil
import stat
import time
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest

HOLD = "import sys; held = [open(p) for p in sys.argv[1:]]; print('held', flush=True); input()"
DETACHED = """
import subprocess, sys
sys.exit(subprocess.call(sys.argv[1:], creationflags=subprocess.DETACHED_PROCESS))
"""
IMPORT_ALL = """
import importlib, pkgutil, ssl, sqlite3, sys, itsc, polars
for module in pkgutil.walk_packages(itsc.__path__, "itsc."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
ssl.create_default_context()
assert all(path.startswith(sys.prefix) for path in sys.path), sys.path
assert sys.flags.isolated and sys.flags.no_site
print(polars._plr.RUNTIME_REPR)
"""


@pytest.fixture(scope="module")
def demo(wine):
    said = wine.run("cmd", "/c", "itsc.cmd", "demo", r"C:\demo", folder=wine.unzipped)
    return wine.path(r"C:\demo"), said


@pytest.fixture
def folder(wine, demo, request):
    """A copy of the demo, as Windows names it."""
    folder = wine.home / request.node.name[5:15] / "Région 100% #1"
    shutil.copytree(demo[0], wine.path(folder))
    return folder


@contextmanager
def held_open(wine, *paths):
    """As Excel and PDF readers do, in a way that lets nobody replace the files."""
    holder = wine.start(wine.python, "-c", HOLD, *paths)
    assert holder.stdout.readline() == "held\n"
    try:
        yield
    finally:
        holder.communicate("\n")


def send_to(wine, folder, address):
    with wine.path(folder / "programme.toml").open("a", encoding="utf-8") as settings:
        settings.write(f'\n[alerts]\nto = ["{address}"]\n')


def attached(mail):
    return [part.get_content() for each in mail.received for part in each.iter_attachments()]


def test_the_zip_does_not_say_where_it_was_built(archive):
    places = [str(Path(__file__).parents[1]).encode(), str(Path.home() / ".").encode() + b"/."]
    with ZipFile(archive) as files:
        names = [name for name in files.namelist() if ".dist-info/" in name or "/itsc/" in name]
        assert len(names) > 1000
        assert [name for name in names if any(map(files.read(name).__contains__, places))] == []


def test_every_module_loads_from_the_zip_alone_and_without_avx2(wine):
    said = wine.run(wine.python, "-c", IMPORT_ALL, PYTHONHOME=r"C:\other", PYTHONPATH=r"C:\other")
    assert said.split()[-1] == "rtcompat"


def test_the_demo_gives_advice_and_three_reports(demo):
    folder, said = demo
    assert "Lower the threshold" in said
    assert "Lower the threshold" in (folder / "reports/latest.html").read_text(encoding="utf-8")
    assert (folder / "reports/latest.pdf").read_bytes().startswith(b"%PDF")
    assert ZipFile(folder / "reports/latest.xlsx").testzip() is None


def test_the_new_brief_is_mailed_while_the_old_one_is_open(wine, folder, mail):
    send_to(wine, folder, mail.url("${MANAGER}").replace("@", "%40"))
    reports = wine.path(folder / "reports")
    (reports / "latest.html").unlink()
    (reports / "latest.pdf").write_text("old")
    export = folder / "inbox" / next(wine.path(folder / "inbox").iterdir()).name
    with held_open(wine, folder / "reports/latest.pdf", folder / "reports/latest.xlsx", export):
        said = wine.itsc("send-report", folder, MANAGER="manager@example.org")
    assert str(folder / "reports" / "latest.itsc-1.xlsx") in said
    assert mail.keys()[-1] == f"report:{date.today()}"
    assert attached(mail) == [(reports / f"{date.today()}.pdf").read_bytes()]


def test_lists_backups_and_the_store_are_private(wine, folder):
    # Wine shows an access list as a mode, and always adds the list of the folder above.
    for above in (wine.home, folder):
        wine.path(above).chmod(0o700)
    wine.path(folder / "store").chmod(0o755)
    wine.itsc("export", folder, "intake", "--output", "intake.csv")
    wine.itsc("lists", folder, "--output", "lists.xlsx")
    wine.itsc("backup", folder, "backup.zip")
    said = wine.itsc("restore", wine.home / "OneDrive" / "copy", "backup.zip")
    assert f'itsc run "{wine.home / "OneDrive" / "copy"}"' in said
    assert "is in OneDrive" in wine.itsc("status", wine.home / "OneDrive" / "copy")
    paths = [*(wine.home / n for n in ("lists.xlsx", "backup.zip", "intake.csv")), folder / "store"]
    is_public = [bool(wine.path(path).stat().st_mode & stat.S_IROTH) for path in paths]
    assert is_public == [False, False, True, False]


def test_scheduled_jobs_are_made_up_for_with_no_console(wine, folder, mail):
    send_to(wine, folder, mail.url())
    assert "is on" in wine.itsc("daily", "on", folder)
    # Wine keeps a task's settings, but neither its trigger nor its command.
    [task] = wine.path(r"C:\windows\system32\tasks").glob("itsc-*")
    assert "<StopIfGoingOnBatteries>false" in task.read_text(encoding="utf-8")
    kept = wine.path(folder / "store" / "timetable.json")
    command = json.loads(kept.read_bytes())["command"]
    assert command[0] == str(wine.python.with_name("pythonw.exe"))

    long_ago = dict.fromkeys(("monitor", "check", "report"), "2020-01-01T00:00:00Z")
    kept.write_text(json.dumps(json.loads(kept.read_bytes()) | {"done": long_ago}))
    # With no streams and no console, as Task Scheduler starts it.
    wine.run(wine.python, "-c", DETACHED, *command)
    done = json.loads(kept.read_bytes())["done"]
    assert [job for job in long_ago if not done[job] > "2021"] == []
    assert [brief[:4] for brief in attached(mail)] == [b"%PDF"]
    assert list(wine.path(folder / "store" / "checks").iterdir())

    assert "is off" in wine.itsc("daily", "off", folder)
    assert not task.exists()


def test_a_shared_file_gives_a_national_table(wine, folder):
    wine.path(country := folder.parent / "country").mkdir()
    wine.itsc("share", folder, "--output", country)
    wine.itsc("national", country, "--output", "national.json")
    rows = json.loads(wine.path(wine.home / "national.json").read_bytes())
    assert {row["programme"] for row in rows} == {"all", "Demo programme (synthetic data)"}


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.5)


@pytest.fixture(scope="module")
def browser(wine, tmp_path_factory):
    """Starts the launcher, and follows the link that Windows is asked to open."""
    opener = tmp_path_factory.mktemp("browser") / "xdg-open"
    opened = opener.with_suffix(".link")
    opener.write_text('#!/bin/sh\nprintf %s "$1" >"$0.link"\n')
    opener.chmod(0o700)
    launcher = wine.start(
        *("cmd", "/c", "Start itsc.cmd"),
        folder=wine.unzipped,
        PATH=f"{opener.parent}:{wine.environment['PATH']}",
        ITSC_HOME=str(wine.home / "itsc-programmes"),
    )
    link = launcher.stdout.readline().strip()
    assert link.startswith("http://127.0.0.1:"), link + launcher.communicate("\n")[0]
    wait_for(lambda: opened.exists() and opened.read_text() == link)
    origin = {"Origin": link.partition("/?")[0]}
    with httpx.Client(
        headers=origin, follow_redirects=True, timeout=300, trust_env=False
    ) as client:
        yield client, client.get(link).raise_for_status().url
    launcher.kill()


def when_run(client, page, screen):
    wait_for(lambda: not client.get(page.url.join("progress")).json()["busy"])
    return client.get(page.url.join(screen)).raise_for_status()


def test_the_launcher_opens_the_app_and_its_demo(browser):
    client, start = browser
    assert httpx.get(start, trust_env=False).status_code == 403
    assert "javascript" in client.get(start.join("../static/script.js")).headers["content-type"]
    page = when_run(client, client.post(start, data={"do": "demo"}), "decide")
    assert "Lower the threshold" in page.text
    assert client.get(page.url.join("report?as=pdf")).content.startswith(b"%PDF")


def test_a_programme_is_set_up_and_given_files_in_the_app(browser, demo):
    client, start = browser
    form = {"do": "save", "name": "Région Nord", "language": "fr", "algorithm": "cad"}
    form |= {"goal": "sensitivity", "target": "90", "subgroups": "site"}
    form |= {"product0": "DemoCAD", "version0": "1", "scale0": "100", "threshold0": "70"}
    page = client.post(start.join("new"), data=form).raise_for_status()
    exports = sorted((demo[0] / "inbox").iterdir())
    files = [("files", (f"reçu {path.name}", path.read_bytes())) for path in exports]
    page = client.post(page.url.join("files"), data={"do": "add"}, files=files).raise_for_status()
    assert f"reçu {exports[0].name}" in when_run(client, page, "files").text
    assert "Abaisser le seuil" in when_run(client, page, "decide").text
