"""Sorts counts by how people came to be tested, which decides whom their results speak for."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from itsc.schemas.protocol import apply_trace
from itsc.stats.arrays import Flags, Floats, Ints, at_or_above, total_by
from itsc.stats.counts import Assumptions
from itsc.stats.estimation.tallies import AUDIT, CLINICAL, UNKNOWN, UNMARKED, YES, Tallies
from itsc.stats.estimation.unresolved import likely_cases

# Routes to a test: everyone is meant to have one, a sample may, or a clinician chose.
ROUTINE, SAMPLED, CHOSEN = 0, 1, 2

# In strata numbered from here, another product's or version's score decided who was flagged.
SECOND_READ = 8

# Some results always go missing, so this share tested counts as everyone.
PRACTICALLY_ALL = 0.9
# An unbroken run of scores counts as routinely tested once it holds this many results.
SHORTEST_RUN = 10
# The unflagged were tested as a matter of course if their rate is this near the flagged's,
# and is no lower than any audit could plausibly reach.
NEARLY_AS_FULLY, FULLEST_AUDIT = 0.85, 0.6

# A stretch of low scores with no random result stops an estimate from being shown, unless:
# a random sample would skip it with at least this chance,
SKIPPED_BY_CHANCE = 0.01
# or it holds under this share of the untested, too few to move the estimate.
MINOR_GAP = 0.2
# A stretch that holds this share of the people always stops it, as the rest cannot speak for it.
WIDEST_GAP = 0.75

# With no threshold stated, the highest tenth of scores shows the usual rate of testing, and
# testing is taken to start where the rate reaches this part of that: above any audit's rate.
TOP_SCORES, PART_OF_USUAL = 0.1, 2 / 3
# The lowest scores can lack results by bad luck, if they are this few and the luck this likely.
UNLUCKY_SHARE, UNLUCKY_CHANCE = 0.2, 0.002


@dataclass(frozen=True)
class Evidence:
    """One row for each kind of person at each step, in a fixed order."""

    steps: int
    stratum: Ints
    symptoms: Ints
    route: Ints
    on_symptoms: Flags  # referred by the algorithm whatever their score
    flagged_today: Flags  # where thresholds differ between sites or groups
    # IDs picked the audit from all of these, so it speaks for any whom a clinician tested too.
    by_id: Flags
    step: Ints
    screened: Floats
    verified: Floats
    confirmed: Floats
    # The same two, with what positive pools imply of members who await a retest.
    answered: Floats
    detected: Floats
    # A pooled result counts as `pool_sensitivity` of a test. This is the rest of it.
    diluted: Floats
    pool_sensitivity: float
    # The results that speak for others on the same route, and the confirmed among them.
    sample: Floats
    sample_confirmed: Floats
    # Second samples from the confirmed in a random sample of the unflagged.
    rechecked: Floats
    upheld: Floats
    audit_absent: float  # the share of those picked for the audit who have no result
    cartridges: float

    @property
    def unverified(self) -> Floats:
        return self.screened - self.answered

    @property
    def unexplained(self) -> Floats:
        """The results that speak only for themselves."""
        return self.answered - self.diluted - self.sample

    def by_step(self, rows: Floats) -> Floats:
        return total_by(self.step, rows, self.steps)


def gather(cells: Tallies, steps: int, assumptions: Assumptions) -> Evidence:
    """Each kind of person's route to a test, and which of their results are a random sample."""
    on_symptoms = cells.on_symptoms == 1
    referred = _flagged(cells, steps) | on_symptoms
    routine = referred | _tested_anyway(cells, steps, referred)
    route = np.where(routine, ROUTINE, np.where(cells.referral == CLINICAL, CHOSEN, SAMPLED))
    speaks = routine | (cells.referral != UNMARKED) | assumptions.unmarked_tests_are_random
    verified, confirmed = apply_trace(
        assumptions.trace, cells.verified, cells.confirmed, cells.trace
    )
    # Where trace is not TB, the second samples that followed a trace result are no rechecks.
    rechecked = (cells.rechecked - (cells.confirmed - confirmed)).clip(min=0)
    rechecked *= speaks & (route == SAMPLED)
    picked = (route == SAMPLED) & (cells.referral == AUDIT)

    cells = cells._replace(pool_cases=likely_cases(cells, route == SAMPLED, steps))
    answered, detected = verified + cells.presumed, confirmed + cells.pool_cases
    diluted = np.minimum((1 - assumptions.pool_sensitivity) * cells.pooled, answered - detected)

    shape = (cells.stratum.max(initial=0) + 1, 3, 3, 2, 2, 2, steps)
    kind = cells.stratum, cells.symptoms, route, on_symptoms, cells.flagged_today
    key = np.ravel_multi_index((*kind, cells.by_id * (route == SAMPLED), cells.step), shape)
    keys, row = np.unique(key, return_inverse=True)
    stratum, symptoms, route, by_symptoms, today, by_id, step = np.unravel_index(keys, shape)
    return Evidence(
        steps=steps,
        stratum=stratum,
        symptoms=symptoms,
        route=route,
        on_symptoms=by_symptoms == 1,
        flagged_today=today == 1,
        by_id=by_id == 1,
        step=step,
        screened=total_by(row, cells.screened),
        verified=total_by(row, verified),
        confirmed=total_by(row, confirmed),
        answered=total_by(row, answered),
        detected=total_by(row, detected),
        diluted=total_by(row, diluted),
        pool_sensitivity=assumptions.pool_sensitivity,
        sample=total_by(row, (answered - diluted) * speaks),
        sample_confirmed=total_by(row, detected * speaks),
        rechecked=total_by(row, rechecked),
        upheld=total_by(row, np.minimum(cells.upheld, rechecked)),
        audit_absent=float(
            (cells.screened - answered)[picked].sum() / max(cells.screened[picked].sum(), 1)
        ),
        cartridges=float(cells.cartridges.sum()),
    )


