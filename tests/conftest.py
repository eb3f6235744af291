import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings
from listeners import Mail, Webhook
from programmes import Programme

from itsc.cli.main import main
from itsc.reports.charts.drawing import drawing_in_background

# With this set, `itsc run` would go to the developer's own server.
os.environ.pop("PREFECT_API_URL", None)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def one_drawing_process():
    """Each of hundreds of runs would otherwise spend a second starting its own."""
    with drawing_in_background():
        yield


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the published cohorts are not beside this checkout")
    return folder


@pytest.fixture(scope="module")
def browser():
    from chromium import chromium  # noqa: PLC0415 (Playwright)

    with chromium() as launched:
        yield launched


@pytest.fixture
def cli(capsys):
    """Calls the command line, and gives back its exit code and both streams."""

    def call(*arguments):
        code = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return call


@pytest.fixture
def programme(tmp_path):
    return Programme(tmp_path / "programme")


@pytest.fixture
def webhook():
    hook = Webhook()
    yield hook
    hook.stop()


@pytest.fixture
def mail():
    server = Mail()
    yield server
    server.stop()
