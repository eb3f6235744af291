"""An alert, or the managers' report, as it is sent."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from itsc.schemas.languages import LanguageCode, speaking, spoken
from itsc.schemas.messages import Message
from itsc.text.catalogue import say


@dataclass(frozen=True)
class Notice:
    key: str
    message: Message
    raised_on: date | None = None
    attachment: Path | None = None
    language: LanguageCode = field(default_factory=spoken)

    @property
    def kind(self) -> str:
        return self.key.partition(":")[0]

    @property
    def title(self) -> str:
        return self._worded("title")

    @property
    def body(self) -> str:
        return self._worded("body")

    def _worded(self, part: str) -> str:
        with speaking(self.language):
            return say(f"{self.message.code}.{part}", **self.message.figures)
