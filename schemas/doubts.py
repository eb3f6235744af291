"""Reasons not to believe a programme's counts."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

Cause = Literal[
    "store_rebuilt",
    "unknown_wording",
    "lab_as_site",
    "ids_reused",
    "unlinked",
    "unread_scores",
    "flagged_only",
    "tested_only",
    "low_scores_missing",
    "positives_only",
    "pools",
    "clinical_diagnoses",
    "results_ignore_scores",
    "no_symptoms",
]
# These leave people out, but do not touch the results of those who were flagged.
OF_THE_UNFLAGGED: frozenset[Cause] = frozenset(
    {"flagged_only", "tested_only", "low_scores_missing"}
)


@dataclass(frozen=True)
class Doubt:
    cause: Cause
    first: date  # of the months affected
    last: date
    sites: tuple[str, ...] = ()  # none if it is all of them
    # What shows it: so many, of so many. Each cause says of what.
    part: int = 0
    whole: int = 0