def unsupported_steps(evidence: Evidence) -> int:
    """How many of the lowest steps have no random results. A gap that chance explains is none."""
    relevant = evidence.route != CHOSEN
    sampled = evidence.route == SAMPLED
    if sampled.any():
        relevant &= sampled | (evidence.stratum < SECOND_READ)
        relevant &= evidence.step <= evidence.step[sampled].max()
    gap = np.zeros_like(relevant)
    for answer in np.unique(evidence.symptoms):
        # An audit speaks for those whose symptoms are unknown. Testing the symptomatic does not.
        either_unknown = (evidence.symptoms == UNKNOWN) | (answer == UNKNOWN)
        alike = (evidence.symptoms == answer) | (either_unknown & sampled)
        results = evidence.step[relevant & alike & (evidence.sample > 0)]
        lowest = results.min(initial=evidence.step.max() + 1)
        gap |= relevant & (evidence.symptoms == answer) & (evidence.step < lowest)
    if not evidence.unverified[gap].any():
        return 0
    share = evidence.screened[gap].sum() / evidence.screened[relevant].sum()
    by_chance = (1 - share) ** evidence.sample[relevant].sum() > SKIPPED_BY_CHANCE
    minor = evidence.unverified[gap].sum() < MINOR_GAP * evidence.unverified[relevant].sum()
    return 0 if share < WIDEST_GAP and (by_chance or minor) else int(evidence.step[gap].max()) + 1


def _flagged(cells: Tallies, steps: int) -> Flags:
    """Who was flagged. Where no threshold is stated, it is read from who was tested."""
    unknown = cells.flagged == UNKNOWN
    if not unknown.any():
        return np.equal(cells.flagged, YES)
    screened, verified = _by_step(cells, unknown & (cells.referral == UNMARKED), steps)
    top = at_or_above(screened) - screened <= TOP_SCORES * screened.sum()
    usual = verified[top].sum() / max(screened[top].sum(), 1)
    start = _start_of_testing(screened, verified, usual * PART_OF_USUAL) if usual else steps
    return np.where(unknown, cells.step >= start, cells.flagged == YES)


def _tested_anyway(cells: Tallies, steps: int, referred: Flags) -> Flags:
    """Those at scores where practically everybody was tested, though the rule did not ask it."""
    anyway = np.zeros_like(referred)
    # A study that lost results evenly tested the unflagged as fully as it did the flagged.
    usual = cells.verified[referred].sum() / max(int(cells.screened[referred].sum()), 1)
    bar = max(NEARLY_AS_FULLY * usual, FULLEST_AUDIT) if referred.any() else PRACTICALLY_ALL
    kind = cells.stratum * 3 + cells.symptoms
    for each in np.unique(kind[~referred & (cells.verified > 0)]):
        rows = ~referred & (kind == each)
        screened, verified = _by_step(cells, rows, steps)
        start = _start_of_testing(screened, verified, bar)
        most_unflagged = start == 0 and 2 * screened.sum() > cells.screened[~referred].sum()
        if most_unflagged or verified[start:].sum() >= SHORTEST_RUN:
            anyway |= rows & (cells.step >= start)
    return anyway


def _by_step(cells: Tallies, rows: Flags, steps: int) -> tuple[Floats, Floats]:
    step = cells.step[rows]
    return total_by(step, cells.screened[rows], steps), total_by(step, cells.verified[rows], steps)


def _start_of_testing(screened: Floats, verified: Floats, bar: float) -> int:
    """The step that best parts scores tested at a rate under `bar` from those tested above it."""
    if verified.sum() >= PRACTICALLY_ALL * screened.sum():
        return 0
    start = int(np.append(at_or_above(verified - bar * screened), 0).argmax())
    below, tested_below = int(screened[:start].sum()), int(verified[:start].sum())
    rate_above = (verified[start:].sum() + 0.5) / (screened[start:].sum() + 1)
    # When results go missing at random, the lowest few scores may well be among them.
    few = below < UNLUCKY_SHARE * screened.sum()
    return 0 if few and bdtr(tested_below, below, rate_above) > UNLUCKY_CHANCE else start
