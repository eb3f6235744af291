import pytest
from listeners import Mail, Webhook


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
