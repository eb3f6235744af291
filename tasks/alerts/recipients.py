"""Sends plain text through Apprise. An address can hold a password, so none is shown or kept."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from itsc.tasks.context import digest_of

if TYPE_CHECKING:
    from apprise import NotifyBase

# A service that takes fewer characters than this, such as SMS, gets the title and the key.
SHORT = 500


class Message(NamedTuple):
    key: str
    title: str
    body: str
    attachment: Path | None = None


@dataclass(frozen=True, repr=False)
class Recipient:
    digest: str
    label: str
    service: "NotifyBase | None" = None
    fault: str = "did not take the message. Check the address, its password and the connection"

    def send(self, programme: str, message: Message) -> str | None:
        """What went wrong, if anything."""
        if self.service is not None and _notify(self.service, programme, message):
            return None
        return f"{self.label} {self.fault}."


def recipients_of(addresses: Sequence[str]) -> list[Recipient]:
    # Apprise's own log lines can quote an address or a server's reply.
    logging.getLogger("apprise").propagate = False
    numbered = {address: number for number, address in enumerate(addresses, 1)}
    return [each for address, number in numbered.items() for each in _resolve(address, number)]


def _resolve(address: str, number: int) -> Iterator[Recipient]:
    from apprise import Apprise

    # Taken as written, so that a new password in the environment is not a new recipient.
    digest, label = digest_of(address), f"Address {number} under [alerts]"
    if unset := [name for name in re.findall(r"\$\{(\w+)\}", address) if not os.environ.get(name)]:
        yield Recipient(digest, label, fault=f"needs the environment variable {unset[0]}")
        return
    url = os.path.expandvars(address).strip()
    service = Apprise.instantiate(url)
    if service is None:
        yield Recipient(digest, label, fault="is not a URL that Apprise can use")
    elif url.startswith("mailto") and len(mailboxes := getattr(service, "targets", ())) > 1:
        # One closed mailbox must not have the others sent the same alert every day.
        for place, mailbox in enumerate(mailboxes, 1):
            vars(alone := copy(service))["targets"] = [mailbox]
            yield Recipient(digest_of(address, mailbox), f"{label} (mailbox {place})", alone)
    else:
        yield Recipient(digest, f"{label} ({service.service_name})", service)


def _notify(service: "NotifyBase", programme: str, message: Message) -> bool:
    from apprise import Apprise, NotifyFormat, OverflowMode

    body = f"Key: {message.key}"
    if service.body_maxlen >= SHORT:
        body = f"{message.body}\n\n{body}"
        service.overflow_mode = OverflowMode.SPLIT
    attachment = message.attachment if service.attachment_support else None
    sent = Apprise(service).notify(
        title=" ".join(f"{programme}: {message.title}".split()),
        body=body,
        body_format=NotifyFormat.TEXT,
        attach=attachment and attachment.resolve().as_uri(),
    )
    return bool(sent)
