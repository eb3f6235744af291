"""How often the decision goes wrong, and how well drift is caught. Seeded; prints Markdown.

python benchmarks/calibration.py DATA [PART...]
"""

import argparse
import time
from collections.abc import Iterator
from datetime import date
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
from cohorts import THRESHOLDS, Cohort, all_cohorts, dhaka, real_cohorts
from programmes import GOAL, UNRECORDED, Row, in_parallel, print_table, programme

from itsc.schemas.counts import ALL
from itsc.schemas.goals import Goal, Limits
from itsc.stats.counts import Assumptions, Counts
from itsc.stats.decision.as_run import everyone_in
from itsc.stats.decision.assessment import History
from itsc.stats.decision.review import Review
from itsc.stats.decision.rule import Verdict
from itsc.stats.monitoring.drift import find_drifts
from itsc.stats.planning.rehearsal import itsc, rehearse

PREVALENCE = 0.15
STARTS = (0.8, 0.9, 0.97)
RESAMPLES = 40
SEED = 2027


def two_years(cohort: Cohort, seed: int, looks: int, repeats: tuple[int, ...]) -> Row:
    """2,000 people a month with a 10% audit, from each start, with so many looks a month."""
    low, right, high = (
        rehearse(
            programme(cohort, PREVALENCE, start, 24 * looks, 2000 // looks, rounds_per_month=looks),
            repeats=times,
            seed=seed,
            strategies=(itsc,),
        ).row(0, named=True)
        for start, times in zip(STARTS, repeats, strict=True)
    )
    starts = {"80": low, "90": right, "97": high}
    return {
        "Cohort": cohort.name,
        "On target, changed": right["any_change"],
        **{f"Unsafe raise, from {s}": row["unsafe_raise"] for s, row in starts.items()},
        **{f"Ends close, from {s}": row["ends_close"] for s, row in starts.items()},
    }


def with_mean(cohorts: list[Cohort], looks: int, repeats: tuple[int, ...]) -> list[Row]:
    tasks = [(each, SEED + number, looks, repeats) for number, each in enumerate(cohorts)]
    rows = in_parallel(two_years, tasks)
    return [*rows, pl.DataFrame(rows).mean().row(0, named=True) | {"Cohort": "**Mean**"}]


def monthly(data: Path) -> list[Row]:
    return with_mean(all_cohorts(data), 1, repeats=(12, 25, 12))


def daily(data: Path) -> list[Row]:
    return with_mean(real_cohorts(data), 30, repeats=(1, 2, 1))


def decide_once(
    people: pl.DataFrame, step: int, tested: pl.Expr, referral: str, goal: Goal, limits: Limits
) -> Verdict:
    """One look at a year of people, of whom only the `tested` have a result."""
    flagged = pl.col("step") >= step
    timeline = (
        people.group_by(
            "step",
            "symptoms",
            month=pl.date(2024, pl.int_range(pl.len()) % 12 + 1, 1),
            flagged=flagged,
            referral=pl.when(~flagged & tested).then(pl.lit(referral)),
        )
        .agg(screened=pl.len(), verified=tested.sum(), confirmed=(pl.col("xpert") * tested).sum())
        .cast(dict.fromkeys(("screened", "verified"), pl.Int64))
        .with_columns(site=pl.lit("site"), threshold=float(step), tested="verified", decided=True)
        .with_columns(excluded=False, child=False, **dict.fromkeys(UNRECORDED, 0))
    )
    counts = Counts(THRESHOLDS, everyone_in(timeline, Assumptions()))
    history = History({ALL: step}, {}, ())
    return Review(counts, timeline, Assumptions(), goal, limits, history).finding.verdict


def landing(cohort: Cohort, start: int, verdicts: list[Verdict]) -> np.ndarray:
    """True sensitivity once each verdict has been followed."""
    return cohort.sensitivity[[start if each.step is None else each.step for each in verdicts]]


def resamples(data: Path, score: str) -> Iterator[pl.DataFrame]:
    """The Dhaka cohort drawn afresh, with a lottery ticket and a simulated cough for everyone."""
    people, rng = dhaka(data, "dhaka_cohort", score), np.random.default_rng(SEED)
    for _ in range(RESAMPLES):
        drawn = people[rng.integers(0, len(people), len(people))]
        yield drawn.with_columns(
            ticket=rng.random(len(people)),
            cough=pl.Series(rng.random(len(people))) < 0.3 + 0.45 * pl.col("xpert"),
            symptoms=pl.lit(None, pl.Boolean),
        )


def one_look(data: Path) -> Iterator[Row]:
    """A year of Dhaka's size, under good and bad ways of choosing whom to test."""
    for cohort, score in zip(real_cohorts(data), ("cad4tb_6", "qxr_3"), strict=False):
        years = list(resamples(data, score))
        for start in STARTS:
            step = cohort.step_for(start)
            flagged, audited = pl.col("step") >= step, pl.col("ticket") < 0.1
            designs = {
                "10% audit": (flagged | audited, "audit"),
                "No audit": (flagged, "audit"),
                "Haemoptysis below": (flagged | (pl.col("haemoptysis") == "yes"), "clinical"),
                "Only coughers above": (
                    (flagged & pl.col("cough")) | (~flagged & audited),
                    "audit",
                ),
                "Only coughers anywhere": ((flagged | audited) & pl.col("cough"), "audit"),
            }
            for name, design in designs.items():
                verdicts = [decide_once(y, step, *design, GOAL, Limits()) for y in years]
                lands = landing(cohort, step, verdicts)
                yield {
                    "Cohort": cohort.name,
                    "Start": start,
                    "Tested": name,
                    "Hold": np.mean([v.decision == "hold" for v in verdicts]),
                    "Cut": np.mean(lands > cohort.sensitivity[step]),
                    "Raise": np.mean(lands < cohort.sensitivity[step]),
                    "Then at 87-95%": np.mean((lands >= 0.87) & (lands <= 0.95)),
                }


def other_goals(data: Path) -> Iterator[Row]:
    """No audit, a start at 97%, a floor of 70%, and goals that are truly met at 90% or at 60%."""
    for cohort, score in zip(real_cohorts(data), ("cad4tb_6", "qxr_3"), strict=False):
        years, start = list(resamples(data, score)), cohort.step_for(0.97)
        for sensitivity in (0.9, 0.6):
            above = dhaka(data, "dhaka_cohort", score).filter(
                pl.col("step") >= cohort.step_for(sensitivity)
            )
            rate, positivity = len(above) / len(years[0]), above["xpert"].to_numpy().mean()
            goals = {"tests_saved": 1 - rate, "testing_rate": rate}
            for kind, target in (goals | {"positivity": positivity, "nnt": 1 / positivity}).items():
                aims = Goal.model_validate({kind: target}), Limits(min_sensitivity=0.7)
                flagged = pl.col("step") >= start
                verdicts = [decide_once(year, start, flagged, "audit", *aims) for year in years]
                lands = landing(cohort, start, verdicts)
                yield {
                    "Cohort": cohort.name,
                    "Goal": kind,
                    "Met at": sensitivity,
                    "Conflict": np.mean([v.decision == "conflict" for v in verdicts]),
                    "Lands within 3 points of it": np.mean(abs(lands - sensitivity) <= 0.03),
                    "Lands under the floor": np.mean(lands < 0.7),
                }


def drift(data: Path) -> Iterator[Row]:
    """Two steady years, or one and then a month of CAD4TB 7 passed off as 6."""
    old, new = (
        np.bincount(dhaka(data, "dhaka_versions", score)["step"], minlength=101) / 12890
        for score in ("cad4tb_6", "cad4tb_7")
    )
    rng = np.random.default_rng(SEED)

    def alarms(shares: list[np.ndarray], people: int, sites: int, wobble: float) -> list[date]:
        # Tilting toward high or low scores by a factor of exp(0.01 * step * tilt).
        tilted = np.array(shares)[:, None] * np.exp(
            rng.normal(0, wobble, (len(shares), 1, 1)) * THRESHOLDS / 100
        )
        screened = rng.multinomial(
            people // sites, tilted / tilted.sum(-1, keepdims=True), (len(shares), sites)
        )
        month, site, step = np.nonzero(screened)
        timeline = pl.DataFrame(
            {"site": site.astype(str), "step": step, "screened": screened[month, site, step]}
        )
        first = pl.Series(
            (np.datetime64("2024-01") + month.astype("timedelta64[M]")).astype("datetime64[D]")
        )
        found = find_drifts(timeline.with_columns(month=first, excluded=False, child=False))
        return [each.since for each in found]

    sizes = [(300, 1), (2000, 3), (20_000, 100), (1_000_000, 10)]
    for (people, sites), wobble in product(sizes, (0, 0.2)):
        design = people, sites, wobble
        yield {
            "People a month": f"{people:,}",
            "Sites": sites,
            "Months vary": "mildly" if wobble else "by chance alone",
            "False alarm in two years": np.mean(
                [any(alarms([old] * 24, *design)) for _ in range(100)]
            ),
            "Switch caught in its first month": np.mean(
                [date(2025, 1, 1) in alarms([old] * 12 + [new], *design) for _ in range(100)]
            ),
        }


PARTS = {part.__name__: part for part in (monthly, daily, one_look, other_goals, drift)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of published cohorts")
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(PARTS)}")
    arguments = parser.parse_args()
    for name in arguments.parts or PARTS:
        began = time.perf_counter()
        print(f"\n## {name}\n")
        print_table(PARTS[name](arguments.data))
        print(f"\n{time.perf_counter() - began:.0f} s")
