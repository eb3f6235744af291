"""Audit plans that staff can follow at the van: every nth person, for at most two years."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from itsc.schemas.recommendation import AuditBand, AuditPlan
from itsc.schemas.settings import Settings
from itsc.stats.arrays import Floats
from itsc.stats.decision.bands import EASY_TO_PICK, Bands, best_bands
from itsc.stats.decision.demand import TypicalMonth
from itsc.stats.decision.posterior import Posterior
from itsc.stats.decision.rule import MIN_CASES, PRECISION

# Of the people below the threshold: the default audit, and the least that a cap may leave.
USUAL_SHARE, SMALLEST_SHARE = 0.1, 0.02
# A plan made before there are cases to size it by is looked at again after this many months.
FIRST_REVIEW = 3
USUAL_MONTHS = 6
# No plan runs longer than this.
LONGEST = 24
# A standing plan is kept unless a new one needs this share fewer cartridges for its precision,
WORTH_A_CHANGE = 0.2
# or it is under this part of the new one's size, or over the budget by more than a month varies.
TOO_SMALL, OVER_BUDGET = 0.5, 1.25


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
) -> AuditPlan | None:
    """The fullest audit within a monthly budget or, without one, the least that is precise in time.

    `known_within` is the precision already reached. The bands of `previous` are kept while they
    are nearly as good. None when nobody is below the threshold.
    """
    bands = best_bands(posterior, month, current)
    if bands is None:
        return None
    choices, months = bands.choices(), months and min(months, LONGEST)
    # Precisions add as their inverse squares do.
    lacking = precision**-2 - known_within**-2
    sized = posterior.estimate.confirmed >= MIN_CASES
    if budget is None and sized:
        too_slow = bands.information(choices) * (months or USUAL_MONTHS) < lacking
        every = choices[min(int(too_slow.sum()), len(choices) - 1)]
    else:
        affordable = bands.tests(choices) <= (budget or USUAL_SHARE * bands.people.sum()) * (
            1 + 1e-9
        )
        every = choices[max(int(affordable.sum()) - 1, 0)]
    if previous:
        bands, every = _standing(previous, posterior, month, bands, every, budget) or (bands, every)
    # Neighbouring bands at one rate are one instruction.
    distinct = np.append(np.diff(every) != 0, True)
    bands = Bands.of(posterior, month, (0, *np.array(bands.edges[1:])[distinct].tolist()))
    every = every[distinct]
    gain = float(bands.information(every))
    needed = max(1, math.ceil(lacking / gain)) if sized else FIRST_REVIEW
    length = months if months and (budget or not sized) else min(needed, LONGEST)
    edges = pairwise(posterior.thresholds[list(bands.edges)].tolist())
    planned = tuple(
        AuditBand(start, stop, int(nth), float(people / nth))
        for (start, stop), nth, people in zip(edges, every, bands.people, strict=True)
    )[::-1]
    reached = (gain * length + known_within**-2) ** -0.5 if sized else None
    plan = AuditPlan(planned, math.ceil(bands.tests(every) * length), length, reached)
    return plan if needed <= LONGEST else _with_alternatives(plan, bands, lacking)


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
        Bands.of(posterior, month, edges),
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


def usual_budget(
    posterior: Posterior, month: TypicalMonth, current: int, settings: Settings
) -> float:
    """As set or else one in ten, unless fewer will do or the cap on tests leaves less room."""
    if settings.calibration.audit_tests_per_month:
        return settings.calibration.audit_tests_per_month
    below = month.people * (1 - posterior.share_referred[current])
    committed = month.tests(posterior)[current] - month.audited * below
    spare = (settings.limits.tests_per_month or math.inf) - committed
    budget = min(USUAL_SHARE * below, max(spare, SMALLEST_SHARE * below))
    ample = design_audit(posterior, month, current, precision=PRECISION / 2, months=FIRST_REVIEW)
    return float(min(budget, ample.tests_per_month) if ample else 0)
