"""Decisions on the balance of evidence, for programmes whose audit finds too few cases.

A needless cut costs only cartridges, and the tests that it adds are the best audit of those
scores. Nothing here raises a threshold.
"""

from dataclasses import dataclass

from itsc.schemas.counts import RECENT_MONTHS
from itsc.stats.decision.demand import TypicalMonth
from itsc.stats.decision.posterior import Posterior, PosteriorShare, highest
from itsc.stats.planning.study_size import precision_of

# The WHO/TDR study measures sensitivity to within this.
STUDY_PRECISION = 0.05
# The chance of a shortfall that calls for a cut: in the first year; later, when the question has
# been asked many times; and once a change has been advised, so that advice does not flicker.
FIRST_YEAR, LATER, EVEN_CHANCE = 0.7, 0.8, 0.5
# This much more where second samples are taken, as the floor then no longer counts against a cut.
WITH_RECHECKS = 0.1
# A cut lands where a shortfall has no more than this chance, and a hold needs the same.
RESIDUAL_CHANCE = 0.2
# A cut multiplies the tests by no more than this.
MOST_GROWTH = 2
# With fewer cases found, even the part of the curve above the threshold is mostly the prior's.
FEWEST_FOUND = 50
# An audit of this share, as pools allow, says more for each case found and shows up a needless cut
# sooner. A cut then needs only so many cases, and this chance in the first year.
FULL_AUDIT, FEWEST_WITH_FULL_AUDIT, FIRST_YEAR_WITH_FULL_AUDIT = 0.25, 25, 0.65
# A shortfall that similar regions have in common calls for a cut in each where it has this chance.
# One that they do not share needs this much more than the usual chance.
WITH_THE_OTHERS, AGAINST_THE_OTHERS = 0.4, 0.1
SUREST = 0.95


@dataclass(frozen=True)
class Provisional:
    month: TypicalMonth
    most_tests: float  # a month, after a cut
    chance: float  # of a shortfall, that calls for a cut
    common: PosteriorShare | None = None  # sensitivity in all the regions that this one is like

    def short(self, posterior: Posterior, current: int, least: float) -> bool:
        # A model must not condemn a threshold that has missed no known case.
        seen = posterior.yields.seen[current] < posterior.yields.seen[0]
        chance = self.chance
        if self.common:
            shared = self.common.lower(chance)[current] < least
            chance = WITH_THE_OTHERS if shared else min(chance + AGAINST_THE_OTHERS, SUREST)
        likely = posterior.sensitivity.lower(chance)[current] < least
        fewest = FEWEST_WITH_FULL_AUDIT if self.month.audited >= FULL_AUDIT else FEWEST_FOUND
        lent = posterior.estimate.completed.lent[current]
        return bool(seen and likely and self._established(posterior, current, fewest - lent))

    def met(self, posterior: Posterior, current: int, least: float) -> bool:
        likely = posterior.sensitivity.lower(RESIDUAL_CHANCE)[current] >= least
        return bool(likely and self._established(posterior, current, FEWEST_FOUND))

    def landing(self, posterior: Posterior, current: int, aim: float, least: float) -> int:
        """The highest step that probably meets the goal, or as near as doubling the tests goes."""
        own = posterior.sensitivity
        # A small region's own limits are so wide that they would send it far past the goal.
        probably = (self.common or own).lower(RESIDUAL_CHANCE) >= least
        wanted = highest((own.best >= aim) & probably)
        affordable = self.month.tests(posterior) <= self.most_tests
        step = max(wanted, int(affordable.argmax()))
        # With coarse scores, a step that is affordable may flag nobody new.
        return (
            step if posterior.share_referred[step] > posterior.share_referred[current] else current
        )

    def _established(self, posterior: Posterior, current: int, fewest: float) -> bool:
        # In its first month, even a busy programme looks too small to reach firm evidence.
        return bool(self.month.months > 1 and posterior.yields.found[current] >= fewest)


def provisional_terms(
    posterior: Posterior,
    month: TypicalMonth,
    current: int,
    *,
    goal: float,
    tests: float,
    first_year: bool,
    refining: bool,
    common: PosteriorShare | None = None,
) -> Provisional | None:
    """None where a year of results would measure sensitivity as finely as the WHO/TDR study.

    At sensitivity s, auditing a share a makes each case worth 1 / (1 + s (1/a - 1)) of one in a
    study, by the delta method on the weighted estimate.
    """
    found = posterior.yields.found[current] * month.scale(posterior) * month.follow_through
    evidence = posterior.estimate.evidence
    below = (evidence.step < current) & ~evidence.on_symptoms
    # A study, or an earlier and lower threshold, may have tested more than today's audit does.
    so_far = evidence.sample[below].sum() / max(evidence.screened[below].sum(), 1)
    audited = max(month.audited, so_far, 1e-9)
    worth = RECENT_MONTHS * found / max(goal, 1e-9) / (1 + goal * (1 / audited - 1))
    if worth >= 1 and precision_of(goal, int(worth)) <= STUDY_PRECISION:
        return None
    early = FIRST_YEAR_WITH_FULL_AUDIT if month.audited >= FULL_AUDIT else FIRST_YEAR
    chance = (early if first_year else LATER) + WITH_RECHECKS * bool(evidence.rechecked.any())
    chance = EVEN_CHANCE if refining else chance
    return Provisional(month, MOST_GROWTH * tests, chance, common)
