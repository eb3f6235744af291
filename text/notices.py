"""An alert, or the managers' report, as it is sent."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from itsc.schemas.messages import Message
from itsc.text.catalogue import say


@dataclass(frozen=True)
class Notice:
    key: str
    message: Message
    raised_on: date | None = None
    attachment: Path | None = None

    @property
    def kind(self) -> str:
        return self.key.partition(":")[0]

    @property
    def title(self) -> str:
        return say(f"{self.message.code}.title", **self.message.figures)

    @property
    def body(self) -> str:
        return say(f"{self.message.code}.body", **self.message.figures)
