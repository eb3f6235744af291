"""The four strategies for choosing a threshold, tried on a fully tested cohort."""

import warnings
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Annotated, Any

import polars as pl
from loky import cpu_count, get_reusable_executor
from pydantic import Field

from itsc._arguments import (
    Fraction,
    PoolSensitivity,
    PoolSize,
    Prevalence,
    Proportion,
    Scale,
    Signed,
    Symptoms,
    Whole,
    checked,
)
from itsc.readers.study import read_study
from itsc.schemas.errors import UsageError
from itsc.schemas.goals import Goal
from itsc.schemas.messages import Message
from itsc.schemas.progress import Progress, silent
from itsc.schemas.protocol import POOL_SENSITIVITY
from itsc.schemas.scores import check_scale, check_threshold, threshold_grid, to_units
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.decision.rule import MIN_CASES
from itsc.stats.estimation.absence import absent_below
from itsc.stats.estimation.tallies import Tallies
from itsc.stats.planning import rehearsal
from itsc.stats.planning.pools import Pool
from itsc.tasks.study.counts import problem_notes, study_counts
from itsc.text.catalogue import say

# A few failed runs do not spoil a cohort. More suggest that the score chose who was tested.
FULLY_TESTED = 0.95
MOST_DECISIONS, MOST_MONTHS, DAYS_A_MONTH = 1_000_000, 120, 30
# Fewer decisions do not repay starting other processes, each of which takes about 150 MB.
MANY_DECISIONS, MOST_WORKERS = 250, 8


@checked
def rehearse(
    data: Any,
    *,
    score: str,
    result: str,
    start: Signed,
    scale: Scale = 100,
    sensitivity: Proportion = 0.9,
    tolerance: Fraction = 0.02,
    rounds: Annotated[int, Field(gt=0, le=5_000)] = 24,
    per_round: Annotated[int, Field(gt=0, le=10_000_000)] = 2000,
    audit: Fraction = 0.1,
    sputum: Annotated[float, Field(gt=0, le=1)] = 1.0,
    xpert_specificity: Annotated[float, Field(ge=0.9, le=1)] = 1.0,
    pool_size: PoolSize = 1,
    pool_sensitivity: PoolSensitivity = POOL_SENSITIVITY,
    symptoms: Symptoms = None,
    repeats: Annotated[int, Field(gt=0, le=10_000)] = 100,
    prevalence: Prevalence = None,
    seed: Whole = 0,
    progress: Progress = silent,
    notify: Callable[[str], None] = warnings.warn,
) -> pl.DataFrame:
    """How programmes drawn from a cohort fare under each strategy: one row a strategy.

    Parameters
    ----------
    data
        One row per person, everyone tested.
    score
        The column of CAD scores.
    result
        The column of Xpert results.
    start
        The threshold that every strategy begins with.
    sensitivity
        The goal.
    tolerance
        How far from the goal is near enough.
    rounds
        Decisions in one programme. They are months or, if there are over 120, days.
    per_round
        People screened between decisions.
    audit
        The share of people below the threshold who are tested.
    sputum
        The share of those sent for a test who give a sample.
    xpert_specificity
        Under 1, Xpert gives false positives, which the strategies are not told of.
    pool_size
        Test the audit in pools of this many people.
    pool_sensitivity
        The share of a single test's detections that a pool makes. The strategies are not told.
    repeats
        Programmes to simulate.
    seed
        Another number gives another set of simulated programmes.
    """
    check_scale(scale)
    check_threshold(start, scale)
    if rounds * repeats > MOST_DECISIONS:
        raise UsageError("arguments.too_many_decisions", limit=MOST_DECISIONS)
    study = read_study(data, scores=[score], result=result, symptoms=symptoms, scale=scale)
    counts, _ = study_counts(study, scale=scale, extra=[start])
    for note in (*problem_notes(study), *_left_out(counts)):
        notify(say(note))
    plan = rehearsal.Rehearsal(
        counts.thresholds,
        rehearsal.verified_cohort(counts, prevalence),
        threshold_grid(scale, [start]).index(to_units(start)),
        Goal(sensitivity=sensitivity, tolerance=tolerance),
        rounds,
        per_round,
        audit,
        sputum,
        xpert_specificity,
        rehearsal.symptomatic_share(counts) if symptoms else None,
        rounds_per_month=DAYS_A_MONTH if rounds > MOST_MONTHS else 1,
        pool=Pool(pool_size, pool_sensitivity),
    )
    spread = _on_every_core() if rounds * repeats >= MANY_DECISIONS else map
    return rehearsal.rehearse(plan, repeats=repeats, seed=seed, progress=progress, spread=spread)


def _on_every_core() -> rehearsal.Spread:
    """loky's workers do not run the user's script again, and stop by themselves once idle."""
    one_thread = dict.fromkeys(["OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"], "1")
    pool: Executor = get_reusable_executor(min(cpu_count(), MOST_WORKERS), env=one_thread)
    return pool.map


def _left_out(counts: Counts) -> list[Message]:
    """A note on any people with no result. Refuses a cohort that cannot stand for the truth."""
    screened, verified, cases = (
        counts.cells.select("screened", "verified", "confirmed").sum().row(0)
    )
    if absent_below(Tallies.of(counts.cells, "cad"), len(counts.thresholds), Assumptions()):
        raise UsageError("study.register_to_rehearse")
    gap = {"untested": screened - verified, "screened": screened}
    if verified < FULLY_TESTED * screened:
        raise UsageError("study.too_few_tested_to_rehearse", **gap)
    if cases < MIN_CASES or cases == verified:
        raise UsageError("study.too_few_cases_to_rehearse", cases=MIN_CASES)
    return [Message("study.untested_left_out", **gap)] * (verified < screened)
