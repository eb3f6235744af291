"""The indicators of a study file or a programme, which the planning methods all start from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from itsc.readers.study import read_study
from itsc.schemas.counts import ALL, EVERYONE
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.schemas.scores import GRID_STEPS, check_scale, check_threshold
from itsc.stats.accuracy.distribution import ScoreDistribution
from itsc.stats.accuracy.indicators import indicators
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.decision.demand import TypicalMonth
from itsc.stats.monitoring.strays import without_strays
from itsc.tasks.study.counts import (
    EVERYONE_SCREENED,
    pool_notes,
    problem_notes,
    study_assumptions,
    study_counts,
)

if TYPE_CHECKING:
    from itsc.schemas.settings import Settings

ESTIMATED, SCORE_ALONE = Message("study.estimated"), Message("study.score_alone")


@dataclass(frozen=True)
class DataSource:
    """A file or frame, which needs `score` and `result`, or a programme's folder."""

    data: Any
    score: str | None = None
    result: str | None = None
    scale: int = 100
    threshold: float | None = None  # in force when people were chosen for a test
    referral: str | None = None
    product: str | None = None
    version: str | None = None
    symptoms: str | None = None
    pool: str | None = None


@dataclass(frozen=True)
class Cohort:
    indicators: pl.DataFrame
    notes: list[Message]

    @property
    def everyone(self) -> pl.DataFrame:
        return self.indicators.filter(subgroup=EVERYONE)

    @property
    def measured(self) -> bool:
        return bool(self.everyone["basis"][0] == "measured")

    def require_low_scores(self) -> None:
        if self.everyone["basis"][0] == "extrapolated":
            raise self.refusal("study.needs_low_scores")

    def require_all_tested(self, method: Message) -> None:
        if not self.measured:
            screened, verified = self.everyone.select("screened", "verified").row(0)
            code = "study.needs_every_result" if verified < screened else "study.needs_exact_counts"
            raise self.refusal(code, method=method, untested=screened - verified, screened=screened)

    def distribution(self) -> ScoreDistribution:
        self.require_low_scores()
        return ScoreDistribution.of(self.everyone)

    def refusal(self, code: str, **figures: object) -> UsageError:
        # Rows set aside may be the cause.
        notes = [note for note in self.notes if note not in (ESTIMATED, EVERYONE_SCREENED)]
        return UsageError("study.refused", causes=[Message(code, **figures), *notes])


@dataclass(frozen=True)
class Counted:
    counts: Counts
    assumptions: Assumptions
    notes: list[Message]
    threshold: float | None  # in force
    # The rest exists only for a programme.
    timeline: pl.DataFrame | None = None
    settings: Settings | None = None

    @cached_property
    def month(self) -> TypicalMonth | None:
        if self.timeline is None:
            return None
        return TypicalMonth.of(without_strays(self.timeline), self.assumptions)

    def cohort(self, prevalence: float | None) -> Cohort:
        assumptions = replace(self.assumptions, prevalence=prevalence)
        return cohort_of(indicators(self.counts, assumptions), self.notes)


def read_cohort(
    source: DataSource,
    *,
    by: Sequence[str] = (),
    prevalence: float | None = None,
    extra: Sequence[float] = (),
) -> Cohort:
    """Against Xpert. `extra` are thresholds that must have a row."""
    return read_counts(source, by=by, extra=extra).cohort(prevalence)


def read_counts(
    source: DataSource,
    *,
    by: Sequence[str] = (),
    extra: Sequence[float] = (),
    decided: bool = False,
) -> Counted:
    """With `decided`, a programme is read as its decision reads it."""
    if isinstance(source.data, str | Path) and Path(source.data).is_dir():
        return _programme(source, by, extra, decided=decided)
    return _study(source, by, extra)


def cohort_of(table: pl.DataFrame, notes: list[Message]) -> Cohort:
    """Refuses data that no method could use."""
    cohort = Cohort(table, notes)
    if table.is_empty() or not cohort.everyone["confirmed"][0]:
        raise cohort.refusal("study.no_cases")
    if cohort.everyone["confirmed"][0] == cohort.everyone["verified"][0]:
        raise cohort.refusal("study.only_cases")
    if (note := cohort.everyone["note"][0]) == "notes.flagged_only":
        raise cohort.refusal(note)
    estimated = cohort.everyone["basis"][0] == "estimated"
    return Cohort(table, notes + [ESTIMATED] * estimated)


def _study(source: DataSource, by: Sequence[str], extra: Sequence[float]) -> Counted:
    scale, threshold = source.scale, source.threshold
    if not source.score or not source.result:
        raise UsageError("study.needs_columns")
    if source.product or source.version:
        raise UsageError("study.version_of_a_file")
    check_scale(scale)
    for each in (*extra, threshold or 0):
        check_threshold(each, scale)
    study = read_study(
        source.data,
        scores=[source.score],
        result=source.result,
        by=by,
        referral=source.referral,
        symptoms=source.symptoms,
        pool=source.pool,
        scale=scale,
    )
    counts, _ = study_counts(study, scale=scale, threshold=threshold, extra=extra)
    assumptions = study_assumptions(threshold, source.symptoms)
    notes = [*problem_notes(study), *pool_notes(study, assumptions), EVERYONE_SCREENED]
    return Counted(counts, assumptions, notes, threshold)


def _programme(
    source: DataSource, by: Sequence[str], extra: Sequence[float], *, decided: bool
) -> Counted:
    # The store and the settings would add a quarter to the time that a small file takes.
    from itsc.stats.decision.calibration import as_decided  # noqa: PLC0415
    from itsc.tasks.programme.counted import calibration_inputs, decision_inputs  # noqa: PLC0415

    for name in ("score", "result", "referral", "symptoms", "pool", "threshold"):
        if getattr(source, name) is not None:
            raise UsageError("study.programme_knows", name=name)
    which = Path(source.data), source.product, source.version
    if decided:
        counted, settings, advice = decision_inputs(*which)
        counts, assumptions = as_decided(counted.current, counted.assumptions, advice)
        if not settings.calibration.include_children:
            children = counted.counts.cells.filter("child", subgroup="age_band")
            counts = replace(counts, cells=pl.concat([counts.cells, children]))
    else:
        counted, settings = calibration_inputs(*which)
        counts, assumptions = counted.counts, counted.assumptions
    if not set(by) <= set(settings.subgroups):
        raise UsageError("study.programme_subgroups", subgroups=settings.subgroups)
    for threshold in extra:
        check_threshold(threshold, counted.of.scale)
    if not set(extra) <= set(counted.counts.thresholds):
        raise UsageError("study.between_steps", step=counted.of.scale / GRID_STEPS)
    cells = counts.cells.filter(pl.col("subgroup").is_in([EVERYONE, *by]))
    notes = [Message("study.from_programme", version=counted.of.name)]
    notes += [SCORE_ALONE] * (settings.algorithm != "cad" and not decided)
    notes += [Message("study.as_decided")] * decided
    threshold = counted.in_force[ALL]
    counts = replace(counts, cells=cells)
    return Counted(counts, assumptions, notes, threshold, counted.timeline, settings)
