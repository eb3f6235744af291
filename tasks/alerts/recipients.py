"""Sends plain text through Apprise. An address can hold a password, so none is shown or kept."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat, OverflowMode

from itsc.schemas.messages import Message
from itsc.tasks.context import digest_of
from itsc.tasks.deadlines import within
from itsc.text.catalogue import say
from itsc.text.notices import Notice

# A service that takes fewer characters than this, such as SMS, gets the title and the key.
SHORT = 500
# The longest that one message may take, and one with the brief, on a slow line.
SECONDS, SECONDS_TO_ATTACH = 30, 90
VARIABLE = re.compile(r"\$\{(\w+)\}")


@dataclass(frozen=True, repr=False)
class Recipient:
    digest: str
    label: Message
    service: NotifyBase | None = None
    fault: Message | None = None  # why it has no service

    def send(self, programme: str, notice: Notice) -> Message | None:
        """What went wrong, if anything."""
        if self.service is not None and _notify(self.service, programme, notice):
            return None
        return self.fault or Message("delivery.not_taken", recipient=self.label)


def recipients_of(addresses: Sequence[str]) -> list[Recipient]:
    # Apprise's own log lines can quote an address or a server's reply.
    logging.getLogger("apprise").propagate = False
    numbered = {address: number for number, address in enumerate(addresses, 1)}
    return [each for address, number in numbered.items() for each in _resolve(address, number)]


def _resolve(address: str, number: int) -> Iterator[Recipient]:
    # Taken as written, so that a new password in the environment is not a new recipient.
    digest, label = digest_of(address), Message("delivery.address", number=number)
    if unset := [name for name in VARIABLE.findall(address) if not os.environ.get(name)]:
        fault = Message("delivery.variable_unset", recipient=label, variable=unset[0])
        yield Recipient(digest, label, fault=fault)
        return
    # On Windows, os.path.expandvars reads % and ' as cmd does, and both are common in a URL.
    url = VARIABLE.sub(lambda found: os.environ[found[1]], address).strip()
    # Apprise's own time limit would leave a stalled send in a thread that the exit waits for.
    service = Apprise.instantiate(url, asset=AppriseAsset(service_timeout=0))
    if service is None:
        yield Recipient(digest, label, fault=Message("delivery.not_a_url", recipient=label))
    elif url.startswith("mailto") and len(mailboxes := getattr(service, "targets", ())) > 1:
        # One closed mailbox must not have the others sent the same alert every day.
        for place, mailbox in enumerate(mailboxes, 1):
            vars(alone := copy(service))["targets"] = [mailbox]
            label = Message("delivery.mailbox", number=number, mailbox=place)
            yield Recipient(digest_of(address, mailbox), label, alone)
    else:
        label = Message("delivery.service", number=number, service=str(service.service_name))
        yield Recipient(digest, label, service)


def _notify(service: NotifyBase, programme: str, notice: Notice) -> bool:
    body = say("delivery.key", key=notice.key)
    if service.body_maxlen >= SHORT:
        body = f"{notice.body}\n\n{body}"
        service.overflow_mode = OverflowMode.SPLIT
    attachment = notice.attachment if service.attachment_support else None
    send = partial(
        Apprise(service).notify,
        title=" ".join(say("delivery.subject", programme=programme, title=notice.title).split()),
        body=body,
        body_format=NotifyFormat.TEXT,
        # Not as a URI: Apprise would read file:///C:/north as the path /C:/north.
        attach=attachment and str(attachment.resolve()),
    )
    try:
        return bool(within(SECONDS_TO_ATTACH if attachment else SECONDS, send, "itsc-alert"))
    except TimeoutError:
        return False
