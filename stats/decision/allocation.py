"""Thresholds for subgroups that find the most cases with the cartridges of a single threshold."""

from collections.abc import Sequence

import numpy as np

from itsc.stats.arrays import Floats
from itsc.stats.decision.posterior import Posterior
from itsc.stats.decision.rule import CUT_ALPHA, Verdict

# Thresholds fitted to the data flatter themselves, and each is one more thing to get wrong.
WORTHWHILE_GAIN = 0.01
# Cartridges within this share of each other count as the same.
SAME_TESTS = 0.03
# Risk is read over this many steps to either side, so that one lucky score decides nothing.
SMOOTHING = 5


def share_out(groups: Sequence[Posterior], budget: float, highest: Sequence[int]) -> list[int]:
    """Steps, none above `highest`, that spend the budget on whoever is likeliest to have TB."""
    steps = list(highest)
    spare = budget - _tests(groups, steps)
    offers = [
        (risk, step, index)
        for index, group in enumerate(groups)
        for step, risk in enumerate(_risk(group)[: highest[index]])
    ]
    full = set()
    for _, step, index in sorted(offers, reverse=True):
        referred = groups[index].yields.referred
        cost = referred[step] - referred[steps[index]]
        if cost > spare or index in full:
            full.add(index)
        elif cost:
            spare -= cost
            steps[index] = step
    return steps


def most_cases(
    groups: Sequence[Posterior], current: Sequence[int], single: int, highest: Sequence[int]
) -> list[Verdict]:
    """A verdict for each group, given the step that would otherwise serve everyone."""
    alike = [min(single, top) for top in highest]
    budget = _tests(groups, [single] * len(groups))
    fallback = current if abs(_tests(groups, current) - budget) <= SAME_TESTS * budget else alike
    # Like is compared with like: a sharing must not win by spending more.
    shared = share_out(groups, _tests(groups, fallback), highest)
    gain = _sensitivity(groups, shared) - _sensitivity(groups, fallback)
    clear = gain.mean() >= WORTHWHILE_GAIN and np.quantile(gain, CUT_ALPHA) > 0
    return [
        Verdict("hold", "best_use") if step == now else Verdict("change", "better_use", step)
        for step, now in zip(shared if clear else fallback, current, strict=True)
    ]


def _risk(group: Posterior) -> Floats:
    """The chance of TB at each step, never rising as the score falls."""
    last = len(group.thresholds) - 1
    steps = np.arange(last + 1)
    start, stop = np.maximum(steps - SMOOTHING, 0), np.minimum(steps + SMOOTHING + 1, last)
    found, referred = group.yields.found, group.yields.referred
    risk = (found[start] - found[stop]) / np.maximum(referred[start] - referred[stop], 1)
    falling = np.minimum.accumulate(np.where(referred[start] > referred[stop], risk, 1)[::-1])[::-1]
    return np.asarray((falling + np.maximum.accumulate(risk)) / 2)


def _tests(groups: Sequence[Posterior], steps: Sequence[int]) -> float:
    return float(sum(g.yields.referred[step] for g, step in zip(groups, steps, strict=True)))


def found_draws(groups: Sequence[Posterior], steps: Sequence[int]) -> Floats:
    """Draws of the cases that the groups refer in all, each at its own step."""
    # Groups are drawn with the same random numbers, and a shift makes them independent.
    pairs = enumerate(zip(groups, steps, strict=True))
    return np.asarray(sum(np.roll(g.yields.found_draws[step], 37 * n) for n, (g, step) in pairs))


def _sensitivity(groups: Sequence[Posterior], steps: Sequence[int]) -> Floats:
    return found_draws(groups, steps) / found_draws(groups, [0] * len(groups))
