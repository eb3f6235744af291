"""One round of calibration for one CAD version: the decisions, the audit plan and the caveats."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

import polars as pl

from ..schemas.settings import Settings
from .allocation import most_cases
from .audit import plan_audit, usual_budget
from .counts import EVERYONE, Assumptions, Counts
from .demand import Month, present_demand
from .estimate import Group, each_group, estimate
from .knowledge import RANGE_DOUBT, Knowledge
from .practice import contradictions, low_follow_through
from .reasons import Situation
from .recommendation import AuditPlan, Decision, Drift, Recommendation
from .rule import MIN_CASES, PRECISION, Rule, Verdict, highest
from .wording import likely, percent

# A group's last decision, with the thresholds then in force and recommended.
Previous = tuple[Decision, float, float | None]

ALL = (EVERYONE, EVERYONE)
# A change that has been recommended stays so with this many times the doubt.
STANDING = 10
# Xpert's specificity, if it is not perfect: enough to matter where TB is rare.
PLAUSIBLE_SPECIFICITY = 0.999
MOST_SHORTFALLS = 8


@dataclass(frozen=True)
class Calibrated:
    recommendations: tuple[Recommendation, ...]  # everyone's first, then any subgroup's
    audit: AuditPlan | None
    notes: tuple[str, ...]
    over_capacity: float | None  # tests needed a month, when that is more than the limit


def calibrate(
    counts: Counts,
    timeline: pl.DataFrame,
    *,
    settings: Settings,
    assumptions: Assumptions,
    in_force: dict[Group, float],
    drifts: tuple[Drift, ...] = (),
    previous: dict[Group, Previous] | None = None,
) -> Calibrated:
    """`counts` holds the data that still applies; `timeline` holds all of it, for volumes."""
    bar = low_follow_through(timeline, assumptions)
    notes = contradictions(timeline, counts.thresholds, assumptions)
    if bar:
        notes.append(
            f"Follow-through is low: {bar}. If the sickest are tested first, sensitivity reads too "
            "high, so no raise is recommended. A stock-out can be left out under [[exclude]]."
        )
    if not all(drift.explained for drift in drifts):
        bar = "a shift in the scores is unexplained"
    month = Month.of(timeline, assumptions)
    review = _Review(counts, settings, assumptions, in_force, previous or {}, month, bar or "")
    by_level, shortfalls = review.subgroups()
    demand = present_demand(timeline, assumptions, counts.thresholds, in_force)
    return Calibrated(
        recommendations=(review.everyone.recommend(review.verdict, review.audit), *by_level),
        audit=review.audit,
        notes=(*shortfalls, *review.sways(), *notes),
        over_capacity=demand if demand > (settings.limits.tests_per_month or inf) else None,
    )


def know_everyone(counts: Counts, assumptions: Assumptions) -> Knowledge:
    cells = counts.cells.filter(subgroup=EVERYONE)
    return Knowledge(estimate(cells, counts.thresholds, assumptions))


@dataclass(frozen=True)
class _Review:
    counts: Counts
    settings: Settings
    assumptions: Assumptions
    in_force: dict[Group, float]
    previous: dict[Group, Previous]
    month: Month
    bar: str

    @cached_property
    def everyone(self) -> Situation:
        return self._overall(self.assumptions)

    @cached_property
    def verdict(self) -> Verdict:
        return _steadied(self.everyone, self.previous.get(ALL))

    @cached_property
    def audit(self) -> AuditPlan | None:
        known, step = self.everyone.known, self.everyone.current
        budget = self.settings.calibration.audit_tests_per_month or usual_budget(
            known, self.month, step, self.settings.limits.tests_per_month
        )
        if self.verdict.decision != "collect" or known.extrapolated:
            return plan_audit(known, self.month, step, budget=budget)
        # Waiting is only worth it for an interval that is appreciably narrower than today's.
        reached = max(float(known.sensitivity.precision[step]), 1e-4)
        aim = min(PRECISION, 0.75 * reached)
        return plan_audit(
            known, self.month, step, budget=budget, precision=aim, known_within=reached
        )

    def subgroups(self) -> tuple[list[Recommendation], list[str]]:
        """Any recommendations by level, and a sentence for each group that falls clearly short."""
        chosen, shortfalls = {}, {}
        sizes = dict(self.counts.cells.group_by("subgroup").agg(pl.col("level").n_unique()).rows())
        for group, each in each_group(self.counts, self.assumptions):
            if sizes[group[0]] == 1:
                continue
            situation = self._within(group, Knowledge(each), sizes[group[0]])
            if group[0] == self.settings.calibration.thresholds_by and group[1] != "unknown":
                chosen[group] = situation
            if shortfall := self._shortfall(group, situation):
                shortfalls[shortfall] = situation.known.sensitivity.middle[situation.current]
        worst = sorted(shortfalls, key=shortfalls.__getitem__)
        if len(worst) > MOST_SHORTFALLS:
            more = len(worst) - MOST_SHORTFALLS + 1
            worst[MOST_SHORTFALLS - 1 :] = [f"{more} more groups fall clearly short."]
        advice = [
            replace(chosen[group].recommend(verdict), subgroup=group[0], level=group[1])
            for group, verdict in self._verdicts(chosen).items()
        ]
        return advice, worst

    def sways(self) -> Iterator[str]:
        """Says so where another reading of Xpert's results would lead to another decision."""
        others = {}
        if self.counts.cells["trace"].sum():
            counted = self.assumptions.trace == "confirmed"
            others[f"trace results {'did not count' if counted else 'counted'} as TB"] = replace(
                self.assumptions, trace="negative" if counted else "confirmed"
            )
        specificity = PLAUSIBLE_SPECIFICITY if self.assumptions.xpert_specificity == 1 else 1.0
        others[f"Xpert's specificity were {percent(specificity)}"] = replace(
            self.assumptions, xpert_specificity=specificity
        )
        for supposition, assumptions in others.items():
            other = self._overall(assumptions)
            verdict = _steadied(other, self.previous.get(ALL))
            if _differ(self.everyone, self.verdict, verdict):
                yield (
                    f"The decision would be different if {supposition}: "
                    f"{other.outcome(verdict)}. The setting is under [xpert]."
                )

    def _overall(self, assumptions: Assumptions) -> Situation:
        known, limits = know_everyone(self.counts, assumptions), self.settings.limits
        within_cap = self.month.within(limits.tests_per_month, known)
        rule = Rule(self.settings.goal, limits, within_cap, may_raise=not self.bar)
        return Situation(known, self.month, known.step_of(self.in_force[ALL]), rule, self.bar)

    def _within(self, group: Group, known: Knowledge, levels: int) -> Situation:
        people = known.estimate.screened * self.month.scale(self.everyone.known)
        current = known.step_of(self.in_force.get(group, self.in_force[ALL]))
        # The cap is on the programme's total, and many groups give chance many tries.
        rule = replace(self.everyone.rule, within_cap=0, leniency=1 / levels)
        return Situation(known, replace(self.month, people=people), current, rule, self.bar)

    def _verdicts(self, groups: dict[Group, Situation]) -> dict[Group, Verdict]:
        if self.settings.calibration.subgroup_aim == "goal_in_each":
            verdicts = {g: _steadied(each, self.previous.get(g)) for g, each in groups.items()}
            return self._capped(groups, verdicts)
        judged = {g: s for g, s in groups.items() if s.known.estimate.confirmed >= MIN_CASES}
        verdicts = dict.fromkeys(groups, Verdict("collect", "few_cases"))
        if self.everyone.known.extrapolated or not judged:
            return verdicts | dict.fromkeys(judged, Verdict("collect", "no_audit"))
        shared = most_cases(
            [each.known for each in judged.values()],
            [each.current for each in judged.values()],
            _destination(self.everyone, self.verdict),
            [_ceiling(each) for each in judged.values()],
        )
        return verdicts | dict(zip(judged, shared, strict=True))

    def _capped(
        self, groups: dict[Group, Situation], verdicts: dict[Group, Verdict]
    ) -> dict[Group, Verdict]:
        """Cuts become conflicts when together they would need more tests than the limit."""
        total = self.month.tests(self.everyone.known)[self.everyone.current]
        for group, each in groups.items():
            tests = each.month.tests(each.known)
            total += tests[_destination(each, verdicts[group])] - tests[self.everyone.current]
        if total <= (self.settings.limits.tests_per_month or inf):
            return verdicts
        return verdicts | {
            group: Verdict("conflict", "goal_or_cap", sides=(step, each.current))
            for group, each in groups.items()
            if (step := _destination(each, verdicts[group])) < each.current
        }

    def _shortfall(self, group: Group, situation: Situation) -> str | None:
        known, step, rule = situation.known, situation.current, situation.rule
        if known.estimate.confirmed < MIN_CASES:
            return None
        if known.estimate.screened < self.settings.report.min_group:
            return None
        goal = rule.goal.sensitivity or rule.least
        sensitivity = known.sensitivity
        if sensitivity.at_most(RANGE_DOUBT)[step] >= goal or sensitivity.middle[step] >= rule.least:
            return None
        return (
            f"The group {group[0]} = {group[1]} falls clearly short: at a threshold of "
            f"{known.thresholds[step]:g}, screening finds {likely(known.sensitivity_at(step))} of "
            f"its people with TB, against a {'goal' if rule.goal.sensitivity else 'minimum'} of {percent(goal)}."
        )


