"""An alert is a value: the same facts always give the same key, so it is raised once."""

from dataclasses import dataclass
from typing import Literal

from itsc.schemas.messages import Message

AlertKind = Literal[
    "threshold_change",
    "new_version",
    "score_drift",
    "capacity",
    "stock_out",
    "other_threshold",
    "feed_silent",
    "data_quality",
    "run_failed",
    "download_failed",
    "dhis2",
]


@dataclass(frozen=True)
class Alert:
    kind: AlertKind
    about: tuple[object, ...]  # the same in every release, or old alerts would be raised again
    message: Message  # its code has a `.title` and a `.body`

    @property
    def key(self) -> str:
        return ":".join(map(str, (self.kind, *self.about)))
