"""The programme's tables, without the names that must stay on the data officer's machine."""

from dataclasses import replace

import polars as pl

from itsc.reports.views.results import Records
from itsc.schemas.counts import EVERYONE
from itsc.schemas.vocabulary import SMALL_GROUPS
from itsc.tasks.context import Programme
from itsc.tasks.count.levels import shown_levels
from itsc.tasks.programme.tables import coded_table
from itsc.text.catalogue import say


def for_reports(programme: Programme, records: Records) -> Records:
    # A stray file may be named after a patient, and why it was refused may quote its first line.
    is_data = (pl.col("kept") + pl.col("repeated") > 0) | (pl.col("status") == "withdrawn")
    named = records.intake.filter(is_data)["file"].to_list()
    named += [say("files.earlier_save", name=name) for name in named]
    file = (
        pl.when(pl.col("file").is_in(named)).then("file").otherwise(pl.lit(say("records.unnamed")))
    )

    levels = shown_levels(programme).unpivot(pl.selectors.starts_with("by:")).unique()
    shown = {(name.removeprefix("by:"), level) for name, level in levels.rows()}

    def large_only(table: pl.DataFrame) -> pl.DataFrame:
        groups = table.select("subgroup", "level").rows()
        kept = [g[1] if g in shown or g[0] == EVERYONE else SMALL_GROUPS for g in groups]
        return table.with_columns(level=pl.Series(kept, dtype=pl.String))

    # A title that was stored as a sentence may hold either kind of name, and so may a key.
    as_written = coded_table(programme, "alerts")["code"] == "verbatim.alert"
    may_name = pl.col("kind").is_in(["feed_silent", "data_quality"]) & as_written
    title = pl.when(~may_name).then("title").otherwise(pl.lit(say("records.unnamed_alert")))
    return replace(
        records,
        thresholds=large_only(records.thresholds),
        # The settings may quote cells and name files.
        recommendations=large_only(records.recommendations).drop("settings"),
        alerts=records.alerts.with_columns(title).drop("key"),
        intake=records.intake.with_columns(file).drop("note"),
        problem_counts=records.problem_counts.with_columns(file),
    )
