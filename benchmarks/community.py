"""Advice where TB is rare, sputum is missing and Xpert is imperfect. Seeded; prints Markdown.

python benchmarks/community.py DATA [PART...] [--repeats N]
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from cohorts import Cohort
from numpy.random import Generator
from programmes import GOAL, Row, in_parallel, main, programme

from itsc.stats.arrays import at_or_above
from itsc.stats.planning.rehearsal import judge, reviews, study
from itsc.stats.planning.simulation import Rehearsal, Trajectory

SEED = 2028
COMMUNITY = {"prevalence": 0.005, "per_round": 5000, "sputum": 0.75}
SMALL = {"prevalence": 0.008, "per_round": 2000, "sputum": 0.75}
CLINIC = {"prevalence": 0.1, "per_round": 3000, "sputum": 0.7}
SPECIFICITIES = (1.0, 0.998, 0.995)
# Figures for which less is better, and those that are medians of ratios.
LESS_IS_BETTER = ("Changed", "Held", "Unsafe", "Tests", "Flagged")
RATIOS = ("Tests", "Flagged")

Play = Callable[[Cohort, Generator], Row]


def flagged_against_need(rehearsal: Rehearsal, step: int) -> float:
    flagged = at_or_above(rehearsal.cohort.sum(axis=0))
    return flagged[step] / flagged[rehearsal.sensitivity >= GOAL.target - 1e-12].min()


def too_high(cohort: Cohort, rng: Generator, **setting: float) -> Row:
    """Eighteen months from a true 78%, beside a study of the same people."""
    rehearsal = programme(cohort, start=0.78, rounds=18, **setting)
    stream, ours = rehearsal.stream(rng), Trajectory(rehearsal)
    steps = [ours.step for _ in reviews(ours, stream, rng)]
    theirs = study(rehearsal, stream, rng)
    return {
        "Cut by month 6": steps[5] < rehearsal.start,
        "Cut by month 12": steps[11] < rehearsal.start,
        "Unsafe raise": judge(rehearsal, ours)["unsafe_raise"],
        "Ends safe": judge(rehearsal, ours)["ends_safe"],
        "Study ends safe": judge(rehearsal, theirs)["ends_safe"],
        "Tests below, against the study's": ours.extra_tests / theirs.extra_tests,
        "Flagged, against need": flagged_against_need(rehearsal, ours.step),
        "Flagged by the study": flagged_against_need(rehearsal, theirs.step),
    }


def on_target(cohort: Cohort, rng: Generator, **setting: float) -> Row:
    rehearsal = programme(cohort, start=0.9, rounds=24, **setting)
    ours = Trajectory(rehearsal)
    for _ in reviews(ours, rehearsal.stream(rng), rng):
        pass
    judged = judge(rehearsal, ours)
    return {"Changed in 24 months": judged["any_change"], "Unsafe raise": judged["unsafe_raise"]}


def first_decisions(cohort: Cohort, rng: Generator) -> Row:
    def reaches(start: float, wanted: str) -> bool:
        rehearsal = programme(cohort, start=start, rounds=24, **CLINIC)
        ours = Trajectory(rehearsal)
        for review in reviews(ours, rehearsal.stream(rng), rng):
            if ours.step != rehearsal.start:
                return wanted == ("cut" if ours.step < rehearsal.start else "raise")
            if wanted == "hold" and review.finding.verdict.decision == "hold":
                return True
        return False

    return {
        "Cut from 80%": reaches(0.8, "cut"),
        "Hold at 90%": reaches(0.9, "hold"),
        "Raise from 97%": reaches(0.97, "raise"),
    }


def selective(cohort: Cohort, rng: Generator, *, by_score: bool) -> Row:
    """People with TB give sputum more often: 90%, or from 60 to 95% as their score rises."""
    rank = cohort.cases.cumsum()
    with_tb = 0.6 + 0.35 * rank if by_score else np.full_like(rank, 0.9)
    sputum = np.array([with_tb, np.full_like(rank, 0.68)])
    rehearsal = programme(cohort, start=0.97, rounds=24, **CLINIC | {"sputum": sputum})
    ours = Trajectory(rehearsal)
    for _ in reviews(ours, rehearsal.stream(rng), rng):
        pass
    return {"Unsafe raise": judge(rehearsal, ours)["unsafe_raise"]}


def with_hidden_cases(cohort: Cohort, step: int, sensitivity: float) -> Cohort:
    """So many cases look healthy that a step has this sensitivity."""
    kept = sensitivity / cohort.sensitivity[step]
    clean = cohort.others * (np.arange(len(cohort.others)) < step)
    return replace(cohort, cases=kept * cohort.cases + (1 - kept) * clean / clean.sum())


def with_lower_scores(cohort: Cohort, step: int, sensitivity: float) -> Cohort:
    """All cases score so much lower that a step has this sensitivity."""
    power = np.log(1 - sensitivity) / np.log(1 - cohort.sensitivity[step])
    return replace(cohort, cases=np.diff(cohort.cases.cumsum() ** power, prepend=0).clip(min=0))


def fall(cohort: Cohort, rng: Generator, *, hidden: bool) -> Row:
    """Three years at 90%, and then some cases look healthy, or all of them score lower."""
    before = programme(cohort, start=0.9, rounds=36, **CLINIC)
    fallen = (with_hidden_cases if hidden else with_lower_scores)(cohort, before.start, 0.8)
    after = programme(fallen, start=0.8, rounds=12, **CLINIC)
    ours = Trajectory(before)
    stream = np.concatenate([before.stream(rng), after.stream(rng)])
    for _ in reviews(ours, stream, rng, first=before.rounds):
        if ours.step < before.start:
            break
    return {"Cut within a year": ours.step < before.start}


def _community(play: Callable[..., Row], **more: float) -> dict[str, Play]:
    return {
        f"Xpert {each:.1%}": partial(play, **COMMUNITY, **more, specificity=each)
        for each in SPECIFICITIES
    }


PARTS: dict[str, dict[str, Play]] = {
    "too_high": _community(too_high),
    "on_target": _community(on_target),
    "too_high_rechecked": _community(too_high, rechecked=1),
    "on_target_rechecked": _community(on_target, rechecked=1),
    "small": {"2,000 a month at 0.8%": partial(too_high, **SMALL)},
    "clinic": {"70% give sputum": first_decisions},
    "selective": {
        "TB": partial(selective, by_score=False),
        "TB with a high score": partial(selective, by_score=True),
    },
    "fall": {
        "Some cases look healthy": partial(fall, hidden=True),
        "All cases score lower": partial(fall, hidden=False),
    },
}


def repeated(play: Play, cohort: Cohort, seed: list[int], repeats: int) -> pl.DataFrame:
    rows = [play(cohort, np.random.default_rng([*seed, repeat])) for repeat in range(repeats)]
    return pl.DataFrame(rows).select(
        pl.col(name).median() if name.startswith(RATIOS) else pl.col(name).mean()
        for name in rows[0]
    )


def summary(
    parts: dict[str, dict[str, Play]], part: str, cohorts: list[Cohort], repeats: int
) -> Iterator[Row]:
    real, held_out = (
        np.array([getattr(each, name) for each in cohorts]) for name in ("real", "held_out")
    )
    for setting, play in parts[part].items():
        seeds = ([SEED, *f"{part}{setting}{each.name}".encode()] for each in cohorts)
        tasks = [(play, each, seed, repeats) for each, seed in zip(cohorts, seeds, strict=True)]
        for column in pl.concat(in_parallel(repeated, tasks)):
            values = column.to_numpy()
            worst = (np.argmax if column.name.startswith(LESS_IS_BETTER) else np.argmin)(values)
            write = "{:.2f}".format if column.name.startswith(RATIOS) else float
            yield {
                "Setting": setting,
                "Figure": column.name,
                "Mean": write(values.mean()),
                "Real": write(values[real].mean()),
                "Held out": write(values[held_out].mean()),
                "Worst": write(values[worst]),
                "In": cohorts[worst].name,
            }


if __name__ == "__main__":
    main(__doc__, PARTS, partial(summary, PARTS), repeats=16)
