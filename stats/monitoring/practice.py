"""Whether who was tested agrees with what the programme says it does."""

import numpy as np
import polars as pl

from itsc.stats.counts import Assumptions, Floats
from itsc.stats.decision.demand import RECENT_MONTHS, referred
from itsc.stats.decision.posterior import LOW_FOLLOW_THROUGH
from itsc.stats.estimation.evidence import at_or_above, total_by
from itsc.stats.wording import listed

# People on the wrong side of the recorded threshold, before it is called into question.
FEWEST = 20


def low_follow_through(timeline: pl.DataFrame, assumptions: Assumptions) -> str | None:
    """A clause saying so, if too many of those lately sent for a test have no result."""
    rows = timeline.filter(~pl.col("excluded"))
    recent = rows.filter(pl.col("month").rank("dense", descending=True) <= RECENT_MONTHS)
    sent = referred(assumptions)
    picked = ~sent & pl.col("referral").eq_missing("audit")
    for who, chosen in ("sent for a test", sent), ("picked for the audit", picked):
        verified, due = (
            recent.filter(chosen)
            .select(pl.col("verified").sum(), (pl.col("screened") - pl.col("pending")).sum())
            .row(0)
        )
        if due >= FEWEST and verified < LOW_FOLLOW_THROUGH * due:
            return f"{1 - verified / due:.0%} of the people lately {who} have no result"
    return None


def results_awaited(timeline: pl.DataFrame, assumptions: Assumptions) -> bool:
    """Whether it is too early to tell how many of those sent for a test will have a result."""
    sent = timeline.filter(referred(assumptions), ~pl.col("excluded"))
    screened, verified, pending = sent.select("screened", "verified", "pending").sum().row(0)
    return bool(pending and verified < LOW_FOLLOW_THROUGH * screened)


def contradictions(
    timeline: pl.DataFrame, thresholds: Floats, assumptions: Assumptions
) -> list[str]:
    """A sentence for each threshold that sites seem to be using in place of the recorded one."""
    seeming: dict[tuple[float, bool], dict[str, float]] = {}
    for (site, recorded), rows in _latest(timeline, thresholds, assumptions).items():
        _, step, screened, tested = columns = rows.drop("site", "threshold").to_numpy().T
        for months in (1, 2, RECENT_MONTHS):
            weight = columns[0] <= months
            by_step = (total_by(step, n * weight, len(thresholds)) for n in (screened, tested))
            used = _step_in_use(*by_step, recorded=int(np.searchsorted(thresholds, recorded)))
            if used is not None:
                key = recorded, bool(thresholds[used] > recorded)
                seeming.setdefault(key, {})[site or "the programme"] = float(thresholds[used])
                break
    return [_sentence(recorded, sites) for (recorded, _), sites in sorted(seeming.items())]


def _latest(
    timeline: pl.DataFrame, thresholds: Floats, assumptions: Assumptions
) -> dict[tuple[str | None, float], pl.DataFrame]:
    """People with no reason to be tested but their score, under each site's latest threshold."""
    age = pl.col("month").rank("dense", descending=True)
    on_score = pl.col("referral").is_null() & ~pl.col("excluded") & pl.col("child").ne_missing(True)
    if assumptions.algorithm == "symptom_or_cad":
        on_score &= pl.col("symptoms").ne_missing(True)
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
    return used if (rate > 0.75 if used < recorded else rate < 0.25) else None


def _sentence(recorded: float, sites: dict[str, float]) -> str:
    low, high = min(sites.values()), max(sites.values())
    used = f"about {low:g}" if low == high else f"{low:g} to {high:g}"
    return (
        f"Who was tested contradicts the recorded threshold of {recorded:g} at "
        f"{listed(sorted(sites))}: testing there starts at a score of {used}. "
        "Check the devices, and record any change with `itsc apply`."
    )
