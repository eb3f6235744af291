"""Whether who was tested agrees with what the programme says it does."""

from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from itsc.schemas.messages import Message
from itsc.schemas.protocol import audited, referred, referred_on_symptoms
from itsc.stats.arrays import Floats, at_or_above, total_by
from itsc.stats.counts import Assumptions
from itsc.stats.decision.demand import RECENT_MONTHS
from itsc.stats.decision.posterior import LOW_FOLLOW_THROUGH

# People on the wrong side of the recorded threshold, before it is called into question.
FEWEST = 20
# Against the usual rate of testing, the rates above and below which a stretch of scores plainly
# is, or is not, being referred.
PLAINLY_REFERRED, PLAINLY_NOT = 0.75, 0.25


class MissingResults(NamedTuple):
    who: Literal["referred", "audited"]
    share: float


def low_follow_through(timeline: pl.DataFrame, assumptions: Assumptions) -> MissingResults | None:
    """Whether too many of those lately sent for a test have no result."""
    rows = timeline.filter(~pl.col("excluded"))
    recent = rows.filter(pl.col("month").rank("dense", descending=True) <= RECENT_MONTHS)
    routes: dict[Literal["referred", "audited"], pl.Expr] = {
        "referred": referred(assumptions.algorithm),
        "audited": audited(assumptions.algorithm),
    }
    for who, chosen in routes.items():
        verified, due = (
            recent.filter(chosen)
            .select(pl.col("verified").sum(), (pl.col("screened") - pl.col("pending")).sum())
            .row(0)
        )
        if due >= FEWEST and verified < LOW_FOLLOW_THROUGH * due:
            return MissingResults(who, 1 - verified / due)
    return None


def results_awaited(timeline: pl.DataFrame, assumptions: Assumptions) -> bool:
    """Whether it is too early to tell how many of those sent for a test will have a result."""
    sent = timeline.filter(referred(assumptions.algorithm), ~pl.col("excluded"))
    screened, verified, pending = sent.select("screened", "verified", "pending").sum().row(0)
    return bool(pending and verified < LOW_FOLLOW_THROUGH * screened)


def contradictions(
    timeline: pl.DataFrame, thresholds: Floats, assumptions: Assumptions
) -> list[Message]:
    """A note for each threshold that sites seem to be using in place of the recorded one."""
    seeming: dict[tuple[float, bool], dict[str, float]] = {}
    for (site, recorded), rows in _latest(timeline, thresholds, assumptions).items():
        _, step, screened, tested = columns = rows.drop("site", "threshold").to_numpy().T
        for months in (1, 2, RECENT_MONTHS):
            weight = columns[0] <= months
            by_step = (total_by(step, n * weight, len(thresholds)) for n in (screened, tested))
            used = _step_in_use(*by_step, recorded=int(np.searchsorted(thresholds, recorded)))
            if used is not None:
                key = recorded, bool(thresholds[used] > recorded)
                seeming.setdefault(key, {})[site] = float(thresholds[used])
                break
    return [
        Message(
            "caveats.other_threshold_in_use",
            recorded=recorded,
            sites=sorted(sites),
            low=min(sites.values()),
            high=max(sites.values()),
        )
        for (recorded, _), sites in sorted(seeming.items())
    ]


def _latest(
    timeline: pl.DataFrame, thresholds: Floats, assumptions: Assumptions
) -> dict[tuple[str, float], pl.DataFrame]:
    """People with no reason to be tested but their score, under each site's latest threshold."""
    age = pl.col("month").rank("dense", descending=True)
    on_score = pl.col("referral").is_null() & ~pl.col("excluded") & pl.col("child").ne_missing(True)
    on_score &= ~referred_on_symptoms(assumptions.algorithm)
    return (
        timeline.filter("decided")
        .with_columns(age=age)
        .filter(pl.col("age") <= RECENT_MONTHS)
        .filter(pl.col("age").min().over("site", "threshold") == pl.col("age").min().over("site"))
        .filter(on_score)
        .select("site", "threshold", pl.col("age", "step", "screened", "tested").cast(pl.Int64))
        .partition_by("site", "threshold", as_dict=True)
    )


def _step_in_use(screened: Floats, tested: Floats, *, recorded: int) -> int | None:
    """The step where testing starts, if that is clearly not the recorded one."""
    people, tests = at_or_above(screened), at_or_above(tested)
    top = int((people >= max(people[0] / 10, FEWEST)).sum()) - 1
    if top < 0 or tests[top] < FEWEST / 2:
        return None
    usual, fit = tests[top] / people[top], tests - people * tests[top] / people[top] / 2
    # Of equally good steps take the highest: the lowest score that was in fact tested.
    used = len(fit) - 1 - int(fit[::-1].argmax())
    low, high = sorted((used, recorded))
    between, below = people[low] - people[high], people[0] - people[used]
    # With nobody left untested, this is a study and says nothing of any threshold.
    if between * usual < FEWEST or below < FEWEST:
        return None
    rate = (tests[low] - tests[high]) / between / usual
    return used if (rate > PLAINLY_REFERRED if used < recorded else rate < PLAINLY_NOT) else None
