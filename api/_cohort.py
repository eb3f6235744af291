"""The indicators of a study file or a programme, which the planning methods all start from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypedDict

import polars as pl

from itsc import _checks as check
from itsc.schemas.errors import UsageError
from itsc.schemas.scores import check_scale, check_threshold
from itsc.stats.accuracy.distribution import ScoreDistribution
from itsc.stats.accuracy.indicators import FLAGGED_ONLY, indicators
from itsc.stats.counts import EVERYONE, Assumptions, Counts

ESTIMATED = "Not everyone has a result, so the cases among the untested are estimates."
NO_AUDIT = (
    "The low scores have no random results, so the cases among them are unknown, and this method "
    "needs them. If there was an audit, name its referral column and the threshold in force. "
    "Otherwise test a random sample below the threshold: see itsc plan audit."
)
SCORE_ALONE = "These figures are for referral on the score alone, and leave out symptoms."


class Source(TypedDict, total=False):
    """How to read the data. A file or frame needs `score` and `result`, and a programme nothing."""

    score: str | None
    result: str | None
    scale: int
    threshold: float | None  # in force when people were chosen for a test
    referral: str | None
    product: str | None
    version: str | None


@dataclass(frozen=True)
class Cohort:
    indicators: pl.DataFrame
    notes: list[str]

    @property
    def everyone(self) -> pl.DataFrame:
        return self.indicators.filter(subgroup=EVERYONE)

    @property
    def measured(self) -> bool:
        return bool(self.everyone["basis"][0] == "measured")

    def require_low_scores(self) -> None:
        if self.everyone["basis"][0] == "extrapolated":
            raise self.refusal(NO_AUDIT)

    def require_all_tested(self, method: str) -> None:
        if self.measured:
            return
        screened, verified = self.everyone.select("screened", "verified").row(0)
        gap = f"{screened - verified:,} of {screened:,} have none"
        raise self.refusal(
            f"{method} needs a result for everyone screened, at every score, but "
            f"{gap if verified < screened else 'these data give only an estimate'}. Leave rows "
            "out only if their results were lost by chance, whatever the score. "
            "For partly tested data, use itsc analyse."
        )

    def distribution(self) -> ScoreDistribution:
        self.require_low_scores()
        return ScoreDistribution.of(self.everyone)

    def refusal(self, reason: str) -> UsageError:
        # Rows set aside may be the cause.
        return UsageError("\n".join([reason, *(note for note in self.notes if note != ESTIMATED)]))


def read_cohort(
    data: Any,
    source: Source,
    *,
    by: str | Sequence[str] = (),
    prevalence: float | None = None,
    extra: Sequence[float] = (),
) -> Cohort:
    """`extra` are thresholds that must have a row."""
    if unknown := source.keys() - Source.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    check.shares(prevalence=prevalence)
    read = _programme if isinstance(data, str | Path) and Path(data).is_dir() else _study
    counts, assumptions, notes = read(data, source, check.several(by), extra)
    return cohort_of(indicators(counts, replace(assumptions, prevalence=prevalence)), notes)


def cohort_of(table: pl.DataFrame, notes: list[str]) -> Cohort:
    """Refuses data that no method could use."""
    cohort = Cohort(table, notes)
    if table.is_empty() or not cohort.everyone["confirmed"][0]:
        raise cohort.refusal("Nobody in these data has confirmed TB. Check the result column.")
    if cohort.everyone["confirmed"][0] == cohort.everyone["verified"][0]:
        raise cohort.refusal("Everyone with a result has TB. People without TB are needed too.")
    if cohort.everyone["note"][0] == FLAGGED_ONLY:
        raise cohort.refusal(FLAGGED_ONLY)
    estimated = cohort.everyone["basis"][0] == "estimated"
    return Cohort(table, notes + [ESTIMATED] * estimated)


def _check_thresholds(scale: int, thresholds: Sequence[float]) -> None:
    check_scale(scale)
    for threshold in thresholds:
        check_threshold(threshold, scale)


def _study(
    data: Any, source: Source, by: list[str], extra: Sequence[float]
) -> tuple[Counts, Assumptions, list[str]]:
    from itsc.readers.study import read_study
    from itsc.tasks.study.analysis import problem_lines, study_counts

    score, result = source.get("score"), source.get("result")
    scale, threshold = source.get("scale", 100), source.get("threshold")
    if not score or not result:
        raise UsageError("Give a programme's folder, or a file with its score and result columns.")
    if source.get("product") or source.get("version"):
        raise UsageError("A product or version picks from a programme's folder, not from a file.")
    _check_thresholds(scale, [*extra, *check.several(threshold)])
    study = read_study(
        data, scores=[score], result=result, by=by, referral=source.get("referral"), scale=scale
    )
    counts, _ = study_counts(study, scale=scale, threshold=threshold, extra=extra)
    return counts, Assumptions(zero_threshold=threshold == 0), problem_lines(study)


def _programme(
    folder: Any, source: Source, by: list[str], extra: Sequence[float]
) -> tuple[Counts, Assumptions, list[str]]:
    from itsc.tasks.programme.queries import calibration_inputs

    for name in ("score", "result", "referral", "threshold"):
        if source.get(name) is not None:
            raise UsageError(f"A programme knows its own {name}. Give one only with a file.")
    counted, settings = calibration_inputs(
        Path(folder), source.get("product"), source.get("version")
    )
    if not set(by) <= set(settings.subgroups):
        raise UsageError(f"This programme's subgroups are: {', '.join(settings.subgroups)}.")
    _check_thresholds(counted.of.scale, extra)
    if not set(extra) <= set(counted.counts.thresholds):
        raise UsageError(f"A programme is counted in steps of {counted.of.scale / 100:g}.")
    cells = counted.counts.cells.filter(pl.col("subgroup").is_in([EVERYONE, *by]))
    notes = [f"From the programme's {counted.of.name} data. For rows set aside, see itsc status."]
    notes += [SCORE_ALONE] * (settings.algorithm != "cad")
    return replace(counted.counts, cells=cells), counted.assumptions, notes
