"""An audit plan for a programme, from its own scores and results."""

from pathlib import Path

import polars as pl

from itsc import _checks
from itsc.schemas.errors import UsageError
from itsc.stats.counts import ALL
from itsc.stats.decision import audit
from itsc.stats.decision.calibration import posterior_of_everyone
from itsc.stats.decision.demand import TypicalMonth
from itsc.stats.decision.rule import PRECISION
from itsc.tasks.programme.queries import calibration_inputs

FINEST, LONGEST = 0.001, 120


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
    _checks.shares(precision=precision)
    _checks.positive(budget=budget, months=months)
    if months is not None and months > LONGEST:
        raise UsageError(f"Months must be at most {LONGEST}.")
    if precision is not None and precision < FINEST:
        raise UsageError(f"No audit measures sensitivity more finely than {FINEST:g}.")
    counted, settings = calibration_inputs(Path(folder), product, version)
    posterior = posterior_of_everyone(counted.current, counted.assumptions)
    if posterior.estimate.flagged_only:
        raise UsageError(
            "The files leave out people below the threshold. Export every X-ray first."
        )
    month, step = (
        TypicalMonth.of(counted.timeline, counted.assumptions),
        posterior.step_of(counted.in_force[ALL]),
    )
    spend: float | None = budget
    if budget is None and precision is None:
        spend = audit.usual_budget(posterior, month, step, settings)
    plan = audit.plan_audit(
        posterior, month, step, budget=spend, precision=precision or PRECISION, months=months
    )
    if plan is None:
        raise UsageError("Nobody scores below the threshold in force, so there is nobody to audit.")
    return pl.DataFrame(plan.bands).with_columns(
        instruction=pl.Series(plan.instructions),
        months=float(plan.months),
        total_tests=pl.lit(plan.tests, pl.Int64),
        precision=pl.lit(plan.precision, pl.Float64),
    )
