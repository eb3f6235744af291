"""Shifts in the distribution of scores that no declared version accounts for.

Months are examined in order, each with only what came before it, so later data cannot move a
shift that has been found. The measure is the Kolmogorov-Smirnov distance: the most that any
threshold's flagged share has moved.
"""

from dataclasses import dataclass
from datetime import date
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from itsc.schemas.recommendation import Drift
from itsc.stats.arrays import Floats

Indices = NDArray[np.intp]

# Smaller distances are ordinary changes in who comes, however many people show them.
PROGRAMME_FLOOR = 0.08
SITE_FLOOR = 0.12
NEW_SITES_FLOOR = 0.25
# Months pooled in one comparison. A small site needs several to show anything.
WINDOWS = (1, 2, 3, 6)
# Per comparison: 1% over two years.
FALSE_ALARM = 0.01 / 24 / len(WINDOWS)
# A shift must also be this many times the usual distance between neighbouring months.
TIMES_USUAL = 3
# When this share of people are at sites that have shifted, it is the programme that has.
MOST = 0.8


@dataclass(frozen=True)
class _Scores:
    sites: list[str]
    months: list[date]
    below: Floats  # months x sites x steps: people at or below the step


@dataclass(frozen=True)
class _Gap:
    """Later people against earlier ones, for each site or for the programme."""

    shift: Floats  # in the flagged share, at the threshold where it moved most
    size: Floats  # effective number of people

    def strength(self, floor: Floats | float, comparisons: int = 1) -> Floats:
        """Zero unless the shift exceeds chance and the floor together.

        By chance, P(shift > d) <= 2 exp(-2 * size * d^2) (Dvoretzky, Kiefer and Wolfowitz 1956).
        """
        chance = np.log(2 * comparisons / FALSE_ALARM) / 2 / np.maximum(self.size, 1e-9)
        return np.where(self.shift**2 > chance + floor**2, self.shift**2 * self.size, 0)

    @property
    def beyond_chance(self) -> Floats:
        # The mean squared distance between like samples is pi^2 / 12 over their size.
        excess = self.shift**2 - np.pi**2 / 12 / np.maximum(self.size, 1e-9)
        return np.sqrt(np.maximum(excess, 0))


def find_drifts(timeline: pl.DataFrame, *, explained: tuple[date, ...] = ()) -> tuple[Drift, ...]:
    """Every lasting or sudden shift, oldest first, with at most one starting in any month."""
    scores = _scores(timeline)
    found: dict[int, dict[int | None, float]] = {}
    for start, site, shift in _Watch(scores.below).shifts():
        found.setdefault(start, {})[site] = shift
    drifts = []
    for start, shifts in sorted(found.items()):
        since = scores.months[start]
        sites = () if None in shifts else tuple(sorted(scores.sites[s or 0] for s in shifts))
        shift = shifts.get(None) or max(shifts.values(), key=abs)
        # A change late in one month may show only in the next.
        known = any(abs(_ordinal(day) - _ordinal(since)) <= 1 for day in explained)
        drifts.append(Drift(since, sites, shift, known))
    return tuple(drifts)


def superseded(timeline: pl.DataFrame, drifts: tuple[Drift, ...]) -> pl.DataFrame:
    """The site-months from before a drift, which no longer describe the programme."""
    outdated = pl.lit(False)
    for drift in drifts:
        affected = pl.col("site").is_in(drift.sites) if drift.sites else pl.lit(True)
        mixed = _began_midway(timeline.filter(affected), drift.since)
        month = pl.col("month")
        outdated |= affected & (month <= drift.since if mixed else month < drift.since)
    return timeline.select("site", "month").unique().filter(outdated).sort("site", "month")


