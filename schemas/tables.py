"""The tables that a programme can export."""

from typing import Literal

TableName = Literal[
    "indicators", "summary", "recommendations", "alerts", "intake", "problems", "thresholds"
]
