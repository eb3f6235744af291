"""Cartridges to order for a month: the use to expect, and a margin for a busy month.

A forecast counts everyone who needs a test. Use is less by those who give no sample, and more by
the runs that are repeated.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from itsc.schemas.counts import RECENT_MONTHS, Group
from itsc.schemas.protocol import audited, referred
from itsc.schemas.recommendation import Forecast, Order
from itsc.stats.arrays import Floats
from itsc.stats.counts import Assumptions
from itsc.stats.decision.demand import (
    LATEST_MONTHS,
    TypicalMonth,
    as_flagged_today,
    monthly,
    whole_months,
)

# The margin, in errors of the forecast. Over the normal's 1.28, as the error is itself estimated.
MARGIN = 1.5
# Volume is taken to vary by this share, as firmly as if so many months had shown it.
USUAL_ERROR, PRIOR_MONTHS = 0.1, 2
# A launch or a holiday is not ordinary variation, and counts as an error of no more than this.
LARGEST_ERROR = 0.3
# Weights on the latest month: for a steady volume, and for one that has been moving.
STEADY, MOVING = 0.25, 0.7
# The second is taken when its errors are under this part of the first's.
CLEARLY_BETTER = 0.9
# Growth is carried forward when it is this many standard errors, over at least so many months.
GROWING, FEWEST_MONTHS = 1.5, 4
# The latest month's audit rate is a new practice when it is this many standard errors off.
NEW_RATE = 3
UPTAKE_MONTHS = 6
FEWEST_ASKED = 50


def cartridges_to_order(
    timeline: pl.DataFrame,
    assumptions: Assumptions,
    thresholds: Floats,
    in_force: Mapping[Group, float],
    now: Forecast,
    planned: Forecast,
) -> Order | None:
    """None for a second reader, whose scores no longer decide who is tested."""
    rows = timeline.filter("decided")
    if rows.is_empty() or rows["month"].max() != timeline["month"].max():
        return None
    month = TypicalMonth.of(rows, assumptions)
    past = whole_months(monthly(as_flagged_today(rows, thresholds, in_force), assumptions))
    past = past.tail(RECENT_MONTHS + 1)
    people, sent = past["people"].to_numpy(), (past["referred"] / past["people"]).to_numpy()
    runs = _runs(rows)
    usual, by_month = _uptake(rows.filter(referred(assumptions.algorithm)))
    picked = rows.filter(audited(assumptions.algorithm))
    in_audit = _uptake(picked)[0] if picked["screened"].sum() >= FEWEST_ASKED else usual
    swings = np.array([by_month.get(each, usual) / usual for each in past["month"]])

    def order(at: Forecast) -> tuple[float, int]:
        share = (sent + now.tests_saved - at.tests_saved).clip(0, 1)
        savings = month.savings
        # The rates of pooling have the repeated runs in them already.
        above = savings.for_the_referred(share) * usual * (runs if savings.referred == 1 else 1)
        others = (1 - share) * month.otherwise_tested * savings.unreferred * runs
        audit = at.audit_tests / max(month.people, 1) * in_audit * runs
        use = people * (above + others + audit)
        expected, error = _next_month(use, swings)
        return expected, _rounded_up(expected * (1 + MARGIN * error))

    # Devices and audit teams change on different days, and running out costs more than stock does.
    as_run = replace(month, audited=_audit_rate(past))
    stages = (
        replace(at, audit_tests=as_run.audit_tests(1 - at.tests_saved)) for at in (now, planned)
    )
    final, *earlier = map(order, (planned, *stages))
    use, cartridges = max(final, *earlier)
    return Order(round(use), cartridges, final[1], len(past))


def _runs(rows: pl.DataFrame) -> float:
    """Cartridges for each person tested singly."""
    lately = pl.col("month").is_in(rows["month"].unique().top_k(UPTAKE_MONTHS).implode())
    singly = rows.filter(lately, pool_cartridges=0)
    return max(float(singly["cartridges"].sum()) / max(float(singly["tested"].sum()), 1), 1)


def _uptake(asked: pl.DataFrame) -> tuple[float, dict[object, float]]:
    """The share tested in a usual month, and in each month whose results are in.

    The usual is the median, so that a stock-out does not shrink the next order.
    """
    months = asked.group_by("month").agg(pl.sum("screened", "tested", "pending")).sort("month")
    people, tested, pending = (months[n].to_numpy() for n in ("screened", "tested", "pending"))
    shares, settled = tested / people, pending <= 0.02 * people
    if not tested[settled].any():
        return min(float((tested + pending).sum() / max(people.sum(), 1)), 1) or 1, {}
    usual = float(np.median(shares[settled & (tested > 0)][-UPTAKE_MONTHS:]))
    return usual, dict(zip(months["month"].filter(settled), shares[settled], strict=True))


def _next_month(use: Floats, swings: Floats) -> tuple[float, float]:
    """By exponential smoothing, with its error as a share: the RMS of its past forecasts'.

    `swings` is each month's uptake against the usual, which adds to the error and not the level.
    """
    fits = []
    for weight in STEADY, MOVING:
        level, squares = float(use[0]), PRIOR_MONTHS * (USUAL_ERROR**2 + 1 / max(use[-1], 1))
        for seen, (each, swing) in enumerate(zip(use[1:], swings[1:], strict=True), start=2):
            squares += min(abs(each * swing / max(level, 1) - 1), LARGEST_ERROR) ** 2
            level += max(weight, 1 / seen) * (each - level)
        fits.append((level, math.sqrt(squares / (PRIOR_MONTHS + len(use) - 1))))
    steady, moving = fits
    level, error = moving if moving[1] < CLEARLY_BETTER * steady[1] else steady
    return max(level, _if_growing(use)), error


def _if_growing(use: Floats) -> float:
    """Next month on a straight line, which smoothing would lag behind. Zero without growth."""
    if len(use) < FEWEST_MONTHS:
        return 0
    (slope, next_month), covariance = np.polyfit(np.arange(-len(use), 0), use, 1, cov=True)
    return float(next_month) if slope > GROWING * math.sqrt(covariance[0, 0]) else 0


def _audit_rate(past: pl.DataFrame) -> float:
    """Of those not referred, the share now picked: of late, or last month if that differs."""
    recent = past.tail(LATEST_MONTHS)
    picked, below = recent["audited"], (recent["people"] - recent["referred"]).clip(1)
    usual = float(picked.sum()) / float(below.sum())
    expected = usual * below[-1]
    changed = abs(picked[-1] - expected) > NEW_RATE * math.sqrt(expected)
    return float(picked[-1] / below[-1]) if changed else usual


def _rounded_up(cartridges: float) -> int:
    """Cartridges come in tens."""
    unit = 100 if cartridges > 10_000 else 10
    return math.ceil(cartridges / unit) * unit
