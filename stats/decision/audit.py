"""Audit plans that staff can follow at the van: every nth person, for at most two years."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from itsc.schemas.recommendation import AuditBand, AuditPlan, PoolingGain
from itsc.schemas.settings import Settings
from itsc.stats.arrays import Floats
from itsc.stats.decision.bands import EASY_TO_PICK, Bands, best_bands
from itsc.stats.decision.demand import USUAL_SHARE, Allowance, TypicalMonth
from itsc.stats.decision.posterior import Posterior
from itsc.stats.decision.rule import MIN_CASES, PRECISION
from itsc.stats.planning.pools import SINGLY, Pool

# A plan made before there are cases to size it by is looked at again after this many months.
FIRST_REVIEW = 3
USUAL_MONTHS = 6
# No plan runs longer than this.
LONGEST = 24
# A standing plan is kept unless a new one needs this share fewer cartridges for its precision,
WORTH_A_CHANGE = 0.2
# or it is under this part of the new one's size, or over the budget by more than a month varies.
TOO_SMALL, OVER_BUDGET = 0.5, 1.25
# Pools are worth a word if they are this many times as fast, and save this many months.
MUCH_FASTER, MONTHS_SAVED = 1.5, 3


def design_audit(
    posterior: Posterior,
    month: TypicalMonth,
    current: int,
    *,
    budget: float | None = None,
    precision: float = PRECISION,
    months: int | None = None,
    known_within: float = math.inf,
    previous: AuditPlan | None = None,
    pool: Pool = SINGLY,
    room: float = math.inf,
) -> AuditPlan | None:
    """The fullest audit within a month's cartridges or, without those, the least that is precise.

    `known_within` is the precision already reached. The bands of `previous` are kept while they
    are nearly as good, and within the `room` that a cap leaves. None when nobody is below the
    threshold.
    """
    bands = best_bands(posterior, month, current, pool)
    if bands is None:
        return None
    choices, months = bands.choices(), months and min(months, LONGEST)
    lacking = bands.lacking(precision, known_within)
    sized = posterior.estimate.confirmed >= MIN_CASES
    if budget is None and sized:
        too_slow = bands.information(choices) * (months or USUAL_MONTHS) < lacking
        every = choices[min(int(too_slow.sum()), len(choices) - 1)]
    else:
        every = bands.fullest_within(budget or USUAL_SHARE * bands.people.sum())
    if previous and previous.pool_size == pool.size:
        kept = _standing(previous, posterior, month, bands, every, budget)
        if kept and kept[0].tests(kept[1]) <= room:
            bands, every = kept
    # Neighbouring bands at one rate are one instruction.
    distinct = np.append(np.diff(every) != 0, True)
    bands = Bands.of(posterior, month, (0, *np.array(bands.edges[1:])[distinct].tolist()), pool)
    every = every[distinct]
    gain = float(bands.information(every))
    needed = max(1, math.ceil(lacking / gain)) if sized else FIRST_REVIEW
    length = months if months and (budget or not sized) else min(needed, LONGEST)
    reached = math.hypot((gain * length + known_within**-2) ** -0.5, bands.doubt) if sized else None
    plan = AuditPlan(
        _instructions(bands, every, posterior.thresholds),
        math.ceil(bands.tests(every) * length),
        length,
        reached,
        pool_size=pool.size,
    )
    if sized and pool.size == 1:
        plan = replace(plan, if_pooled=_if_pooled(bands, every, precision, known_within))
    return plan if needed <= LONGEST else _with_alternatives(plan, bands, lacking)


def _instructions(bands: Bands, every: Floats, thresholds: Floats) -> tuple[AuditBand, ...]:
    """From the highest scores down."""
    edges = pairwise(thresholds[list(bands.edges)].tolist())
    figures = np.column_stack([every, bands.tests_by_band(every), bands.people / every]).tolist()
    return tuple(
        AuditBand(start, stop, int(nth), tests, samples if bands.pool.size > 1 else None)
        for (start, stop), (nth, tests, samples) in zip(edges, figures, strict=True)
    )[::-1]


def _if_pooled(
    bands: Bands, every: Floats, precision: float, known_within: float
) -> PoolingGain | None:
    """The same cartridges in pools, if that would settle the question much sooner."""
    pooled = replace(bands, pool=Pool())
    fuller = pooled.fullest_within(float(bands.tests(every)))
    slow, quick = (
        max(each.lacking(precision, known_within) / float(each.information(nth)), 1)
        for each, nth in ((bands, every), (pooled, fuller))
    )
    if slow < max(MUCH_FASTER * quick, quick + MONTHS_SAVED):
        return None
    months = math.ceil(quick) if quick <= LONGEST else None
    return PoolingGain(pooled.pool.size, slow / quick, months, float(sum(pooled.people / fuller)))


def _standing(
    previous: AuditPlan,
    posterior: Posterior,
    month: TypicalMonth,
    fresh: Bands,
    fresh_every: Floats,
    budget: float | None,
) -> tuple[Bands, Floats] | None:
    """The previous plan's bands and rates on today's figures, unless a change gains enough."""
    rising = previous.bands[::-1]
    edges = (0, *(posterior.step_of(band.stop) for band in rising))
    if edges[-1] != fresh.edges[-1]:
        return None
    bands, every = (
        Bands.of(posterior, month, edges, fresh.pool),
        np.array([band.every for band in rising], float),
    )
    tests, fresh_tests = bands.tests(every), fresh.tests(fresh_every)
    if not TOO_SMALL * fresh_tests < tests <= OVER_BUDGET * max(budget or 0, fresh_tests):
        return None
    cost, fresh_cost = tests * (bands.missed @ every), fresh_tests * (fresh.missed @ fresh_every)
    return None if fresh_cost < (1 - WORTH_A_CHANGE) * cost else (bands, every)


def _with_alternatives(plan: AuditPlan, bands: Bands, lacking: float) -> AuditPlan:
    """Marks a plan that would not settle the question, with the larger efforts that would."""
    uniform = EASY_TO_PICK[:, None] * np.ones(len(bands.people))
    information = bands.information(uniform)
    enough = EASY_TO_PICK[information * LONGEST >= lacking]
    if not len(enough):
        return replace(plan, settles=False)
    months = math.ceil(lacking / information[0])
    return replace(
        plan,
        settles=False,
        share_needed=float(1 / enough.max()),
        study_tests=math.ceil(bands.people.sum() * months),
        study_months=months,
    )


def pool_of(settings: Settings, month: TypicalMonth) -> Pool:
    """The pools that the lab says it can run or, if it has not said, has been running."""
    xpert = settings.xpert
    size = xpert.pool_size if "pool_size" in xpert.model_fields_set else month.savings.pool_size
    return Pool(size, xpert.pool_sensitivity) if size > 1 else SINGLY


def usual_budget(
    posterior: Posterior,
    month: TypicalMonth,
    step: int,
    allowance: Allowance,
    pool: Pool,
    sent: float,
) -> float:
    """As set or else one in ten, unless fewer will do or the cap on tests leaves less room.

    `sent` is the share referred, which is more than at `step` if some have a lower threshold.
    """
    if allowance.budget:
        return allowance.budget
    budget = allowance.usual(month.below(np.array(sent)), month.committed(np.array(sent)))
    fine = PRECISION / 2
    ample = design_audit(posterior, month, step, precision=fine, months=FIRST_REVIEW, pool=pool)
    return min(float(budget), ample.tests_per_month) if ample else 0
