import logging
import socket
import subprocess
import sys
import time
from base64 import b64decode
from urllib.parse import parse_qsl

import httpx
import pytest
from exports import settings_with, workbook
from operated import APRIL, run_steps
from programmes import CAD, GOAL, Programme
from stand_ins import TOKEN, Server, raw, whole

import itsc
from itsc.schemas.settings import load_settings, reading_settings
from itsc.tasks.context import open_programme
from itsc.tasks.exchange import downloads
from itsc.tasks.exchange.transport import redirected
from itsc.tasks.exchange.troubles import standing_troubles
from itsc.tasks.ingest.step import ingest
from itsc.tasks.link.episodes import link
from itsc.text.catalogue import say

SECRET = "URLS3CRET"
HEADER = b"Client,screened_on,score\r\n"
ROWS = [b"P%d,2025-03-02,%d\r\n" % (n, 40 + n) for n in range(30)]
TABLE = HEADER + b"".join(ROWS)
HALF = HEADER + b"".join(ROWS[:15])


def fetching(server, more="", path=f"/data.csv?key={SECRET}"):
    source = f'url = "{server.url}{path}"\ntoken_env = "FORM_TOKEN"\n{more}'
    return f'{GOAL}{CAD}[sources.vans]\ncolumns = {{ person_id = "Client" }}\n{source}\n'


@pytest.fixture(autouse=True)
def _token(monkeypatch):
    monkeypatch.setenv("FORM_TOKEN", f" {TOKEN}\n")


@pytest.fixture
def server():
    with Server(whole(TABLE)) as running:
        yield running


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Programme(tmp_path_factory.mktemp("downloads") / "programme")


@pytest.fixture
def fetch(shared, server):
    """Downloads over a good copy, and gives the code of what went wrong, if anything did."""
    copy = shared.folder / "inbox" / "vans.csv"
    copy.write_bytes(TABLE)

    def call(more=""):
        shared.configure(fetching(server, more))
        with open_programme(shared.folder, APRIL) as programme:
            downloads.download(programme)
            troubles = standing_troubles(programme)
        for trouble in troubles:
            assert copy.read_bytes() == TABLE
            assert not any(each in say(trouble) for each in (TOKEN, SECRET, "127.0.0.1"))
        return troubles[0].figures["cause"]["code"].partition(".")[2] if troubles else None

    call.copy = copy
    return call


