"""Audit plans that staff can follow at the van: every nth person, in at most three score bands.

Bands are sampled in proportion to the square root of their risk (Neyman 1934), which gives the
narrowest interval for the cartridges.
"""

import math
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from itsc.schemas.recommendation import AuditBand, AuditPlan
from itsc.schemas.settings import Settings
from itsc.stats.arrays import Floats
from itsc.stats.decision.demand import TypicalMonth
from itsc.stats.decision.posterior import Posterior
from itsc.stats.decision.rule import MIN_CASES, PRECISION
from itsc.stats.planning.study_size import TOOLKIT_Z

# Of the people below the threshold: the default audit, and the least that a cap may leave.
USUAL_SHARE, SMALLEST_SHARE = 0.1, 0.02
# No band is sampled more thinly than this, against the riskiest: clean X-rays hide some TB.
THINNEST = 0.25
# A further band must save this share of the cartridges to be worth the trouble.
WORTH_A_BAND = 0.04
# A plan made before there are cases to size it by is looked at again after this many months.
FIRST_REVIEW = 3
USUAL_MONTHS = 6
EASY_TO_COUNT = np.array(
    [*range(1, 11), 12, *(n * 10**k for k in range(6) for n in (15, 20, 25, 30, 40, 50, 75, 100))]
)


@dataclass(frozen=True)
class _Bands:
    edges: tuple[int, ...]  # steps
    people: Floats  # a month, whom the algorithm does not refer
    missed: Floats  # those of them with TB
    cases: float  # a month, at any score

    def choices(self) -> Floats:
        """Every way to set "every nth" in the bands, from the thinnest audit to the fullest."""
        weight = np.sqrt(self.missed / self.people)
        weight = np.maximum(weight / weight.max(), THINNEST)
        ideal = np.geomspace(EASY_TO_COUNT[-1], THINNEST, 400)[:, None] / weight
        nearest = np.abs(np.log(ideal[..., None] / EASY_TO_COUNT)).argmin(-1)
        return np.asarray(EASY_TO_COUNT[nearest])

    def variance(self, every: Floats) -> Floats:
        """Of sensitivity s, from one month: chance in who comes, and chance in who is audited.

        s (1 - s) / cases + (s / cases)^2 * sum over bands of (every - 1) * missed, by the delta
        method on the inverse-probability weighted estimate.
        """
        sensitivity = np.clip(1 - self.missed.sum() / self.cases, 0.01, 0.999)
        sampling = (sensitivity / self.cases) ** 2 * ((every - 1) @ self.missed)
        return np.asarray(sensitivity * (1 - sensitivity) / self.cases + sampling)


def design_audit(
    posterior: Posterior,
    month: TypicalMonth,
    current: int,
    *,
    budget: float | None = None,
    precision: float = PRECISION,
    months: int | None = None,
    known_within: float = math.inf,
) -> AuditPlan | None:
    """The fullest audit within a monthly budget or, without one, the least that is precise in time.

    `known_within` is the precision already reached. None when nobody is below the threshold.
    """
    bands = _bands(posterior, month, current)
    if bands is None:
        return None
    choices = bands.choices()
    tests = (bands.people / choices).sum(axis=1)
    # Precisions add as their inverse squares do.
    gain = 1 / (TOOLKIT_Z**2 * bands.variance(choices))
    needed = np.ceil((precision**-2 - known_within**-2) / gain)
    sized = posterior.estimate.confirmed >= MIN_CASES
    if budget is None and sized:
        pick = min(int((needed > (months or USUAL_MONTHS)).sum()), len(choices) - 1)
    else:
        affordable = tests <= (budget or USUAL_SHARE * bands.people.sum()) * (1 + 1e-9)
        pick = max(int(affordable.sum()) - 1, 0)
    length = max(1, int(needed[pick])) if sized else FIRST_REVIEW
    if months and (budget or not sized):
        length = months
    edges = pairwise(posterior.thresholds[list(bands.edges)].tolist())
    planned = tuple(
        AuditBand(start, stop, int(every), float(people / every))
        for (start, stop), every, people in zip(edges, choices[pick], bands.people, strict=True)
    )[::-1]
    reached = float(gain[pick] * length + known_within**-2) ** -0.5 if sized else None
    return AuditPlan(planned, math.ceil(tests[pick] * length), length, reached)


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


def _bands(posterior: Posterior, month: TypicalMonth, current: int) -> _Bands | None:
    scale = month.scale(posterior)
    referred, found = (
        posterior.yields.referred * scale,
        posterior.yields.found_draws.mean(axis=1) * scale,
    )
    if referred[0] <= referred[current]:
        return None

    def cut_at(*inner: int) -> _Bands:
        edges = (0, *inner, current)
        people, missed = (-np.diff(each[list(edges)]) for each in (referred, found))
        return _Bands(edges, people, np.maximum(missed, 1e-9), float(found[0]))

    best = cut_at()
    if posterior.estimate.confirmed < MIN_CASES:
        return best
    tenths = (posterior.step_of(posterior.thresholds[-1] * tenth / 10) for tenth in range(1, 10))
    edges = [step for step in tenths if step <= current - 5]
    for count in (1, 2):
        options = (cut_at(*inner) for inner in combinations(edges, count))
        finer = min(filter(_sensible, options), key=_cartridges, default=best)
        if _cartridges(finer) < (1 - WORTH_A_BAND) * _cartridges(best):
            best = finer
    return best


def _sensible(bands: _Bands) -> bool:
    """Each band has a fair share of the people, and risk rises with the score."""
    sizeable = bands.people.min() > 0.05 * bands.people.sum()
    return bool(sizeable and (np.diff(bands.missed / bands.people) > 0).all())


def _cartridges(bands: _Bands) -> float:
    """Proportional to the cartridges that any given precision needs."""
    return float(np.sqrt(bands.people * bands.missed).sum() ** 2)
