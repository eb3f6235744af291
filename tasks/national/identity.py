"""Tells one region's files from another's.

Regions keep a template's name and reuse folder names, and a region may rename either or rebuild its
store. So two sets of counts are one region's when they share a name or a folder, and also their
history: the same first file, or the same scores in the same months.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import polars as pl

from itsc.schemas.counts import EVERYONE
from itsc.schemas.scores import GRID_STEPS
from itsc.schemas.shared import SharedCounts
from itsc.schemas.vocabulary import natural_key
from itsc.stats.arrays import Floats, total_by
from itsc.stats.estimation.borrowing import regular_steps

# Two samples' counts differ by a chi-square of 1 for each score. One sample's, corrected here and
# there, stay under this.
SAME_SAMPLE = 0.25
FEWEST_SCORES, MONTHS_COMPARED = 20, 3


@dataclass(frozen=True, repr=False)
class Arrival:
    source: str  # the file or folder, within the national one
    counts: SharedCounts
    received: float

    @property
    def recency(self) -> tuple[date, int, float]:
        return self.counts.month or date.min, self.counts.revision, self.received

    @cached_property
    def scores(self) -> dict[date, Floats]:
        """People at each step, by month."""
        found: dict[date, Floats] = {}
        for version in self.counts.versions:
            steps = regular_steps(np.array(version.thresholds), GRID_STEPS + 1)
            totals = version.timeline.group_by("month", "step").agg(pl.sum("screened"))
            for (month,), rows in totals.group_by("month"):
                people = total_by(steps[rows["step"]], rows["screened"].to_numpy(), GRID_STEPS + 1)
                found[month] = found.get(month, 0) + people
        return found


@dataclass(frozen=True, repr=False)
class Region:
    name: str  # which no other has
    counts: SharedCounts
    sources: tuple[str, ...]  # the latest first, which is the one that counts


def one_for_each_region(arrivals: list[Arrival]) -> list[Region]:
    groups: list[list[Arrival]] = []
    for arrival in sorted(arrivals, key=lambda each: each.recency, reverse=True):
        own = next((group for group in groups if any(_same(arrival, a) for a in group)), None)
        if own is None:
            groups.append([arrival])
        else:
            own.append(arrival)
    groups.sort(key=lambda group: (group[0].counts.folder, group[0].counts.origin or ""))
    names = _distinct_names([group[0].counts for group in groups])
    regions = [
        Region(name, group[0].counts, tuple(each.source for each in group))
        for name, group in zip(names, groups, strict=True)
    ]
    return sorted(regions, key=lambda region: natural_key(region.name))


def _same(one: Arrival, other: Arrival) -> bool:
    a, b = one.counts, other.counts
    named, placed = a.settings.name.casefold() == b.settings.name.casefold(), a.folder == b.folder
    if not (a.origin and b.origin):
        return named and placed  # one has not started
    return (named or placed) and (a.origin == b.origin or _same_scores(one, other))


def _same_scores(one: Arrival, other: Arrival) -> bool:
    months = sorted(one.scores.keys() & other.scores.keys())[:MONTHS_COMPARED]
    a, b = (np.array([each.scores[month] for month in months]) for each in (one, other))
    used = a + b > 0
    if used.sum() < FEWEST_SCORES:
        return False
    return bool(((a - b)[used] ** 2 / (a + b)[used]).mean() < SAME_SAMPLE)


def _distinct_names(regions: list[SharedCounts]) -> list[str]:
    """Each programme's own, or else its folder's, with a number if even that is shared."""
    uses = Counter(each.settings.name.casefold() for each in regions)
    taken, names = {EVERYONE, ""}, []
    for each in regions:
        name = each.settings.name if uses[each.settings.name.casefold()] == 1 else each.folder
        name = stem = name.strip() or each.folder
        number = 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem} ({number})"
        taken.add(name.casefold())
        names.append(name)
    return names
