"""A study file's rows to counts, and what is said of the rows that were not used."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from itsc.readers.study import Study
from itsc.schemas.counts import COUNTS, EVERYONE, SCORES, filled_out
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.schemas.protocol import LARGEST_POOL, Algorithm, tally_outcome
from itsc.schemas.scores import UNIT, threshold_grid, to_units
from itsc.stats.counts import Assumptions, Counts

MOST_LINES_NAMED = 5
FEWEST_RESULTS, NEARLY_ALL = 10, 0.95
# No check is sure to catch a small file of the tested alone.
EVERYONE_SCREENED = Message("study.everyone_screened")


def study_counts(
    study: Study,
    score: int = 0,
    *,
    scale: int,
    threshold: float | None = None,
    extra: Iterable[float] = (),
) -> tuple[Counts, pl.DataFrame]:
    """One score's COUNTS and SCORES. `threshold` chose who was tested; `extra` joins the grid."""
    if f"by:{EVERYONE}" in study.rows:
        raise UsageError("study.reserved_name", name=EVERYONE)
    grid = threshold_grid(scale, [*extra, *([] if threshold is None else [threshold])])
    tallies = {name: pl.col("people") * adds for name, adds in tally_outcome("outcome").items()}
    rows = study.rows.lazy().with_columns(score=f"score_{score}", screened="people", **tallies)
    rows = rows.with_columns(**_cartridges(study))
    levels = {EVERYONE: pl.lit(EVERYONE)}
    levels |= {name[3:]: pl.col(name) for name in study.rows.columns if name.startswith("by:")}
    totals = pl.sum("screened", "verified", "confirmed", "trace", "pooled", "cartridges")
    # An empty column costs as much to group by as a full one.
    reasons = study.rows.select("referral", "symptoms")
    given = [column.name for column in reasons if column.count()]
    exact = pl.concat(
        rows.group_by("score", *given, level=level)
        .agg(totals)
        .with_columns(pl.col("level").cast(pl.String), subgroup=pl.lit(name))
        for name, level in levels.items()
    ).collect()
    exact = pl.concat([exact, reasons.clear()], how="diagonal")
    _refuse_positives_only(exact.filter(subgroup=EVERYONE))
    step = pl.Series(grid, dtype=pl.Int32).search_sorted(exact["score"], "right") - 1
    flagged = pl.lit(None) if threshold is None else pl.col("score") >= to_units(threshold)
    cells = (
        exact.with_columns(step=step, flagged=flagged)
        .group_by(
            "subgroup", "level", "step", "flagged", "referral", "symptoms", maintain_order=True
        )
        .agg(totals)
        .with_columns(recent=True)
    )
    counts = Counts(np.array(grid) / UNIT, filled_out(cells, COUNTS))
    return counts, exact.select(SCORES.names()).cast(SCORES).filter(pl.col("verified") > 0)


def _cartridges(study: Study) -> dict[str, pl.Expr]:
    """Each row's `cartridges` and `pooled`. Results are final, so a detection means retests."""
    people, pool = pl.col("people"), pl.col("pool")
    tested = people * pl.col("outcome").is_not_null()
    if not study.rows["pool"].count():
        return {"cartridges": tested, "pooled": pl.lit(0)}
    if (largest := max(_pools(study)["people"])) > LARGEST_POOL:
        raise UsageError("study.pool_too_large", people=largest, limit=LARGEST_POOL)
    retested = pl.col("confirmed").sum().over(pool) > 0
    shared = people / people.sum().over(pool) + tested * retested
    return {
        "cartridges": pl.when(pool.is_null()).then(tested).otherwise(shared),
        "pooled": pl.col("verified") * pool.is_not_null(),
    }


def _pools(study: Study) -> pl.DataFrame:
    tally = tally_outcome("outcome")
    unfinished = (tally["verified"] == 0).any() & (tally["confirmed"] == 0).all()
    return study.rows.drop_nulls("pool").group_by("pool").agg(pl.sum("people"), open=unfinished)


def pool_notes(study: Study, assumptions: Assumptions) -> list[Message]:
    if (pools := _pools(study)).is_empty():
        return []
    figures = {"pooled": pools["people"].sum(), "sensitivity": assumptions.pool_sensitivity}
    unfinished = int(pools["open"].sum())
    return [
        Message("study.pooled", count=len(pools), **figures),
        *[Message("study.unfinished_pools", count=unfinished)] * bool(unfinished),
    ]


def _refuse_positives_only(everyone: pl.DataFrame) -> None:
    screened, verified, confirmed = (
        everyone.select("screened", "verified", "confirmed").sum().row(0)
    )
    if FEWEST_RESULTS <= verified < screened * NEARLY_ALL and confirmed >= verified * NEARLY_ALL:
        raise UsageError("study.positives_only", verified=verified, confirmed=confirmed)


def study_assumptions(threshold: float | None, symptoms: str | None) -> Assumptions:
    """Naming a column of symptoms says that they too lead to a test."""
    algorithm: Algorithm = "symptom_or_cad" if symptoms else "cad"
    return Assumptions(algorithm=algorithm, zero_threshold=threshold == 0)


def problem_notes(study: Study) -> list[Message]:
    """One for each kind of problem, naming the first few lines that have it."""
    kinds = study.problems.sort("sheet", "line").group_by(
        "sheet", "column", "code", "set_aside", maintain_order=True
    )
    return [
        Message(
            "study.problem",
            cause=Message(kind.pop("code")),
            rows=len(kind["line"]),
            lines=kind.pop("line")[:MOST_LINES_NAMED],
            read=study.read,
            **kind,
        )
        for kind in kinds.agg("line").iter_rows(named=True)
    ]