def test_a_table_is_read_as_saved_again_and_an_outage_is_alerted_once(
    programme, server, cli, caplog
):
    caplog.set_level(logging.DEBUG)
    programme.configure(fetching(server))
    programme.save("lab.csv", "person_id,tested_on,result", "P1,2025-03-02,Negative")

    def step():
        return run_steps(programme.folder, APRIL, downloads.download, ingest, link)

    step()
    server.answer = whole(TABLE.replace(ROWS[3], b""))
    step()
    assert itsc.export(programme.folder, "cascade")["screened"].sum() == 29

    server.answer = whole(f"Bad token {TOKEN}", 401)
    done = cli("run", programme.folder, "--as-of", APRIL)
    assert (done.code, done.out.count("Alert: The download of vans failed")) == (0, 1)
    assert "refused the token in FORM_TOKEN (HTTP 401). It may have expired" in done.err
    again = step()
    assert (again.alerts, len(again.warnings)) == ([], 1)
    assert "FORM_TOKEN" in cli("status", programme.folder).out
    assert itsc.export(programme.folder, "cascade")["screened"].sum() == 29

    server.answer = whole(TABLE)
    assert step().warnings == []
    server.answer = whole("", 401)
    assert [alert.kind for alert in step().alerts] == ["download_failed"]

    kept = [
        path for path in programme.folder.rglob("*") if path.is_file() and path.suffix != ".toml"
    ]
    told = [
        done.out,
        done.err,
        caplog.text,
        str(itsc.export(programme.folder, "recommendations").rows()),
    ]
    for content in [*(path.read_bytes() for path in kept), *map(str.encode, told)]:
        assert not any(each.encode() in content for each in (TOKEN, SECRET, server.url))


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (whole("<!DOCTYPE html><html><form>a,b,c\n1,2,3</form></html>\n"), "web_page"),
        (whole(f'{{"error": "bad, very, bad {TOKEN}"}}'), "json"),
        (whole("ERROR: You do not have permissions to use the API"), "not_a_table"),
        (whole("[]"), "not_a_table"),
        (whole(""), "no_rows"),
        (whole("\n"), "no_rows"),
        (whole(HEADER), "no_rows"),
        (whole("status,code,detail\nerror,7,expired\n"), "unreadable"),
        (whole(TABLE.replace(b"2025-03-02", b"soon")), "unreadable"),
        (whole("", 403), "token_refused"),
        (whole(TABLE, 503), "bad_status"),
        (whole(HALF, 206), "bad_status"),
        (b"", "cut_off"),
        (raw(HALF, **{"Content-Length": len(TABLE)}), "cut_off"),
        (raw(b"%x\r\n%b\r\n" % (len(HALF), HALF), **{"Transfer-Encoding": "chunked"}), "cut_off"),
        (raw(HALF), "cut_off"),
        (raw(HEADER + b"Q1,2025-03-02,4\n" + HALF[len(HEADER) :]), "may_be_cut_off"),
        (raw(HEADER + b"".join(ROWS[:0:-1])), "may_be_cut_off"),
        (raw(HEADER + b"Q1,2025-03-02,4"), "cut_off"),
        (whole(HALF[:-3]), "cut_off"),
        (whole(HEADER + b"Q1,2025-03-02,4\nQ2,2025-0"), "cut_off"),
        (whole(workbook(a=[["Client", "screened_on", "score"]] * 9)[:-200]), "not_a_table"),
        (whole("", 302, Location="/again"), "redirected"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_answer_never_replaces_the_last_copy(fetch, server, answer, fault):
    server.answer = answer
    assert fetch() == fault


@pytest.mark.parametrize(
    "answer",
    [
        whole(TABLE.strip()),
        whole(TABLE[: -len(ROWS[-1])]),
        raw(TABLE.replace(ROWS[3], b"")),
        raw(TABLE.replace(ROWS[-1], b"Q1,2025-03-02,4\n")),
        raw(workbook(a=[["Client", "screened_on", "score"], ["P1", "2025-03-02", 5]])),
    ],
    ids=[
        "no last line break",
        "last row deleted",
        "no length given",
        "last row edited",
        "workbook",
    ],
)
def test_a_whole_table_replaces_it(fetch, server, answer):
    server.answer = answer
    assert fetch() is None
    assert fetch.copy.read_bytes() == answer.partition(b"\r\n\r\n")[2]


def test_the_same_table_is_not_saved_again(fetch):
    before = fetch.copy.stat().st_mtime_ns
    assert (fetch(), fetch.copy.stat().st_mtime_ns) == (None, before)


def test_a_first_table_with_unknown_columns_is_kept_so_that_a_mapping_is_suggested(fetch, server):
    fetch.copy.unlink()
    server.answer = whole("Who,When,Reading\nP1,2025-03-02,5\n")
    assert (fetch(), fetch.copy.exists()) == (None, True)


@pytest.mark.parametrize(
    ("start", "drop"),
    [(b"", b""), (b"HTTP/1.1 200 OK\r\nX: ", b"x"), (raw(HEADER), ROWS[0])],
    ids=["silence", "headers", "body"],
)
def test_a_silent_or_trickling_server_cannot_hold_the_run(fetch, server, start, drop):
    server.answer, began = server.dripping(start, drop), time.monotonic()
    assert fetch("timeout = 0.2") == "too_slow"
    assert time.monotonic() - began < 10


def test_an_endless_answer_is_dropped_at_the_limit(fetch, server, monkeypatch):
    monkeypatch.setattr(downloads, "MOST_BYTES", 1_000_000)
    server.answer = server.dripping(raw(HEADER), TABLE * 100, pause=0)
    assert fetch() == "too_large"


def test_no_server_and_no_token(fetch, server, monkeypatch):
    monkeypatch.setenv("FORM_TOKEN", f"{TOKEN}\nX: y")
    assert fetch() == "not_a_token"
    monkeypatch.delenv("FORM_TOKEN")
    assert (fetch(), server.requests) == ("variable_unset", [])
    monkeypatch.setenv("FORM_TOKEN", TOKEN)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server.url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert fetch() == "unreachable"


def test_each_system_is_asked_in_its_own_way(fetch, server):
    for more in ("", 'system = "kobo"', 'system = "dhis2"', 'system = "odk"\nusername = "a@b.org"'):
        assert fetch(more) is None
    assert fetch('system = "redcap"\nform = { content = "report", report_id = 7 }') is None
    plain, kobo, dhis2, odk, redcap = server.requests
    schemes = [each.headers["Authorization"] for each in (plain, kobo, dhis2, redcap)]
    assert schemes == [f"Bearer {TOKEN}", f"Token {TOKEN}", f"ApiToken {TOKEN}", None]
    assert dhis2.query == {"key": SECRET, "paging": "false"}
    assert (
        b64decode(odk.headers["Authorization"].removeprefix("Basic "))
        == f"a@b.org:{TOKEN}".encode()
    )
    form = {"token": TOKEN, "content": "report", "report_id": "7", "format": "csv"}
    assert (redcap.method, form.items() <= set(parse_qsl(redcap.body))) == ("POST", True)


def test_a_token_follows_a_redirect_only_within_its_server(fetch, server):
    with Server(whole(TABLE + ROWS[0])) as other:
        onward = {"/data.csv": "/export", "/export": f"{other.url}/file"}
        cookie = {"Set-Cookie": "session=1"}
        server.answer = lambda request: whole("", 307, Location=onward[request.path], **cookie)
        assert (fetch('system = "redcap"'), other.requests) == ("redirected", [])
        assert fetch('system = "kobo"') is None
    assert server.requests[-1].headers["Authorization"] == f"Token {TOKEN}"
    [headers] = [request.headers for request in other.requests]
    assert (headers["Authorization"], headers["Cookie"]) == (None, None)


def test_no_redirect_leads_from_https_to_http():
    here, there = (httpx.Request("GET", f"{each}://127.0.0.1/") for each in ("https", "http"))
    with pytest.raises(itsc.ItscError, match="cannot safely follow"):
        redirected(here, there)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (f'url = "http://example.org/{SECRET}"\ntoken_env = "T"', "never sent over plain http"),
        (f'url = "http://127.0.0.1.example.org/{SECRET}"\ntoken_env = "T"', "plain http"),
        (f'url = "https://me:{SECRET}@example.org/"', "take the password out"),
        (f'url = "example.org/{SECRET}"', "whole address"),
        (f'url = "https://example.org:{SECRET}/"', "whole address"),
        (f'token_env = "{SECRET}0123456789ABCDEF0123456"', "name of an environment variable"),
        (f'token = "{SECRET}"', 'Did you mean "token_env"'),
        (f'system = "redcap"\nform = {{ token = "{SECRET}" }}', "environment variable"),
        ('url = "https://example.org"\npattern = "../*.csv"', "plain file name"),
        ('url = "https://example.org"\n[sources.A]\nurl = "https://example.org"', "two downloads"),
    ],
)
def test_unsafe_settings_are_refused_without_being_quoted(programme, lines, words):
    programme.configure(f"{GOAL}{CAD}[sources.a]\n{lines}")
    with pytest.raises(itsc.UsageError, match=words) as refused:
        load_settings(programme.folder)
    assert SECRET not in str(refused.value)


def test_a_new_address_or_token_changes_nothing_that_is_stored():
    one, other = (
        settings_with(sources={"lab": {"url": f"https://{x}.example.org", "token_env": x}})
        for x in "ab"
    )
    assert reading_settings(one) == reading_settings(other)
    assert (one.model_dump_json(), repr(one)) == (other.model_dump_json(), repr(other))
    assert one.sources["lab"].pattern == "lab.csv"


def test_the_run_command_loads_no_http_library_until_it_has_an_address():
    check = "import itsc.cli.jobs, sys; assert 'httpx' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)
