"""Asks whether the counts can be believed, before anything is estimated from them.

Each check is a condition on the sums in signs.py and plausibility.sql. Sound data is far from every
limit, so a check is made at every level at which a fault may lie, and still seldom fires by chance.
docs/methods/plausibility.md explains each.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl
from polars import col

from itsc.schemas.counts import SITE_MONTH
from itsc.schemas.doubts import Cause, Doubt
from itsc.schemas.protocol import Algorithm
from itsc.stats.estimation.evidence import FULLEST_AUDIT, NEARLY_AS_FULLY, PRACTICALLY_ALL

# If no more than this share of the data is in doubt, the rest can speak for the programme.
MINOR_SHARE = 0.2
# People or results, before a share of them is judged; and rows, before a fault is a pattern.
ENOUGH, SEVERAL, RECURRING = 50, 10, 3
# Standard errors by which a share must pass its limit.
BEYOND_CHANCE = 3

Level = tuple[str, ...]
WHOLE: tuple[Level, ...] = ((),)
# A result that failed to link, or to be read, often names no site.
MONTHS = (*WHOLE, ("month",))
# Setting aside single months for what their results show would bias the rest.
SITES = (*WHOLE, ("site",))
EVERY_LEVEL = (*MONTHS, ("site",), ("site", "month"))


class Check(NamedTuple):
    cause: Cause
    levels: tuple[Level, ...]
    fails: pl.Expr
    part: pl.Expr
    whole: pl.Expr


@dataclass(frozen=True)
class Plausibility:
    doubts: tuple[Doubt, ...]
    site_months: pl.DataFrame  # those in doubt
    blocks: bool  # whether they are too many to leave out


def _clearly_over(part: pl.Expr, whole: pl.Expr, share: float | pl.Expr) -> pl.Expr:
    """By the score test for a binomial share."""
    return part - whole * share > BEYOND_CHANCE * (whole * share * (1 - share)).sqrt()


def _of_records() -> list[Check]:
    unknown, recurring, confirmed = (
        col("unknown_results"),
        col("recurring_unknown"),
        col("confirmed"),
    )
    # Any of them may be a positive, so they are weighed against the positives.
    wording = ((recurring >= RECURRING) & (recurring >= confirmed / 10)) | (
        (unknown >= SEVERAL) & (unknown >= confirmed)
    )
    sent, answered = col("sent"), col("sent_verified")

    def explains_the_gap(unlinked: pl.Expr, follow_through: float = 0.5) -> pl.Expr:
        gap = (answered < follow_through * sent) & (unlinked >= (sent - answered) / 2)
        return gap & (sent >= SEVERAL)

    strays = col("mismatched") + col("no_screening")
    # A laboratory has other patients too, so results for strangers count only if hardly any link.
    unlinked = explains_the_gap(col("mismatched")) | explains_the_gap(strays, 0.1)
    shared = (col("two_people") >= SEVERAL) & (col("two_people") >= col("verified") / 4)
    unread, scored = col("unread_scores"), col("screened") + col("unread_scores")
    return [
        Check("unknown_wording", MONTHS, wording, unknown, unknown + col("verified")),
        Check("lab_as_site", MONTHS, explains_the_gap(col("other_site")), answered, sent),
        Check("ids_reused", MONTHS, shared, col("two_people"), col("screened")),
        Check("ids_reused", EVERY_LEVEL, _repeats_unrelated(), col("repeats"), col("screened")),
        Check("unlinked", MONTHS, unlinked, answered, sent),
        Check(
            "unread_scores", MONTHS, (unread >= SEVERAL) & (unread >= scored / 10), unread, scored
        ),
    ]


def _repeats_unrelated() -> pl.Expr:
    """One person's two X-rays get like scores. Two people's under one ID do not."""
    n = col("repeats")

    def spread(a: str, b: str) -> pl.Expr:
        return n * col(a + b) - col(a) * col(b)

    correlation = spread("x", "y") / (spread("x", "x") * spread("y", "y")).sqrt()
    # Its upper limit, by Fisher's transformation.
    highest = (correlation.arctanh() + BEYOND_CHANCE / (n - 3).sqrt()).tanh()
    return (n >= ENOUGH) & (n >= col("screened") / 20) & (highest.fill_nan(1) < 0.4)


def _of_people() -> list[Check]:
    gated, unreferred, spared = col("gated"), col("unreferred"), col("spared")
    # A very low threshold may spare almost nobody, but then few score just over it either.
    abrupt = (col("just_flagged") >= 2 * SEVERAL) & (unreferred < col("just_flagged") / 10)
    nobody = (gated >= ENOUGH) & (unreferred < 0.02 * gated)
    flagged_only = nobody & (abrupt | (col("gated_high") > gated / 2))
    # The same bar as that at which the estimator would take them for a study.
    bar = pl.max_horizontal(NEARLY_AS_FULLY * col("sent_verified") / col("sent"), FULLEST_AUDIT)
    tested = col("spared_tested")
    nearly_all = (col("spared_asked") >= PRACTICALLY_ALL * spared) | (tested >= bar * spared)
    # No audit plan takes more than half, short of everyone.
    asked = pl.max_horizontal(tested, "spared_asked")
    tested_only = nearly_all & _clearly_over(asked, spared, 0.5) & (spared >= 2 * SEVERAL)
    every_one = (asked == spared) & (spared > 0) & (col("verified") >= ENOUGH)
    return [
        Check("flagged_only", EVERY_LEVEL, flagged_only, unreferred, gated),
        Check("tested_only", EVERY_LEVEL, tested_only, asked, spared),
        Check("tested_only", WHOLE, every_one, asked, spared),
    ]


def _of_results() -> list[Check]:
    verified, confirmed = col("verified"), col("confirmed")
    # Where most of the referred have a result, a very high threshold could explain more.
    few = col("sent_verified") < col("sent") / 2
    likeliest, least = (
        pl.when(few).then(0.5).otherwise(0.85),
        pl.when(few).then(0.9).otherwise(0.99),
    )
    positives = (confirmed >= least * verified) & _clearly_over(confirmed, verified, likeliest)

    overturned, chance = col("overturned"), col("chance_pairs")
    excess = col("same_day_pairs") - chance
    # Pairs vary more than a Poisson count does, with few days and with many pairs.
    together = (excess >= overturned / 2) & (excess >= 4 * chance.sqrt() + chance / 5 + 2)
    # Where most days have such a pool, the rate itself is beyond Xpert's false positives.
    too_many = (overturned >= SEVERAL) & _clearly_over(overturned, col("unflagged_results"), 0.04)

    detections, later = col("detections"), col("found_later")
    unnumbered = detections - col("numbered_detections")
    usually_numbered = col("numbered_negatives") >= PRACTICALLY_ALL * col("negatives")
    no_cartridge = usually_numbered & (col("negatives") >= ENOUGH) & _often(unnumbered, detections)

    low, high = (col(f"{half}_confirmed") / col(f"{half}_verified") for half in ("low", "high"))
    # The floor of 2% keeps Xpert's false positives from doing this where TB is rare.
    flat = _clearly_over(
        col("low_confirmed"), col("low_verified"), pl.max_horizontal(0.7 * high, 0.02)
    )
    flat &= (col("low_confirmed") >= SEVERAL) & (low > 0.85 * high)
    return [
        Check(
            "positives_only",
            EVERY_LEVEL,
            positives & (verified >= 3 * SEVERAL),
            confirmed,
            verified,
        ),
        Check("positives_only", WHOLE, positives, confirmed, verified),
        Check("pools", WHOLE, together | too_many, overturned, col("unflagged_results")),
        Check("clinical_diagnoses", SITES, no_cartridge, unnumbered, detections),
        Check("clinical_diagnoses", SITES, _often(later, detections), later, detections),
        Check("results_ignore_scores", WHOLE, flat, col("low_confirmed"), col("low_verified")),
    ]


def _often(part: pl.Expr, detections: pl.Expr) -> pl.Expr:
    """More often than a second sample finds what a first one missed."""
    return (part >= SEVERAL) & _clearly_over(part, detections, 0.15)


def checks(algorithm: Algorithm) -> list[Check]:
    """A fault may trip several, so those nearest its source come first."""
    known, screened = col("symptoms_known"), col("screened")
    unrecorded = (screened >= ENOUGH) & (known == 0) & (algorithm == "symptom_or_cad")
    symptoms = Check("no_symptoms", WHOLE, unrecorded, known, screened)
    return [*_of_records(), *_of_people(), *_of_results(), symptoms]


def judge(signs: pl.DataFrame, algorithm: Algorithm, certain: Iterable[Check] = ()) -> Plausibility:
    """`signs` has a row for each site and month, and one with no site for each month's faults."""
    every = [*certain, *checks(algorithm)]
    signs = signs.fill_null(0).with_row_index("row")
    failing: list[set[int]] = [set() for _ in every]
    for level in EVERY_LEVEL:
        sums = pl.exclude("row", *SITE_MONTH).sum().cast(pl.Float64)
        groups = signs.group_by(level or pl.lit(0)).agg(sums, "row")
        made = {str(n): check.fails for n, check in enumerate(every) if level in check.levels}
        for number, fails in groups.select(**made).to_dict().items():
            if fails.any():
                failing[int(number)] |= set(groups["row"].filter(fails).explode())
    real = set(signs.filter(col("screened") > 0)["row"])
    doubts: dict[Cause, Doubt] = {}
    doubted: set[int] = set()
    for check, rows in zip(every, failing, strict=True):
        if rows & real - doubted:
            doubts.setdefault(check.cause, _doubt(check, signs, rows))
            doubted |= rows & real
    affected = signs.filter(col("row").is_in(doubted))
    blocks = any(
        affected[n].sum() > MINOR_SHARE * float(signs[n].sum()) for n in ("screened", "verified")
    )
    return Plausibility(tuple(doubts.values()), affected.select(SITE_MONTH), blocks)


def _doubt(check: Check, signs: pl.DataFrame, rows: set[int]) -> Doubt:
    own = signs.filter(col("row").is_in(rows))
    part, whole = (
        own.select(pl.exclude(SITE_MONTH).sum()).select(a=check.part, b=check.whole).row(0)
    )
    sites, everywhere = (set(each["site"].drop_nulls()) for each in (own, signs))
    months = own.filter(col("screened") > 0)["month"]
    named = () if sites == everywhere else tuple(sorted(sites))
    return Doubt(check.cause, min(months), max(months), named, int(part), int(whole))


def certainly(cause: Cause) -> Check:
    """For a fault that was found some other way, and touches everything."""
    return Check(cause, WHOLE, col("screened") > 0, col("screened"), col("screened"))
