"""Twelve small regions that share their evidence. Seeded; prints Markdown.

python benchmarks/national.py DATA [PART...] [--repeats N]
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from cohorts import Cohort
from community import summary, with_hidden_cases, with_lower_scores
from numpy.random import Generator
from programmes import Row, main, programme

from itsc.stats.decision.assessment import History
from itsc.stats.decision.review import Review
from itsc.stats.national.lending import Lending
from itsc.stats.planning.register import Register
from itsc.stats.planning.rehearsal import judge
from itsc.stats.planning.simulation import Rehearsal, Trajectory

REGIONS = 12
REGION = {"prevalence": 0.005, "per_round": 2000, "sputum": 0.75}
# The months at which intervals are checked against the truth.
CHECKED = (6, 12, 24)


class AmongTheSound(Lending):
    """These regions test as they say they do, and checking that would double the time."""

    @cached_property
    def sound(self) -> list[int]:
        return list(range(len(self.alone)))


def months(
    regions: list[Trajectory], rng: Generator, *, shared: bool = True
) -> Iterator[list[Review]]:
    """Each month's reviews. The regions then follow them."""
    registers = [Register(each) for each in regions]
    for month in zip(*(each.rehearsal.stream(rng) for each in regions), strict=True):
        for register, people in zip(registers, month, strict=True):
            register.add(people, register.trajectory.audit(people, rng), rng)
        # A region's own store does not know that a change followed national advice.
        alone = [
            replace(r := each.review(), history=History(r.history.in_force)) for each in registers
        ]
        reviews = AmongTheSound(alone).reviews if shared else alone
        yield reviews
        for region, review in zip(regions, reviews, strict=True):
            region.move(review.new_step)


def country(rehearsal: Rehearsal, size: int = REGIONS) -> list[Trajectory]:
    return [Trajectory(rehearsal) for _ in range(size)]


def too_high(cohort: Cohort, rng: Generator, *, shared: bool = True, **setting: float) -> Row:
    rehearsal = programme(cohort, start=0.8, rounds=9, **REGION | setting)
    regions = country(rehearsal)
    for _ in months(regions, rng, shared=shared):
        pass
    cut = [min(each.steps) < rehearsal.start for each in regions]
    return {"Ten cut by month 9": sum(cut) >= 10, "Regions cut": np.mean(cut)}


def on_target(cohort: Cohort, rng: Generator, **setting: float) -> Row:
    rehearsal = programme(cohort, start=0.9, rounds=24, **REGION | setting)
    regions = country(rehearsal)
    for _ in months(regions, rng):
        pass
    judged = [judge(rehearsal, each) for each in regions]
    return {
        "Changed in 24 months": np.mean([each["any_change"] for each in judged]),
        "Unsafe raise": np.mean([each["unsafe_raise"] for each in judged]),
    }


def one_differs(cohort: Cohort, rng: Generator, *, hidden: bool, **setting: float) -> Row:
    """Eleven regions at 92%, and one at 75% with the same threshold."""
    usual = programme(cohort, start=0.92, rounds=24, **REGION)
    fainter = (with_hidden_cases if hidden else with_lower_scores)(cohort, usual.start, 0.75)
    odd = replace(programme(fainter, start=0.75, rounds=24, **REGION | setting), start=usual.start)
    regions, covered, held = [Trajectory(odd), *country(usual, REGIONS - 1)], [], False
    for month, reviews in enumerate(months(regions, rng), 1):
        if month in CHECKED:
            covered.append([covers(*pair) for pair in zip(regions, reviews, strict=True)])
            held |= regions[0].step == odd.start and reviews[0].finding.verdict.decision == "hold"
    return {
        "It is never told to raise": all(np.diff(regions[0].steps) < 0),
        "It is cut in 24 months": regions[0].step < odd.start,
        "Held, wrongly, at some check": held,
        "Its interval covers": np.mean(covered, axis=0)[0],
        "All intervals cover": np.mean(covered),
        "Changed, of the eleven": np.mean([len(each.steps) > 1 for each in regions[1:]]),
    }


def covers(region: Trajectory, review: Review) -> bool:
    shown = review.finding.assessment.sensitivity
    return bool(shown.low <= region.rehearsal.sensitivity[region.step] <= shown.high)


PARTS = {
    "too_high": {
        "Xpert 100%": too_high,
        "Xpert 99.8%": partial(too_high, specificity=0.998),
        "Xpert 99.8%, second samples": partial(too_high, specificity=0.998, rechecked=1),
        "Each alone": partial(too_high, shared=False),
    },
    "on_target": {"Xpert 100%": on_target, "Xpert 99.8%": partial(on_target, specificity=0.998)},
    "one_differs": {
        "Some cases look healthy": partial(one_differs, hidden=True),
        "All cases score lower": partial(one_differs, hidden=False),
        "A prison, at 3% prevalence": partial(one_differs, hidden=True, prevalence=0.03),
    },
}

if __name__ == "__main__":
    main(__doc__, PARTS, partial(summary, PARTS), repeats=2)
