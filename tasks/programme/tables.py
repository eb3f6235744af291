"""The programme's tables: with codes as they are stored, and in words as users see them."""

import polars as pl

from itsc.reports.views.results import Records
from itsc.schemas.faults import UNLINKED
from itsc.schemas.tables import TableName
from itsc.tasks.context import Programme
from itsc.tasks.count.cascade import cascade
from itsc.tasks.count.problems import problems
from itsc.tasks.count.thresholds import thresholds_table
from itsc.text.tables import in_words, with_sentences


def coded_table(programme: Programme, name: TableName) -> pl.DataFrame:
    if name == "thresholds":
        return thresholds_table(programme)
    if name == "cascade":
        return cascade(programme)
    if name == "problems":
        return problems(programme.store, "problems.all")
    if name == "intake":
        programme.store.define("history.left_out")
        return programme.store.frame("tables.intake", unlinked=list(UNLINKED))
    return programme.store.frame(f"tables.{name}")


def worded_table(programme: Programme, name: TableName) -> pl.DataFrame:
    return in_words(coded_table(programme, name), name)


def check_results(programme: Programme) -> pl.DataFrame:
    return with_sentences(programme.store.frame("quality.results"), "expected")


def records(programme: Programme) -> Records:
    counts = problems(programme.store, "problems.counts")
    return Records(
        thresholds=worded_table(programme, "thresholds"),
        recommendations=worded_table(programme, "recommendations"),
        alerts=worded_table(programme, "alerts"),
        intake=worded_table(programme, "intake"),
        problem_counts=in_words(counts, "problems").sort(
            "file", "column", "reason", nulls_last=True
        ),
        quality=check_results(programme),
    )