def _steadied(situation: Situation, previous: Previous | None) -> Verdict:
    """The rule's verdict, except that an open recommendation stays while it is still a good one."""
    known, current, rule = situation.known, situation.current, situation.rule
    decision, was, advised = previous or ("collect", 0, None)
    if decision != "change" or advised is None or known.step_of(was) != current:
        return rule.decide(known, current)
    rule, step = replace(rule, leniency=rule.leniency * STANDING), known.step_of(advised)
    verdict = rule.decide(known, current)
    fresh = _destination(situation, verdict)
    if (fresh - current) * (step - current) <= 0:
        return situation.rule.decide(known, current)
    allowed = step >= (rule.within_cap or 0) and (step <= fresh or _may_stay(situation, rule, step))
    return replace(verdict, step=step) if allowed and rule.alike(known, step, fresh) else verdict


def _may_stay(situation: Situation, rule: Rule, step: int) -> bool:
    if step > situation.current:
        return bool(rule.safe(situation.known)[step])
    return bool(situation.known.sensitivity.middle[step] >= rule.least)


def _destination(situation: Situation, verdict: Verdict) -> int:
    return situation.current if verdict.step is None else verdict.step


def _differ(situation: Situation, one: Verdict, other: Verdict) -> bool:
    """Whether two verdicts would have a manager do different things."""
    if (one.decision == "conflict") != (other.decision == "conflict"):
        return True
    if (one.decision == "change") != (other.decision == "change"):
        return True
    steps = (_destination(situation, verdict) for verdict in (one, other))
    return not situation.rule.alike(situation.known, *steps)


def _ceiling(situation: Situation) -> int:
    """The highest step that a group may be given for the sake of the others."""
    known, rule = situation.known, situation.rule
    if not rule.may_raise or known.poorly_followed or known.extrapolated:
        return situation.current
    if rule.limits.min_sensitivity is None:
        return len(known.thresholds) - 1
    floor = known.sensitivity.at_least(RANGE_DOUBT) >= rule.limits.min_sensitivity
    return max(highest(floor), situation.current)
