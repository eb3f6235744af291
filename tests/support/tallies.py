"""Counts built by hand, so that a reader can check the arithmetic."""

import numpy as np
import polars as pl

from itsc.schemas.counts import COUNTS, SCORES
from itsc.stats.accuracy.indicators import tables
from itsc.stats.counts import Assumptions, Counts

THRESHOLDS = np.arange(101.0)
RARER = "trace", "pending", "no_sputum", "rechecked", "upheld", "pooled", "unresolved"
RARER += "pool_cases", "cartridges"
BLANK = dict.fromkeys(COUNTS) | {"subgroup": "all", "level": "all", "child": False}
BLANK |= {"stratum": 0, "recent": True, "by_id": False} | dict.fromkeys(RARER, 0)


def people(scores, screened, verified=None, confirmed=0, **columns):
    """Totals spread as evenly as they can be over a range of scores."""
    totals = {"screened": screened, "verified": screened if verified is None else verified}
    totals |= {"confirmed": confirmed}
    totals |= {name: columns.pop(name) for name in RARER if name in columns}
    # Dealing people out in turn, with a stride, keeps each count within the one before it.
    dealt = np.arange(len(scores)) * 7919 % len(scores)
    return [
        BLANK
        | columns
        | {"step": score}
        | {
            name: total // len(scores) + (turn < total % len(scores))
            for name, total in totals.items()
        }
        for score, turn in zip(scores, dealt.tolist(), strict=True)
    ]


def flagged(screened=20_000, verified=None, confirmed=4_000, **columns):
    return people(range(50, 100), screened, verified, confirmed, **{"flagged": True} | columns)


def below(screened, verified=0, confirmed=0, **columns):
    return people(range(50), screened, verified, confirmed, **{"flagged": False} | columns)


def audit(screened, confirmed, **columns):
    return below(screened, screened, confirmed, referral="audit", **columns)


def frame(*parts):
    return pl.DataFrame([row for part in parts for row in part], COUNTS)


def with_subgroups(subgroup, **levels):
    named = [
        frame(*parts).with_columns(subgroup=pl.lit(subgroup), level=pl.lit(level))
        for level, parts in levels.items()
    ]
    return pl.concat([frame(*parts) for parts in levels.values()] + named)


def both_tables(cells, **assumed):
    scores = cells.rename({"step": "score"}).select(SCORES.names())
    return tables(Counts(THRESHOLDS, cells), scores, Assumptions(**assumed))


def at(cells, threshold=50, level="all", **assumed):
    """One row of the indicators."""
    table, _ = both_tables(cells, **assumed)
    return table.filter(threshold=threshold, level=level).row(0, named=True)


def width(row, name="sensitivity"):
    return row[f"{name}_high"] - row[f"{name}_low"]


def holds(row, truth, name="sensitivity"):
    return row[f"{name}_low"] <= truth <= row[f"{name}_high"]
