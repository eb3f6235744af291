"""The addresses under [alerts]: adding, removing, naming and testing them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote, urlencode

from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.schemas.settings import Settings, load_settings
from itsc.tasks.alerts.recipients import recipients_of
from itsc.tasks.context import digest_of
from itsc.tasks.programme.editing import change_settings
from itsc.text.notices import Notice

SSL_PORT = 465


def mail_address(
    server: str, port: int, sender: str, password: str, to: Sequence[str], *, user: str = ""
) -> str:
    """An Apprise URL. A password is never sent unencrypted."""
    query = {"smtp": server, "from": sender, "to": ",".join(to)}
    query |= {"mode": "ssl"} if port == SSL_PORT else {}
    query |= {"user": user or sender, "pass": password} if password else {}
    scheme = "mailtos" if password or port == SSL_PORT else "mailto"
    return f"{scheme}://{quote(server, safe='')}:{port}?{urlencode(query, quote_via=quote)}"


def add_address(folder: Path, address: str) -> None:
    for recipient in recipients_of([address]):
        if recipient.fault and recipient.fault.code == "delivery.not_a_url":
            raise UsageError("editing.not_an_address")
    addresses = dict.fromkeys([*load_settings(folder).alerts.to, address])
    change_settings(folder, {("alerts", "to"): list(addresses)})


def remove_address(folder: Path, digest: str) -> None:
    kept = [each for each in load_settings(folder).alerts.to if digest_of(each) != digest]
    change_settings(folder, {("alerts", "to"): kept or None})


def described(settings: Settings) -> dict[str, tuple[str, list[str]]]:
    """By digest, each address's service and any mailboxes, and nothing that could be a secret."""
    found = {}
    for address in settings.alerts.to:
        services = [each.service for each in recipients_of([address]) if each.service is not None]
        is_mail = address.startswith("mailto")
        mailboxes = [to for each in services if is_mail for _, to in vars(each)["targets"]]
        found[digest_of(address)] = (str(services[0].service_name) if services else "", mailboxes)
    return found


def send_test(settings: Settings) -> Iterator[tuple[bool, Message]]:
    """For each recipient, whether it took the message, and what to say of that."""
    for recipient in recipients_of(settings.alerts.to):
        fault = recipient.send(settings.name, Notice("test", Message("alerts.test")))
        yield not fault, fault or Message("delivery.taken", recipient=recipient.label)
