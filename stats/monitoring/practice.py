"""Whether who was tested agrees with what the programme says it does."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from itsc.schemas.messages import Message
from itsc.schemas.protocol import FLAGGED, MARKED_AUDIT, MARKED_CLINICAL, referred_on_symptoms
from itsc.schemas.recommendation import Drift
from itsc.stats.arrays import Floats, at_or_above, total_by
from itsc.stats.counts import Assumptions
from itsc.stats.decision.demand import LATEST_MONTHS
from itsc.stats.monitoring.follow_through import lately, rationing, results_awaited, stock_out

# People on the wrong side of the recorded threshold, before it is called into question.
FEWEST = 20
# Against the usual rate of testing, the rates above and below which a stretch of scores plainly
# is, or is not, being referred.
PLAINLY_REFERRED, PLAINLY_NOT = 0.75, 0.25
# Where symptoms are not recorded, clinical referral of this share of the unflagged is a routine.
ROUTINE_REFERRAL = 0.05


@dataclass(frozen=True)
class Practice:
    """What a TIMELINE shows of how tests were given out. Each check is made when first needed."""

    timeline: pl.DataFrame
    thresholds: Floats
    assumptions: Assumptions
    drifts: tuple[Drift, ...] = ()

    @cached_property
    def rationed(self) -> Message | None:
        """Lately or overall. A stock-out has a remedy of its own, so it is not called this."""
        algorithm = self.assumptions.algorithm
        overall = rationing(self._counted, algorithm)
        return overall or (
            None if self._stocked_out else rationing(lately(self._counted), algorithm)
        )

    @cached_property
    def stock_out(self) -> Message | None:
        return stock_out(self._counted, self.assumptions.algorithm)

    @cached_property
    def other_thresholds(self) -> list[Message]:
        return contradictions(self.timeline, self.thresholds, self.assumptions)

    @cached_property
    def symptom_referral(self) -> Message | None:
        """Whether people are plainly referred on symptoms, though the algorithm is CAD alone."""
        if self.assumptions.algorithm != "cad":
            return None
        unflagged = ~FLAGGED & ~MARKED_AUDIT
        symptomatic = unflagged & referred_on_symptoms("symptom_or_cad")
        recorded = symptomatic & pl.col("symptoms").is_not_null()
        well = unflagged & ~symptomatic
        rows = lately(self._counted)
        (sick, tested), (flagged, followed), (rest, rest_tested), (known, _), (marked, _) = (
            rows.filter(who).select("screened", "verified").sum().row(0)
            for who in (symptomatic, FLAGGED, well, recorded, MARKED_CLINICAL)
        )
        if tested < FEWEST or not (known or marked >= ROUTINE_REFERRAL * (sick + rest)):
            return None
        usual = followed / max(flagged, 1)
        # In a study, those without symptoms are tested too.
        if tested < PLAINLY_REFERRED * usual * sick or rest_tested > PLAINLY_NOT * usual * rest:
            return None
        return Message("caveats.referred_on_symptoms", share=tested / sick)

    @cached_property
    def bar(self) -> Message | None:
        """Why no threshold may be raised, if none may."""
        if self._stocked_out:
            return Message("advice.stock_out")
        if self.rationed:
            return Message("advice.results_missing")
        if not all(drift.explained for drift in self.drifts):
            return Message("advice.drift_unexplained")
        if results_awaited(self._counted, self.assumptions.algorithm):
            return Message("advice.results_awaited")
        return Message("advice.threshold_in_doubt") if self.other_thresholds else None

    @property
    def notes(self) -> list[Message]:
        notes = *self.other_thresholds, self.stock_out, self.rationed, self.symptom_referral
        return [note for note in notes if note]

    @property
    def _stocked_out(self) -> bool:
        return bool(self.stock_out and self.stock_out.figures["bars_raise"])

    @cached_property
    def _counted(self) -> pl.DataFrame:
        return self.timeline.filter(~pl.col("excluded"))


def contradictions(
    timeline: pl.DataFrame, thresholds: Floats, assumptions: Assumptions
) -> list[Message]:
    """A note for each threshold that sites seem to be using in place of the recorded one."""
    seeming: dict[tuple[float, bool], dict[str, float]] = {}
    for (site, recorded), rows in _latest(timeline, thresholds, assumptions).items():
        _, step, screened, tested = columns = rows.drop("site", "threshold").to_numpy().T
        for months in (1, 2, LATEST_MONTHS):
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
        .filter(pl.col("age") <= LATEST_MONTHS)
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
