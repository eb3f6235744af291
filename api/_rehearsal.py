"""The four strategies for choosing a threshold, tried on a fully tested cohort."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl

from itsc import _checks
from itsc.readers.study import read_study
from itsc.schemas.errors import UsageError
from itsc.schemas.goals import Goal
from itsc.schemas.progress import Progress, silent
from itsc.schemas.scores import check_threshold
from itsc.stats.counts import Counts, Floats
from itsc.stats.decision.rule import MIN_CASES
from itsc.stats.estimation.evidence import total_by
from itsc.stats.planning import rehearsal
from itsc.tasks.study.analysis import problem_lines, study_counts

# A few failed runs do not spoil a cohort. More suggest that the score chose who was tested.
FULLY_TESTED = 0.95
MOST = {"rounds": 5_000, "per_round": 10_000_000, "repeats": 10_000}
MOST_DECISIONS = 1_000_000


def rehearse(
    data: Any,
    *,
    score: str,
    result: str,
    start: float,
    scale: int = 100,
    sensitivity: float = 0.9,
    tolerance: float = 0.02,
    rounds: int = 24,
    per_round: int = 2000,
    audit: float = 0.1,
    repeats: int = 100,
    prevalence: float | None = None,
    seed: int = 0,
    progress: Progress = silent,
    notify: Callable[[str], None] = warnings.warn,
) -> pl.DataFrame:
    """How programmes fare that begin at `start` and aim at `sensitivity`: one row a strategy.

    Each repeat draws `rounds` of `per_round` people from the cohort. `audit` is the share tested
    below the threshold. Give `prevalence` for an enriched sample.
    """
    if scale not in (1, 100):
        raise UsageError("The scale is 100 or 1.")
    check_threshold(start, scale)
    _checks.shares(sensitivity=sensitivity, prevalence=prevalence)
    _checks.any_shares(tolerance=tolerance, audit=audit)
    _checks.counts(rounds=rounds, per_round=per_round, repeats=repeats, seed=seed)
    _check_sizes(rounds=rounds, per_round=per_round, repeats=repeats)
    study = read_study(data, scores=[score], result=result, scale=scale)
    counts, _ = study_counts(study, scale=scale, extra=[start])
    for line in problem_lines(study):
        notify(line)
    cohort = _cohort(counts, notify)
    if prevalence is not None:
        cohort *= [[prevalence], [1 - prevalence]] / cohort.sum(axis=1, keepdims=True)
    step = int(np.abs(counts.thresholds - start).argmin())
    goal = Goal(sensitivity=sensitivity, tolerance=tolerance)
    plan = rehearsal.Rehearsal(counts.thresholds, cohort, step, goal, rounds, per_round, audit)
    return rehearsal.rehearse(plan, repeats=repeats, seed=seed, progress=progress)


def _check_sizes(**sizes: int) -> None:
    for name, size in sizes.items():
        if not 1 <= size <= MOST[name]:
            raise UsageError(f"Give {name.replace('_', '-')} from 1 to {MOST[name]:,}.")
    if sizes["rounds"] * sizes["repeats"] > MOST_DECISIONS:
        raise UsageError(f"Rounds times repeats may be at most {MOST_DECISIONS:,}.")


def _cohort(counts: Counts, notify: Callable[[str], None]) -> Floats:
    """People with TB, and people without, by step."""
    step = counts.cells["step"].to_numpy()
    screened, verified, cases = (
        total_by(step, counts.cells[name].to_numpy(), len(counts.thresholds))
        for name in ("screened", "verified", "confirmed")
    )
    untested = (
        f"{screened.sum() - verified.sum():,.0f} of {screened.sum():,.0f} people have no result"
    )
    if verified.sum() < FULLY_TESTED * screened.sum():
        raise UsageError(
            f"{untested}. A rehearsal is judged against the truth, so it needs a cohort in which "
            "everyone was tested. For routine data, use `itsc analyse`."
        )
    if cases.sum() < MIN_CASES or cases.sum() == verified.sum():
        raise UsageError(
            f"A rehearsal needs at least {MIN_CASES} people with TB, and some without."
        )
    if verified.sum() < screened.sum():
        notify(f"{untested}, and are left out.")
    return np.array([cases, verified - cases])
