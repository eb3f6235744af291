"""Whether missing results are the ordinary kind, or a sign that tests went to the sickest.

Many people cannot give sputum, and that alone bars nothing. Those recorded as unable to are left
out of every share here.
"""

from collections.abc import Sequence

import polars as pl

from itsc.schemas.counts import RECENT_MONTHS
from itsc.schemas.messages import Message
from itsc.schemas.protocol import Algorithm, audited, referred
from itsc.stats.decision.demand import LATEST_MONTHS

# People due a test, before their follow-through is judged.
FEWEST_DUE = 20
# Under this share with a result, the tested speak for too few.
LOW_FOLLOW_THROUGH = 0.5
# One group is passed over if its follow-through is under this part of another's.
PASSED_OVER = 0.75
# This share of the flagged holds most of their TB, and is served first when tests are short.
TOP_SCORES = 0.25
# A site's month is a stock-out if its follow-through is under this part of the site's usual.
STOCK_OUT = 2 / 3
# Standard errors by which a share must also fall short of the other: many are compared each run.
BEYOND_CHANCE = 4
# Stock-outs that touch under this share of the year's referrals cannot move the estimate.
MINOR_STOCK_OUT = 0.02

_DUE = pl.col("screened") - pl.col("no_sputum")
_VERIFIED, _PENDING = pl.col("verified"), pl.col("pending")
# Someone who could give no sputum may be counted as pending too.
_POSSIBLE = pl.min_horizontal(_VERIFIED + _PENDING, _DUE)
_AGE = pl.col("month").rank("dense", descending=True)


def rationing(timeline: pl.DataFrame, algorithm: Algorithm) -> Message | None:
    """The first sign that tests are rationed, in these rows of a TIMELINE."""
    rows = timeline.with_columns(sent=referred(algorithm), picked=audited(algorithm))
    rows = (
        rows.group_by("step", "flagged", "symptoms", "sent", "picked")
        .agg(_VERIFIED.sum(), due=_DUE.sum(), possible=_POSSIBLE.sum())
        .sort("step")
    )
    sent, symptoms = pl.col("sent"), pl.col("symptoms")
    flagged = pl.col("due") * pl.col("flagged").fill_null(False)
    top = (
        pl.col("step")
        >= pl.col("step").filter(flagged.cum_sum() >= (1 - TOP_SCORES) * flagged.sum()).min()
    )
    groups = {
        "referred": sent,
        "audited": pl.col("picked"),
        "lower_scores": (flagged > 0) & ~top,
        "top_scores": (flagged > 0) & top,
        "no_symptoms": sent & ~symptoms,
        "symptoms": sent & symptoms,
    }
    totals = rows.select(
        pl.concat_list((pl.col(n) * chosen).sum() for n in ("verified", "due", "possible")).alias(
            name
        )
        for name, chosen in groups.items()
    ).row(0, named=True)
    for who in "referred", "audited":
        _, due, possible = totals[who]
        if due >= FEWEST_DUE and possible < LOW_FOLLOW_THROUGH * due:
            return Message("caveats.low_follow_through", who=who, share=1 - possible / due)
    pairs = ("lower_scores", "top_scores"), ("no_symptoms", "symptoms"), ("referred", "audited")
    for who, favoured in pairs:
        (verified, due, _), (others, others_due, _) = totals[who], totals[favoured]
        if _falls_short((verified, due), (others, others_due), PASSED_OVER):
            shares = {"share": verified / due, "against": others / others_due}
            return Message("caveats.rationing", who=who, **shares)
    return None


def lately(timeline: pl.DataFrame, months: int = LATEST_MONTHS) -> pl.DataFrame:
    return timeline.filter(months >= _AGE)


def stock_out(timeline: pl.DataFrame, algorithm: Algorithm) -> Message | None:
    """Recent site-months in which far fewer of the referred were tested than in the site's others.

    Pending results are counted in the month's favour, and against the months it is compared with.
    """
    months = (
        timeline.filter(referred(algorithm))
        .group_by("site", "month")
        .agg(_VERIFIED.sum(), possible=_POSSIBLE.sum(), due=_DUE.sum())
        .with_columns(
            others=_VERIFIED.sum().over("site") - _VERIFIED,
            others_due=pl.col("due").sum().over("site") - pl.col("due"),
        )
    )
    months = lately(months, RECENT_MONTHS)
    tallies = months.select("possible", "due", "others", "others_due").rows()
    fell = [_falls_short(each[:2], each[2:], STOCK_OUT) for each in tallies]
    short = months.filter(pl.Series(fell, dtype=pl.Boolean))
    if short.is_empty():
        return None
    possible, due = short.select("possible", "due").sum().row(0)
    return Message(
        "caveats.stock_out",
        sites=short["site"].unique().sort().to_list(),
        since=short["month"].min(),
        until=short["month"].max(),
        share=possible / due,
        bars_raise=due >= MINOR_STOCK_OUT * float(months["due"].sum()),
    )


def results_awaited(timeline: pl.DataFrame, algorithm: Algorithm) -> bool:
    """Whether so many results are still to come that follow-through is not yet known."""
    sent = timeline.filter(referred(algorithm))
    settled = sent.filter(_PENDING.sum().over("month") == 0)
    (verified, due, pending), (usual, usual_due, _) = (
        each.select(_VERIFIED.sum(), _DUE.sum(), _PENDING.sum()).row(0)
        for each in (lately(sent), settled)
    )
    return bool(pending and verified < PASSED_OVER * due * (usual / usual_due if usual_due else 1))


def _falls_short(one: Sequence[int], other: Sequence[int], part: float) -> bool:
    """Whether one share is under `part` of another, and beyond chance by the two-sample z test.

    Each is given as the people with a result, and the people due one.
    """
    (verified, due), (others, others_due) = one, other
    if min(due, others_due) < FEWEST_DUE:
        return False
    share, usual = verified / due, others / others_due
    pooled = (verified + others) / (due + others_due)
    variance = pooled * (1 - pooled) * (1 / due + 1 / others_due)
    return share < part * usual and (usual - share) ** 2 > BEYOND_CHANCE**2 * variance
