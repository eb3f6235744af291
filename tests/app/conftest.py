import shutil
from contextlib import ExitStack, nullcontext

import pytest
from officer import Officer, app_in_thread
from programmes import Programme

import itsc
from itsc.tasks import publish


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ITSC_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def no_reports(monkeypatch):
    """Writing them takes most of a run's time."""
    monkeypatch.setattr(publish, "write_reports", lambda *_: [])
    monkeypatch.setattr("itsc.flows.pipeline.drawing_in_background", nullcontext)


@pytest.fixture(scope="session")
def _run_once(tmp_path_factory):
    programme = Programme(tmp_path_factory.mktemp("app") / "programme")
    programme.screen(3, people=6000)
    lab = ["25030007,2025-03-28,Positive", "OPD-1,2025-03-20,Negative", "OPD-2,2025-03-20,Negative"]
    programme.save("lab.csv", "person_id,tested_on,result", *lab)
    programme.save(
        "slip.csv", "person_id,screened_on,score", "<b>S1,2025-03-02,610", "S2,2025-03-02,5"
    )
    itsc.run(programme.folder)
    return programme.folder


@pytest.fixture
def folder(_run_once, tmp_path):
    """A programme that has been run, with a near match, two strangers' results and a bad score."""
    return shutil.copytree(_run_once, tmp_path / "programme")


@pytest.fixture
def visit(browser):
    """Opens a link in a fresh browser. Any complaint then fails the test."""
    officers = []

    def open_link(link, **options):
        context = browser.new_context(viewport={"width": 1280, "height": 640}, **options)
        officers.append(Officer(context, link))
        return officers[-1]

    yield open_link
    for officer in officers:
        officer.tab.context.close()
    assert [complaint for officer in officers for complaint in officer.complaints] == []


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda folder: stack.enter_context(app_in_thread(folder))


@pytest.fixture
def open_app(serve, visit):
    return lambda folder, **options: visit(serve(folder).launch.link, **options)
