"""An audit plan for a programme, from its own scores and results."""

from pathlib import Path
from typing import Annotated

import polars as pl
from pydantic import Field

from itsc._arguments import AtLeastOne, PoolSize, Product, ProgrammeFolder, Version, checked
from itsc.schemas.errors import UsageError
from itsc.schemas.protocol import id_endings
from itsc.schemas.recommendation import AuditPlan, Recommendation
from itsc.schemas.settings import Settings
from itsc.stats.decision.audit import design_audit, pool_of, usual_budget
from itsc.stats.decision.calibration import posterior_of_everyone
from itsc.stats.decision.demand import Allowance, TypicalMonth
from itsc.stats.decision.rule import PRECISION
from itsc.stats.monitoring.strays import without_strays
from itsc.tasks.count.counts import VersionCounts
from itsc.tasks.programme.counted import decision_inputs
from itsc.text.plan import instruction


@checked
def plan_audit(
    folder: ProgrammeFolder,
    *,
    budget: AtLeastOne | None = None,
    precision: Annotated[float, Field(ge=0.001, lt=1)] | None = None,
    months: Annotated[int, Field(gt=0, le=120)] | None = None,
    pool_size: PoolSize | None = None,
    product: Product = None,
    version: Version = None,
) -> pl.DataFrame:
    """The audit below the thresholds advised, with one row a score band.

    With no options it is the report's. Any two of `budget`, `precision` and `months` settle the
    third.

    Parameters
    ----------
    budget
        Cartridges a month for the audit.
    precision
        How closely the audit by itself is to measure sensitivity: 0.03 is 3 points either way.
    months
        How long the audit may take; no plan runs past 24. With a precision alone: 6.
    pool_size
        People whose sputum shares a cartridge. Default: the programme's.
    """
    if None not in (budget, precision, months):
        raise UsageError("arguments.audit_overdetermined")
    counted, settings, advice = decision_inputs(Path(folder), product, version)
    if posterior_of_everyone(counted.current, counted.assumptions).estimate.flagged_only:
        raise UsageError("answers.audit_needs_everyone")
    if advice.plan and (budget, precision, months, pool_size) == (None,) * 4:
        plan = advice.plan.audit
    else:
        if pool_size:
            xpert = settings.xpert.model_copy(update={"pool_size": pool_size})
            settings = settings.model_copy(update={"xpert": xpert})
        plan = _resized(counted, settings, advice, budget, precision, months)
    if plan is None:
        raise UsageError("answers.nobody_to_audit")
    gain = plan.if_pooled
    bands = pl.DataFrame(plan.bands).drop("samples_per_month")
    return bands.with_columns(
        instruction=pl.Series(map(instruction, plan.bands)),
        months=float(plan.months),
        total_tests=pl.lit(plan.tests, pl.Int64),
        precision=pl.lit(plan.precision, pl.Float64),
        id_endings=pl.Series([" ".join(id_endings(band.every)) for band in plan.bands]),
        settles=plan.settles,
        share_needed=pl.lit(plan.share_needed, pl.Float64),
        study_tests=pl.lit(plan.study_tests, pl.Int64),
        study_months=pl.lit(plan.study_months, pl.Int64),
        pool_size=pl.lit(plan.pool_size, pl.Int64),
        samples_per_month=pl.Series([b.samples_per_month or b.tests_per_month for b in plan.bands]),
        pooled_speed=pl.lit(gain and gain.speed, pl.Float64),
        pooled_months=pl.lit(gain and gain.months, pl.Int64),
        pooled_samples_per_month=pl.lit(gain and gain.samples_per_month, pl.Float64),
    )


def _resized(
    counted: VersionCounts,
    settings: Settings,
    advice: Recommendation,
    budget: float | None,
    precision: float | None,
    months: int | None,
) -> AuditPlan | None:
    """Another audit than the plan's, below the same thresholds."""
    posterior = posterior_of_everyone(counted.current, counted.assumptions)
    month = TypicalMonth.of(without_strays(counted.timeline), counted.assumptions)
    pool, plan = pool_of(settings, month), advice.plan
    step = posterior.step_of(plan.highest if plan else max(counted.in_force.values()))
    if budget is None and precision is None:
        cap, stated = advice.limits.tests_per_month, settings.calibration.audit_tests_per_month
        sent = float(posterior.share_referred[step])
        budget = usual_budget(posterior, month, step, Allowance(cap, stated), pool, sent)
    return design_audit(
        posterior,
        month,
        step,
        budget=budget,
        precision=precision or PRECISION,
        months=months,
        pool=pool,
    )
