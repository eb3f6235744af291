"""CAD-guided pooling: which scores to leave, to pool, and to test singly."""

from typing import Annotated, Unpack

from pydantic import Field

from itsc._answer import Answer
from itsc._arguments import (
    Data,
    DataOptions,
    NotNegative,
    PoolSensitivity,
    PoolSize,
    Positive,
    Prevalence,
    Proportion,
    Symptoms,
    Threshold,
    checked,
    several,
)
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.schemas.protocol import USUAL_POOL
from itsc.stats.accuracy.comparison import WHO_SENSITIVITY
from itsc.stats.decision.posterior import Posterior, highest
from itsc.stats.estimation.estimate import estimate
from itsc.stats.planning.guided_pooling import Splits, policies, policy_table
from itsc.stats.planning.pools import Pool
from itsc.tasks.study.cohort import DataSource, read_counts


@checked
def plan_pooling(
    data: Data,
    *,
    rule_out: Threshold | None = None,
    sensitivity: Proportion | None = None,
    single_from: Threshold | None = None,
    pool_size: Annotated[PoolSize, Field(ge=2)] | None = None,
    pool_sensitivity: PoolSensitivity | None = None,
    pool_specificity: Annotated[float, Field(ge=0.5, le=1)] = 1.0,
    population: Positive | None = None,
    prevalence: Prevalence = None,
    test_cost: NotNegative | None = None,
    symptoms: Symptoms = None,
    **source: Unpack[DataOptions],
) -> Answer:
    """Cartridges, cost and missed cases with and without pools: one row a policy.

    Parameters
    ----------
    rule_out
        Test nobody below this score. Default: the threshold in force.
    sensitivity
        Instead, rule out below the highest threshold that finds this share. Default, with no
        threshold in force: 0.9.
    single_from
        Test singly from this score. Default: wherever takes the fewest cartridges.
    pool_size
        People in a pool. Default: the programme's, or 4.
    pool_sensitivity
        Of the TB that single tests would detect, the share that a pool does. Default: the
        programme's, or 0.95.
    pool_specificity
        The share of pools without TB that are negative.
    population
        How many people will be screened. Default: those in the file, or a programme's usual month.
    test_cost
        The cost of one cartridge. Default: the programme's.
    """
    if rule_out is not None and sensitivity is not None:
        raise UsageError("pooling.two_thresholds")
    cuts = several(rule_out) + several(single_from)
    counted = read_counts(DataSource(data, symptoms=symptoms, **source), extra=cuts, decided=True)
    cohort, counts, settings = counted.cohort(None), counted.counts, counted.settings
    threshold = counted.threshold if rule_out is None and sensitivity is None else rule_out
    if threshold is None or prevalence is not None:
        cohort.require_low_scores()
    posterior = Posterior(estimate(counts.cells, counts.thresholds, counted.assumptions))
    if threshold is None:
        start = highest(posterior.yields.sensitivity.round(9) >= (sensitivity or WHO_SENSITIVITY))
        threshold = float(counts.thresholds[start])
    if single_from is not None and single_from < threshold:
        raise UsageError("pooling.crossed", threshold=threshold)

    if settings:
        pool_size = pool_size or (settings.xpert.pool_size > 1 and settings.xpert.pool_size) or None
        test_cost = settings.costs.test if test_cost is None and settings.costs else test_cost
    detects = pool_sensitivity or counted.assumptions.pool_sensitivity
    pool = Pool(pool_size or USUAL_POOL, detects, pool_specificity)
    population = population or (
        counted.month.people if counted.month else posterior.estimate.screened
    )
    splits = Splits(posterior, pool, population, prevalence)
    top = None if single_from is None else posterior.step_of(single_from)
    plans = policies(splits, posterior.step_of(threshold), top)

    left = "pooling.left" if counted.assumptions.algorithm == "cad" else "pooling.left_but_symptoms"
    findings = [
        Message(left, threshold=threshold),
        Message("pooling.guided", plan=plans["cad_guided"], singly=plans["cad_alone"].cartridges),
    ]
    if (no_loss := plans.get("no_loss")) and no_loss.pooled:
        findings.append(Message("pooling.no_loss", plan=no_loss))
    notes = [*cohort.notes, Message("pooling.assumed", population=population, sensitivity=detects)]
    notes += [Message("answers.ranges_only")] * posterior.extrapolated
    table, curve = (
        policy_table(splits, plans, test_cost),
        splits.curve(posterior.step_of(threshold)),
    )
    chosen = plans["cad_guided"].single_from
    return Answer(table, findings, notes, {"curve": curve}, lambda d: d.pooling(curve, chosen))
