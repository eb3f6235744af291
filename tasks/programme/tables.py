"""The programme's tables, as users see them."""

import polars as pl

from itsc.reports.views.results import Records
from itsc.schemas.findings import REASONS
from itsc.schemas.tables import TableName
from itsc.sql.store import Store
from itsc.tasks.context import Run
from itsc.tasks.count.thresholds import thresholds_table


def table(run: Run, name: TableName) -> pl.DataFrame:
    if name == "thresholds":
        return thresholds_table(run)
    if name == "problems":
        prepare_problems(run.store)
    return run.store.frame(f"tables.{name}")


def records(run: Run) -> Records:
    prepare_problems(run.store)
    return Records(
        thresholds=table(run, "thresholds"),
        recommendations=table(run, "recommendations"),
        alerts=table(run, "alerts"),
        intake=table(run, "intake"),
        problem_counts=run.store.frame("tables.problem_counts"),
        quality=run.store.frame("quality.results"),
    )


def prepare_problems(store: Store) -> None:
    rows = [(finding, *advice) for finding, advice in REASONS.items()]
    reasons = pl.DataFrame(rows, ["finding", "column", "reason"], orient="row")
    store.run("tables.prepare_problems", incoming_reasons=reasons)