class _Watch:
    """Walks through the months, comparing each site with its own past since its last shift."""

    def __init__(self, below: Floats) -> None:
        self.running = np.concatenate([np.zeros((1, *below.shape[1:])), below.cumsum(axis=0)])
        self.sites = np.arange(below.shape[1])
        self.start = np.zeros_like(self.sites)
        neighbours = list(pairwise(below))
        self.site_steps = [_by_site(*pair) for pair in neighbours]
        self.programme_steps = [_within_sites(*pair) for pair in neighbours]

    def shifts(self) -> list[tuple[int, int | None, float]]:
        """The first month, site (None for the programme) and size of each shift."""
        found: list[tuple[int, int | None, float]] = []
        for end in range(2, len(self.running)):
            firsts = [end - window for window in WINDOWS if window < end]
            shifted = self._sites_shifted(firsts, end)
            steady = np.setdiff1d(self.sites, list(shifted))
            people = self.running[end, :, -1] - self.running[end - 1, :, -1]
            mostly = people[steady].sum() < (1 - MOST) * people.sum()
            # One site's shift must not be taken for everyone's.
            whole = self._programme_shifted(firsts, end, self.sites if mostly else steady)
            if whole:
                found.append((whole[0], None, whole[1]))
                # The first month may mix old and new, so the next comparison leaves it out.
                self.start = np.maximum(self.start, whole[0] + 1)
                continue
            for site, (first, shift) in shifted.items():
                found.append((first, site, shift))
                self.start[site] = first + 1
        return found

    def _split(self, first: int, end: int, sites: Indices) -> tuple[Floats, Floats]:
        at_first = self.running[first, sites]
        before = at_first - self.running[np.minimum(self.start[sites], first), sites]
        return before, self.running[end, sites] - at_first

    def _sites_shifted(self, firsts: list[int], end: int) -> dict[int, tuple[int, float]]:
        gaps = [_by_site(*self._split(first, end, self.sites)) for first in firsts]
        floor = np.maximum(SITE_FLOOR, TIMES_USUAL * _usual(self.site_steps[: end - 2]))
        strength = np.array([gap.strength(floor, len(self.sites)) for gap in gaps])
        best = strength.argmax(axis=0)
        return {
            int(site): (firsts[best[site]], float(gaps[best[site]].shift[site]))
            for site in np.flatnonzero(strength.any(axis=0))
        }

    def _programme_shifted(
        self, firsts: list[int], end: int, sites: Indices
    ) -> tuple[int, float] | None:
        usual = TIMES_USUAL * _usual(self.programme_steps[: end - 2])
        candidates = []
        for first in firsts:
            before, after = self._split(first, end, sites)
            gap, floor = _within_sites(before, after), PROGRAMME_FLOOR
            # A van may never return to a site, and then only the totals can be compared.
            if after[before[:, -1] > 0, -1].sum() < (1 - MOST) * after[:, -1].sum():
                gap, floor = _by_site(before.sum(axis=0), after.sum(axis=0)), NEW_SITES_FLOOR
            strength = float(gap.strength(np.maximum(floor, usual)))
            candidates.append((strength, first, float(gap.shift)))
        strength, first, shift = max(candidates)
        return (first, shift) if strength else None


def _scores(timeline: pl.DataFrame) -> _Scores:
    rows = timeline.filter(~pl.col("excluded"))
    # A school campaign lowers scores without anything being wrong.
    adults = rows.filter(pl.col("child").ne_missing(True))
    rows = (rows if adults.is_empty() else adults).with_columns(pl.col("site").fill_null(""))
    sites, months = (rows[name].unique().sort().to_list() for name in ("site", "month"))
    month, site, step = rows.select(pl.col("month", "site", "step").rank("dense") - 1).to_numpy().T
    people = np.zeros((len(months), len(sites), max(1, rows["step"].n_unique())))
    np.add.at(people, (month, site, step), rows["screened"].to_numpy())
    return _Scores(sites, months, people.cumsum(axis=-1))


def _differences(before: Floats, after: Floats) -> tuple[Floats, Floats]:
    earlier, later = before[..., -1:], after[..., -1:]
    size = earlier * later / np.maximum(earlier + later, 1)
    return before / np.maximum(earlier, 1) - after / np.maximum(later, 1), size[..., 0]


def _largest(differences: Floats) -> Floats:
    most, least = differences.max(axis=-1), differences.min(axis=-1)
    return np.asarray(np.where(most >= -least, most, least))


def _by_site(before: Floats, after: Floats) -> _Gap:
    differences, size = _differences(before, after)
    return _Gap(_largest(differences), size)


def _within_sites(before: Floats, after: Floats) -> _Gap:
    """The sites' own shifts averaged, so that sites opening, closing or growing shift nothing."""
    differences, size = _differences(before, after)
    return _Gap(_largest(size @ differences / max(size.sum(), 1e-9)), np.asarray(size.sum()))


def _usual(steps: list[_Gap]) -> Floats | float:
    # With fewer months, an earlier shift could pass for the usual movement.
    if len(steps) < 5:
        return 0.0
    return np.asarray(np.median([gap.beyond_chance for gap in steps[-12:]], axis=0))


def _began_midway(timeline: pl.DataFrame, since: date) -> bool:
    """Whether the first month of a drift is unlike the months that followed it."""
    below = _scores(timeline.filter(pl.col("month") >= since)).below
    if len(below) < 2:
        return False
    return bool(_within_sites(below[0], below[1:4].sum(axis=0)).strength(PROGRAMME_FLOOR / 2))


def _ordinal(day: date) -> int:
    return day.year * 12 + day.month
