"""A verdict, with its monthly consequences and its reason in a manager's words."""

from dataclasses import dataclass, replace

from ..schemas.goals import Goal
from .demand import Month
from .knowledge import Knowledge
from .recommendation import AuditPlan, Interval, Outlook, Recommendation
from .rule import MIN_CASES, Rule, Verdict
from .wording import about, likely, percent

GOALS = {
    "sensitivity": "finding {} of people with TB",
    "tests_saved": "saving {} of tests",
    "testing_rate": "testing at most {} of people",
    "positivity": "confirming TB in {} of tests",
    "nnt": "at most {} tests for each person found with TB",
}


@dataclass(frozen=True)
class Situation:
    """One group at the step in force for it."""

    known: Knowledge
    month: Month
    current: int
    rule: Rule
    bar: str = ""  # why no raise is allowed, as a clause

    def recommend(self, verdict: Verdict, audit: AuditPlan | None = None) -> Recommendation:
        now = self._outlook(self.current)
        sides = tuple(map(self._outlook, verdict.sides))
        advice = Recommendation(verdict.decision, now.threshold, None, "", now=now, sides=sides)
        if verdict.decision == "hold":
            reason = f"{self._standing(verdict)} Keep it."
            return replace(advice, recommended_threshold=now.threshold, then=now, reason=reason)
        if verdict.decision == "collect":
            return replace(advice, audit=audit, reason=self._wait(verdict, audit))
        if verdict.step is None:
            return replace(advice, reason=self._conflict(verdict, sides))
        then = self._outlook(verdict.step)
        missed = self.known.cases_between(self.current, verdict.step, self.month.scale(self.known))
        return replace(
            advice,
            recommended_threshold=then.threshold,
            then=then,
            extra_tests=then.tests - now.tests,
            extra_missed=missed,
            reason=self._conflict(verdict, sides)
            if sides
            else f"{self._standing(verdict)} {self._move(verdict.step, now, then, missed)}",
        )

    def outcome(self, verdict: Verdict) -> str:
        """The verdict in a clause."""
        action = {
            "hold": "it would stay",
            "collect": "it would stay while more is learnt",
            "conflict": "goal and limits would conflict",
            "change": f"it would move to {self.known.thresholds[verdict.step or 0]:g}",
        }[verdict.decision]
        return f"today's threshold then {self._does(self.current)}, and {action}"

    def _outlook(self, step: int) -> Outlook:
        return self.month.outlook(self.known, step)

    @property
    def _goal(self) -> str:
        return goal_in_words(self.rule.goal)

    @property
    def _floor(self) -> str:
        return f"the minimum sensitivity of {percent(self.rule.limits.min_sensitivity or 0)}"

    @property
    def _cap(self) -> str:
        return f"the limit of {self.rule.limits.tests_per_month or 0:,} tests a month"

    def _does(self, step: int) -> str:
        """What a threshold does, by the goal's measure and by sensitivity."""
        yields, referred = self.known.yields, self.known.share_referred[step]
        finds = f"finds {likely(self.known.sensitivity_at(step))} of people with TB"
        positivity = max(yields.found[step] / max(yields.referred[step], 1), 1e-6)
        return {
            "sensitivity": finds,
            "tests_saved": f"saves {1 - referred:.0%} of tests and {finds}",
            "testing_rate": f"sends {referred:.0%} of people for a test and {finds}",
            "positivity": f"confirms TB in about {positivity:.1%} of tests and {finds}",
            "nnt": f"needs about {1 / positivity:.1f} tests for each person found, and {finds}",
        }[self.rule.goal.kind]

    def _standing(self, verdict: Verdict) -> str:
        goal = f"the goal of {self._goal}"
        if self.rule.goal.sensitivity is not None:
            goal = f"the goal of {percent(self.rule.goal.target)}"
        judgement = {
            "met": f", in line with {goal}",
            "short": f", clearly short of {goal}",
            "beyond": f", which goes clearly beyond {goal}",
            "under_floor": f", clearly under {self._floor}",
            "over_cap": f", but needs more than {self._cap}",
            "best_use": ", and no other sharing of the cartridges would clearly find more",
            "better_use": ", but the groups could share the cartridges better",
        }.get(verdict.ground, f", against {goal}")
        threshold = self.known.thresholds[self.current]
        return f"At a threshold of {threshold:g}, screening {self._does(self.current)}{judgement}."

    def _move(self, step: int, now: Outlook, then: Outlook, missed: Interval) -> str:
        tests, people = about(abs(then.tests - now.tests)), _people(missed)
        if step < self.current:
            return (
                f"Lower it to {then.threshold:g}, where it {self._does(step)}. "
                f"Each month that takes about {tests} more tests and misses {people} fewer people."
            )
        found = self.known.yields.found
        lost = 1 - found[step] / found[self.current]
        return (
            f"Raise it to {then.threshold:g}, where it {self._does(step)}. "
            f"Each month that saves about {tests} tests and misses {people} more people, "
            f"{lost:.1%} of those found today."
        )

    def _conflict(self, verdict: Verdict, sides: tuple[Outlook, ...]) -> str:
        problem = {
            "goal_or_cap": f"The goal of {self._goal} cannot be met within {self._cap}.",
            "goal_or_floor": f"The goal of {self._goal} cannot be met above {self._floor}.",
            "cap_or_floor": f"No threshold keeps both {self._cap} and {self._floor}.",
            "out_of_reach": f"No threshold reaches the goal of {self._goal}.",
        }[verdict.ground]
        options = "; ".join(
            f"at {side.threshold:g}, screening {self._does(step)}, "
            f"with about {about(side.tests)} tests a month"
            for step, side in zip(verdict.sides, sides, strict=True)
        )
        thresholds = self.known.thresholds
        meanwhile = f"the threshold of {thresholds[self.current]:g} {self._does(self.current)}"
        if verdict.step is not None:
            meanwhile += f", so lower it to {thresholds[verdict.step]:g}"
        return f"{problem} A{options[1:]}. Decide which gives way; meanwhile {meanwhile}."

    def _wait(self, verdict: Verdict, audit: AuditPlan | None) -> str:
        if verdict.ground == "flagged_only":
            return (
                "The files hold nobody who scored below the threshold, so there is no telling how "
                "many people with TB it misses. Keep it, and export every X-ray, flagged or not."
            )
        if verdict.ground == "few_cases":
            return (
                f"Fewer than {MIN_CASES} people have been confirmed with TB so far, too few to "
                f"judge the threshold. Keep it for now{_auditing(audit)}."
            )
        standing = self._standing(verdict)
        if verdict.ground == "raise_barred":
            bar = self.bar or "too many of those sent for a test have no result"
            return f"{standing} A higher threshold may suit, but not while {bar}."
        if self.known.extrapolated:
            doubt = "Too few people below it are tested at random to know how many it misses"
        elif verdict.ground == "raise_unproven":
            doubt = "A higher threshold may suit, but it is not yet shown to be safe"
        else:
            doubt = "That is not yet sure enough either to confirm the threshold or to change it"
        return f"{standing} {doubt}. Keep it for now{_auditing(audit)}."


def goal_in_words(goal: Goal) -> str:
    target = f"{goal.target:g}" if goal.kind == "nnt" else percent(goal.target)
    return GOALS[goal.kind].format(target)


def _people(count: Interval) -> str:
    if count.estimate is not None:
        return f"about {about(abs(count.estimate))}"
    low, high = sorted(abs(end or 0) for end in (count.low, count.high))
    return f"{about(low)} to {about(high)}"


def _auditing(audit: AuditPlan | None) -> str:
    if audit is None:
        return ""
    months = "a month" if audit.months == 1 else f"{audit.months:g} months"
    bands = "; ".join(line.lower() for line in audit.instructions)
    return f", and audit about {about(audit.tests)} people over {months} ({bands})"
