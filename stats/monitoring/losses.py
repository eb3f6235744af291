"""Where people with TB are lost: not referred, no sputum, no valid result, or not treated.

Sensitivity gives the first. Of the referred, those with no result are taken to have TB as often as
those with one and a like score, which is what the estimator assumes too.
"""

from dataclasses import astuple

import polars as pl

from itsc.schemas.counts import is_recent
from itsc.schemas.outcomes import Loss, Losses
from itsc.schemas.protocol import Algorithm, TracePolicy, referred, with_trace_applied
from itsc.schemas.recommendation import Interval, Recommendation

STEPS_IN_A_BAND = 10


def losses(
    timeline: pl.DataFrame,
    advice: Recommendation,
    algorithm: Algorithm,
    trace: TracePolicy,
    treated: float | None,
) -> Losses | None:
    """`treated` is the share of the confirmed who started treatment, if that is recorded."""
    found = advice.now.sensitivity
    cases = _cases_referred(timeline, algorithm, trace, advice.false_positives or 0)
    if found.low is None or found.high is None or not cases["confirmed"]:
        return None
    share = {name: each / sum(cases.values()) for name, each in cases.items()}
    lost: dict[Loss, Interval] = {"not_referred": _complement(found)}
    if timeline["no_sputum"].sum():
        lost["no_sputum"] = _times(found, share["no_sputum"])
    lost["no_result"] = _times(found, share["no_result"])
    if treated is not None:
        lost["not_treated"] = _times(found, share["confirmed"] * (1 - treated))
    later = (advice.now.found.estimate or advice.now.found.high or 0) * (1 - share["confirmed"])
    missed = Interval(*(None if n is None else n + later for n in astuple(advice.now.missed)))
    return Losses(lost, _times(found, share["confirmed"]), missed, _largest(lost))


def treated_share(cascade: pl.DataFrame) -> float | None:
    """At the sites that record treatment. The last month's people may be still to start."""
    recorded = cascade.filter(
        pl.sum("treated").over("site") > 0,
        (pl.col("month") < pl.max("month")) | (pl.col("month").n_unique() == 1),
        is_recent(pl.max("month")),
    )
    started, confirmed = recorded.select(pl.sum("confirmed_treated", "confirmed")).row(0)
    return started / confirmed if confirmed else None


def _cases_referred(
    timeline: pl.DataFrame, algorithm: Algorithm, trace: TracePolicy, false_rate: float
) -> dict[str, float]:
    """The referred people with TB in recent months, by what came of their referral."""
    verified, confirmed = pl.col("verified"), pl.col("confirmed")
    rows = timeline.filter(~pl.col("excluded"), referred(algorithm), is_recent(pl.max("month")))
    # In a month whose results are still coming, only the losses would be undercounted.
    settled = rows.filter(pl.sum("pending").over("month") == 0)
    bands = (
        (settled if settled["confirmed"].sum() else rows)
        .with_columns(with_trace_applied(trace))
        .group_by("flagged", pl.col("step") // STEPS_IN_A_BAND)
        .agg(pl.sum("screened", "verified", "confirmed", "no_sputum", "pending"))
    )
    # One imaginary person at the overall rate stands for a band with no results.
    risk = ((confirmed + confirmed.sum() / verified.sum()) / (verified + 1) - false_rate).clip(0)
    people = {
        "confirmed": verified,
        "no_sputum": pl.col("no_sputum"),
        "no_result": pl.col("screened") - verified - pl.col("no_sputum") - pl.col("pending"),
    }
    cases = bands.select(**{name: (risk * each).sum() for name, each in people.items()})
    return cases.fill_nan(0).row(0, named=True)


def _times(share: Interval, factor: float) -> Interval:
    return Interval(*(None if each is None else each * factor for each in astuple(share)))


def _complement(share: Interval) -> Interval:
    estimate, high, low = (None if each is None else 1 - each for each in astuple(share))
    return Interval(estimate, low, high)


def _largest(lost: dict[Loss, Interval]) -> Loss | None:
    if lost["not_referred"].estimate is not None:
        return max(lost, key=lambda name: lost[name].estimate or 0)
    # The other losses rise and fall together, so only the first can change places with them.
    first = lost["not_referred"]
    other = max(lost.keys() - {"not_referred"}, key=lambda name: lost[name].high or 0)
    if (first.low or 0) > (lost[other].high or 0):
        return "not_referred"
    return other if (lost[other].low or 0) > (first.high or 0) else None
