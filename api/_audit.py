"""An audit plan for a programme, from its own scores and results."""

from pathlib import Path

import polars as pl

from itsc.schemas.errors import UsageError
from itsc.stats import audit
from itsc.stats.calibrate import know_everyone
from itsc.stats.demand import Month
from itsc.stats.rule import PRECISION
from itsc.stats.situation import ALL
from itsc.tasks.queries import calibration_inputs


def plan_audit(
    folder: str | Path,
    *,
    budget: int | None = None,
    precision: float | None = None,
    months: int | None = None,
    product: str | None = None,
    version: str | None = None,
) -> pl.DataFrame:
    """One row a score band, sized to `budget` cartridges a month or to a `precision`.

    `precision` is half the width of the 95% interval for sensitivity that the audit would give by
    itself, after `months`. Any two of the three settle the third.
    """
    if None not in (budget, precision, months):
        raise UsageError("Give at most two of budget, precision and months: they settle the third.")
    if precision is not None and not 0.001 <= precision <= 0.25:
        raise UsageError("Give precision from 0.001 to 0.25, such as 0.03 for 3 points either way.")
    if any(size is not None and not 1 <= size <= 10**7 for size in (budget, months)):
        raise UsageError("Give budget and months as whole numbers, from 1 to 10,000,000.")
    counted, settings = calibration_inputs(Path(folder), product, version)
    known = know_everyone(counted.current, counted.assumptions)
    if known.estimate.flagged_only:
        raise UsageError("The files hold nobody below the threshold. Export every X-ray first.")
    month, step = (
        Month.of(counted.timeline, counted.assumptions),
        known.step_of(counted.in_force[ALL]),
    )
    spend: float | None = budget
    if budget is None and precision is None:
        spend = audit.usual_budget(known, month, step, settings)
    plan = audit.plan_audit(
        known, month, step, budget=spend, precision=precision or PRECISION, months=months
    )
    if plan is None:
        raise UsageError("Nobody scores below the threshold in force, so there is nobody to audit.")
    return pl.DataFrame(plan.bands).with_columns(
        instruction=pl.Series(plan.instructions),
        months=plan.months,
        total_tests=plan.tests,
        precision=pl.lit(plan.precision, pl.Float64),
    )
